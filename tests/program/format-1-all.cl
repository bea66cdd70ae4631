// format-1-all.bin is this file as the first clgl-cc compiled it. Its GLSL uses each macro and each
// uniform that src/program/ provides, so those must keep their meanings.

constant uint4 table[2] = {(uint4)(1, 2, 3, 4), (uint4)(5, 6, 7, 8)};

// Stores and loads of each width. `n` is 1.
#define WIDTHS(space, p)                                                       \
    (((space uint4 *)p)[n] = table[n], ((space uint2 *)p)[2 * n] += 10,        \
     ((space ushort *)p)[11 * n] = 1, ((space uchar *)p)[25 * n] = 2, ((space uint4 *)p)[n])

kernel void every(global uint4 *out, global uint4 *other, local uint4 *shared, uint n,
                  double8 reals, read_only image2d_t from, sampler_t sampler,
                  write_only image2d_t to)
{
    if (get_global_id(0) + 1 != get_global_offset(0) + get_global_size(0))
        return;
    uint4 own[2] = {0};
    out[0] = WIDTHS(global, other);
    out[1] = WIDTHS(local, shared);
    out[2] = WIDTHS(private, own);
    out[3] = (uint4)(get_global_id(0), get_group_id(0), get_num_groups(0), get_work_dim());
    out[4] = read_imageui(from, sampler, (int2)(5, 0));
    write_imageui(to, (int2)(n, 0), (uint4)(as_uint2(get_image_dim(from)), 300, 4));

    uint turns = 0;
    for (uint x = 26 + n; x != 1; turns++)
        x = x & 1 ? 3 * x + 1 : x / 2;
    uint2 pair = ((global uint2 *)(n ? other : out))[2 * n] + ((constant uint2 *)table)[n];
    out[5] = (uint4)(turns, (n ? out : other)[3].x, pair.x,
                     fma(reals.s7, reals.s7, -1.0 - 0x1p-29) * 0x1p60);
}
