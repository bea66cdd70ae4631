// format-2.bin is this file as the first clgl-cc of format 2 compiled it, with --int64-atomics. It
// uses what that format added to src/program/, which must keep its meaning. format-2-object.bin is
// the same file compiled with -c, and format-2-library.bin is that object linked as a library.
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable

// `n` is 1.
kernel void say(int n)
{
    printf("%d %s %.2f %v3hd %lx\n", -n, n ? "yes" : "no", n * 0.25f, (short3)(n, 2, -3),
           (ulong)n << 40);
}

// More buffers than most drivers have storage blocks, each read in every width.
#define FIVE(M, p) M(p##0) M(p##1) M(p##2) M(p##3) M(p##4)
#define ALL(M) FIVE(M, a) FIVE(M, b) FIVE(M, c) FIVE(M, d)
#define DECLARE(p) , global const uint *p
#define AS(type, p) ((global const type *)p)[n]
#define ADD(p) sum += (uint4)(AS(uchar, p), AS(ushort, p), p[n], AS(uint2, p).y ^ AS(uint4, p).w);

kernel void widths(global uint4 *out, uint n ALL(DECLARE))
{
    uint4 sum = 0;
    ALL(ADD)
    *out = sum;
}

kernel void depth(global float4 *out, image2d_depth_t image)
{
    const float second = read_imagef(image, (int2)(1, 0));
    *out = (float4)(second, second > out->x ? 1 : 2, get_image_channel_order(image), 0);
}

kernel void samples(global float4 *out, image2d_msaa_t image)
{
    *out = read_imagef(image, (int2)(1, 0), get_image_num_samples(image) - 2);
}

#ifdef cl_khr_int64_base_atomics
kernel void longs(global ulong *p)
{
    atom_add(p, p[1]);
}
#endif

// For the object and the library, which are linked with a part that calls it.
int triple(int n)
{
    return 3 * n;
}
