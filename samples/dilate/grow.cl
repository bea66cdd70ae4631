// One step: each pixel takes the darkest colour among itself and its eight neighbours. Alpha counts
// the steps since the pixel last changed. grow.comp and reference.c do the same.

constant sampler_t clamped =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int4 load(read_only image2d_t image, int2 at)
{
    return convert_int4(read_imagef(image, clamped, at) * 255 + 0.5f);
}

// In integers, so that every device agrees on which pixel is darkest.
int brightness(int4 pixel)
{
    return 54 * pixel.x + 183 * pixel.y + 19 * pixel.z;
}

kernel void grow(read_only image2d_t before, write_only image2d_t after)
{
    int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1));
    if (at.x >= get_image_width(before) || at.y >= get_image_height(before))
        return;
    int4 darkest = load(before, at);
    darkest.w = min(darkest.w + 1, 255);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            int4 neighbour = load(before, at + (int2)(x, y));
            if (brightness(neighbour) < brightness(darkest))
                darkest = (int4)(neighbour.xyz, 0);
        }
    }
    write_imagef(after, at, convert_float4(darkest) / 255);
}
