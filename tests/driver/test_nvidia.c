// What NVIDIA's driver was seen to do against the specifications, and the library's way round each.
#include "app.h"

#include <CL/cl_gl.h>
#include <string.h>

static void open_on(struct machine machine, clgl_route route)
{
    app_open(machine, (clgl_params){.route = route});
}

// Unlike a draw, this is served from GL's host copy.
static bool reads_back_right(const struct item *item, bool texture)
{
    static uint8_t seen[BUFFER_SIZE];
    const GLuint name = clgl_gl_name(item->object);
    if (texture)
        APP(glBindBuffer(GL_PIXEL_PACK_BUFFER, 0), glPixelStorei(GL_PACK_ROW_LENGTH, 0),
            glBindTexture(GL_TEXTURE_2D, name),
            glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, seen));
    else
        APP(glBindBuffer(GL_ARRAY_BUFFER, name),
            glGetBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)item->size, seen));
    REQUIRE_CLEAN();
    return memcmp(seen, item->model, item->size) == 0;
}

// GL never writes the item, as that would end the copy.
static void expect_fresh_reads(struct item *item, bool texture)
{
    assert_int_equal(clgl_object_route(item->object), clgl_default_route(bridge));
    for (int round = 0; round < 3; round++) {
        assert_true(reads_back_right(item, texture));
        acquire(&item, 1);
        cl_step(item);
        release(&item, 1);
    }
    assert_true(reads_back_right(item, texture));
}

// The library knows the driver by its vendor, so under another name the quirk shows. The probe
// reads back only once, and passes.
static void the_driver_serves_its_host_copy_until_gl_writes(void **state)
{
    (void)state;
    struct machine machine = nvidia_egl();
    machine.gl_vendor = "another vendor";
    open_on(machine, CLGL_ROUTE_EXTERNAL);
    for (int texture = 0; texture < 2; texture++) {
        struct item *item = item_new(texture ? CREATED_TEXTURE : CREATED_BUFFER);
        assert_true(reads_back_right(item, texture));
        acquire(&item, 1);
        cl_step(item);
        release(&item, 1);
        expect_contents(item);
        assert_false(reads_back_right(item, texture));
        gl_step(item);
        APP(glMemoryBarrier(GL_ALL_BARRIER_BITS));
        assert_true(reads_back_right(item, texture));
    }
    app_close();
}

static void buffers_read_back_what_cl_wrote(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        const bool residency = i & 1;
        open_on(residency ? nvidia_glx() : nvidia_without_residency(),
                i & 2 ? CLGL_ROUTE_NATIVE : CLGL_ROUTE_EXTERNAL);
        expect_fresh_reads(item_new(WRAPPED_BUFFER), false);
        struct item *item = item_new(CREATED_BUFFER);
        driver_clear_record();
        expect_fresh_reads(item, false);
        // One after each release.
        const size_t touches = 3;
        assert_int_equal(driver_calls("glMakeNamedBufferResidentNV"), residency ? touches : 0);
        assert_int_equal(driver_calls("glCopyBufferSubData"), residency ? 0 : 2 * touches);
        app_close();
    }
}

static void a_batch_is_marked_written_by_one_barrier(void **state)
{
    static clgl_use uses[1000];
    (void)state;
    open_on(nvidia_egl(), CLGL_ROUTE_EXTERNAL);
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(WRAPPED_BUFFER)};
    for (size_t i = 0; i < COUNT(uses); i++) {
        if (i < COUNT(items))
            uses[i].object = items[i]->object;
        else
            OK(clgl_create_buffer(bridge, 16, NULL, &uses[i].object));
    }
    // The first context keeps them from its first release on. The second cannot.
    for (int round = 0; round < 6; round++) {
        const int context = round / 2 % 2;
        APP(glFinish());
        driver_make_current(context);
        assert_true(reads_back_right(items[0], false) && reads_back_right(items[1], false));
        OK(clgl_acquire(bridge, uses, COUNT(uses)));
        cl_step(items[0]);
        cl_step(items[1]);
        driver_clear_record();
        OK(clgl_release(bridge, uses, COUNT(uses)));
        assert_int_equal(driver_calls("glMakeNamedBufferResidentNV") < 10, round && !context);
        expect_fresh_reads(items[0], false);
    }
    app_close();
}

static void only_a_copy_in_gl_takes_the_slow_barrier(void **state)
{
    (void)state;
    open_on(nvidia_580(), CLGL_ROUTE_EXTERNAL);
    for (int shape = CREATED_BUFFER; shape <= WRAPPED_BUFFER; shape++) {
        const clgl_use use = {.object = item_new((enum shape)shape)->object};
        driver_clear_record();
        OK(clgl_acquire(bridge, &use, 1));
        OK(clgl_release(bridge, &use, 1));
        assert_int_equal(driver_calls("glMemoryBarrier"), 1);
        assert_int_equal(driver_calls("a visit to every buffer"), shape == WRAPPED_BUFFER);
    }
    app_close();
}

static void a_buffer_that_only_gl_writes_is_pinned_not_marked(void **state)
{
    (void)state;
    open_on(nvidia_egl(), CLGL_ROUTE_COPY);
    driver_clear_record();
    expect_fresh_reads(item_new(WRAPPED_BUFFER), false);
    assert_int_equal(driver_calls("glTexBuffer"), 1);
    assert_int_equal(driver_calls("glMakeNamedBufferResidentNV"), 0);
    app_close();
}

static void the_applications_residency_is_kept(void **state)
{
    void (*make_resident)(GLuint, GLenum) =
        (void (*)(GLuint, GLenum))eglGetProcAddress("glMakeNamedBufferResidentNV");
    GLboolean (*is_resident)(GLuint) =
        (GLboolean(*)(GLuint))eglGetProcAddress("glIsNamedBufferResidentNV");
    (void)state;
    open_on(nvidia_glx(), CLGL_ROUTE_NATIVE);
    for (int resident = 0; resident < 2; resident++) {
        struct item *item = item_new(WRAPPED_BUFFER);
        if (resident)
            APP(make_resident(clgl_gl_name(item->object), GL_READ_ONLY));
        expect_fresh_reads(item, false);
        assert_int_equal(is_resident(clgl_gl_name(item->object)), resident);
    }
    app_close();
}

static void textures_read_back_what_cl_wrote(void **state)
{
    (void)state;
    for (int residency = 0; residency < 2; residency++) {
        open_on(residency ? nvidia_egl() : nvidia_without_residency(), CLGL_ROUTE_EXTERNAL);
        expect_fresh_reads(item_new(CREATED_TEXTURE), true);
        expect_fresh_reads(item_new(WRAPPED_TEXTURE), true);
        app_close();
    }
}

static void the_driver_hangs_on_an_object_left_acquired(void **state)
{
    (void)state;
    open_on(nvidia_glx(), CLGL_ROUTE_NATIVE);
    cl_mem mem = clgl_mem(item_new(CREATED_BUFFER)->object);
    APP(glFinish(), clEnqueueAcquireGLObjects(clgl_queue(bridge), 1, &mem, 0, NULL, NULL));
    REQUIRE_CLEAN();
    clgl_destroy(bridge);
    REQUIRE_TEXT(driver_take_violations(), "clReleaseContext: hangs");
    driver_stop();
}

static void respecify(struct item *item)
{
    item->size /= 2;
    APP(glBindBuffer(GL_ARRAY_BUFFER, clgl_gl_name(item->object)),
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)item->size, item->model, GL_STATIC_DRAW));
}

// A release proper is impossible in both cases.
static void nothing_stays_acquired_without_gl_or_its_storage(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        open_on(nvidia_glx(), i & 2 ? CLGL_ROUTE_NATIVE : CLGL_ROUTE_EXTERNAL);
        struct item *item = item_new(WRAPPED_BUFFER);
        acquire(&item, 1);
        cl_step(item);
        if (i & 1)
            respecify(item);
        else
            driver_make_current(NO_CONTEXT);
        app_close();
    }
}

static void the_driver_shares_the_old_storage_again(void **state)
{
    (void)state;
    open_on(nvidia_glx(), CLGL_ROUTE_NATIVE);
    struct item *item = item_new(WRAPPED_BUFFER);
    respecify(item);
    cl_mem second = clCreateFromGLBuffer(clgl_context(bridge), CL_MEM_READ_WRITE,
                                         clgl_gl_name(item->object), NULL);
    APP(glFinish(), clEnqueueAcquireGLObjects(clgl_queue(bridge), 1, &second, 0, NULL, NULL));
    REQUIRE_TEXT(driver_take_violations(), "re-specified");
    clReleaseMemObject(second);
    clgl_destroy(bridge);
    driver_stop();
}

static void a_refresh_reaches_the_new_storage(void **state)
{
    (void)state;
    open_on(nvidia_glx(), CLGL_ROUTE_NATIVE);
    struct item *item = item_new(WRAPPED_BUFFER);
    for (int acquired = 0; acquired < 2; acquired++) {
        if (acquired)
            acquire(&item, 1);
        respecify(item);
        OK(clgl_refresh(item->object));
        assert_int_equal(clgl_object_route(item->object), CLGL_ROUTE_NATIVE);
        round_trip(&item, 1);
    }
    app_close();
}

static void expect_off_native(struct item *item, const char *reason)
{
    assert_int_not_equal(clgl_object_route(item->object), CLGL_ROUTE_NATIVE);
    REQUIRE_TEXT(clgl_object_reason(item->object, CLGL_ROUTE_NATIVE), reason);
    round_trip(&item, 1);
}

static void persistent_buffers_stay_off_native(void **state)
{
    static const uint8_t zeros[BUFFER_SIZE];
    (void)state;
    for (int persistent = 0; persistent < 2; persistent++) {
        open_on(nvidia_glx(), CLGL_ROUTE_NATIVE);
        GLuint name = 0;
        clgl_object *object = NULL;
        APP(glGenBuffers(1, &name), glBindBuffer(GL_ARRAY_BUFFER, name),
            glBufferStorage(GL_ARRAY_BUFFER, sizeof zeros, zeros,
                            GL_MAP_READ_BIT | (persistent ? GL_MAP_PERSISTENT_BIT : 0)));
        OK(clgl_wrap_buffer(bridge, name, &object));
        if (persistent)
            expect_off_native(item_adopt(object, sizeof zeros), "persistent map");
        else
            assert_int_equal(clgl_object_route(object), CLGL_ROUTE_NATIVE);
        clgl_destroy_object(object);
        glDeleteBuffers(1, &name);
        app_close();
    }
}

static void buffers_with_sub_buffers_stay_off_native(void **state)
{
    (void)state;
    open_on(nvidia_glx(), CLGL_ROUTE_NATIVE);
    for (int shape = CREATED_BUFFER; shape <= WRAPPED_BUFFER; shape++) {
        struct item *item = item_with((enum shape)shape, CLGL_ROUTE_NATIVE, CLGL_SUB_BUFFERS);
        clReleaseMemObject(clCreateSubBuffer(clgl_mem(item->object), CL_MEM_READ_WRITE,
                                             CL_BUFFER_CREATE_TYPE_REGION,
                                             &(cl_buffer_region){128, 128}, NULL));
        REQUIRE_CLEAN();
        expect_off_native(item, "sub-buffer");
    }
    app_close();
}

static void buffers_for_images_are_neither_gls_nor_imported(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        const clgl_route route = i & 2 ? CLGL_ROUTE_NATIVE : CLGL_ROUTE_EXTERNAL;
        open_on(nvidia_glx(), route);
        struct item *item =
            item_with(i & 1 ? WRAPPED_BUFFER : CREATED_BUFFER, route, CLGL_BUFFER_IMAGES);
        if (route == CLGL_ROUTE_NATIVE) {
            expect_off_native(item, "image");
        } else {
            assert_int_equal(clgl_object_route(item->object), route);
            driver_clear_record();
            round_trip(&item, 1);
            assert_int_equal(driver_calls("clEnqueueCopyBuffer"), 2);
        }
        app_close();
    }
}

// The test driver still checks that the two sides are ordered.
static void only_buffers_go_without_the_external_acquire_that_leaks(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        const bool leaks = i & 1;
        app_open(leaks ? nvidia_580() : nvidia_egl(),
                 (clgl_params){.route = CLGL_ROUTE_EXTERNAL,
                               .sync = i & 2 ? CLGL_SYNC_FINISH : CLGL_SYNC_SEMAPHORE});
        struct item *items[SHAPES];
        for (int shape = 0; shape < SHAPES; shape++)
            items[shape] = item_new((enum shape)shape);
        for (int shape = 0; shape < SHAPES; shape++) {
            const bool imported_image = shape >= CREATED_TEXTURE && shape <= CREATED_FLOATS;
            driver_clear_record();
            round_trip(&items[shape], 1);
            assert_int_equal(driver_calls("clEnqueueAcquireExternalMemObjectsKHR"),
                             !leaks || imported_image);
            assert_int_equal(driver_calls("clEnqueueReleaseExternalMemObjectsKHR"),
                             !leaks || imported_image);
        }
        round_trip(items, SHAPES);
        leave_work_in_flight();
        app_close();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_driver_serves_its_host_copy_until_gl_writes),
        cmocka_unit_test(buffers_read_back_what_cl_wrote),
        cmocka_unit_test(a_batch_is_marked_written_by_one_barrier),
        cmocka_unit_test(only_a_copy_in_gl_takes_the_slow_barrier),
        cmocka_unit_test(a_buffer_that_only_gl_writes_is_pinned_not_marked),
        cmocka_unit_test(the_applications_residency_is_kept),
        cmocka_unit_test(textures_read_back_what_cl_wrote),
        cmocka_unit_test(the_driver_hangs_on_an_object_left_acquired),
        cmocka_unit_test(nothing_stays_acquired_without_gl_or_its_storage),
        cmocka_unit_test(the_driver_shares_the_old_storage_again),
        cmocka_unit_test(a_refresh_reaches_the_new_storage),
        cmocka_unit_test(persistent_buffers_stay_off_native),
        cmocka_unit_test(buffers_with_sub_buffers_stay_off_native),
        cmocka_unit_test(buffers_for_images_are_neither_gls_nor_imported),
        cmocka_unit_test(only_buffers_go_without_the_external_acquire_that_leaks),
    };
    return cmocka_run_group_tests_name("nvidia", tests, NULL, NULL);
}
