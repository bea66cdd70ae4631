// Reads the light at a grid of points, for clgl_reduce to sum: the weighted logarithm in x, and the
// weight in y. The sky, which is material 0, counts for less. meter.comp and reference.c do the
// same.

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void meter(read_only image2d_t picture, read_only image2d_t normals,
                  write_only image2d_t readings)
{
    int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1));
    int2 pixel = (2 * at + 1) * get_image_dim(picture) / (2 * get_image_dim(readings));
    float light = dot(read_imagef(picture, nearest, pixel).xyz, (float3)(0.21f, 0.72f, 0.07f));
    float weight = read_imagef(normals, nearest, pixel).w > 0 ? 1.0f : 0.5f;
    write_imagef(readings, at, (float4)(weight * log2(light + 0.001f), weight, 0.0f, 1.0f));
}
