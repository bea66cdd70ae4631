// Addressing and filtering, by the formulas of OpenCL 1.2, section 8. GL's samplers are not used:
// their border is not OpenCL's, and they weigh texels with eight bits.

HELPER uint addressing(uint sampler)
{
    return sampler & (CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_CLAMP | CLK_ADDRESS_MIRRORED_REPEAT);
}

// A coordinate in texels, near enough to the image to fit an int.
HELPER float unnormalise(float s, int size, uint sampler)
{
    if (addressing(sampler) == CLK_ADDRESS_REPEAT)
        s -= floor(s);
    if (addressing(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
        s = fabs(s - 2 * rint(0.5f * s));
    return clamp(sampler & CLK_NORMALIZED_COORDS_TRUE ? s * size : s, -1.0f, size + 1.0f);
}

// What this leaves outside the image is the edge or the border.
HELPER int wrap(int i, int size, uint sampler)
{
    if (addressing(sampler) != CLK_ADDRESS_REPEAT)
        return i;
    return i < 0 ? i + size : i >= size ? i - size : i;
}

HELPER int layer_at(float coordinate)
{
    return (int)rint(clamp(coordinate, 0.0f, 0x1p30f));
}

// The first `axes` coordinates are filtered, and the layer, if there is one, comes next.
#define SAMPLING(image_t, axes, layers)                                                          \
    HELPER uint4 read_at(read_only image_t image, uint sampler, int3 at, uint one)               \
    {                                                                                            \
        int3 size = as_int3(__clgl_image_size(image)), inside = 0;                               \
        bool is_border = false;                                                                  \
        EACH_LANE(axes + layers) inside[i] = clamp(at[i], 0, size[i] - 1);                       \
        EACH_LANE(axes) is_border |= inside[i] != at[i];                                         \
        is_border &= addressing(sampler) == CLK_ADDRESS_CLAMP;                                   \
        uint4 texel = __clgl_fetch(image, inside.x, inside.y, inside.z);                         \
        return colour_of(is_border ? 0 : texel, __clgl_channel_order(image), one, is_border);    \
    }                                                                                            \
                                                                                                 \
    HELPER uint4 read_at(read_only image_t image, uint sampler, float3 at, uint one)             \
    {                                                                                            \
        int3 size = as_int3(__clgl_image_size(image)), nearest = 0;                              \
        EACH_LANE(axes)                                                                          \
        nearest[i] = wrap((int)floor(unnormalise(at[i], size[i], sampler)), size[i], sampler);   \
        EACH_LANE(layers) nearest[axes + i] = layer_at(at[axes + i]);                            \
        return read_at(image, sampler, nearest, one);                                            \
    }                                                                                            \
                                                                                                 \
    HELPER float4 filter_at(read_only image_t image, uint sampler, float3 at)                    \
    {                                                                                            \
        if (!(sampler & CLK_FILTER_LINEAR))                                                      \
            return as_float4(read_at(image, sampler, at, as_uint(1.0f)));                        \
        int3 size = as_int3(__clgl_image_size(image)), corner = 0;                               \
        EACH_LANE(axes) at[i] = unnormalise(at[i], size[i], sampler) - 0.5f;                     \
        EACH_LANE(layers) corner[axes + i] = layer_at(at[axes + i]);                             \
        float4 sum = 0;                                                                          \
        _Pragma("unroll") for (int sides = 0; sides < 1 << axes; sides++) {                      \
            float weight = 1;                                                                    \
            EACH_LANE(axes) {                                                                    \
                int far = sides >> i & 1;                                                        \
                float below = floor(at[i]), fraction = at[i] - below;                            \
                corner[i] = wrap((int)below + far, size[i], sampler);                            \
                weight *= far ? fraction : 1 - fraction;                                         \
            }                                                                                    \
            sum = mad(weight, as_float4(read_at(image, sampler, corner, as_uint(1.0f))), sum);   \
        }                                                                                        \
        return sum;                                                                              \
    }

SAMPLING(image1d_t, 1, 0)
SAMPLING(image1d_buffer_t, 1, 0)
SAMPLING(image1d_array_t, 1, 1)
SAMPLING(image2d_t, 2, 0)
SAMPLING(image2d_array_t, 2, 1)
SAMPLING(image3d_t, 3, 0)
SAMPLING(image2d_depth_t, 2, 0)
SAMPLING(image2d_array_depth_t, 2, 1)
