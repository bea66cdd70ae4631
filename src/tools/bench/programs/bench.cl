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
kernel void bench_paint(write_only image2d_t image, uint width, uint height, uint stamp)
{
    uint x = get_global_id(0);
    uint y = get_global_id(1);
    uint texel = ((y * width + x) * 0x9e3779b1u) ^ stamp;
    uint4 bytes = (uint4)(texel, texel >> 8, texel >> 16, texel >> 24) & 255u;
    if (x < width && y < height)
        write_imagef(image, (int2)((int)x, (int)y), convert_float4(bytes) * (1.0f / 255.0f));
}
#endif
