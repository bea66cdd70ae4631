// The kernels of depth.c. Each work-item has a texel, and a place for each of its samples.
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable

#define FLAT (int2)(get_global_id(0), get_global_id(1))
#define LAYERED (int4)(FLAT, get_global_id(2), 0)

size_t texel(void)
{
    return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
           get_global_id(0);
}

// One more read than there are samples, which gets the last again.
#define READ_SAMPLES(name, image_t, value)                                   \
    kernel void name(image_t image, global float4 *out)                      \
    {                                                                        \
        const int count = get_image_num_samples(image) + 1;                  \
        for (int sample = 0; sample < count; sample++)                       \
            out[texel() * count + sample] = value;                           \
    }
READ_SAMPLES(floats, image2d_msaa_t, read_imagef(image, FLAT, sample))
READ_SAMPLES(ints, image2d_msaa_t, convert_float4(read_imagei(image, FLAT, sample)))
READ_SAMPLES(depths, image2d_msaa_depth_t, read_imagef(image, FLAT, sample))
READ_SAMPLES(layered_floats, image2d_array_msaa_t, read_imagef(image, LAYERED, sample))
READ_SAMPLES(layered_uints, image2d_array_msaa_t,
             convert_float4(read_imageui(image, LAYERED, sample)))
READ_SAMPLES(layered_depths, image2d_array_msaa_depth_t, read_imagef(image, LAYERED, sample))

kernel void ask(image2d_array_msaa_depth_t image, global int8 *out)
{
    *out = (int8)(get_image_width(image), get_image_height(image), get_image_dim(image),
                  get_image_array_size(image), get_image_num_samples(image),
                  get_image_channel_order(image), get_image_channel_data_type(image));
}

kernel void flip(image2d_depth_t in, write_only image2d_depth_t out)
{
    write_imagef(out, FLAT, 1 - read_imagef(in, FLAT));
}

kernel void flip_layers(image2d_array_depth_t in, write_only image2d_array_depth_t out)
{
    write_imagef(out, LAYERED, 1 - read_imagef(in, LAYERED));
}

kernel void filter(image2d_depth_t in, image2d_t as_colour, global float4 *out)
{
    const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    out[0] = (float4)(read_imagef(in, linear, (float2)(0.75f, 0.5f)),
                      read_imagef(in, nearest, (int2)(-1, 0)), get_image_channel_order(in),
                      get_image_channel_order(as_colour));
    out[1] = read_imagef(as_colour, (int2)(1, 0));
}
