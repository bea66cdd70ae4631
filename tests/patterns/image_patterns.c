// Readback and reduction of images, on the side that has them.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_RESULT = 64 * KIB,
};

static double half_to_double(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    return (bits >> 15 ? -1 : 1) *
           (exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24));
}

static double value_at(const clgl_readback_result *result, size_t index)
{
#define AT(type) ((const type *)result->data)[index]
    switch (result->format.image_channel_data_type) {
    case CL_UNORM_INT8:
        return AT(uint8_t) / 255.0;
    case CL_SNORM_INT8:
        return AT(int8_t) / 127.0;
    case CL_UNORM_INT16:
        return AT(uint16_t) / 65535.0;
    case CL_HALF_FLOAT:
        return half_to_double(AT(uint16_t));
    case CL_SIGNED_INT16:
        return AT(int16_t);
    case CL_UNSIGNED_INT32:
        return AT(uint32_t);
    default:
        assert_int_equal(result->format.image_channel_data_type, CL_FLOAT);
        return AT(float);
    }
}

static clgl_readback_result read_back(clgl_readback *readback, const struct checked_image *image,
                                      const clgl_region *region)
{
    clgl_readback_result result;
    OK(clgl_readback_request_image(readback, image->object, region, 7));
    OK(clgl_readback_take(readback, LONG_TIMEOUT, &result));
    assert_int_equal(result.frame, 7);
    return result;
}

static void check_whole(const struct checked_image *image, const clgl_readback_result *result)
{
    const size_t own = channel_count(image->format), channels = cl_channel_count(result->format);
    const struct layout layout = kernel_layout(image->format);
    assert_int_equal(channels, own == 3 ? 4 : own);
    uint8_t *bytes = allocate(texel_count(image) * layout.size);
    for (size_t i = 0; i < texel_count(image); i++) {
        struct texel texel = {0};
        for (size_t c = 0; c < channels; c++)
            texel.channel[c] = value_at(result, i * channels + c);
        pack_texel(&layout, &texel, bytes + i * layout.size);
    }
    image_compare(image, &layout, bytes, false);
    free(bytes);
}

static void check_region(clgl_readback *readback, const struct checked_image *image,
                         const uint8_t *whole, size_t texel, clgl_region region)
{
    const struct shape *shape = &image->shape;
    const clgl_readback_result part = read_back(readback, image, &region);
    const size_t row = (region.width ? region.width : shape->width - region.x) * texel;
    const uint8_t *next = part.data;
    for (size_t z = region.z; z < shape->depth; z++)
        for (size_t y = region.y; y < (region.height ? region.y + region.height : shape->height);
             y++, next += row)
            require_same_bytes(next,
                               whole + ((z * shape->height + y) * shape->width + region.x) * texel,
                               row, "in a row");
    assert_int_equal(next - (const uint8_t *)part.data, part.size);
}

// `values` has the image's texels.
static void check_reductions(const struct checked_image *image, const clgl_readback_result *values,
                             struct checked_buffer *output, clgl_readback *readback)
{
    const enum number number = image->format->number;
    const uint32_t channel = (uint32_t)channel_count(image->format) - 1;
    const size_t channels = cl_channel_count(values->format);
    double expected[] = {INFINITY, -INFINITY, 0}, magnitude = 0;
    for (size_t i = 0; i < texel_count(image); i++) {
        const double value = value_at(values, i * channels + channel);
        expected[CLGL_REDUCE_MIN] = fmin(expected[CLGL_REDUCE_MIN], value);
        expected[CLGL_REDUCE_MAX] = fmax(expected[CLGL_REDUCE_MAX], value);
        expected[CLGL_REDUCE_SUM] += value;
        magnitude += fabs(value);
    }
    for (clgl_reduce_op op = 0; op <= CLGL_REDUCE_SUM; op++) {
        const clgl_reduce_desc desc = {
            .op = op,
            .type = number == SIGNED     ? CLGL_SCALAR_INT
                    : number == UNSIGNED ? CLGL_SCALAR_UINT
                                         : CLGL_SCALAR_FLOAT,
            .input = image->object,
            .channel = channel,
            .output = output->object,
        };
        clgl_readback_result result;
        OK(clgl_reduce(suite.cl.bridge, &desc));
        OK(clgl_readback_request(readback, output->object, 0, 4, 0));
        OK(clgl_readback_take(readback, LONG_TIMEOUT, &result));
        if (desc.type != CLGL_SCALAR_FLOAT) {
            assert_int_equal(*(const uint32_t *)result.data, (uint32_t)(int64_t)expected[op]);
            continue;
        }
        const double got = *(const float *)result.data;
        const double count = op == CLGL_REDUCE_SUM ? (double)texel_count(image) : 1;
        // A kernel or a shader may see a packed value before it is widened, or after.
        const double slack = count * (image->format->number == UNORM ? 1e-5 : 0) +
                             1e-6 * (op == CLGL_REDUCE_SUM ? magnitude : fabs(got));
        REQUIRE(fabs(got - expected[op]) <= slack, "operation %d gives %.9g, not %.9g", op, got,
                expected[op]);
    }
}

static void check_patterns(const struct checked_image *image, struct checked_buffer *output,
                           bool reduces)
{
    static _Alignas(4) uint8_t whole[MAX_RESULT];
    const struct shape *shape = &image->shape;
    clgl_readback *readback = NULL;
    OK(clgl_create_readback(suite.cl.bridge, MAX_RESULT, 2, &readback));
    clgl_readback_result result = read_back(readback, image, NULL);
    result.data = memcpy(whole, result.data, result.size);
    check_whole(image, &result);

    const size_t texel = result.size / texel_count(image);
    check_region(readback, image, whole, texel,
                 (clgl_region){3, shape->height / 2, shape->depth / 2, 5, 0, 0});
    check_region(readback, image, whole, texel, (clgl_region){0, shape->height - 1, 0, 0, 1, 0});
    if (reduces)
        check_reductions(image, &result, output, readback);
    clgl_destroy_readback(readback);
}

static void check_both_sides(struct checked_image image)
{
    struct checked_buffer output = buffer_create(&suite.cl, CREATED, 4);
    const clgl_use uses[] = {{.object = image.object}, {.object = output.object}};
    image_gl_write(&image);
    check_patterns(&image, &output, gl_has_compute());
    OK(clgl_acquire(suite.cl.bridge, uses, 2));
    image_cl_write(&image);
    check_patterns(&image, &output, true);
    OK(clgl_release(suite.cl.bridge, uses, 2));
    buffer_destroy(&output);
    image_finish(&image);
}

static void of_each_kind_of_format(UNUSED void **state)
{
    static const GLenum formats[] = {
        GL_RGBA8,           GL_RG8,   GL_RGB8,           GL_R8_SNORM, GL_RGBA16F,
        GL_RG16I,           GL_R32UI, GL_R11F_G11F_B10F, GL_RGB10_A2, GL_DEPTH_COMPONENT32F,
        GL_DEPTH24_STENCIL8};
    for (size_t i = 0; i < COUNT(formats); i++) {
        set_case("%s", find_format(formats[i])->name);
        check_both_sides(image_wrap(&suite.cl, formats[i], odd_plane));
    }
}

static void of_each_kind_of_image(UNUSED void **state)
{
    static const struct shape shapes[] = {
        {GL_RENDERBUFFER, 37, 11, 1, 0},   {GL_TEXTURE_2D_ARRAY, 9, 5, 3, 0},
        {GL_TEXTURE_3D, 9, 5, 3, 0},       {GL_TEXTURE_1D, 37, 1, 1, 0},
        {GL_TEXTURE_1D_ARRAY, 9, 4, 1, 0}, {GL_TEXTURE_BUFFER, 37, 1, 1, 0},
    };
    check_both_sides(image_create(&suite.cl, GL_RGBA8, odd_plane));
    for (size_t i = 0; i < (gl_is_es() ? 3 : COUNT(shapes)); i++) {
        set_case("target 0x%04X", shapes[i].target);
        check_both_sides(image_wrap(&suite.cl, GL_RGBA8, shapes[i]));
    }
}

static void a_request_does_not_wait_for_cl(UNUSED void **state)
{
    struct checked_image image = image_create(&suite.cl, GL_RGBA8, odd_plane);
    clgl_readback *readback = NULL;
    clgl_readback_result result;
    OK(clgl_create_readback(suite.cl.bridge, MAX_RESULT, 0, &readback));
    image_acquire(&image, CLGL_OVERWRITE);
    image_cl_write(&image);
    clgl_reset_stats(suite.cl.bridge);
    struct queue_block *block = block_queue(&suite.cl, 5000);
    OK(clgl_readback_request_image(readback, image.object, NULL, 0));
    assert_true(unblock_queue(block));
    clgl_stats stats;
    OK(clgl_get_stats(suite.cl.bridge, &stats));
    assert_int_equal(stats.host_waits + stats.acquires + stats.releases, 0);
    const struct checked_image asked = image;
    image_cl_write(&image);
    image_release(&image);
    OK(clgl_readback_take(readback, LONG_TIMEOUT, &result));
    check_whole(&asked, &result);
    clgl_destroy_readback(readback);
    image_finish(&image);
}

static void bad_requests_are_refused(UNUSED void **state)
{
    clgl_bridge *bridge = suite.cl.bridge;
    struct checked_image image = image_create(&suite.cl, GL_RG8, odd_plane);
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 16);
    clgl_readback *readback = NULL;
    OK(clgl_create_readback(bridge, 64, 0, &readback));
    static const clgl_region outside[] = {
        {.x = 37}, {.y = 10, .height = 2}, {.z = 1}, {.x = 1, .width = UINT32_MAX}};
    for (size_t i = 0; i < COUNT(outside); i++)
        GIVES(CLGL_ERROR_OUT_OF_RANGE,
              clgl_readback_request_image(readback, image.object, &outside[i], 0));
    GIVES(CLGL_ERROR_TOO_LARGE, clgl_readback_request_image(readback, image.object, NULL, 0));
    GIVES(CLGL_ERROR_WRONG_KIND, clgl_readback_request_image(readback, buffer.object, NULL, 0));
    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_readback_request_image(readback, NULL, NULL, 0));

    clgl_reduce_desc desc = {.input = image.object, .output = buffer.object, .channel = 2};
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_reduce(bridge, &desc));
    desc.channel = 1;
    desc.type = CLGL_SCALAR_INT;
    GIVES(CLGL_ERROR_INVALID_ARGUMENT, clgl_reduce(bridge, &desc));
    REQUIRE_TEXT(clgl_last_error(), "CLGL_SCALAR_FLOAT");
    desc.input = buffer.object;
    GIVES(CLGL_ERROR_INVALID_ARGUMENT, clgl_reduce(bridge, &desc));
    desc = (clgl_reduce_desc){.input = image.object, .output = buffer.object, .count = 1};
    GIVES(CLGL_ERROR_INVALID_ARGUMENT, clgl_reduce(bridge, &desc));
    clgl_destroy_readback(readback);
    buffer_finish(&buffer);
    image_finish(&image);
}

TOPIC(image_patterns, TEST(of_each_kind_of_format), TEST(of_each_kind_of_image),
      TEST(a_request_does_not_wait_for_cl), TEST(bad_requests_are_refused));
