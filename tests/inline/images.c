// The device's own images, and kernels on GL's. The layer's topic `formats` has the transfers.
#include "helpers.h"

enum {
    SIDE = 4,
    TEXELS = SIDE * SIDE,
};

static const size_t zero[3] = {0}, one[3] = {1, 1, 1};
static uint32_t texels[TEXELS];

static void make_texels(void)
{
    for (uint32_t i = 0; i < TEXELS; i++)
        texels[i] = 0x9E3779B9U * (i + 1);
}

static void assert_inverted(GLenum target, GLint level, size_t side)
{
    uint32_t seen[TEXELS];
    glGetTexImage(target, level, GL_RGBA, GL_UNSIGNED_BYTE, seen);
    for (size_t i = 0; i < side * side; i++)
        assert_int_equal(seen[i], ~texels[i / side * SIDE + i % side]);
}

static void every_listed_format_keeps_its_bytes(void **state)
{
    (void)state;
    cl_image_format formats[64];
    cl_uint count;
    CL(clGetSupportedImageFormats(fx.context, 0, CL_MEM_OBJECT_IMAGE2D, COUNT(formats), formats,
                                  &count));
    assert_in_range(count, 37, COUNT(formats));
    uint8_t bytes[3 * 2 * 16], seen[16];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i % 61 + 8);
    for (cl_uint i = 0; i < count; i++) {
        if (formats[i].image_channel_order == CL_DEPTH_STENCIL) // which only sharing gives
            continue;
        size_t texel;
        cl_mem image =
            clCreateImage2D(fx.context, CL_MEM_COPY_HOST_PTR, &formats[i], 2, 2, 48, bytes, NULL);
        CL(clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof texel, &texel, NULL));
        CL(clEnqueueReadImage(fx.queue, image, CL_TRUE, (size_t[]){1, 1, 0}, one, 0, 0, seen, 0,
                              NULL, NULL));
        assert_memory_equal(seen, bytes + 48 + texel, texel);
        CL(clReleaseMemObject(image));
    }
}

static void bgra_is_stored_in_its_own_order(void **state)
{
    (void)state;
    cl_mem in = clCreateImage2D(fx.context, 0, &(cl_image_format){CL_BGRA, CL_UNORM_INT8}, 1, 1, 0,
                                NULL, NULL);
    uint8_t seen[4] = {0};
    cl_mem out = clCreateImage2D(fx.context, CL_MEM_USE_HOST_PTR,
                                 &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, 1, 1, 0, seen, NULL);
    CL(clEnqueueFillImage(fx.queue, in, (float[]){1, 0.2F, 0, 0.4F}, zero, one, 0, NULL, NULL));
    CL(clEnqueueReadImage(fx.queue, in, CL_TRUE, zero, one, 0, 0, seen, 0, NULL, NULL));
    assert_memory_equal(seen, ((uint8_t[]){0, 51, 255, 102}), 4);
    invert(in, out, 1);
    assert_ptr_equal(clEnqueueMapImage(fx.queue, out, CL_TRUE, CL_MAP_READ, zero, one, &(size_t){0},
                                       NULL, 0, NULL, NULL, NULL),
                     seen);
    assert_memory_equal(seen, ((uint8_t[]){0, 204, 255, 153}), 4);
    CL(clReleaseMemObject(in));
    CL(clReleaseMemObject(out));
}

static void kernels_reach_every_type(void **state)
{
    (void)state;
    static const cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                               CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                               CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D};
    cl_mem whole = new_buffer(1024, NULL), out = new_buffer(5 * sizeof(uint32_t), NULL),
           images[COUNT(types)];
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){256, 8}, NULL);
    use_kernel("scatter");
    for (cl_uint i = 0; i < COUNT(types); i++) {
        const cl_image_desc desc = {types[i], 2, 2, 2, 2, .buffer = i == 1 ? part : NULL};
        images[i] = clCreateImage(fx.context, 0, &(cl_image_format){CL_R, CL_UNSIGNED_INT32}, &desc,
                                  NULL, NULL);
        SET(i, images[i]);
    }
    assert_int_equal(clSetKernelArg(fx.kernel, 0, sizeof *images, &images[4]),
                     CL_INVALID_ARG_VALUE);
    CL(launch(1, NULL));
    use_kernel("gather");
    for (cl_uint i = 0; i < COUNT(types); i++)
        SET(i, images[i]);
    SET(5, out);
    CL(launch(1, NULL));
    assert_contents(out, (uint32_t[]){10, 11, 12, 13, 14}, 5 * sizeof(uint32_t));
    for (cl_uint i = 0; i < COUNT(types); i++) {
        uint32_t seen;
        CL(clEnqueueReadImage(fx.queue, images[i], CL_TRUE, (size_t[]){1, i > 1, i > 2}, one, 0, 0,
                              &seen, 0, NULL, NULL));
        assert_int_equal(seen, 10 + i);
        CL(clReleaseMemObject(images[i]));
    }
    uint32_t word;
    CL(clEnqueueReadBuffer(fx.queue, whole, CL_TRUE, 260, 4, &word, 0, NULL, NULL));
    assert_int_equal(word, 11);
    CL(clReleaseMemObject(whole));
    CL(clReleaseMemObject(part));
    CL(clReleaseMemObject(out));
}

static void invert_shared(cl_mem in, cl_mem out, size_t side)
{
    const cl_mem both[] = {in, out};
    CL(clEnqueueAcquireGLObjects(fx.queue, 2, both, 0, NULL, NULL));
    invert(in, out, side);
    CL(clEnqueueReleaseGLObjects(fx.queue, 2, both, 0, NULL, NULL));
    CL(clReleaseMemObject(in));
    CL(clReleaseMemObject(out));
}

// With a chain of levels that is complete, and with one that is not.
static void one_level_is_read_and_another_written(void **state)
{
    (void)state;
    make_texels();
    for (int complete = 0; complete < 2; complete++) {
        const GLuint name = new_texture(SIDE, texels), target = new_texture(SIDE / 2, NULL);
        glBindTexture(GL_TEXTURE_2D, name);
        for (GLint level = 1; level <= 1 + complete; level++)
            glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, SIDE >> level, SIDE >> level, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, NULL);
        invert_shared(share_texture(name, 0), share_texture(name, 1), SIDE / 2);
        assert_inverted(GL_TEXTURE_2D, 1, SIDE / 2);

        uint32_t seen[4];
        invert_shared(share_texture(name, 1), share_texture(target, 0), SIDE / 2);
        glBindTexture(GL_TEXTURE_2D, target);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, seen);
        assert_int_equal(seen[3], texels[SIDE + 1]);
    }
}

static void kernels_write_what_no_image_unit_takes(void **state)
{
    (void)state;
    static const struct {
        GLenum target, face;
        GLint format;
    } cases[] = {
        {GL_TEXTURE_2D, GL_TEXTURE_2D, GL_SRGB8_ALPHA8},
        {GL_TEXTURE_2D, GL_TEXTURE_2D, GL_RGBA},
        {GL_TEXTURE_RECTANGLE, GL_TEXTURE_RECTANGLE, GL_RGBA8},
        {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, GL_RGBA8},
    };
    make_texels();
    const GLuint source = new_texture(SIDE, texels);
    for (size_t i = 0; i < COUNT(cases); i++) {
        GLuint name;
        glGenTextures(1, &name);
        glBindTexture(cases[i].target, name);
        glTexImage2D(cases[i].face, 0, cases[i].format, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     NULL);
        cl_mem out = clCreateFromGLTexture(fx.context, 0, cases[i].face, 0, name, NULL);
        assert_int_equal(clEnqueueFillImage(fx.queue, out, (float[4]){0}, zero, one, 0, NULL, NULL),
                         CL_INVALID_OPERATION);
        assert_told("not acquired");
        invert_shared(share_texture(source, 0), out, SIDE);
        assert_inverted(cases[i].face, 0, SIDE);
    }
}

static void a_copied_image_that_is_shared_twice_is_one_memory(void **state)
{
    (void)state;
    make_texels();
    cl_mem in = share_texture(new_texture(SIDE, texels), 0);
    const GLuint name = new_texture(SIDE, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    cl_mem first = share_texture(name, 0);
    acquire(first);
    invert(in, first, SIDE);

    uint32_t seen = 0;
    cl_mem second = share_texture(name, 0);
    acquire(second);
    CL(clEnqueueReadImage(fx.queue, second, CL_TRUE, zero, one, 0, 0, &seen, 0, NULL, NULL));
    assert_int_equal(seen, ~texels[0]);
    release(second);
    assert_inverted(GL_TEXTURE_2D, 0, SIDE);

    // The second outlives the first, which ends while it is acquired.
    texels[0] = ~5U;
    CL(clEnqueueWriteImage(fx.queue, first, CL_TRUE, zero, one, 0, 0, &(uint32_t){5}, 0, NULL,
                           NULL));
    CL(clReleaseMemObject(first));
    assert_inverted(GL_TEXTURE_2D, 0, SIDE);
    assert_int_equal(
        clEnqueueReadImage(fx.queue, second, CL_TRUE, zero, one, 0, 0, &seen, 0, NULL, NULL),
        CL_INVALID_OPERATION);
    make_texels();
    invert_shared(in, second, SIDE);
    assert_inverted(GL_TEXTURE_2D, 0, SIDE);
}

static void specify_srgb(GLuint name, uint32_t texel)
{
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
}

// The compatibility profile takes any name, so the new texture is sure to have the old one's.
static void a_copy_keeps_out_of_a_new_texture_of_its_name(void **state)
{
    (void)state;
    start_over(CONTEXT_COMPATIBILITY);
    for (int shared_again = 0; shared_again < 2; shared_again++) {
        const GLuint name = new_texture(1, NULL);
        specify_srgb(name, 1);
        cl_mem old = share_texture(name, 0);
        uint32_t texel = 2;
        acquire(old);
        CL(clEnqueueWriteImage(fx.queue, old, CL_TRUE, zero, one, 0, 0, &texel, 0, NULL, NULL));
        glDeleteTextures(1, &name);
        specify_srgb(name, 3);
        if (shared_again) {
            cl_mem heir = share_texture(name, 0);
            acquire(heir);
            CL(clEnqueueReadImage(fx.queue, heir, CL_TRUE, zero, one, 0, 0, &texel, 0, NULL, NULL));
            assert_int_equal(texel, 3);
            release(heir);
            CL(clReleaseMemObject(heir));
            release(old);
        }
        CL(clReleaseMemObject(old));
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
        assert_int_equal(texel, 3);
    }
}

static void bad_images_are_refused(void **state)
{
    (void)state;
    cl_context context = fx.context;
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    assert_refused(clCreateImage2D(context, 0, &format, 0, 1, 0, NULL, &error),
                   CL_INVALID_IMAGE_SIZE);
    assert_refused(clCreateImage2D(context, 0, &format, 1 << 20, 1, 0, NULL, &error),
                   CL_INVALID_IMAGE_SIZE);
    assert_refused(clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 2, 1, 4, texels, &error),
                   CL_INVALID_IMAGE_SIZE);
    assert_refused(clCreateImage2D(context, 0, &(cl_image_format){0}, 1, 1, 0, NULL, &error),
                   CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    assert_refused(clCreateImage2D(context, 0, &(cl_image_format){CL_RGB, CL_UNORM_SHORT_565}, 1, 1,
                                   0, NULL, &error),
                   CL_IMAGE_FORMAT_NOT_SUPPORTED);
    assert_refused(clCreateImage(context, 0, &format, NULL, NULL, &error),
                   CL_INVALID_IMAGE_DESCRIPTOR);
}

TOPIC(images, TEST(every_listed_format_keeps_its_bytes), TEST(bgra_is_stored_in_its_own_order),
      TEST(kernels_reach_every_type), TEST(one_level_is_read_and_another_written),
      TEST(kernels_write_what_no_image_unit_takes),
      TEST(a_copied_image_that_is_shared_twice_is_one_memory),
      TEST(a_copy_keeps_out_of_a_new_texture_of_its_name), TEST(bad_images_are_refused))
