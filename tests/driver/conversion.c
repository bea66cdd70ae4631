// A texel that no kernel wrote keeps its bits, whoever converts, and clgl says when the host does.
#include "checked_image.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

// What the application has going on during a release.
enum hazard {
    NOTHING,
    A_QUERY,
    A_FAILING_CONDITION,
};

static GLuint begin(enum hazard hazard)
{
    GLuint query = 0;
    if (hazard != NOTHING) {
        glGenQueries(1, &query);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    }
    if (hazard == A_FAILING_CONDITION) {
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        glBeginConditionalRender(query, GL_QUERY_WAIT);
    }
    return query;
}

static void end(enum hazard hazard, GLuint query)
{
    GLuint any_passed = GL_FALSE;
    if (hazard == A_FAILING_CONDITION)
        glEndConditionalRender();
    if (hazard == A_QUERY) {
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &any_passed);
    }
    glDeleteQueries(1, &query);
    REQUIRE(!any_passed, "the query has counted a draw of clgl's");
}

// The headers allow two refusals, after which the release can be tried again.
static void release_under(const struct checked_image *image, enum hazard hazard)
{
    const GLuint query = begin(hazard);
    const clgl_status status =
        clgl_release(image->cl->bridge, &(clgl_use){.object = image->object}, 1);
    end(hazard, query);
    if (status == CLGL_OK)
        return;
    const bool blit =
        hazard == A_FAILING_CONDITION && image->shape.target == GL_RENDERBUFFER && !gl_has(4, 3);
    REQUIRE(status == CLGL_ERROR_GL &&
                (blit || (hazard && gl_is_es() && image->format->flags & STENCIL)),
            "%s", clgl_last_error());
    image_release(image);
}

static uint8_t *read_in_cl(const struct checked_image *image)
{
    const struct shape *shape = &image->shape;
    const size_t origin[3] = {0}, region[3] = {shape->width, shape->height, shape->depth};
    uint8_t *bytes = allocate(clgl_size(image->object));
    CL(clEnqueueReadImage(suite.cl.queue, clgl_mem(image->object), CL_TRUE, origin, region, 0, 0,
                          bytes, 0, NULL, NULL));
    return bytes;
}

// Lone texels, runs and whole rows, of both kinds.
static bool is_written(size_t texel)
{
    return texel < 60 ? hash32((uint32_t)texel) % 3 == 0 : texel / 30 % 2;
}

static void write_some_in_cl(struct checked_image *image)
{
    const struct shape *shape = &image->shape;
    const size_t origin[3] = {0}, region[3] = {shape->width, shape->height, shape->depth};
    const size_t size = clgl_size(image->object) / texel_count(image);
    uint8_t *old = read_in_cl(image);
    image_cl_write(image);
    uint8_t *mixed = read_in_cl(image);
    for (size_t i = 0; i < texel_count(image); i++)
        if (!is_written(i))
            memcpy(mixed + i * size, old + i * size, size);
    CL(clEnqueueWriteImage(suite.cl.queue, clgl_mem(image->object), CL_TRUE, origin, region, 0, 0,
                           mixed, 0, NULL, NULL));
    free(old);
    free(mixed);
}

static void require_kept(const struct checked_image *image, const uint8_t *before, bool all)
{
    struct layout layout;
    uint8_t *after = image_bits(image, &layout);
    // The three bytes after a float's stencil mean nothing.
    const size_t size = layout.format == GL_DEPTH_STENCIL && layout.size == 8 ? 5 : layout.size;
    for (size_t i = 0; i < texel_count(image); i++) {
        const size_t at = i * layout.size;
        uint32_t was = 0, is = 0;
        memcpy(&was, before + at, size < 4 ? size : 4);
        memcpy(&is, after + at, size < 4 ? size : 4);
        REQUIRE((!all && is_written(i)) || memcmp(before + at, after + at, size) == 0,
                "texel %zu began with %08x, and now with %08x", i, was, is);
    }
    free(after);
}

static void check_bits(struct checked_image *image, enum hazard hazard)
{
    struct layout layout;
    image_scramble(image);
    uint8_t *before = image_bits(image, &layout);
    image_acquire(image, CLGL_READ_WRITE);
    release_under(image, hazard);
    require_kept(image, before, true);

    image_acquire(image, CLGL_READ_WRITE);
    write_some_in_cl(image);
    release_under(image, hazard);
    require_kept(image, before, false);
    free(before);
    image->only = is_written;
    image_check(image);
}

static void keep_one_format(size_t index, uint32_t hazard)
{
    const struct format *format = format_at(index);
    if (!gl_has_format(format))
        return;
    set_case("%s", format->name);
    struct checked_image image = image_wrap(&suite.cl, format->gl, odd_plane);
    check_bits(&image, hazard);
    image_destroy(&image);
}

static void unwritten_texels_keep_their_bits(void **state)
{
    skip_unless(ARGUMENT(enum hazard) != A_FAILING_CONDITION || !gl_is_es(), "desktop GL");
    run_cases(keep_one_format, format_count(), ARGUMENT(enum hazard));
}

// One for each way back from CL, and the depths.
static const GLenum some_formats[] = {
    GL_R11F_G11F_B10F,    GL_RGB16F,           GL_RGB9_E5,           GL_DEPTH_COMPONENT,
    GL_DEPTH_COMPONENT24, GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8,
};

static void keep_in_one_target(size_t index, uint32_t target)
{
    const struct format *format = find_format(some_formats[index / 2]);
    const bool face = target == GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, second = index % 2;
    if (!gl_has_format(format) || (target == GL_TEXTURE_3D && format->flags & DEPTH) ||
        (target == GL_RENDERBUFFER && !gl_renders_to(format)) || (face && second && gl_is_es()))
        return;
    set_case("%s%s", format->name, !second ? "" : face ? ", a lone face" : ", under a query");
    const bool deep = target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_3D;
    struct shape shape = {target, 13, 13, deep ? 3 : 1, 0};
    if (target == GL_TEXTURE_1D)
        shape = (struct shape){target, 131, 1, 1, 0};
    struct checked_image image = image_in_gl(&suite.cl, format->gl, shape);
    for (GLenum i = 6; face && !second && i-- > 0;) {
        shape.target = GL_TEXTURE_CUBE_MAP_POSITIVE_X + (i + 3) % 6;
        image_specify(&image, format->gl, shape);
    }
    image_share(&image);
    check_bits(&image, second && !face ? A_QUERY : NOTHING);
    image_destroy(&image);
}

static void so_do_those_of_other_targets(void **state)
{
    skip_unless(gl_has_target(ARGUMENT(GLenum)), "desktop GL");
    run_cases(keep_in_one_target, 2 * COUNT(some_formats), ARGUMENT(GLenum));
}

// Immutable storage has ways of its own, and a level above 0 shows a write that strays.
static void keep_in_immutable_storage(size_t index, uint32_t target)
{
    const struct format *format = find_format(some_formats[index]);
    if (format->gl == GL_DEPTH_COMPONENT)
        return;
    set_case("%s", format->name);
    const uint32_t layers = target == GL_TEXTURE_2D_ARRAY ? 2 : 1;
    struct checked_image image = {
        .cl = &suite.cl, .format = format, .shape = {target, 26, 26, layers, 0}};
    glGenTextures(1, &image.wrapped);
    if (layers > 1)
        glTexStorage3D(image_bind(&image), 2, format->gl, 26, 26, 2);
    else
        glTexStorage2D(image_bind(&image), 2, format->gl, 26, 26);
    image_gl_write(&image);
    struct checked_image upper = image;
    upper.shape = (struct shape){target, 13, 13, layers, 1};
    image_gl_write(&upper);
    image_share(&upper);
    check_bits(&upper, NOTHING);
    image_check(&image);
    image_destroy(&upper);
}

static void so_do_those_of_immutable_storage(void **state)
{
    skip_unless(gl_has_compute(), "glTexStorage");
    run_cases(keep_in_immutable_storage, COUNT(some_formats), ARGUMENT(GLenum));
}

static clgl_stats stats_of_a_round(struct checked_image *image, enum hazard hazard)
{
    clgl_stats stats;
    image_gl_write(image);
    clgl_reset_stats(image->cl->bridge);
    image_acquire(image, CLGL_READ_WRITE);
    image_check_cl(image);
    image_cl_write(image);
    release_under(image, hazard);
    OK(clgl_get_stats(image->cl->bridge, &stats));
    image_check(image);
    return stats;
}

static clgl_conversion conversion_of(const struct checked_image *image)
{
    clgl_texture_info info;
    OK(clgl_get_texture_info(image->object, &info));
    REQUIRE((info.conversion == CLGL_CONVERSION_HOST) ==
                (clgl_object_reason(image->object, CLGL_ROUTE_AUTO) != NULL),
            "the conversion and the reason disagree");
    return info.conversion;
}

static void convert_one_by_shader(size_t index, uint32_t unused)
{
    (void)unused;
    const struct format *format = format_at(index);
    if (!gl_has_format(format))
        return;
    set_case("%s", format->name);
    struct checked_image image = image_wrap(&suite.cl, format->gl, odd_plane);
    const bool on_host = conversion_of(&image) == CLGL_CONVERSION_HOST;
    // What can only be written whole needs exact transfers, if its values do not tell its bits.
    const bool exact =
        !gl_is_es() && !clgl_quirk_reason(suite.cl.bridge, "transfers_through_floats") &&
        (format->gl != GL_RGB16F || !clgl_quirk_reason(suite.cl.bridge, "inexact_rgb16f_buffers"));
    const bool drawn =
        (gl_renders_to(format) || !gl_is_es()) &&
        (format->bits[0] == 32 || !clgl_quirk_reason(suite.cl.bridge, "draws_touch_neighbours"));
    REQUIRE(!on_host ||
                (!exact && !drawn && (format->number == SNORM || format->number == FLOAT_NUMBER)),
            "%s", clgl_object_reason(image.object, CLGL_ROUTE_AUTO));
    const clgl_stats stats = stats_of_a_round(&image, NOTHING);
    assert_int_equal(stats.host_converted_bytes, on_host ? clgl_size(image.object) : 0);
    if (!on_host && clgl_object_sync(image.object, CLGL_TO_CL) == CLGL_SYNC_SEMAPHORE)
        assert_int_equal(stats.host_waits, 0);
    image_destroy(&image);
}

static void shaders_convert_every_format(UNUSED void **state)
{
    skip_unless(gl_has_compute(), "compute shaders");
    run_cases(convert_one_by_shader, format_count(), 0);
}

static void the_host_says_when_it_converts(UNUSED void **state)
{
    struct checked_image plain = image_wrap(&suite.cl, GL_RGBA8, odd_plane);
    struct checked_image depth = image_wrap(&suite.cl, GL_DEPTH_COMPONENT24, odd_plane);
    const bool shaders = gl_has_compute();
    assert_int_equal(conversion_of(&plain), CLGL_CONVERSION_NONE);
    assert_int_equal(stats_of_a_round(&plain, A_QUERY).host_converted_bytes, 0);
    assert_int_equal(conversion_of(&depth), shaders ? CLGL_CONVERSION_GPU : CLGL_CONVERSION_HOST);

    const clgl_stats stats = stats_of_a_round(&depth, A_QUERY);
    assert_int_equal(stats.host_converted_bytes, (shaders ? 1 : 2) * clgl_size(depth.object));
    assert_true(stats.host_waits >= 1);
    assert_int_equal(conversion_of(&depth), CLGL_CONVERSION_HOST);
    REQUIRE_TEXT(clgl_object_reason(depth.object, CLGL_ROUTE_AUTO), shaders ? "query" : "4.3");
    image_finish(&plain);
    image_finish(&depth);
}

// What a renderer sets on its shadow maps and its views of a channel.
static void sampling_parameters_are_ignored_and_kept(void **state)
{
    static const GLint settings[][2] = {
        {GL_TEXTURE_SWIZZLE_R, GL_ONE},
        {GL_TEXTURE_SWIZZLE_B, GL_RED},
        {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
        {GL_TEXTURE_BASE_LEVEL, 2},
        {GL_TEXTURE_MAX_LEVEL, 5},
        {GL_TEXTURE_MAG_FILTER, GL_LINEAR},
        {GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX},
    };
    skip_unless(gl_has_compute(), "compute shaders");
    struct checked_image image = image_wrap(&suite.cl, ARGUMENT(GLenum), odd_plane);
    GLint usual[COUNT(settings)];
    const GLenum target = image_bind(&image);
    for (size_t i = 0; i < COUNT(settings); i++) {
        glGetTexParameteriv(target, (GLenum)settings[i][0], &usual[i]);
        glTexParameteri(target, (GLenum)settings[i][0], settings[i][1]);
    }
    image_acquire(&image, CLGL_READ_WRITE);
    image_check_cl(&image);
    image_cl_write(&image);
    image_release(&image);
    for (size_t i = 0; i < COUNT(settings); i++) {
        GLint now = 0;
        glGetTexParameteriv(target, (GLenum)settings[i][0], &now);
        assert_int_equal(now, settings[i][1]);
        glTexParameteri(target, (GLenum)settings[i][0], usual[i]);
    }
    assert_int_equal(conversion_of(&image), CLGL_CONVERSION_GPU);
    image_finish(&image);
}

// Its filters start linear, and it refuses those of mipmaps.
static void an_integer_rectangle_is_sampled(UNUSED void **state)
{
    skip_unless(gl_has_compute() && !gl_is_es(), "GL 4.3");
    struct checked_image image =
        image_wrap(&suite.cl, GL_RGB10_A2UI, (struct shape){GL_TEXTURE_RECTANGLE, 9, 5, 1, 0});
    image_round(&image);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_int_equal(conversion_of(&image), CLGL_CONVERSION_GPU);
    image_finish(&image);
}

static void a_units_bias_does_not_choose_a_faces_level(UNUSED void **state)
{
    skip_unless(gl_has_compute() && suite.profile == CONTEXT_COMPATIBILITY, "glTexEnv and GL 4.3");
    struct checked_image image = {.cl = &suite.cl,
                                  .format = find_format(GL_RGB8),
                                  .shape = {GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 4, 4, 1, 1}};
    glGenTextures(1, &image.wrapped);
    glTexStorage2D(image_bind(&image), 3, GL_RGB8, 8, 8);
    image_gl_write(&image);
    image_share(&image);
    glTexEnvf(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, -1);
    image_acquire(&image, CLGL_READ);
    glTexEnvf(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, 0);
    image_check_cl(&image);
    image_release(&image);
    image_finish(&image);
}

// The first image is written before the second fails the release.
static void a_failed_release_may_be_undone_in_cl(UNUSED void **state)
{
    skip_unless(gl_is_es() || !gl_has(4, 3), "a release that can be refused");
    const enum hazard hazard = gl_is_es() ? A_QUERY : A_FAILING_CONDITION;
    const size_t origin[3] = {0}, region[3] = {odd_plane.width, odd_plane.height, 1};
    struct checked_image image = image_wrap(&suite.cl, GL_R11F_G11F_B10F, odd_plane);
    struct checked_image refused =
        image_wrap(&suite.cl, GL_DEPTH24_STENCIL8, (struct shape){GL_RENDERBUFFER, 9, 5, 1, 0});
    const clgl_use uses[] = {{.object = image.object}, {.object = refused.object}};
    image_gl_write(&image);
    OK(clgl_acquire(suite.cl.bridge, uses, COUNT(uses)));
    uint8_t *given = read_in_cl(&image);
    CL(clEnqueueFillImage(suite.cl.queue, clgl_mem(image.object), (cl_float[4]){0}, origin, region,
                          0, NULL, NULL));
    const GLuint query = begin(hazard);
    GIVES(CLGL_ERROR_GL, clgl_release(suite.cl.bridge, uses, COUNT(uses)));
    end(hazard, query);

    CL(clEnqueueWriteImage(suite.cl.queue, clgl_mem(image.object), CL_TRUE, origin, region, 0, 0,
                           given, 0, NULL, NULL));
    free(given);
    OK(clgl_release(suite.cl.bridge, uses, COUNT(uses)));
    image_destroy(&refused);
    image_finish(&image);
}

static const struct {
    GLenum format;
    union {
        cl_float reals[4];
        cl_uint integers[4];
    } written;
    uint32_t stored, mask;
} extremes[] = {
    {GL_R11F_G11F_B10F, {.reals = {-1, 1, 0.5F}}, 0x3C0 << 11 | 0x1C0 << 22, UINT32_MAX},
    {GL_RGB9_E5, {.reals = {1e9F, -1, 0}}, 511 | 31U << 27, UINT32_MAX},
    {GL_RGB9_E5, {.reals = {1.999F, 1, 0}}, 256 | 128 << 9 | 17U << 27, UINT32_MAX},
    {GL_RGB10_A2UI, {.integers = {5000, 1, 2, 9}}, 1023 | 1 << 10 | 2 << 20 | 3U << 30, UINT32_MAX},
    {GL_DEPTH24_STENCIL8, {.reals = {2}}, 0xFFFFFF00, 0xFFFFFF00},
    {GL_DEPTH24_STENCIL8, {.reals = {-2}}, 0, 0xFFFFFF00},
};

static void write_an_extreme(size_t index, uint32_t hazard)
{
    struct checked_image image = image_wrap(&suite.cl, extremes[index].format, odd_plane);
    set_case("%zu, %s", index, image.format->name);
    const size_t origin[3] = {0}, region[3] = {odd_plane.width, odd_plane.height, 1};
    image_acquire(&image, CLGL_OVERWRITE);
    CL(clEnqueueFillImage(suite.cl.queue, clgl_mem(image.object), &extremes[index].written, origin,
                          region, 0, NULL, NULL));
    release_under(&image, hazard);
    struct layout layout;
    uint8_t *bytes = image_bits(&image, &layout);
    uint32_t last = 0;
    memcpy(&last, bytes + (texel_count(&image) - 1) * sizeof last, sizeof last);
    free(bytes);
    image_destroy(&image);
    REQUIRE((last & extremes[index].mask) == extremes[index].stored, "GL has %08x", last);
}

static void values_are_rounded_and_clamped(void **state)
{
    skip_unless(!gl_is_es(), "desktop GL");
    run_cases(write_an_extreme, COUNT(extremes), ARGUMENT(enum hazard));
}

static void a_channel_that_gl_lacks_lasts_until_the_release(UNUSED void **state)
{
    struct checked_image image = image_create(&suite.cl, GL_RGB8, odd_plane);
    const size_t origin[3] = {0}, region[3] = {odd_plane.width, odd_plane.height, 1};
    image_acquire(&image, CLGL_READ_WRITE);
    CL(clEnqueueFillImage(suite.cl.queue, clgl_mem(image.object), (cl_float[]){0, 0, 0, 0.2F},
                          origin, region, 0, NULL, NULL));
    uint8_t *bytes = read_in_cl(&image);
    const uint8_t alpha = bytes[3];
    free(bytes);
    image_release(&image);
    assert_int_equal(alpha, 51);
    image_acquire(&image, CLGL_READ);
    image_check_cl(&image);
    image_release(&image);
    image_finish(&image);
}

static void two_contexts_may_take_turns(UNUSED void **state)
{
    struct gl_side second;
    gl_side_open(&second, &suite.gl);
    for (size_t i = 0; i < COUNT(some_formats); i++) {
        const struct format *format = find_format(some_formats[i]);
        if (!gl_has_format(format))
            continue;
        set_case("%s", format->name);
        gl_side_use(&suite.gl);
        struct checked_image image = image_wrap(&suite.cl, format->gl, odd_plane);
        for (int turn = 0; turn < 6; turn++) {
            image_acquire(&image, CLGL_READ_WRITE);
            image_cl_write(&image);
            glFinish();
            gl_side_use(turn % 2 ? &suite.gl : &second);
            image_release(&image);
            image_check(&image);
        }
        image_finish(&image);
    }
    gl_side_close(&second);
    gl_side_use(&suite.gl);
}

TOPIC(conversion, TEST_WITH(unwritten_texels_keep_their_bits, NOTHING),
      TEST_WITH(unwritten_texels_keep_their_bits, A_QUERY),
      TEST_WITH(unwritten_texels_keep_their_bits, A_FAILING_CONDITION),
      TEST_WITH(so_do_those_of_other_targets, GL_TEXTURE_1D),
      TEST_WITH(so_do_those_of_other_targets, GL_TEXTURE_1D_ARRAY),
      TEST_WITH(so_do_those_of_other_targets, GL_TEXTURE_2D_ARRAY),
      TEST_WITH(so_do_those_of_other_targets, GL_TEXTURE_3D),
      TEST_WITH(so_do_those_of_other_targets, GL_TEXTURE_RECTANGLE),
      TEST_WITH(so_do_those_of_other_targets, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y),
      TEST_WITH(so_do_those_of_other_targets, GL_RENDERBUFFER),
      TEST_WITH(so_do_those_of_immutable_storage, GL_TEXTURE_2D_ARRAY),
      TEST_WITH(so_do_those_of_immutable_storage, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y),
      TEST(shaders_convert_every_format), TEST(the_host_says_when_it_converts),
      TEST(two_contexts_may_take_turns),
      TEST_WITH(sampling_parameters_are_ignored_and_kept, GL_DEPTH24_STENCIL8),
      TEST_WITH(sampling_parameters_are_ignored_and_kept, GL_RGB10_A2UI),
      TEST(an_integer_rectangle_is_sampled), TEST(a_units_bias_does_not_choose_a_faces_level),
      TEST(a_failed_release_may_be_undone_in_cl),
      TEST_WITH(values_are_rounded_and_clamped, NOTHING),
      TEST_WITH(values_are_rounded_and_clamped, A_FAILING_CONDITION),
      TEST(a_channel_that_gl_lacks_lasts_until_the_release));
