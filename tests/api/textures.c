// Targets, levels and sizes of textures, and their life.
#include "checked_image.h"
#include "suite.h"

#include <stdlib.h>

static const GLenum some_formats[] = {GL_RGBA8, GL_R32F, GL_RG16UI, GL_R8I, GL_RGB8};

static void need_target(GLenum target)
{
    skip_unless(gl_has_target(target), "desktop GL");
}

static bool is_face(GLenum target)
{
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

static struct shape shape_of(GLenum target, int32_t level)
{
    struct shape shape = {target, 45U >> level, 1, 1, level};
    if (target != GL_TEXTURE_1D && target != GL_TEXTURE_BUFFER)
        shape.height = is_face(target) ? shape.width : 14U >> level;
    if (target == GL_TEXTURE_1D_ARRAY)
        shape.height = 5;
    if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        shape.depth = target == GL_TEXTURE_3D ? 9U >> level : 3;
    return shape;
}

// Fills `images` with every face and level of a complete texture, and returns their number.
static size_t make_complete(struct checked_image *images, GLenum target, GLenum format, bool filled)
{
    bool mipmapped = target != GL_TEXTURE_RECTANGLE && target != GL_TEXTURE_BUFFER;
    GLenum faces = is_face(target) ? 6 : 1;
    size_t count = 0;
    for (int32_t level = 0; level < (mipmapped ? 3 : 1); level++) {
        for (GLenum face = 0; face < faces; face++, count++) {
            images[count] = count ? images[count - 1] : image_name(&suite.cl, target);
            image_allocate(&images[count], format, shape_of(target + face, level));
            if (filled)
                image_gl_write(&images[count]);
        }
    }
    GLenum binding = image_bind(&images[0]);
    if (mipmapped)
        glTexParameteri(binding, GL_TEXTURE_MAX_LEVEL, 2);
    if (target != GL_TEXTURE_BUFFER) {
        glTexParameteri(binding, GL_TEXTURE_MIN_FILTER,
                        mipmapped ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
        glTexParameteri(binding, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    glBindTexture(binding, 0);
    return count;
}

// Checking all images at the end shows a write that strayed into another level or face.
static void share_every_level(size_t f, uint32_t target)
{
    if (target == GL_TEXTURE_BUFFER && some_formats[f] == GL_RGB8)
        return;
    struct checked_image images[18];
    size_t count = make_complete(images, target, some_formats[f], true);
    for (size_t i = 0; i < count; i++) {
        set_case("image %zu, %s", i, images[i].format->name);
        image_share(&images[i]);
        image_round(&images[i]);
    }
    for (size_t i = 0; i < count; i++) {
        set_case("image %zu afterwards, %s", i, images[i].format->name);
        image_check(&images[i]);
        if (i > 0)
            clgl_destroy_object(images[i].object);
    }
    image_destroy(&images[0]);
}

static void every_level(void **state)
{
    need_target(ARGUMENT(GLenum));
    run_cases(share_every_level, COUNT(some_formats), ARGUMENT(GLenum));
}

// Each image gets a new texture, as the first use of one may set up the others.
static void cl_fills_first(void **state)
{
    const GLenum target = ARGUMENT(GLenum);
    need_target(target);
    struct checked_image images[18];
    for (size_t i = 0, count = 1; i < count; i++) {
        set_case("image %zu", i);
        count = make_complete(images, target, GL_RGBA8, false);
        image_share(&images[i]);
        image_acquire(&images[i], CLGL_OVERWRITE);
        image_cl_write(&images[i]);
        image_release(&images[i]);
        image_finish(&images[i]);
    }
}

static GLint parameter(const struct checked_image *image, GLenum name)
{
    GLint value = 0;
    GLenum binding = image_bind(image);
    glGetTexParameteriv(binding, name, &value);
    glBindTexture(binding, 0);
    return value;
}

static void share_a_lone_level(size_t index, uint32_t target)
{
    int32_t level = (int32_t)index;
    set_case("level %d alone", level);
    struct checked_image image = image_wrap(&suite.cl, GL_RGBA8, shape_of(target, level));
    image_round(&image);
    assert_int_equal(parameter(&image, GL_TEXTURE_MIN_FILTER), GL_NEAREST_MIPMAP_LINEAR);
    assert_int_equal(parameter(&image, GL_TEXTURE_BASE_LEVEL), 0);
    assert_int_equal(parameter(&image, GL_TEXTURE_MAX_LEVEL), 1000);
    image_finish(&image);
}

static void incomplete_textures(void **state)
{
    need_target(ARGUMENT(GLenum));
    skip_unless(!gl_is_es() || !is_face(ARGUMENT(GLenum)), "desktop GL");
    run_cases(share_a_lone_level, 2, ARGUMENT(GLenum));
}

static void a_buffer_texture_of_three_channels(UNUSED void **state)
{
    skip_unless(gl_has(4, 0), "GL 4.0");
    struct checked_image image = image_wrap(&suite.cl, GL_RGB32F, shape_of(GL_TEXTURE_BUFFER, 0));
    image_round(&image);
    image_finish(&image);
}

static void a_buffer_texture_over_a_range(UNUSED void **state)
{
    skip_unless(gl_has(4, 3), "GL 4.3");
    struct checked_buffer buffer = buffer_create(&suite.cl, WRAPPED, 2000);
    struct checked_image image = {.cl = &suite.cl, .format = find_format(GL_R32UI)};
    image.shape = shape_of(GL_TEXTURE_BUFFER, 0);
    size_t offset = (size_t)gl_integer(GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT);
    size_t size = 4 * texel_count(&image);
    glGenTextures(1, &image.wrapped);
    glTexBufferRange(image_bind(&image), GL_R32UI, buffer.wrapped, (GLintptr)offset,
                     (GLsizeiptr)size);
    image_share(&image);
    image_acquire(&image, CLGL_OVERWRITE);
    image_cl_write(&image);
    image_release(&image);

    struct layout layout = upload_layout(image.format);
    gl_read(buffer.wrapped, offset, size, buffer.bytes + offset);
    image_compare(&image, &layout, buffer.bytes + offset, false);
    image_destroy(&image);
    buffer_finish(&buffer);
}

static const struct shape created_shapes[] = {
    {GL_TEXTURE_2D, 1, 1, 1, 0},    {GL_TEXTURE_2D, 1, 67, 1, 0},    {GL_TEXTURE_2D, 2049, 3, 1, 0},
    {GL_TEXTURE_2D, 64, 64, 1, 0},  {GL_TEXTURE_2D, 301, 171, 1, 0}, {GL_TEXTURE_3D, 5, 3, 2, 0},
    {GL_TEXTURE_3D, 32, 32, 32, 0}, {GL_TEXTURE_3D, 67, 19, 35, 0},
};

static void create_a_size(size_t index, uint32_t format)
{
    struct shape shape = created_shapes[index];
    set_case("%ux%ux%u", shape.width, shape.height, shape.depth);
    struct checked_image image = image_create(&suite.cl, format, shape);
    image_round(&image);
    image_finish(&image);
}

static void created_sizes(UNUSED void **state)
{
    run_cases(create_a_size, COUNT(created_shapes), GL_RGBA8);
}

// Two drivers may tile a large image differently where they agree on a small one.
static void a_screen_of_3840_by_2160(UNUSED void **state)
{
    enum {
        WIDTH = 3840,
        HEIGHT = 2160,
        TEXELS = WIDTH * HEIGHT
    };
    struct shape shape = {GL_TEXTURE_2D, WIDTH, HEIGHT, 1, 0};
    struct checked_image from = image_create(&suite.cl, GL_RGBA8, shape);
    struct checked_image to = image_create(&suite.cl, GL_RGBA8, shape);
    uint32_t *texels = allocate(TEXELS * sizeof *texels), *got = allocate(TEXELS * sizeof *got);
    for (uint32_t i = 0; i < TEXELS; i++)
        texels[i] = i * 2654435761U;
    glTexSubImage2D(image_bind(&from), 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, texels);

    clgl_use uses[] = {{.object = from.object, .access = CLGL_READ},
                       {.object = to.object, .access = CLGL_OVERWRITE}};
    cl_kernel kernel = image_kernel(&suite.cl, "invert");
    const cl_mem images[] = {clgl_mem(from.object), clgl_mem(to.object)};
    const cl_int sizes[] = {WIDTH, HEIGHT, TEXELS};
    for (cl_uint i = 0; i < COUNT(images); i++)
        CL(clSetKernelArg(kernel, i, sizeof images[i], &images[i]));
    for (cl_uint i = 0; i < COUNT(sizes); i++)
        CL(clSetKernelArg(kernel, i + 2, sizeof sizes[i], &sizes[i]));
    OK(clgl_acquire(suite.cl.bridge, uses, 2));
    // The same wrong tiling on both images would cancel out in the kernel.
    CL(clEnqueueReadImage(suite.cl.queue, images[0], CL_TRUE, (size_t[]){0, 0, 0},
                          (size_t[]){WIDTH, HEIGHT, 1}, 0, 0, got, 0, NULL, NULL));
    cl_run(&suite.cl, kernel, TEXELS);
    OK(clgl_release(suite.cl.bridge, uses, 2));
    for (uint32_t i = 0; i < TEXELS; i++) {
        // Green and alpha lie alike in CL_RGBA and CL_BGRA.
        REQUIRE(((got[i] ^ texels[i]) & 0xff00ff00) == 0, "texel %u is wrong in CL", i);
        texels[i] = ~texels[i];
    }

    GLuint framebuffer = image_attach(&to);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, got);
    require_same_bytes(got, texels, TEXELS * sizeof *got, "in GL");
    glDeleteFramebuffers(1, &framebuffer);
    CL(clReleaseKernel(kernel));
    free(texels);
    free(got);
    image_destroy(&from);
    image_destroy(&to);
}

static void slow_cl_write(struct checked_image *image)
{
    image_acquire(image, CLGL_OVERWRITE);
    cl_delay(image->cl, 1);
    image_cl_write(image);
    image_release(image);
}

static void check_on_both_sides(const struct checked_image *image)
{
    image_acquire(image, CLGL_READ);
    image_check_cl(image);
    image_release(image);
    image_check(image);
}

static void resize_often(size_t f, uint32_t target)
{
    static const uint32_t sizes[][3] = {{60, 20, 11}, {7, 31, 2}, {7, 31, 2}, {45, 3, 6}};
    if (gl_is_es() && some_formats[f] == GL_R32F)
        return;
    struct checked_image image = image_create(&suite.cl, some_formats[f], shape_of(target, 0));
    GLint filter = image.format->number >= SIGNED ? GL_NEAREST : GL_LINEAR;
    assert_int_equal(parameter(&image, GL_TEXTURE_MIN_FILTER), filter);
    assert_int_equal(parameter(&image, GL_TEXTURE_MAG_FILTER), filter);
    assert_int_equal(parameter(&image, GL_TEXTURE_WRAP_S), GL_CLAMP_TO_EDGE);
    glTexParameteri(image_bind(&image), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(image_bind(&image), GL_TEXTURE_WRAP_T, GL_MIRRORED_REPEAT);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        set_case("%s, resize %zu", image.format->name, i);
        if (i % 2 == 0)
            slow_cl_write(&image);
        image_resize(&image, sizes[i][0], sizes[i][1], target == GL_TEXTURE_3D ? sizes[i][2] : 1);
        check_on_both_sides(&image);
    }
    assert_int_equal(parameter(&image, GL_TEXTURE_MAG_FILTER), GL_NEAREST);
    assert_int_equal(parameter(&image, GL_TEXTURE_WRAP_T), GL_MIRRORED_REPEAT);
    image_destroy(&image);
}

static void resizing_keeps_texels_and_filters(void **state)
{
    need_target(ARGUMENT(GLenum));
    run_cases(resize_often, COUNT(some_formats), ARGUMENT(GLenum));
}

static void respecifying_is_noticed(void **state)
{
    struct shape shape = shape_of(ARGUMENT(GLenum), 0);
    need_target(shape.target);
    struct checked_image image = image_wrap(&suite.cl, GL_RGBA8, shape);
    clgl_use use = {.object = image.object};

    shape.width += 4;
    image_specify(&image, GL_RGBA8, shape);
    GIVES(CLGL_ERROR_RESPECIFIED, clgl_acquire(suite.cl.bridge, &use, 1));
    REQUIRE_TEXT(clgl_last_error(), "clgl_refresh");
    OK(clgl_refresh(image.object));
    image_round(&image);

    // The number of bytes stays the same.
    image_specify(&image, GL_R32UI, shape);
    GIVES(CLGL_ERROR_RESPECIFIED, clgl_acquire(suite.cl.bridge, &use, 1));
    OK(clgl_refresh(image.object));
    image_round(&image);

    (shape.target == GL_RENDERBUFFER ? glDeleteRenderbuffers : glDeleteTextures)(1, &image.wrapped);
    image.wrapped = 0;
    GIVES(CLGL_ERROR_DELETED, clgl_acquire(suite.cl.bridge, &use, 1));
    image_destroy(&image);
}

// GL draws, rather than uploads, and CL fills a texture that a blit then reads.
static void rendering_to_and_from_a_created_texture(UNUSED void **state)
{
    struct checked_image images[] = {image_create(&suite.cl, GL_RGBA8, odd_plane),
                                     image_create(&suite.cl, GL_RGBA8, odd_plane)};
    GLuint framebuffers[] = {image_attach(&images[0]), image_attach(&images[1])};
    GLint width = (GLint)odd_plane.width, height = (GLint)odd_plane.height;
    for (size_t round = 0; round < scaled(4, 40); round++) {
        struct checked_image *from = &images[round % 2], *to = &images[1 - round % 2];
        slow_cl_write(from);
        if (round % 4 > 1)
            gl_delay();
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[round % 2]);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1 - round % 2]);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        gl_side_bind();
        to->seed = from->seed;
        to->written = from->written;
        check_on_both_sides(to);
    }
    glDeleteFramebuffers(2, framebuffers);
    image_finish(&images[0]);
    image_finish(&images[1]);
}

static void buffers_and_images_in_one_list(UNUSED void **state)
{
    struct cl_side *cl = &suite.cl;
    struct checked_buffer buffers[] = {buffer_create(cl, CREATED, 999),
                                       buffer_create(cl, WRAPPED, 999)};
    struct checked_image images[] = {
        image_create(cl, GL_RGBA8, odd_plane),
        image_create(cl, GL_R16UI, odd_plane),
        image_wrap(cl, GL_RGB8, odd_plane),
        image_wrap(cl, GL_RGBA8, shape_of(GL_RENDERBUFFER, 0)),
    };
    clgl_use uses[] = {{.object = images[0].object}, buffers[0].use, {.object = images[1].object},
                       {.object = images[2].object}, buffers[1].use, {.object = images[3].object}};
    for (size_t round = 0; round < scaled(3, 30); round++) {
        gl_delay();
        for (size_t i = 0; i < COUNT(images); i++)
            image_gl_write(&images[i]);
        buffer_gl_step(&buffers[round % 2]);
        OK(clgl_acquire(cl->bridge, uses, COUNT(uses)));
        for (size_t i = 0; i < COUNT(images); i++)
            image_check_cl(&images[i]);
        cl_delay(cl, 1);
        for (size_t i = 0; i < COUNT(images); i++)
            image_cl_write(&images[i]);
        buffer_cl_step(&buffers[0]);
        buffer_cl_step(&buffers[1]);
        OK(clgl_release(cl->bridge, uses, 2));
        OK(clgl_release(cl->bridge, uses + 2, COUNT(uses) - 2));
        for (size_t i = COUNT(images); i-- > 0;)
            image_check(&images[i]);
    }
    for (size_t i = 0; i < COUNT(images); i++)
        image_destroy(&images[i]);
    buffer_finish(&buffers[0]);
    buffer_finish(&buffers[1]);
}

TOPIC(textures, TEST_WITH(every_level, GL_TEXTURE_1D), TEST_WITH(every_level, GL_TEXTURE_2D),
      TEST_WITH(every_level, GL_TEXTURE_3D), TEST_WITH(every_level, GL_TEXTURE_RECTANGLE),
      TEST_WITH(every_level, GL_TEXTURE_1D_ARRAY), TEST_WITH(every_level, GL_TEXTURE_2D_ARRAY),
      TEST_WITH(every_level, GL_TEXTURE_CUBE_MAP_POSITIVE_X),
      TEST_WITH(every_level, GL_TEXTURE_BUFFER), TEST_WITH(cl_fills_first, GL_TEXTURE_1D),
      TEST_WITH(cl_fills_first, GL_TEXTURE_2D), TEST_WITH(cl_fills_first, GL_TEXTURE_3D),
      TEST_WITH(cl_fills_first, GL_TEXTURE_2D_ARRAY),
      TEST_WITH(cl_fills_first, GL_TEXTURE_CUBE_MAP_POSITIVE_X),
      TEST_WITH(incomplete_textures, GL_TEXTURE_2D), TEST_WITH(incomplete_textures, GL_TEXTURE_3D),
      TEST_WITH(incomplete_textures, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y),
      TEST(a_buffer_texture_of_three_channels), TEST(a_buffer_texture_over_a_range),
      TEST(created_sizes), TEST(a_screen_of_3840_by_2160),
      TEST_WITH(resizing_keeps_texels_and_filters, GL_TEXTURE_2D),
      TEST_WITH(resizing_keeps_texels_and_filters, GL_TEXTURE_3D),
      TEST_WITH(respecifying_is_noticed, GL_TEXTURE_2D),
      TEST_WITH(respecifying_is_noticed, GL_TEXTURE_BUFFER),
      TEST_WITH(respecifying_is_noticed, GL_RENDERBUFFER),
      TEST(rendering_to_and_from_a_created_texture), TEST(buffers_and_images_in_one_list));
