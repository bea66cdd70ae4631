#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

kernel void advance(global uint *words)
{
    size_t i = get_global_id(0);
    words[i] = words[i] * 3 + (uint)i + 1;
}

// Each work-item adds its own place, so one that runs twice or not at all shows.
kernel void count(global uint *words)
{
    uint x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    uint z = get_global_id(2) - get_global_offset(2);
    words[(z * get_global_size(1) + y) * get_global_size(0) + x] +=
        get_global_id(0) + 1000 * get_global_id(1) + 1000000 * get_global_id(2) + get_work_dim();
}

kernel void bump(global uchar *bytes)
{
    bytes[get_global_id(0)] += 1;
}

kernel void alias(global uint *a, global uint *b, global uint *maybe)
{
    a[0] = 1;
    b[0] = 2;
    a[1] = a[0] + (maybe ? *maybe : 100);
}

constant uint primes[] = {2, 3, 5, 7};

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void
mirror(global uint *out, constant uint *in, local uint *scratch, uchar small, uint4 wide)
{
    size_t i = get_local_id(0);
    scratch[i] = in[i] * primes[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = scratch[3 - i] + small + wide.w;
}

kernel void spin(global uint *out, uint turns)
{
    uint x = *out;
    for (uint i = 0; i < turns; i++)
        x = (x ^ i) * 2654435761u;
    *out = x;
}

kernel void invert(read_only image2d_t in, sampler_t sampler, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, 1.0f - read_imagef(in, sampler, at));
}

kernel void gather(read_only image1d_t a, read_only image1d_buffer_t b, read_only image1d_array_t c,
                   read_only image2d_array_t d, read_only image3d_t e, global uint *out)
{
    out[0] = read_imageui(a, 1).x;
    out[1] = read_imageui(b, 1).x;
    out[2] = read_imageui(c, (int2)(1, 1)).x;
    out[3] = read_imageui(d, (int4)(1)).x;
    out[4] = read_imageui(e, (int4)(1)).x;
}

kernel void scatter(write_only image1d_t a, write_only image1d_buffer_t b,
                    write_only image1d_array_t c, write_only image2d_array_t d,
                    write_only image3d_t e)
{
    write_imageui(a, 1, (uint4)(10));
    write_imageui(b, 1, (uint4)(11));
    write_imageui(c, (int2)(1, 1), (uint4)(12));
    write_imageui(d, (int4)(1), (uint4)(13));
    write_imageui(e, (int4)(1), (uint4)(14));
}
