// What the back end gives the built-in functions. This is OpenCL C.
#ifndef CLGL_PRIMITIVES_H
#define CLGL_PRIMITIVES_H

#define PURE __attribute__((const))

PURE uint3 __clgl_global_id(void); // with the offset
PURE uint3 __clgl_local_id(void);
PURE uint3 __clgl_group_id(void);
PURE uint3 __clgl_local_size(void);
PURE uint3 __clgl_num_groups(void);
PURE uint3 __clgl_global_offset(void);
PURE uint __clgl_work_dim(void);

// Both take CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE.
void __clgl_barrier(uint flags);
void __clgl_fence(uint flags);

// __glsl_NAME is GLSL's function NAME, on scalars of float, double or uint. Any can be declared.
#define GLSL PURE __attribute__((overloadable))
GLSL float __glsl_inversesqrt(float);
// These are in glsl/support.c.
GLSL uint4 __glsl_clgl_colour_of(uint4 texel, uint order, uint one);
GLSL uint4 __glsl_clgl_texel_of(uint4 colour, uint order);

// __builtin_fmaf and __builtin_fma are always fused, in libclc too. Where GLSL's fma is not, they
// call these two, which builtins/ defines. Each is emitted once, and may use no memory.
float __clgl_fma_f32(float a, float b, float c);
double __clgl_fma_f64(double a, double b, double c);

// The sampler's bits and the image's format are constants of the shader, so a test of them is free.
PURE uint __clgl_sampler_bits(sampler_t sampler);

// A texel is the bits of four floats, ints or uints, as the channel type has it, with the channels
// in the order that they are stored in. Coordinates must lie in the image. They and the size have
// the layer as the last component that the image has; the rest are ignored. The order and the type
// are CL_RGBA, CL_FLOAT and so on, which equal CLK_RGBA and CLK_FLOAT.
#define IMAGE_QUERIES(image)                                                                       \
    PURE __attribute__((overloadable)) uint3 __clgl_image_size(image);                             \
    PURE __attribute__((overloadable)) uint __clgl_channel_order(image);                           \
    PURE __attribute__((overloadable)) uint __clgl_channel_type(image);
#define IMAGE_PRIMITIVES(type)                                                                     \
    IMAGE_QUERIES(read_only type)                                                                  \
    IMAGE_QUERIES(write_only type)                                                                 \
    __attribute__((overloadable, pure)) uint4 __clgl_fetch(read_only type, int x, int y, int z);   \
    __attribute__((overloadable)) void __clgl_store(write_only type, int x, int y, int z, uint4);

IMAGE_PRIMITIVES(image1d_t)
IMAGE_PRIMITIVES(image1d_buffer_t)
IMAGE_PRIMITIVES(image1d_array_t)
IMAGE_PRIMITIVES(image2d_t)
IMAGE_PRIMITIVES(image2d_array_t)
IMAGE_PRIMITIVES(image3d_t)
IMAGE_PRIMITIVES(image2d_depth_t)
IMAGE_PRIMITIVES(image2d_array_depth_t)

// The sample too must be one that the image has.
#define MULTISAMPLE_PRIMITIVES(type)                                                               \
    IMAGE_QUERIES(read_only type)                                                                  \
    IMAGE_QUERIES(write_only type)                                                                 \
    PURE __attribute__((overloadable)) uint __clgl_samples(read_only type);                        \
    PURE __attribute__((overloadable)) uint __clgl_samples(write_only type);                       \
    __attribute__((overloadable, pure)) uint4 __clgl_fetch(read_only type, int x, int y, int z,    \
                                                           int sample);

MULTISAMPLE_PRIMITIVES(image2d_msaa_t)
MULTISAMPLE_PRIMITIVES(image2d_array_msaa_t)
MULTISAMPLE_PRIMITIVES(image2d_msaa_depth_t)
MULTISAMPLE_PRIMITIVES(image2d_array_msaa_depth_t)

#endif
