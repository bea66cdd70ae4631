// Each work-group reduces its share of the values to one. The library adds #version, and defines
// OP and TYPE, as clgl_reduce_op and clgl_scalar, and GROUP, a power of two.
layout(local_size_x = GROUP) in;

// The same bytes, one value or four at a time.
layout(std430, binding = 0) restrict readonly buffer Values { uint values[]; };
layout(std430, binding = 1) restrict readonly buffer Vectors { uvec4 vectors[]; };
layout(std430, binding = 2) restrict writeonly buffer Results { uint results[]; };

layout(location = 0) uniform uvec3 range; // the first value, the count and the stride, in values
layout(location = 1) uniform uint place;  // group g writes results[place + g]

#if TYPE == 0
#define SCALAR float
#define VECTOR vec4
#define FROM_BITS uintBitsToFloat
#define TO_BITS floatBitsToUint
#define LARGEST 0x7F800000u
#define SMALLEST 0xFF800000u
#elif TYPE == 1
#define SCALAR int
#define VECTOR ivec4
#define FROM_BITS ivec4
#define TO_BITS uint
#define LARGEST 0x7FFFFFFFu
#define SMALLEST 0x80000000u
#else
#define SCALAR uint
#define VECTOR uvec4
#define FROM_BITS uvec4
#define TO_BITS uint
#define LARGEST 0xFFFFFFFFu
#define SMALLEST 0u
#endif

#if OP == 0
#define COMBINE(a, b) min(a, b)
#define IDENTITY LARGEST
#elif OP == 1
#define COMBINE(a, b) max(a, b)
#define IDENTITY SMALLEST
#else
#define COMBINE(a, b) ((a) + (b))
#define IDENTITY 0u
#endif

const uint size = uint(GROUP);
shared SCALAR tree[GROUP];

// GLSL leaves min and max of NaN undefined, so NaN is found by its bits and replaced.
VECTOR decode(uvec4 bits)
{
#if TYPE == 0 && OP != 2
    bvec4 nan = greaterThan(bits & 0x7FFFFFFFu, uvec4(0x7F800000u));
    return mix(FROM_BITS(bits), FROM_BITS(uvec4(IDENTITY)), nan);
#else
    return FROM_BITS(bits);
#endif
}

// This group's part of [0, total), in whole rows of the group so that loads stay coalesced.
uvec2 share(uint total)
{
    uint rows = (total + size - 1u) / size;
    uint each = (rows + gl_NumWorkGroups.x - 1u) / gl_NumWorkGroups.x * size;
    uint begin = min(total, gl_WorkGroupID.x * each);
    return uvec2(begin, min(total, begin + each));
}

SCALAR reduce_strided(uint first, uint count, uint stride)
{
    uvec2 part = share(count);
    SCALAR result = decode(uvec4(IDENTITY)).x;
    for (uint i = part.x + gl_LocalInvocationID.x; i < part.y; i += size)
        result = COMBINE(result, decode(uvec4(values[first + i * stride])).x);
    return result;
}

SCALAR reduce_vectors(uint first, uint count)
{
    uvec2 part = first + share(count);
    VECTOR a = decode(uvec4(IDENTITY)), b = a, c = a, d = a;
    uint i = part.x + gl_LocalInvocationID.x;
    // Four loads in flight are what reaches the memory's bandwidth.
    for (; i + 3u * size < part.y; i += 4u * size) {
        uvec4 p = vectors[i], q = vectors[i + size];
        uvec4 r = vectors[i + 2u * size], s = vectors[i + 3u * size];
        a = COMBINE(a, decode(p));
        b = COMBINE(b, decode(q));
        c = COMBINE(c, decode(r));
        d = COMBINE(d, decode(s));
    }
    for (; i < part.y; i += size)
        a = COMBINE(a, decode(vectors[i]));
    a = COMBINE(COMBINE(a, b), COMBINE(c, d));
    return COMBINE(COMBINE(a.x, a.y), COMBINE(a.z, a.w));
}

void main()
{
    uint first = range.x, count = range.y, stride = range.z;
    uint lane = gl_LocalInvocationID.x;
    SCALAR own;
    if (stride == 1u && count >= 8u) {
        // Aligned vectors in the middle, and up to three values at each end.
        uint end = first + count;
        uint low = (first + 3u) / 4u, high = end / 4u;
        own = reduce_vectors(low, high - low);
        own = COMBINE(own, reduce_strided(first, low * 4u - first, 1u));
        own = COMBINE(own, reduce_strided(high * 4u, end - high * 4u, 1u));
    } else {
        own = reduce_strided(first, count, stride);
    }

    tree[lane] = own;
    for (uint width = size / 2u; width > 0u; width /= 2u) {
        memoryBarrierShared();
        barrier();
        if (lane < width)
            tree[lane] = COMBINE(tree[lane], tree[lane + width]);
    }
    if (lane == 0u)
        results[place + gl_WorkGroupID.x] = TO_BITS(tree[0]);
}
