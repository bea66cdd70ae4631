// The benchmark's kernels. bench.ptx and step.glsl do the same for CUDA and for GL.

kernel void bench_step(global uint4 *words, uint count)
{
    uint i = get_global_id(0);
    if (i < count)
        words[i] = words[i] * 5u + 7u;
}

// One work-item also runs a chain that no compiler can shorten. It adds nothing to the buffer if it
// comes to the end that the host expects.
kernel void bench_long_step(global uint4 *words, uint count, uint laps, uint expected)
{
    uint i = get_global_id(0);
    uint error = 0u;
    if (i == 0u) {
        uint x = 1u;
        for (uint lap = 0u; lap < laps; lap++) {
#pragma unroll
            for (int j = 0; j < 16; j++)
                x = (x ^ (x >> 15)) * 0x2c1b3c6du + 1u;
        }
        error = x ^ expected;
    }
    if (i < count)
        words[i] = words[i] * 5u + 7u + error;
}

kernel void bench_copy(global const uint4 *from, global uint4 *to, uint count)
{
    uint i = get_global_id(0);
    if (i < count)
        to[i] = from[i];
}

#ifdef __IMAGE_SUPPORT__
// formats.h says how a texel holds a word. `step` is 1 / `top`.
uint4 parts_of(uint index, uint stamp, uint4 top)
{
    uint word = (index * 0x9e3779b1u) ^ stamp;
    return (uint4)(word, word >> 8, word >> 16, word >> 24) & top;
}

#define TO_f(parts) (convert_float4(parts) * step)
#define TO_i(parts) convert_int4(parts)
#define TO_ui(parts) (parts)
#define FROM_f(texel) convert_uint4(texel * convert_float4(top) + 0.5f)
#define FROM_i(texel) convert_uint4(texel)
#define FROM_ui(texel) (texel)

// bench_inspect counts its runs in findings[0], and leaves one more than a wrong texel's index in
// findings[1]. The first texel must equal the one that was painted at `moved`.
#define KERNELS(type)                                                                              \
    kernel void bench_paint_##type(write_only image2d_t image, uint width, uint height,            \
                                   uint stamp, uint4 top, float4 step)                             \
    {                                                                                              \
        uint x = get_global_id(0), y = get_global_id(1);                                           \
        uint4 parts = parts_of(y * width + x, stamp, top);                                         \
        if (x < width && y < height)                                                               \
            write_image##type(image, (int2)((int)x, (int)y), TO_##type(parts));                    \
    }                                                                                              \
                                                                                                   \
    kernel void bench_inspect_##type(read_only image2d_t image, uint width, uint height,           \
                                     uint stamp, uint4 top, float4 step, uint moved,               \
                                     global uint *findings)                                        \
    {                                                                                              \
        uint x = get_global_id(0), y = get_global_id(1), index = y * width + x;                    \
        if (x >= width || y >= height)                                                             \
            return;                                                                                \
        uint4 parts = FROM_##type(read_image##type(image, nearest, (int2)((int)x, (int)y)));       \
        if (index == 0u)                                                                           \
            findings[0]++;                                                                         \
        if (any((parts & top) != parts_of(index ? index : moved, stamp, top)))                     \
            findings[1] = index + 1u;                                                              \
    }

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

KERNELS(f)
KERNELS(i)
KERNELS(ui)
#endif
