// Each work-group reduces its share of `count` values to one. The library defines OP and TYPE, as
// clgl_reduce_op and clgl_scalar, and GROUP, a power of two.

#if TYPE == 0
typedef float scalar;
typedef float4 vector;
#define LARGEST INFINITY
#define SMALLEST (-INFINITY)
#define MINIMUM fmin // these two skip NaN
#define MAXIMUM fmax
#else
#if TYPE == 1 && OP != 2 // signed overflow is undefined, and the bits of a sum are the same
typedef int scalar;
typedef int4 vector;
#define LARGEST INT_MAX
#define SMALLEST INT_MIN
#else
typedef uint scalar;
typedef uint4 vector;
#define LARGEST UINT_MAX
#define SMALLEST 0
#endif
#define MINIMUM min
#define MAXIMUM max
#endif

#if OP == 0
#define COMBINE(a, b) MINIMUM(a, b)
#define IDENTITY ((scalar)LARGEST)
#elif OP == 1
#define COMBINE(a, b) MAXIMUM(a, b)
#define IDENTITY ((scalar)SMALLEST)
#else
#define COMBINE(a, b) ((a) + (b))
#define IDENTITY ((scalar)0)
#endif

// This group's part of [0, total), in whole rows of the group so that loads stay coalesced.
ulong2 share(ulong total)
{
    ulong rows = (total + GROUP - 1) / GROUP;
    ulong each = (rows + get_num_groups(0) - 1) / get_num_groups(0) * GROUP;
    ulong begin = min(total, get_group_id(0) * each);
    return (ulong2)(begin, min(total, begin + each));
}

scalar reduce_strided(global const scalar *values, ulong count, ulong stride)
{
    ulong2 part = share(count);
    scalar result = IDENTITY;
    for (ulong i = part.x + get_local_id(0); i < part.y; i += GROUP)
        result = COMBINE(result, values[i * stride]);
    return result;
}

scalar reduce_vectors(global const vector *vectors, ulong count)
{
    ulong2 part = share(count);
    vector a = IDENTITY, b = IDENTITY, c = IDENTITY, d = IDENTITY;
    ulong i = part.x + get_local_id(0);
    // Four loads in flight are what reaches the memory's bandwidth.
    for (; i + 3 * GROUP < part.y; i += 4 * GROUP) {
        vector p = vectors[i], q = vectors[i + GROUP];
        vector r = vectors[i + 2 * GROUP], s = vectors[i + 3 * GROUP];
        a = COMBINE(a, p);
        b = COMBINE(b, q);
        c = COMBINE(c, r);
        d = COMBINE(d, s);
    }
    for (; i < part.y; i += GROUP)
        a = COMBINE(a, vectors[i]);
    a = COMBINE(COMBINE(a, b), COMBINE(c, d));
    return COMBINE(COMBINE(a.x, a.y), COMBINE(a.z, a.w));
}

// `first` and `stride` count values. Group g writes results[place + g].
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
reduce(global const scalar *values, ulong first, ulong count, ulong stride, global scalar *results,
       ulong place)
{
    local scalar tree[GROUP];
    uint lane = get_local_id(0);
    scalar own;
    if (stride == 1 && count >= 8) {
        // Aligned vectors in the middle, and up to three values at each end.
        ulong end = first + count;
        ulong low = (first + 3) / 4, high = end / 4;
        own = reduce_vectors((global const vector *)values + low, high - low);
        own = COMBINE(own, reduce_strided(values + first, low * 4 - first, 1));
        own = COMBINE(own, reduce_strided(values + high * 4, end - high * 4, 1));
    } else {
        own = reduce_strided(values + first, count, stride);
    }

    tree[lane] = own;
    for (uint width = GROUP / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < width)
            tree[lane] = COMBINE(tree[lane], tree[lane + width]);
    }
    if (lane == 0)
        results[place + get_group_id(0)] = tree[0];
}
