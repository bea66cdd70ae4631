// What wrapping allows that creating does not: one GL object in several, and storage that changes.
#include "checked_image.h"
#include "suite.h"

#include <string.h>

static clgl_object *wrap_again(GLuint buffer)
{
    clgl_object *object = NULL;
    OK(clgl_wrap_buffer(suite.cl.bridge, buffer, &object));
    return object;
}

// Whichever comes first, and in one list or two.
static void require_refused(clgl_use a, clgl_use b)
{
    for (int swapped = 0; swapped < 2; swapped++) {
        const clgl_use uses[] = {swapped ? b : a, swapped ? a : b};
        GIVES(CLGL_ERROR_DUPLICATE_OBJECT, clgl_acquire(suite.cl.bridge, uses, 2));
        REQUIRE_TEXT(clgl_last_error(), "overlaps");
        OK(clgl_acquire(suite.cl.bridge, uses, 1));
        GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_acquire(suite.cl.bridge, uses + 1, 1));
        OK(clgl_release(suite.cl.bridge, uses, 1));
    }
}

static void require_taken(clgl_use a, clgl_use b)
{
    OK(clgl_acquire(suite.cl.bridge, (clgl_use[]){a, b}, 2));
    OK(clgl_release(suite.cl.bridge, (clgl_use[]){a, b}, 2));
}

static void a_write_is_refused_beside_another_use(void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 4096);
    clgl_object *again = wrap_again(clgl_gl_name(buffer.object));
    const clgl_use whole = {.object = buffer.object};
    require_refused(whole, (clgl_use){.object = again});
    require_refused(whole, (clgl_use){.object = again, .access = CLGL_READ, .offset = 4095});

    buffer_acquire(&buffer, CLGL_READ_WRITE, 0, 0);
    clgl_readback *readback = NULL;
    OK(clgl_create_readback(suite.cl.bridge, 4, 0, &readback));
    GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_readback_request(readback, again, 0, 4, 0));
    const clgl_reduce_desc desc = {.input = again, .count = 4, .output = again};
    GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_reduce(suite.cl.bridge, &desc));
    clgl_destroy_readback(readback);
    buffer_cl_step(&buffer);
    buffer_release(&buffer);

    clgl_destroy_object(again);
    buffer_round(&buffer);
    buffer_finish(&buffer);
}

static void two_objects_may_take_turns_read_or_keep_apart(UNUSED void **state)
{
    struct checked_buffer both[2] = {buffer_create(&suite.cl, WRAPPED, 4096)};
    both[1] = both[0];
    both[1].use.object = both[1].object = wrap_again(both[0].wrapped);
    for (int turn = 0; turn < 4; turn++) {
        buffer_round(&both[turn % 2]);
        buffer_check(&both[turn % 2]);
    }
    for (int apart = 0; apart < 2; apart++) {
        for (size_t i = 0; i < 2; i++) {
            both[i].use = (clgl_use){.object = both[i].object, .access = CLGL_READ};
            if (apart)
                both[i].use =
                    (clgl_use){.object = both[i].object, .offset = 2048 * i, .size = 2048};
        }
        buffers_acquire(both, 2);
        buffer_cl_step(&both[0]);
        buffer_cl_step(&both[1]);
        buffers_release(both, 2);
        buffer_check(&both[0]);
    }
    clgl_destroy_object(both[1].object);
    buffer_finish(&both[0]);
}

static void images_overlap_by_level_and_by_buffer(UNUSED void **state)
{
    skip_unless(!gl_is_es(), "desktop GL");
    struct checked_image image = image_wrap(&suite.cl, GL_RGBA8, odd_plane);
    clgl_object *again = NULL;
    OK(clgl_wrap_texture(suite.cl.bridge, GL_TEXTURE_2D, image.wrapped, 0, &again));
    require_refused((clgl_use){.object = image.object}, (clgl_use){.object = again});
    clgl_destroy_object(again);
    glGenerateMipmap(image_bind(&image));
    OK(clgl_refresh(image.object));
    OK(clgl_wrap_texture(suite.cl.bridge, GL_TEXTURE_2D, image.wrapped, 1, &again));
    require_taken((clgl_use){.object = image.object}, (clgl_use){.object = again});
    clgl_destroy_object(again);
    image_destroy(&image);

    image = image_wrap(&suite.cl, GL_RGBA8, (struct shape){GL_TEXTURE_BUFFER, 64, 1, 1, 0});
    again = wrap_again(image.buffer);
    require_refused((clgl_use){.object = image.object}, (clgl_use){.object = again});
    clgl_destroy_object(again);
    image_round(&image);
    image_finish(&image);
}

// A preferred route is not a forced one, so it has to notice.
static void new_storage_needs_no_flag(UNUSED void **state)
{
    struct cl_side cl;
    cl_side_open_unforced(&cl, NULL);
    for (size_t size = 4096; size <= 4 * MIB; size *= 1024) {
        struct checked_buffer buffer = buffer_create_with(&cl, WRAPPED, size, suite.route, 0);
        if (suite.route == CLGL_ROUTE_NATIVE)
            assert_int_equal(clgl_object_route(buffer.object), suite.route);
        for (int frame = 0; frame < 4; frame++) {
            buffer_respecify(&buffer, size);
            buffer_round(&buffer);
            buffer_check(&buffer);
        }
        buffer_destroy(&buffer);
    }
    for (int renderbuffer = 0; renderbuffer < 2; renderbuffer++) {
        const struct shape shape = {renderbuffer ? GL_RENDERBUFFER : GL_TEXTURE_2D, 300, 200, 1, 0};
        struct checked_image image = image_in_gl(&cl, GL_RGBA8, shape);
        if (!renderbuffer)
            glTexParameteri(image_bind(&image), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        image_share(&image);
        for (int frame = 0; frame < 4; frame++) {
            image_specify(&image, GL_RGBA8, shape);
            if (!renderbuffer && frame == 2)
                glGenerateMipmap(image_bind(&image));
            image_round(&image);
        }
        image_finish(&image);
    }
    cl_side_close(&cl);
}

static void a_name_that_is_used_again_is_left_alone(UNUSED void **state)
{
    skip_unless(suite.profile != CONTEXT_CORE, "a GL in which a program may choose a name");
    struct checked_buffer old = buffer_create(&suite.cl, WRAPPED, 1000);
    buffer_acquire(&old, CLGL_READ_WRITE, 0, 0);
    buffer_cl_step(&old);
    cl_finish(&suite.cl);
    glDeleteBuffers(1, &old.wrapped);
    GIVES(CLGL_ERROR_DELETED, clgl_release(suite.cl.bridge, &old.use, 1));

    uint8_t bytes[1000], seen[1000];
    memset(bytes, 0x5a, sizeof bytes);
    gl_respecify(old.wrapped, sizeof bytes, bytes);
    GIVES(CLGL_ERROR_RESPECIFIED, clgl_release(suite.cl.bridge, &old.use, 1));
    clgl_destroy_object(old.object);
    gl_read(old.wrapped, 0, sizeof seen, seen);
    require_same_bytes(seen, bytes, sizeof bytes, "in the new buffer");
    buffer_forget(&old);
}

static void each_field_is_true_of_the_object_or_refused(UNUSED void **state)
{
    struct checked_image image = image_in_gl(&suite.cl, GL_RGBA8, odd_plane);
    const GLuint buffer = gl_buffer(64, NULL);
    const clgl_object_desc texture = {
        .kind = CLGL_TEXTURE, .format = GL_RGBA8, .width = 8, .height = 8};
    const clgl_object_desc wrapped = {
        .kind = CLGL_TEXTURE, .gl_name = image.wrapped, .target = GL_TEXTURE_2D};
    struct {
        const char *wrong; // the field, or NULL
        clgl_object_desc desc;
    } cases[] = {
        {"target", texture},
        {"target", texture},
        {"level", texture},
        {"size", texture},
        {NULL, texture},
        {"format", wrapped},
        {"width", wrapped},
        {NULL, wrapped},
        {"format", {.size = 64, .format = GL_RGBA8}},
        {"target", {.size = 64, .target = GL_TEXTURE_2D}},
        {"size", {.gl_name = buffer, .size = 32}},
        {NULL, {.gl_name = buffer, .size = 64, .target = GL_ARRAY_BUFFER}},
    };
    cases[0].desc.target = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    cases[1].desc.target = GL_TEXTURE_3D;
    cases[2].desc.level = 1;
    cases[3].desc.size = 16;
    cases[4].desc.target = GL_TEXTURE_2D;
    cases[5].desc.format = GL_R8;
    cases[6].desc.width = odd_plane.width - 1;
    cases[7].desc.width = odd_plane.width;
    cases[7].desc.format = GL_RGBA8;
    for (size_t i = 0; i < COUNT(cases); i++) {
        set_case("case %zu", i);
        clgl_object *object = NULL;
        GIVES(cases[i].wrong ? CLGL_ERROR_INVALID_ARGUMENT : CLGL_OK,
              clgl_create_object(suite.cl.bridge, &cases[i].desc, &object));
        if (cases[i].wrong)
            REQUIRE_TEXT(clgl_last_error(), cases[i].wrong);
        clgl_destroy_object(object);
    }
    glDeleteBuffers(1, &buffer);
    image_destroy(&image);
}

TOPIC(wrapping, TEST_CREATED_AND_WRAPPED(a_write_is_refused_beside_another_use),
      TEST(two_objects_may_take_turns_read_or_keep_apart),
      TEST(images_overlap_by_level_and_by_buffer), TEST(new_storage_needs_no_flag),
      TEST(a_name_that_is_used_again_is_left_alone),
      TEST(each_field_is_true_of_the_object_or_refused));
