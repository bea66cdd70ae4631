// Converts between a texture and a buffer that holds its texels as CL does. The library adds
// #version and these:
//
// PASS                          one of the five below
// CHANNELS, COMPONENT           the buffer's layout
// OWN_CHANNELS, OWN_COMPONENT   the texture's
// ORDER                         the swizzle, its own inverse, that brings the stored channels first
// DEPTH, SRGB, RGB9_E5, RGB10_A2, FACE
// VALUE, SAMPLER, IMAGE         the types of a texel and of the texture
// PLACE                         the swizzle of a position that the texture takes
// LEVELS, NO_LEVELS or CUBE     how it is fetched
#define READ 0    // samples into the buffer, and into `given`
#define STORE 1   // stores the texels that have changed
#define COMPARE 2 // marks those for DRAW
#define DRAW 3
#define PATCH 4 // packs them into `stored`

#define UNORM8 0
#define UNORM16 1
#define SNORM8 2
#define SNORM16 3
#define FLOAT16 4
#define FLOAT32 5
#define SINT8 6
#define SINT16 7
#define SINT32 8
#define UINT8 9
#define UINT16 10
#define UINT32 11

#ifdef VERTEX_SHADER

// One triangle that covers the viewport.
void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);
}

#else

precision highp float;
precision highp int;

#define BYTES(c) (c == FLOAT32 || c == SINT32 || c == UINT32 ? 4u : \
                  c == UNORM8 || c == SNORM8 || c == SINT8 || c == UINT8 ? 1u : 2u)
#define RUN(size) ((size) % 4u == 0u ? 1u : 4u)

const uint GROUP = 128u;
const uint SIZE = uint(CHANNELS) * BYTES(COMPONENT);

// The width, the height, the number of texels, and twice a pass's own argument, plus 1 if every
// texel counts as changed.
layout(location = 0) uniform uvec4 extent;
#define COUNT extent.z
#define ARGUMENT (extent.w >> 1)
#define ALL ((extent.w & 1u) != 0u)

#if PASS == READ
#define BUFFER_ACCESS writeonly
#else
#define BUFFER_ACCESS readonly
#endif
#if PASS == READ || PASS == COMPARE
#define GIVEN_ACCESS
#else
#define GIVEN_ACCESS readonly
#endif
layout(std430, binding = 0) restrict BUFFER_ACCESS buffer Buffer { uint texels[]; };
layout(std430, binding = 1) restrict GIVEN_ACCESS buffer Given { uint given[]; };

// The buffer may end within a word, which then passes through `given`. That has these after the
// texels.
#define WHOLE_WORDS (COUNT * SIZE / 4u)
#define TAIL ((COUNT * SIZE + 3u) / 4u)
#define COMMAND (TAIL + 1u)
#define MARKS (COMMAND + 4u)

// `encode` and `decode` go between values and the bits of each channel.
#if OWN_COMPONENT >= UINT8

uvec4 encode(uvec4 value, int component)
{
    return min(value, uvec4(0xFFFFFFFFu >> (32u - 8u * BYTES(component))));
}

uvec4 decode(uvec4 bits)
{
    return RGB10_A2 != 0 ? min(bits, uvec4(1023u, 1023u, 1023u, 3u)) : encode(bits, OWN_COMPONENT);
}

#elif OWN_COMPONENT >= SINT8

uvec4 encode(ivec4 value, int component)
{
    return uvec4(value) & (0xFFFFFFFFu >> (32u - 8u * BYTES(component)));
}

ivec4 decode(uvec4 bits)
{
    const int unused = 32 - 8 * int(BYTES(COMPONENT));
    const int most = 0x7FFFFFFF >> (32u - 8u * BYTES(OWN_COMPONENT));
    return clamp(ivec4(bits) << unused >> unused, -most - 1, most);
}

#else

uvec4 encode(vec4 value, int component)
{
    if (component == FLOAT32)
        return floatBitsToUint(value);
    if (component == FLOAT16) {
        uvec2 pairs = uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
        return (pairs.xxyy >> uvec4(0u, 16u, 0u, 16u)) & 0xFFFFu;
    }
    uint most = BYTES(component) == 1u ? 0xFFu : 0xFFFFu;
    if (component == UNORM8 || component == UNORM16)
        return uvec4(roundEven(clamp(value, 0.0, 1.0) * float(most)));
    return uvec4(ivec4(roundEven(clamp(value, -1.0, 1.0) * float(most / 2u)))) & most;
}

vec4 decode(uvec4 bits)
{
    const int unused = 32 - 8 * int(BYTES(COMPONENT));
    if (COMPONENT == FLOAT32)
        return uintBitsToFloat(bits);
    if (COMPONENT == FLOAT16)
        return vec4(unpackHalf2x16(bits.x | bits.y << 16), unpackHalf2x16(bits.z | bits.w << 16));
    if (COMPONENT == UNORM8 || COMPONENT == UNORM16)
        return vec4(bits) / float(0xFFFFFFFFu >> unused);
    return max(vec4(ivec4(bits) << unused >> unused) / float(0x7FFFFFFF >> unused), -1.0);
}

#endif

#if RGB9_E5

uint to_rgb9_e5(vec3 value)
{
    value = clamp(mix(value, vec3(0.0), isnan(value)), 0.0, 65408.0);
    // Adding half a step first carries into the exponent where rounding would.
    uint largest = floatBitsToUint(max(value.r, max(value.g, value.b))) + (1u << 14);
    int exponent = max(int(largest >> 23) - 111, 0);
    uvec3 fields = uvec3(value * intBitsToFloat((151 - exponent) << 23) + 0.5);
    return fields.r | fields.g << 9 | fields.b << 18 | uint(exponent) << 27;
}

#endif

#if PASS != DRAW

layout(local_size_x = 128) in;

uint invocation()
{
    return (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * GROUP +
           gl_LocalInvocationID.x;
}

ivec3 position(uint texel)
{
    uint row = texel / extent.x;
    return ivec3(texel % extent.x, row % extent.y, row / extent.y);
}

#endif

#if PASS != READ

uint word_of(uint texel, int channel)
{
    uint byte = uint(channel) * BYTES(COMPONENT);
    return SIZE < 4u ? texel * SIZE / 4u : texel * (SIZE / 4u) + byte / 4u;
}

uint field_of(uint word, uint texel, int channel)
{
    uint byte = (SIZE < 4u ? texel * SIZE : 0u) + uint(channel) * BYTES(COMPONENT);
    return (word >> (8u * (byte % 4u))) & (0xFFFFFFFFu >> (32u - 8u * BYTES(COMPONENT)));
}

// Channels that GL lacks are dropped, and so never count as a change.
uvec4 bits_now(uint texel)
{
    uvec4 bits = uvec4(0u);
    for (int c = 0; c < OWN_CHANNELS; c++) {
        uint at = word_of(texel, c);
        bits[c] = field_of(SIZE < 4u && at == WHOLE_WORDS ? given[TAIL] : texels[at], texel, c);
    }
    return bits;
}

bool has_changed(uint texel, uvec4 now)
{
    if (ALL)
        return true;
    uvec4 bits = uvec4(0u);
    for (int c = 0; c < OWN_CHANNELS; c++)
        bits[c] = field_of(given[word_of(texel, c)], texel, c);
    return bits != now;
}

#endif

#if PASS == READ

layout(location = 1) uniform highp SAMPLER source;

#ifdef CUBE

// A cube map has no texelFetch. The direction is that of the texel's centre.
VALUE fetch(ivec3 at)
{
    vec2 p = (vec2(at.xy) + 0.5) / float(extent.x) * 2.0 - 1.0;
    vec3 directions[6] = vec3[](vec3(1.0, -p.y, -p.x), vec3(-1.0, -p.y, p.x),
                                vec3(p.x, 1.0, p.y), vec3(p.x, -1.0, -p.y),
                                vec3(p.x, -p.y, 1.0), vec3(-p.x, -p.y, -1.0));
    return textureLod(source, directions[FACE], float(ARGUMENT));
}

#else

VALUE fetch(ivec3 at)
{
#ifdef LEVELS
    return texelFetch(source, at.PLACE, int(ARGUMENT));
#else
    return texelFetch(source, at.PLACE);
#endif
}

#endif

VALUE value_of(uint texel)
{
    VALUE value = fetch(position(min(texel, COUNT - 1u)));
#if SRGB
    // Sampling has decoded it. Rounding gives back the stored byte, whatever pow's precision.
    value.rgb = mix(1.055 * pow(value.rgb, vec3(1.0 / 2.4)) - 0.055, value.rgb * 12.92,
                    lessThan(value.rgb, vec3(0.0031308)));
    value.rgb = roundEven(value.rgb * 255.0) / 255.0;
#endif
    value = value.ORDER;
    for (int c = OWN_CHANNELS; c < 4; c++)
        value[c] = VALUE(0, 0, 0, 1)[c];
    return value;
}

void main()
{
    const uint WORDS = RUN(SIZE) * SIZE / 4u;
    uint id = invocation();
    if (id == 0u)
        given[COMMAND] = 0u;
    if (id * RUN(SIZE) >= COUNT)
        return;

    uvec4 words = uvec4(0u);
    for (uint t = 0u; t < RUN(SIZE); t++) {
        uvec4 bits = encode(value_of(id * RUN(SIZE) + t), COMPONENT);
        for (int c = 0; c < CHANNELS; c++) {
            uint byte = t * SIZE + uint(c) * BYTES(COMPONENT);
            words[byte / 4u] |= bits[c] << (8u * (byte % 4u));
        }
    }
    for (uint w = 0u; w < WORDS; w++) {
        uint at = id * WORDS + w;
        if (at < WHOLE_WORDS)
            texels[at] = words[w];
        if (at < TAIL)
            given[at] = words[w];
    }
}

#elif PASS == STORE

layout(binding = 0) uniform writeonly IMAGE target;

void main()
{
    uint texel = invocation();
    if (texel >= COUNT)
        return;
    uvec4 bits = bits_now(texel);
    if (!has_changed(texel, bits))
        return;
#if RGB9_E5
    imageStore(target, position(texel).PLACE, uvec4(to_rgb9_e5(decode(bits).rgb)));
#else
    imageStore(target, position(texel).PLACE, decode(bits));
#endif
}

#elif PASS == COMPARE

shared uint marks[GROUP / 32u];

// The command is the number of vertices, which READ has made 0, then one instance and no offsets.
void main()
{
    uint texel = invocation(), lane = gl_LocalInvocationID.x;
    if (texel < 3u)
        given[COMMAND + 1u + texel] = texel == 0u ? 1u : 0u;
    if (lane < GROUP / 32u)
        marks[lane] = 0u;
    memoryBarrierShared();
    barrier();
    if (texel < COUNT && has_changed(texel, bits_now(texel)))
        atomicOr(marks[lane / 32u], 1u << (lane % 32u));
    memoryBarrierShared();
    barrier();
    if (texel < COUNT && lane % 32u == 0u) {
        given[MARKS + texel / 32u] = marks[lane / 32u];
        if (marks[lane / 32u] != 0u && given[COMMAND] != 3u)
            given[COMMAND] = 3u;
    }
}

#elif PASS == DRAW

#if !DEPTH
layout(location = 0) out VALUE colour;
#endif

// The argument is the number of rows in the layers before this one.
void main()
{
    uint texel = (ARGUMENT + uint(gl_FragCoord.y)) * extent.x + uint(gl_FragCoord.x);
    texel = min(texel, COUNT - 1u);
    // Both loads are in flight before the first is needed.
    uint marks = given[MARKS + texel / 32u];
#if DEPTH
    gl_FragDepth = decode(bits_now(texel)).x;
#else
    colour = decode(bits_now(texel)).ORDER;
#endif
    if ((marks >> (texel % 32u) & 1u) == 0u)
        discard;
}

#else

layout(std430, binding = 2) restrict buffer Stored { uint stored[]; };

#if RGB9_E5

void main()
{
    uint texel = invocation();
    if (texel >= COUNT || !has_changed(texel, bits_now(texel)))
        return;
    stored[texel] = to_rgb9_e5(decode(bits_now(texel)).rgb);
}

#else

void main()
{
    const uint STEP = BYTES(OWN_COMPONENT), OWN_SIZE = uint(OWN_CHANNELS) * STEP;
    const uint WORDS = RUN(OWN_SIZE) * OWN_SIZE / 4u;
    uint id = invocation();
    if (id * RUN(OWN_SIZE) >= COUNT)
        return;

    uint words[WORDS];
    for (uint w = 0u; w < WORDS; w++)
        words[w] = stored[id * WORDS + w];
    for (uint t = 0u; t < RUN(OWN_SIZE); t++) {
        uint texel = min(id * RUN(OWN_SIZE) + t, COUNT - 1u);
        uvec4 bits = bits_now(texel);
        if (!has_changed(texel, bits))
            continue;
        if (COMPONENT != OWN_COMPONENT)
            bits = encode(decode(bits), OWN_COMPONENT);
        for (int c = 0; c < OWN_CHANNELS; c++) {
            uint byte = t * OWN_SIZE + uint(c) * STEP;
            words[byte / 4u] =
                bitfieldInsert(words[byte / 4u], bits[c], 8 * int(byte % 4u), 8 * int(STEP));
        }
    }
    for (uint w = 0u; w < WORDS; w++)
        stored[id * WORDS + w] = words[w];
}

#endif
#endif
#endif
