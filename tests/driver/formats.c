// Every format, with every texel compared both ways.
#include "picture.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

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

static void wrap_one(size_t index, uint32_t target)
{
    const struct format *format = format_at(index);
    if (!usable(format) || (target == GL_RENDERBUFFER && format->flags & NO_TARGET))
        return;
    set_case("%s", format->name);
    struct picture picture =
        picture_in_gl(&suite.rig, format->gl, (struct shape){target, 37, 11, 1, 0});
    if (target != GL_RENDERBUFFER) {
        // Only a complete texture can take `native`.
        glTexParameteri(picture_bind(&picture), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    picture_share(&picture);
    if (format->gl == GL_RGBA8 && target == GL_TEXTURE_2D)
        rig_check_method(&suite.rig, picture.object, false);
    check_and_destroy(&picture);
}

static void wrapped(void **state)
{
    run_cases(wrap_one, format_count(), ARGUMENT(GLenum));
}

static void create_one(size_t index, uint32_t target)
{
    const struct format *format = format_at(index);
    bool volume = target == GL_TEXTURE_3D;
    if (!usable(format) || format->flags & (volume ? DEPTH : STENCIL))
        return;
    set_case("%s", format->name);
    struct shape shape = {target, 21, 7, volume ? 3 : 1, 0};
    struct picture picture = picture_create(&suite.rig, format->gl, shape);
    picture_acquire(&picture, CLGL_READ);
    picture_check_cl(&picture);
    picture_release(&picture);
    check_and_destroy(&picture);
}

static void created(void **state)
{
    skip_unless(ARGUMENT(GLenum) == GL_TEXTURE_2D || !gl_is_es(), "desktop GL");
    run_cases(create_one, format_count(), ARGUMENT(GLenum));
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

static uint8_t *bytes_in_cl(const struct picture *picture)
{
    const struct shape *shape = &picture->shape;
    const size_t origin[3] = {0}, region[3] = {shape->width, shape->height, shape->depth};
    uint8_t *bytes = allocate(clgl_size(picture->object));
    picture_acquire(picture, CLGL_READ_WRITE);
    CL(clEnqueueReadImage(suite.rig.queue, clgl_mem(picture->object), CL_TRUE, origin, region, 0, 0,
                          bytes, 0, NULL, NULL));
    picture_release(picture);
    return bytes;
}

// One trip's rounding would hide within the tolerance. The first may round, and no later one.
static void drift_one(size_t index, uint32_t target)
{
    const struct format *format = format_at(index);
    if (!usable(format) || (target == GL_RENDERBUFFER && format->flags & NO_TARGET))
        return;
    // Only depth is read in another way for each target.
    if (target != GL_TEXTURE_2D && target != GL_RENDERBUFFER && !(format->flags & DEPTH))
        return;
    set_case("%s", format->name);
    const struct shape shape = {target, 11, target == GL_TEXTURE_1D ? 1 : 11,
                                target == GL_TEXTURE_2D_ARRAY ? 3 : 1, 0};
    struct picture picture = picture_in_gl(&suite.rig, format->gl, shape);
    if (target == GL_TEXTURE_CUBE_MAP_POSITIVE_X) {
        for (GLenum face = GL_TEXTURE_CUBE_MAP_NEGATIVE_Z; face >= target; face--)
            picture_specify(&picture, format->gl, (struct shape){face, 11, 11, 1, 0});
    }
    picture_share(&picture);
    picture_gl_write(&picture);
    free(bytes_in_cl(&picture));
    uint8_t *before = bytes_in_cl(&picture), *after = bytes_in_cl(&picture);
    const bool same = memcmp(before, after, clgl_size(picture.object)) == 0;
    free(before);
    free(after);
    REQUIRE(same, "%s drifts", format->name);
    picture_finish(&picture);
}

static void untouched_texels_do_not_drift(void **state)
{
    skip_unless(ARGUMENT(GLenum) == GL_TEXTURE_2D || ARGUMENT(GLenum) == GL_RENDERBUFFER ||
                    !gl_is_es(),
                "desktop GL");
    run_cases(drift_one, format_count(), ARGUMENT(GLenum));
}

TOPIC(formats, TEST_WITH(wrapped, GL_TEXTURE_2D), TEST_WITH(wrapped, GL_RENDERBUFFER),
      TEST_WITH(created, GL_TEXTURE_2D), TEST_WITH(created, GL_TEXTURE_3D),
      TEST_WITH(overwriting_keeps_the_stencil, GL_TEXTURE_2D),
      TEST_WITH(overwriting_keeps_the_stencil, GL_RENDERBUFFER),
      TEST_WITH(untouched_texels_do_not_drift, GL_TEXTURE_2D),
      TEST_WITH(untouched_texels_do_not_drift, GL_TEXTURE_1D),
      TEST_WITH(untouched_texels_do_not_drift, GL_TEXTURE_1D_ARRAY),
      TEST_WITH(untouched_texels_do_not_drift, GL_TEXTURE_2D_ARRAY),
      TEST_WITH(untouched_texels_do_not_drift, GL_TEXTURE_RECTANGLE),
      TEST_WITH(untouched_texels_do_not_drift, GL_TEXTURE_CUBE_MAP_POSITIVE_X),
      TEST_WITH(untouched_texels_do_not_drift, GL_RENDERBUFFER));
