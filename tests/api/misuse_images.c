// Textures and renderbuffers that clgl must refuse.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

static void refuse_wrap(clgl_status status, GLenum target, GLuint name, int32_t level)
{
    clgl_object *object = (clgl_object *)&name;
    if (target == GL_RENDERBUFFER)
        GIVES(status, clgl_wrap_renderbuffer(suite.cl.bridge, name, &object));
    else
        GIVES(status, clgl_wrap_texture(suite.cl.bridge, target, name, level, &object));
    assert_null(object);
}

static void refuse_create(clgl_status status, GLenum format, uint32_t width, uint32_t height,
                          uint32_t depth)
{
    clgl_object *object = (clgl_object *)&format;
    GIVES(status, clgl_create_texture(suite.cl.bridge, format, width, height, depth, &object));
    assert_null(object);
}

static GLuint bind_new_texture(GLenum target)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

static void bad_names_and_levels(UNUSED void **state)
{
    refuse_wrap(CLGL_ERROR_NOT_A_TEXTURE, GL_TEXTURE_2D, 0, 0);
    refuse_wrap(CLGL_ERROR_NOT_A_TEXTURE, GL_TEXTURE_2D, 987654, 0);
    refuse_wrap(CLGL_ERROR_NOT_A_RENDERBUFFER, GL_RENDERBUFFER, 0, 0);
    refuse_wrap(CLGL_ERROR_NOT_A_RENDERBUFFER, GL_RENDERBUFFER, 987654, 0);

    struct checked_image image = image_in_gl(&suite.cl, GL_RGBA8, odd_plane);
    refuse_wrap(CLGL_ERROR_ZERO_SIZE, GL_TEXTURE_2D, image.wrapped, 1);
    refuse_wrap(CLGL_ERROR_OUT_OF_RANGE, GL_TEXTURE_2D, image.wrapped, -1);
    refuse_wrap(CLGL_ERROR_OUT_OF_RANGE, GL_TEXTURE_2D, image.wrapped, 99);
    refuse_wrap(CLGL_ERROR_INVALID_ARGUMENT, GL_ARRAY_BUFFER, image.wrapped, 0);
    refuse_wrap(CLGL_ERROR_INVALID_ARGUMENT, GL_TEXTURE_CUBE_MAP, image.wrapped, 0);
    if (gl_is_es())
        refuse_wrap(CLGL_ERROR_GL_VERSION, GL_TEXTURE_1D, image.wrapped, 0);
    image_finish(&image);
}

static void the_wrong_target(UNUSED void **state)
{
    GLuint texture = bind_new_texture(GL_TEXTURE_3D);
    refuse_wrap(CLGL_ERROR_NOT_A_TEXTURE, GL_TEXTURE_2D, texture, 0);
    // The one error that texture.h owns up to.
    GLenum error = glGetError();
    assert_true(error == GL_NO_ERROR || (error == GL_INVALID_OPERATION && !gl_has(4, 4)));
    glDeleteTextures(1, &texture);
}

static void no_storage(UNUSED void **state)
{
    GLuint texture = bind_new_texture(GL_TEXTURE_2D), renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    refuse_wrap(CLGL_ERROR_ZERO_SIZE, GL_TEXTURE_2D, texture, 0);
    refuse_wrap(CLGL_ERROR_ZERO_SIZE, GL_RENDERBUFFER, renderbuffer, 0);
    glDeleteTextures(1, &texture);
    glDeleteRenderbuffers(1, &renderbuffer);
}

static void compressed_images(UNUSED void **state)
{
    static const uint8_t block[8];
    GLenum format = gl_is_es() ? GL_COMPRESSED_RGB8_ETC2 : GL_COMPRESSED_RED_RGTC1;
    GLuint texture = bind_new_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, 4, 4, 0, sizeof block, block);
    refuse_wrap(CLGL_ERROR_UNSUPPORTED_FORMAT, GL_TEXTURE_2D, texture, 0);
    REQUIRE_TEXT(clgl_last_error(), "compressed");
    refuse_create(CLGL_ERROR_UNSUPPORTED_FORMAT, format, 4, 4, 0);
    glDeleteTextures(1, &texture);
}

static void multisample_images(UNUSED void **state)
{
    GLuint texture = bind_new_texture(GL_TEXTURE_2D_MULTISAMPLE), renderbuffer = 0;
    (gl_is_es() ? glTexStorage2DMultisample : glTexImage2DMultisample)(GL_TEXTURE_2D_MULTISAMPLE, 4,
                                                                       GL_RGBA8, 8, 8, GL_TRUE);
    // The inline device takes it by its own target.
    refuse_wrap(CLGL_ERROR_UNSUPPORTED_FORMAT,
                cl_is_inline(&suite.cl) ? GL_TEXTURE_2D : GL_TEXTURE_2D_MULTISAMPLE, texture, 0);
    REQUIRE_TEXT(clgl_last_error(), "multisample");

    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, 8, 8);
    refuse_wrap(CLGL_ERROR_UNSUPPORTED_FORMAT, GL_RENDERBUFFER, renderbuffer, 0);
    REQUIRE_TEXT(clgl_last_error(), "multisample");
    glDeleteTextures(1, &texture);
    glDeleteRenderbuffers(1, &renderbuffer);
}

static void bad_formats_and_sizes(UNUSED void **state)
{
    refuse_create(CLGL_ERROR_UNSUPPORTED_FORMAT, 0x1234, 4, 4, 0);
    refuse_create(CLGL_ERROR_UNSUPPORTED_FORMAT, GL_DEPTH24_STENCIL8, 4, 4, 0);
    refuse_create(CLGL_ERROR_ZERO_SIZE, GL_RGBA8, 0, 4, 0);
    refuse_create(CLGL_ERROR_ZERO_SIZE, GL_RGBA8, 4, 0, 0);
    refuse_create(CLGL_ERROR_TOO_LARGE, GL_RGBA8, (uint32_t)gl_integer(GL_MAX_TEXTURE_SIZE) + 1, 1,
                  0);
    refuse_create(CLGL_ERROR_TOO_LARGE, GL_RGBA8, UINT32_MAX, UINT32_MAX, 0);
    refuse_create(CLGL_ERROR_TOO_LARGE, GL_RGBA8, 1, 1, UINT32_MAX);
}

static void calls_for_another_kind(UNUSED void **state)
{
    const clgl_status wrong_kind = CLGL_ERROR_WRONG_KIND;
    struct checked_image created = image_create(&suite.cl, GL_RGBA8, odd_plane);
    struct checked_image wrapped = image_wrap(&suite.cl, GL_RGBA8, odd_plane);
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 100);
    struct checked_readback readback = checked_readback_open(&suite.cl, 100, 1);
    clgl_texture_info info = {.width = 1};
    clgl_reduce_desc reduce = {.input = buffer.object, .output = created.object};
    GIVES(wrong_kind, clgl_get_texture_info(buffer.object, &info));
    assert_int_equal(info.width, 0);
    GIVES(wrong_kind, clgl_resize_texture(buffer.object, 4, 4, 0));
    GIVES(wrong_kind, clgl_resize_texture(wrapped.object, 4, 4, 0));
    GIVES(wrong_kind, clgl_resize_buffer(created.object, 4));
    GIVES(wrong_kind, clgl_refresh(created.object));
    GIVES(wrong_kind, clgl_readback_request(readback.handle, created.object, 0, 4, 0));
    GIVES(wrong_kind, clgl_reduce(suite.cl.bridge, &reduce));
    checked_readback_close(&readback);
    buffer_finish(&buffer);
    image_finish(&wrapped);
    image_finish(&created);
}

static void bad_ranges_and_resizes(UNUSED void **state)
{
    struct checked_image image = image_create(&suite.cl, GL_RGBA8, odd_plane);
    clgl_object *object = image.object;
    image_gl_write(&image);
    GIVES(CLGL_ERROR_OUT_OF_RANGE,
          clgl_acquire(suite.cl.bridge, &(clgl_use){.object = object, .offset = 4}, 1));
    GIVES(CLGL_ERROR_OUT_OF_RANGE,
          clgl_acquire(suite.cl.bridge, &(clgl_use){.object = object, .size = 4}, 1));
    GIVES(CLGL_ERROR_ZERO_SIZE, clgl_resize_texture(object, 0, 4, 0));
    GIVES(CLGL_ERROR_TOO_LARGE, clgl_resize_texture(object, 1U << 30, 4, 0));
    GIVES(CLGL_ERROR_INVALID_ARGUMENT, clgl_resize_texture(object, 4, 4, 4));
    image_acquire(&image, CLGL_READ);
    GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_resize_texture(object, 4, 4, 0));
    image_check_cl(&image);
    image_release(&image);
    image_finish(&image);
}

// The texture still works in GL, so the message must blame its buffer.
static void a_buffer_texture_whose_buffer_was_deleted(UNUSED void **state)
{
    skip_unless(!gl_is_es(), "desktop GL");
    struct checked_image image =
        image_wrap(&suite.cl, GL_RGBA8, (struct shape){GL_TEXTURE_BUFFER, 45, 1, 1, 0});
    glDeleteBuffers(1, &image.buffer);
    image.buffer = 0;
    GIVES(CLGL_ERROR_DELETED,
          clgl_acquire(suite.cl.bridge, &(clgl_use){.object = image.object}, 1));
    REQUIRE_TEXT(clgl_last_error(), "the buffer under GL texture");
    refuse_wrap(CLGL_ERROR_DELETED, GL_TEXTURE_BUFFER, image.wrapped, 0);
    REQUIRE_TEXT(clgl_last_error(), "the buffer under GL texture");
    image_destroy(&image);
}

TOPIC(misuse_images, TEST(bad_names_and_levels), TEST(the_wrong_target), TEST(no_storage),
      TEST(compressed_images), TEST(multisample_images), TEST(bad_formats_and_sizes),
      TEST(calls_for_another_kind), TEST(bad_ranges_and_resizes),
      TEST(a_buffer_texture_whose_buffer_was_deleted));
