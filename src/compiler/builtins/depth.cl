// Depth images, whose one channel is in x, and multisample images.

// The device holds 24 bits of depth in a float, which would not saturate.
HELPER uint4 fit_depth(float depth, uint type)
{
    uint4 texel = fit((float4)depth, type);
    return type == CLK_UNORM_INT24 ? as_uint4(clamp(as_float4(texel), 0.0f, 1.0f)) : texel;
}

#define DEPTH(image_t, n)                                                                    \
    BUILTIN float read_imagef(read_only image_t image, int##n at)                            \
    {                                                                                        \
        return as_float(read_at(image, CLK_ADDRESS_NONE, xyz(at), 0).x);                     \
    }                                                                                        \
    BUILTIN float read_imagef(read_only image_t image, sampler_t sampler, int##n at)         \
    {                                                                                        \
        return as_float(read_at(image, __clgl_sampler_bits(sampler), xyz(at), 0).x);         \
    }                                                                                        \
    BUILTIN float read_imagef(read_only image_t image, sampler_t sampler, float##n at)       \
    {                                                                                        \
        return filter_at(image, __clgl_sampler_bits(sampler), xyz(at)).x;                    \
    }                                                                                        \
    BUILTIN void write_imagef(write_only image_t image, int##n at, float depth)              \
    {                                                                                        \
        __clgl_store(image, xyz(at).x, xyz(at).y, xyz(at).z,                                 \
                     fit_depth(depth, __clgl_channel_type(image)));                          \
    }                                                                                        \
    QUERIES(image_t)

DEPTH(image2d_depth_t, 2)
QUERIES_2D(image2d_depth_t)

DEPTH(image2d_array_depth_t, 4)
QUERIES_2D_ARRAY(image2d_array_depth_t)

// OpenCL leaves a read outside the image or its samples undefined. It gets the nearest.
#define MULTISAMPLE(image_t)                                                                 \
    HELPER uint4 sample_at(read_only image_t image, int3 at, int sample, uint one)           \
    {                                                                                        \
        at = clamp(at, 0, SIZE - 1);                                                         \
        sample = clamp(sample, 0, (int)__clgl_samples(image) - 1);                           \
        uint4 texel = __clgl_fetch(image, at.x, at.y, at.z, sample);                         \
        return colour_of(texel, __clgl_channel_order(image), one, false);                    \
    }                                                                                        \
    QUERY(image_t, int, get_image_num_samples, __clgl_samples(image))                        \
    QUERIES(image_t)
#define COLOUR_SAMPLE(image_t, n, suffix, type)                                              \
    BUILTIN type##4 read_image##suffix(read_only image_t image, int##n at, int sample)       \
    {                                                                                        \
        return as_##type##4(sample_at(image, xyz(at), sample, as_uint((type)1)));            \
    }
#define MULTISAMPLE_COLOUR(image_t, n)                                                       \
    MULTISAMPLE(image_t)                                                                     \
    COLOUR_SAMPLE(image_t, n, f, float)                                                      \
    COLOUR_SAMPLE(image_t, n, i, int)                                                        \
    COLOUR_SAMPLE(image_t, n, ui, uint)
#define MULTISAMPLE_DEPTH(image_t, n)                                                        \
    MULTISAMPLE(image_t)                                                                     \
    BUILTIN float read_imagef(read_only image_t image, int##n at, int sample)                \
    {                                                                                        \
        return as_float(sample_at(image, xyz(at), sample, 0).x);                             \
    }

MULTISAMPLE_COLOUR(image2d_msaa_t, 2)
QUERIES_2D(image2d_msaa_t)

MULTISAMPLE_COLOUR(image2d_array_msaa_t, 4)
QUERIES_2D_ARRAY(image2d_array_msaa_t)

MULTISAMPLE_DEPTH(image2d_msaa_depth_t, 2)
QUERIES_2D(image2d_msaa_depth_t)

MULTISAMPLE_DEPTH(image2d_array_msaa_depth_t, 4)
QUERIES_2D_ARRAY(image2d_array_msaa_depth_t)
