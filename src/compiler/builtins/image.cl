// Reading, writing and asking about images.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

#define COORDINATES(type)                                          \
    HELPER type##3 xyz(type at) { return (type##3)(at, 0, 0); }    \
    HELPER type##3 xyz(type##2 at) { return (type##3)(at, 0); }    \
    HELPER type##3 xyz(type##4 at) { return at.xyz; }
COORDINATES(int)
COORDINATES(float)

// `n` is the width of the coordinates, or nothing.
#define UNSAMPLED(image_t, n, suffix, type)                                                  \
    BUILTIN type##4 read_image##suffix(read_only image_t image, int##n at)                   \
    {                                                                                        \
        return as_##type##4(read_at(image, CLK_ADDRESS_NONE, xyz(at), as_uint((type)1)));    \
    }                                                                                        \
    BUILTIN void write_image##suffix(write_only image_t image, int##n at, type##4 colour)    \
    {                                                                                        \
        uint4 texel = texel_of(fit(colour, __clgl_channel_type(image)),                      \
                               __clgl_channel_order(image));                                 \
        __clgl_store(image, xyz(at).x, xyz(at).y, xyz(at).z, texel);                         \
    }
#define NEAREST(image_t, at_t, suffix, type)                                                 \
    BUILTIN type##4 read_image##suffix(read_only image_t image, sampler_t sampler, at_t at)  \
    {                                                                                        \
        uint bits = __clgl_sampler_bits(sampler);                                            \
        return as_##type##4(read_at(image, bits, xyz(at), as_uint((type)1)));                \
    }
#define SAMPLED(image_t, n)                                                                  \
    NEAREST(image_t, int##n, f, float)                                                       \
    NEAREST(image_t, int##n, i, int)                                                         \
    NEAREST(image_t, int##n, ui, uint)                                                       \
    NEAREST(image_t, float##n, i, int)                                                       \
    NEAREST(image_t, float##n, ui, uint)                                                     \
    BUILTIN float4 read_imagef(read_only image_t image, sampler_t sampler, float##n at)      \
    {                                                                                        \
        return filter_at(image, __clgl_sampler_bits(sampler), xyz(at));                      \
    }

#define QUERY(image_t, type, name, value)                             \
    BUILTIN type name(read_only image_t image) { return value; }      \
    BUILTIN type name(write_only image_t image) { return value; }
#define SIZE as_int3(__clgl_image_size(image))

#define QUERIES(image_t)                                                         \
    QUERY(image_t, int, get_image_width, SIZE.x)                                 \
    QUERY(image_t, int, get_image_channel_order, __clgl_channel_order(image))    \
    QUERY(image_t, int, get_image_channel_data_type, __clgl_channel_type(image))
#define QUERIES_2D(image_t)                                                      \
    QUERY(image_t, int, get_image_height, SIZE.y)                                \
    QUERY(image_t, int2, get_image_dim, SIZE.xy)
#define QUERIES_2D_ARRAY(image_t)                                                \
    QUERIES_2D(image_t)                                                          \
    QUERY(image_t, size_t, get_image_array_size, SIZE.z)

#define IMAGE(image_t, n)                                                        \
    UNSAMPLED(image_t, n, f, float)                                              \
    UNSAMPLED(image_t, n, i, int)                                                \
    UNSAMPLED(image_t, n, ui, uint)                                              \
    QUERIES(image_t)

IMAGE(image1d_buffer_t, )

IMAGE(image1d_t, )
SAMPLED(image1d_t, )

IMAGE(image1d_array_t, 2)
SAMPLED(image1d_array_t, 2)
QUERY(image1d_array_t, size_t, get_image_array_size, SIZE.y)

IMAGE(image2d_t, 2)
SAMPLED(image2d_t, 2)
QUERIES_2D(image2d_t)

IMAGE(image2d_array_t, 4)
SAMPLED(image2d_array_t, 4)
QUERIES_2D_ARRAY(image2d_array_t)

IMAGE(image3d_t, 4)
SAMPLED(image3d_t, 4)
QUERY(image3d_t, int, get_image_height, SIZE.y)
QUERY(image3d_t, int, get_image_depth, SIZE.z)
QUERY(image3d_t, int4, get_image_dim, (int4)(SIZE, 0))
