// Every format, with every texel compared both ways.
#include "picture.h"
#include "suite.h"

static bool usable(const struct format *format)
{
    if (gl_is_es())
        return format->flags & IN_ES;
    return format->gl != GL_RGB565 || gl_has(4, 1);
}

// What texture.h promises that CL sees, beyond the values that a kernel reads.
static void check_cl_format(const struct picture *picture)
{
    const struct format *format = picture->format;
    clgl_texture_info info;
    OK(clgl_get_texture_info(picture->object, &info));
    assert_true(cl_channel_count(info.cl_format) >= channel_count(format));
    if (format->gl == GL_SRGB8 || format->gl == GL_SRGB8_ALPHA8 || format->gl == GL_RGBA8)
        assert_int_equal(info.cl_format.image_channel_data_type, CL_UNORM_INT8);
}

static void check_and_destroy(struct picture *picture)
{
    check_cl_format(picture);
    picture_check(picture);
    picture_round(picture);
    picture_finish(picture);
}

static void wrapped_textures(UNUSED void **state)
{
    const struct format *format;
    for (size_t i = 0; (format = format_at(i)); i++) {
        if (!usable(format))
            continue;
        set_case("%s", format->name);
        struct picture picture = picture_in_gl(&suite.rig, format->gl, odd_plane);
        // Only a complete texture can take `native`.
        GLenum binding = picture_bind(&picture);
        glTexParameteri(binding, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(binding, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        picture_share(&picture);
        if (format->gl == GL_RGBA8)
            rig_check_method(&suite.rig, picture.object, false);
        check_and_destroy(&picture);
    }
}

static void created_textures(void **state)
{
    GLenum target = ARGUMENT(GLenum);
    bool volume = target == GL_TEXTURE_3D;
    skip_unless(!volume || !gl_is_es(), "desktop GL");
    const struct format *format;
    for (size_t i = 0; (format = format_at(i)); i++) {
        if (!usable(format) || format->flags & (volume ? DEPTH : STENCIL))
            continue;
        set_case("%s", format->name);
        struct shape shape = {target, 21, 7, volume ? 3 : 1, 0};
        struct picture picture = picture_create(&suite.rig, format->gl, shape);
        picture_acquire(&picture, CLGL_READ);
        picture_check_cl(&picture);
        picture_release(&picture);
        check_and_destroy(&picture);
    }
}

static void renderbuffers(UNUSED void **state)
{
    const struct format *format;
    for (size_t i = 0; (format = format_at(i)); i++) {
        if (!usable(format) || format->flags & NO_TARGET)
            continue;
        set_case("%s", format->name);
        struct picture picture =
            picture_wrap(&suite.rig, format->gl, (struct shape){GL_RENDERBUFFER, 33, 9, 1, 0});
        check_and_destroy(&picture);
    }
}

// Overwriting promises the depth alone.
static void overwriting_keeps_the_stencil(void **state)
{
    skip_unless(!gl_is_es(), "desktop GL");
    static const GLenum formats[] = {GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8};
    for (size_t i = 0; i < COUNT(formats); i++) {
        struct picture picture =
            picture_wrap(&suite.rig, formats[i], (struct shape){ARGUMENT(GLenum), 19, 5, 1, 0});
        for (int round = 0; round < 2; round++) {
            picture_gl_write(&picture);
            picture_acquire(&picture, CLGL_OVERWRITE);
            picture_cl_write(&picture);
            picture_release(&picture);
            picture_check(&picture);
        }
        picture_destroy(&picture);
    }
}

TOPIC(formats, TEST(wrapped_textures), TEST_WITH(created_textures, GL_TEXTURE_2D),
      TEST_WITH(created_textures, GL_TEXTURE_3D), TEST(renderbuffers),
      TEST_WITH(overwriting_keeps_the_stencil, GL_TEXTURE_2D),
      TEST_WITH(overwriting_keeps_the_stencil, GL_RENDERBUFFER));
