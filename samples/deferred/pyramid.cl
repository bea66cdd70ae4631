// One level of the depth pyramid: each texel is the farthest of the four under it. After an odd
// size, the last row or column also takes the one left over. pyramid.comp and reference.c do the
// same.

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void shrink(read_only image2d_t finer, write_only image2d_t coarser)
{
    int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1)), size = get_image_dim(coarser);
    if (any(at >= size))
        return;
    int2 last = select(2 * at + 1, get_image_dim(finer) - 1, at == size - 1);
    float farthest = 0;
    for (int y = 2 * at.y; y <= last.y; y++)
        for (int x = 2 * at.x; x <= last.x; x++)
            farthest = fmax(farthest, read_imagef(finer, nearest, (int2)(x, y)).x);
    write_imagef(coarser, at, (float4)(farthest));
}
