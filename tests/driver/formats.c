// Every format, with every texel compared both ways.
#include "checked_image.h"
#include "suite.h"

// What texture.h promises that CL sees, beyond the values that a kernel reads.
static void check_cl_format(const struct checked_image *image)
{
    const struct format *format = image->format;
    clgl_texture_info info;
    OK(clgl_get_texture_info(image->object, &info));
    assert_true(cl_channel_count(info.cl_format) >= channel_count(format));
    if (format->gl == GL_SRGB8 || format->gl == GL_SRGB8_ALPHA8 || format->gl == GL_RGBA8)
        assert_int_equal(info.cl_format.image_channel_data_type, CL_UNORM_INT8);
}

static void check_and_destroy(struct checked_image *image)
{
    check_cl_format(image);
    image_check(image);
    image_round(image);
    image_finish(image);
}

static void wrap_one(size_t index, uint32_t target)
{
    const struct format *format = format_at(index);
    if (!(target == GL_RENDERBUFFER ? gl_renders_to : gl_has_format)(format))
        return;
    set_case("%s", format->name);
    struct checked_image image =
        image_in_gl(&suite.cl, format->gl, (struct shape){target, 37, 11, 1, 0});
    if (target != GL_RENDERBUFFER) {
        // Only a complete texture can take `native`.
        glTexParameteri(image_bind(&image), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    image_share(&image);
    if (format->gl == GL_RGBA8 && target == GL_TEXTURE_2D)
        cl_side_check_method(&suite.cl, image.object, false);
    check_and_destroy(&image);
}

static void wrapped(void **state)
{
    run_cases(wrap_one, format_count(), ARGUMENT(GLenum));
}

static void create_one(size_t index, uint32_t target)
{
    const struct format *format = format_at(index);
    bool volume = target == GL_TEXTURE_3D;
    if (!gl_has_format(format) || format->flags & (volume ? DEPTH : STENCIL) ||
        (volume && format->order == GL_STENCIL_INDEX))
        return;
    set_case("%s", format->name);
    struct shape shape = {target, 21, 7, volume ? 3 : 1, 0};
    struct checked_image image = image_create(&suite.cl, format->gl, shape);
    image_acquire(&image, CLGL_READ);
    image_check_cl(&image);
    image_release(&image);
    check_and_destroy(&image);
}

static void created(void **state)
{
    run_cases(create_one, format_count(), ARGUMENT(GLenum));
}

// Overwriting promises the depth alone.
static void overwriting_keeps_the_stencil(void **state)
{
    static const GLenum formats[] = {GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8};
    for (size_t i = 0; i < COUNT(formats); i++) {
        struct checked_image image =
            image_wrap(&suite.cl, formats[i], (struct shape){ARGUMENT(GLenum), 19, 5, 1, 0});
        for (int round = 0; round < 2; round++) {
            image_gl_write(&image);
            image_acquire(&image, CLGL_OVERWRITE);
            image_cl_write(&image);
            image_release(&image);
            image_check(&image);
        }
        image_destroy(&image);
    }
}

// The list is of what clgl takes, in a context that has it, and never leaves a GL error.
static void every_listed_format_is_taken_or_explained(UNUSED void **state)
{
    uint32_t format = 0;
    size_t count = 0;
    for (const char *name; (name = clgl_format_name(count, &format)); count++) {
        set_case("%s", name);
        clgl_object *object = NULL;
        const clgl_status status = clgl_create_texture(suite.cl.bridge, format, 3, 2, 0, &object);
        if (status != CLGL_OK) {
            assert_int_equal(status, CLGL_ERROR_UNSUPPORTED_FORMAT);
            REQUIRE_TEXT(clgl_last_error(), name);
        }
        clgl_destroy_object(object);
        NO_GL_ERROR();
    }
    assert_int_equal(format, 0);
    assert_true(count >= format_count());
}

TOPIC(formats, TEST_WITH(wrapped, GL_TEXTURE_2D), TEST_WITH(wrapped, GL_RENDERBUFFER),
      TEST_WITH(created, GL_TEXTURE_2D), TEST_WITH(created, GL_TEXTURE_3D),
      TEST_WITH(overwriting_keeps_the_stencil, GL_TEXTURE_2D),
      TEST_WITH(overwriting_keeps_the_stencil, GL_RENDERBUFFER),
      TEST(every_listed_format_is_taken_or_explained));
