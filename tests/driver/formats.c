// Every format, with every texel compared both ways.
#include "checked_image.h"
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
    if (!usable(format) || (target == GL_RENDERBUFFER && format->flags & NO_TARGET))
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
    if (!usable(format) || format->flags & (volume ? DEPTH : STENCIL))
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
    skip_unless(ARGUMENT(GLenum) == GL_TEXTURE_2D || !gl_is_es(), "desktop GL");
    run_cases(create_one, format_count(), ARGUMENT(GLenum));
}

// Overwriting promises the depth alone.
static void overwriting_keeps_the_stencil(void **state)
{
    skip_unless(!gl_is_es(), "desktop GL");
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

static uint8_t *bytes_in_cl(const struct checked_image *image)
{
    const struct shape *shape = &image->shape;
    const size_t origin[3] = {0}, region[3] = {shape->width, shape->height, shape->depth};
    uint8_t *bytes = allocate(clgl_size(image->object));
    image_acquire(image, CLGL_READ_WRITE);
    CL(clEnqueueReadImage(suite.cl.queue, clgl_mem(image->object), CL_TRUE, origin, region, 0, 0,
                          bytes, 0, NULL, NULL));
    image_release(image);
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
    struct checked_image image = image_in_gl(&suite.cl, format->gl, shape);
    if (target == GL_TEXTURE_CUBE_MAP_POSITIVE_X) {
        for (GLenum face = GL_TEXTURE_CUBE_MAP_NEGATIVE_Z; face >= target; face--)
            image_specify(&image, format->gl, (struct shape){face, 11, 11, 1, 0});
    }
    image_share(&image);
    image_gl_write(&image);
    free(bytes_in_cl(&image));
    uint8_t *before = bytes_in_cl(&image), *after = bytes_in_cl(&image);
    const bool same = memcmp(before, after, clgl_size(image.object)) == 0;
    free(before);
    free(after);
    REQUIRE(same, "%s drifts", format->name);
    image_finish(&image);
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
