// Lists that are split and joined, behind work long enough for a missing wait to show.
#include "suite.h"

enum {
    BUFFERS = 6,
};

static void create_all(struct cl_side *cl, struct checked_buffer *buffers)
{
    for (size_t i = 0; i < BUFFERS; i++)
        buffers[i] = buffer_create(cl, i % 2 ? WRAPPED : CREATED, 3000 + 1001 * i);
}

static void finish_all(struct checked_buffer *buffers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_finish(&buffers[i]);
}

static void slow_gl_steps(struct checked_buffer *buffers, size_t count)
{
    gl_delay();
    for (size_t i = 0; i < count; i++)
        buffer_gl_step(&buffers[i]);
}

static void slow_cl_steps(struct checked_buffer *buffers, size_t count)
{
    cl_delay(buffers->cl, 1);
    for (size_t i = 0; i < count; i++)
        buffer_cl_step(&buffers[i]);
}

static void acquire_apart_and_release_together(struct checked_buffer *buffers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        slow_gl_steps(&buffers[i], 1);
        buffers_acquire(&buffers[i], 1);
    }
    slow_cl_steps(buffers, count);
    buffers_release(buffers, count);
}

static void acquire_together_and_release_apart(struct checked_buffer *buffers, size_t count)
{
    slow_gl_steps(buffers, count);
    buffers_acquire(buffers, count);
    for (size_t i = count; i-- > 0;) {
        slow_cl_steps(&buffers[i], 1);
        buffer_release(&buffers[i]);
        buffer_gl_step(&buffers[i]);
    }
}

// CL keeps the first half while the second goes back and forth.
static void hold_half(struct checked_buffer *buffers, size_t count)
{
    size_t half = count / 2;
    buffers_acquire(buffers, count);
    for (int round = 0; round < 3; round++) {
        slow_cl_steps(buffers, count);
        buffers_release(buffers + half, count - half);
        slow_gl_steps(buffers + half, count - half);
        buffers_acquire(buffers + half, count - half);
    }
    buffers_release(buffers, count);
}

static void repeat(void (*pattern)(struct checked_buffer *, size_t))
{
    struct checked_buffer buffers[BUFFERS];
    create_all(&suite.cl, buffers);
    for (size_t round = 0; round < scaled(2, 10); round++)
        pattern(buffers, BUFFERS);
    finish_all(buffers, BUFFERS);
}

static void several_acquires_in_a_row(UNUSED void **state)
{
    repeat(acquire_apart_and_release_together);
}

static void partial_releases(UNUSED void **state)
{
    repeat(acquire_together_and_release_apart);
}

static void some_objects_stay_acquired(UNUSED void **state)
{
    repeat(hold_half);
}

// More signals are outstanding than a small pool of semaphores holds.
static void many_hand_offs_behind_one_delay(UNUSED void **state)
{
    struct checked_buffer buffers[80];
    for (size_t i = 0; i < COUNT(buffers); i++)
        buffers[i] = buffer_create(&suite.cl, CREATED, 256);
    for (int round = 0; round < 2; round++) {
        slow_gl_steps(buffers, COUNT(buffers));
        for (size_t i = 0; i < COUNT(buffers); i++)
            buffers_acquire(&buffers[i], 1);
        slow_cl_steps(buffers, COUNT(buffers));
        for (size_t i = 0; i < COUNT(buffers); i++)
            buffer_release(&buffers[i]);
    }
    finish_all(buffers, COUNT(buffers));
}

static void hand_offs_with_no_work_between(void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 1000);
    slow_gl_steps(&buffer, 1);
    for (int round = 0; round < 50; round++) {
        buffers_acquire(&buffer, 1);
        if (round == 25)
            slow_cl_steps(&buffer, 1);
        buffer_release(&buffer);
    }
    buffer_finish(&buffer);
}

static void an_empty_list_does_nothing(UNUSED void **state)
{
    clgl_stats stats;
    clgl_reset_stats(suite.cl.bridge);
    OK(clgl_acquire(suite.cl.bridge, NULL, 0));
    OK(clgl_release(suite.cl.bridge, NULL, 0));
    OK(clgl_get_stats(suite.cl.bridge, &stats));
    assert_int_equal(stats.acquires + stats.releases + stats.host_waits, 0);
}

static void mixed_routes(UNUSED void **state)
{
    skip_unless(suite.route == CLGL_ROUTE_AUTO, "a run with no route forced");
    struct checked_buffer buffers[2 * CLGL_ROUTE_COPY];
    size_t count = 0;
    for (clgl_route route = CLGL_ROUTE_EXTERNAL; route <= CLGL_ROUTE_COPY; route++) {
        set_case("%s", clgl_route_name(route));
        bool works = clgl_check_method(suite.cl.bridge, route, CLGL_SYNC_AUTO, NULL) == CLGL_OK;
        for (enum origin origin = CREATED; origin <= WRAPPED; origin++) {
            buffers[count] = buffer_create_with(&suite.cl, origin, 5000, route, 0);
            const clgl_object *object = buffers[count++].object;
            bool carried = works && (origin == CREATED || route != CLGL_ROUTE_MAPPED);
            assert_int_equal(clgl_object_route(object) == route, carried);
            assert_int_equal(clgl_object_reason(object, route) == NULL, carried);
        }
    }
    set_case("all routes in one list");
    for (size_t round = 0; round < scaled(2, 10); round++) {
        acquire_apart_and_release_together(buffers, count);
        acquire_together_and_release_apart(buffers, count);
        hold_half(buffers, count);
    }
    finish_all(buffers, count);
}

TOPIC(handoff, TEST(several_acquires_in_a_row), TEST(partial_releases),
      TEST(some_objects_stay_acquired), TEST(many_hand_offs_behind_one_delay),
      TEST_CREATED_AND_WRAPPED(hand_offs_with_no_work_between), TEST(an_empty_list_does_nothing),
      TEST(mixed_routes));
