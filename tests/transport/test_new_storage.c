// New storage of the same size, which no query shows, on `native`.
#include "app.h"

static void give_new_storage(struct item *item, enum shape shape)
{
    const GLuint name = clgl_gl_name(item->object);
    if (shape == WRAPPED_TEXTURE)
        APP(glBindTexture(GL_TEXTURE_2D, name), glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0),
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         NULL));
    else if (shape == WRAPPED_RENDERBUFFER)
        APP(glBindRenderbuffer(GL_RENDERBUFFER, name),
            glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT));
    else
        APP(glBindBuffer(GL_ARRAY_BUFFER, name),
            glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)item->size, NULL, GL_STREAM_DRAW));
    APP(driver_read(name, item->model, item->size));
}

static size_t bytes_copied(struct item *item)
{
    clgl_stats stats;
    assert_int_equal(clgl_object_route(item->object), CLGL_ROUTE_NATIVE);
    clgl_reset_stats(bridge);
    round_trip(&item, 1);
    OK(clgl_get_stats(bridge, &stats));
    assert_int_equal(stats.host_copy_bytes, 0);
    return (size_t)stats.device_copy_bytes;
}

static void the_kernel_gets_the_new_storage(void **state)
{
    static const enum shape shapes[] = {WRAPPED_BUFFER, LARGE_BUFFER, WRAPPED_TEXTURE,
                                        WRAPPED_RENDERBUFFER};
    static const clgl_sync syncs[] = {CLGL_SYNC_EVENT, CLGL_SYNC_IMPLICIT, CLGL_SYNC_FINISH};
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(syncs); i++) {
        const bool follows = i & 1;
        struct machine machine = amd();
        machine.platforms[0].quirks |= follows ? FOLLOWS_IMAGES : 0;
        app_open(machine, (clgl_params){.sync = syncs[i / 2]});
        for (size_t s = 0; s < COUNT(shapes); s++) {
            struct item *item = item_new(shapes[s]);
            const bool image = shapes[s] >= WRAPPED_TEXTURE;
            for (int frame = 0; frame < 3; frame++) {
                assert_int_equal(bytes_copied(item), follows && image ? 0 : 2 * item->size);
                give_new_storage(item, shapes[s]);
            }
        }
        app_close();
    }
}

static void nvidia_is_not_asked_to_give_a_shared_texture_new_storage(void **state)
{
    (void)state;
    app_open(nvidia_glx(), (clgl_params){0});
    struct item *item = item_with(WRAPPED_TEXTURE, CLGL_ROUTE_NATIVE, 0);
    give_new_storage(item, WRAPPED_TEXTURE);
    assert_int_equal(bytes_copied(item), 2 * item->size);
    app_close();
}

static void what_cannot_move_is_not_copied(void **state)
{
    static const uint8_t zeros[BUFFER_SIZE];
    (void)state;
    app_open(amd(), (clgl_params){0});
    assert_int_equal(bytes_copied(item_new(CREATED_BUFFER)), 0);
    assert_int_equal(bytes_copied(item_new(CREATED_TEXTURE)), 0);
    GLuint name = 0;
    clgl_object *object = NULL;
    APP(glGenBuffers(1, &name), glBindBuffer(GL_ARRAY_BUFFER, name),
        glBufferStorage(GL_ARRAY_BUFFER, sizeof zeros, zeros, 0));
    OK(clgl_wrap_buffer(bridge, name, &object));
    assert_int_equal(bytes_copied(item_adopt(object, sizeof zeros)), 0);
    clgl_destroy_object(object);
    glDeleteBuffers(1, &name);
    app_close();

    app_open(amd(), (clgl_params){.route = CLGL_ROUTE_NATIVE});
    assert_int_equal(bytes_copied(item_new(WRAPPED_BUFFER)), 0);
    assert_int_equal(bytes_copied(item_new(WRAPPED_TEXTURE)), 0);
    app_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kernel_gets_the_new_storage),
        cmocka_unit_test(nvidia_is_not_asked_to_give_a_shared_texture_new_storage),
        cmocka_unit_test(what_cannot_move_is_not_copied),
    };
    return cmocka_run_group_tests_name("new storage", tests, NULL, NULL);
}
