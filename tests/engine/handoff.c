// Lists that are split and joined, behind work long enough for a missing wait to show.
#include "suite.h"

enum {
    TWINS = 6,
};

static void create_all(struct rig *rig, struct twin *twins)
{
    for (size_t i = 0; i < TWINS; i++)
        twins[i] = twin_create(rig, i % 2 ? WRAPPED : CREATED, 3000 + 1001 * i);
}

static void finish_all(struct twin *twins, size_t count)
{
    for (size_t i = 0; i < count; i++)
        twin_finish(&twins[i]);
}

static void slow_gl_steps(struct twin *twins, size_t count)
{
    gl_delay();
    for (size_t i = 0; i < count; i++)
        twin_gl_step(&twins[i]);
}

static void slow_cl_steps(struct twin *twins, size_t count)
{
    cl_delay(twins->rig, 1);
    for (size_t i = 0; i < count; i++)
        twin_cl_step(&twins[i]);
}

static void acquire_apart_and_release_together(struct twin *twins, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        slow_gl_steps(&twins[i], 1);
        twins_acquire(&twins[i], 1);
    }
    slow_cl_steps(twins, count);
    twins_release(twins, count);
}

static void acquire_together_and_release_apart(struct twin *twins, size_t count)
{
    slow_gl_steps(twins, count);
    twins_acquire(twins, count);
    for (size_t i = count; i-- > 0;) {
        slow_cl_steps(&twins[i], 1);
        twin_release(&twins[i]);
        twin_gl_step(&twins[i]);
    }
}

// CL keeps the first half while the second goes back and forth.
static void hold_half(struct twin *twins, size_t count)
{
    size_t half = count / 2;
    twins_acquire(twins, count);
    for (int round = 0; round < 3; round++) {
        slow_cl_steps(twins, count);
        twins_release(twins + half, count - half);
        slow_gl_steps(twins + half, count - half);
        twins_acquire(twins + half, count - half);
    }
    twins_release(twins, count);
}

static void repeat(void (*pattern)(struct twin *, size_t))
{
    struct twin twins[TWINS];
    create_all(&suite.rig, twins);
    for (size_t round = 0; round < scaled(2, 10); round++)
        pattern(twins, TWINS);
    finish_all(twins, TWINS);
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
    struct twin twins[80];
    for (size_t i = 0; i < COUNT(twins); i++)
        twins[i] = twin_create(&suite.rig, CREATED, 256);
    for (int round = 0; round < 2; round++) {
        slow_gl_steps(twins, COUNT(twins));
        for (size_t i = 0; i < COUNT(twins); i++)
            twins_acquire(&twins[i], 1);
        slow_cl_steps(twins, COUNT(twins));
        for (size_t i = 0; i < COUNT(twins); i++)
            twin_release(&twins[i]);
    }
    finish_all(twins, COUNT(twins));
}

static void hand_offs_with_no_work_between(void **state)
{
    struct twin twin = twin_create(&suite.rig, ARGUMENT(enum origin), 1000);
    slow_gl_steps(&twin, 1);
    for (int round = 0; round < 50; round++) {
        twins_acquire(&twin, 1);
        if (round == 25)
            slow_cl_steps(&twin, 1);
        twin_release(&twin);
    }
    twin_finish(&twin);
}

static void an_empty_list_does_nothing(UNUSED void **state)
{
    clgl_stats stats;
    clgl_reset_stats(suite.rig.bridge);
    OK(clgl_acquire(suite.rig.bridge, NULL, 0));
    OK(clgl_release(suite.rig.bridge, NULL, 0));
    OK(clgl_get_stats(suite.rig.bridge, &stats));
    assert_int_equal(stats.acquires + stats.releases + stats.host_waits, 0);
}

static void mixed_routes(UNUSED void **state)
{
    skip_unless(suite.route == CLGL_ROUTE_AUTO, "a run with no route forced");
    struct twin twins[2 * CLGL_ROUTE_COPY];
    size_t count = 0;
    for (clgl_route route = CLGL_ROUTE_EXTERNAL; route <= CLGL_ROUTE_COPY; route++) {
        set_case("%s", clgl_route_name(route));
        bool works = clgl_check_method(suite.rig.bridge, route, CLGL_SYNC_AUTO, NULL) == CLGL_OK;
        for (enum origin origin = CREATED; origin <= WRAPPED; origin++) {
            twins[count] = twin_create_with(&suite.rig, origin, 5000, route, 0);
            const clgl_object *object = twins[count++].object;
            bool carried = works && (origin == CREATED || route != CLGL_ROUTE_MAPPED);
            assert_int_equal(clgl_object_route(object) == route, carried);
            assert_int_equal(clgl_object_reason(object, route) == NULL, carried);
        }
    }
    set_case("all routes in one list");
    for (size_t round = 0; round < scaled(2, 10); round++) {
        acquire_apart_and_release_together(twins, count);
        acquire_together_and_release_apart(twins, count);
        hold_half(twins, count);
    }
    finish_all(twins, count);
}

TOPIC(handoff, TEST(several_acquires_in_a_row), TEST(partial_releases),
      TEST(some_objects_stay_acquired), TEST(many_hand_offs_behind_one_delay),
      TEST_CREATED_AND_WRAPPED(hand_offs_with_no_work_between), TEST(an_empty_list_does_nothing),
      TEST(mixed_routes));
