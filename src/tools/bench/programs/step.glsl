// value * MUL + ADD on every word of a buffer: in place as a compute shader or, with FEEDBACK, into
// a second buffer as a vertex shader. LONG adds the chain of bench_long_step.

#ifdef LONG
layout(location = 0) uniform uvec2 chain; // the laps, and the expected end
#endif

uvec4 next_value(uvec4 value, uint i)
{
    uint miss = 0u;
#ifdef LONG
    if (i == 0u) {
        uint x = 1u;
        for (uint lap = 0u; lap < chain.x; lap++) {
#define LINK x = (x ^ (x >> 15)) * 0x2c1b3c6du + 1u;
            LINK LINK LINK LINK LINK LINK LINK LINK LINK LINK LINK LINK LINK LINK LINK LINK
        }
        miss = x ^ chain.y;
    }
#endif
    return value * MUL + ADD + miss;
}

#ifdef FEEDBACK
layout(location = 0) in uvec4 before;
flat out uvec4 after;

void main()
{
    after = next_value(before, uint(gl_VertexID));
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#else
layout(local_size_x = 256) in;
layout(std430, binding = 0) buffer Words { uvec4 words[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i < uint(words.length()))
        words[i] = next_value(words[i], i);
}
#endif
