// Rings, from one thread. threads.c has those that a second thread fills.
#include "models.h"
#include "picture.h"
#include "suite.h"

#include <string.h>

static void in_order(void **state)
{
    static const uint32_t depths[] = {0, 2, 5, 32};
    for (size_t i = 0; i < 2 * COUNT(depths); i++) {
        struct reel reel;
        reel_open(&reel, &suite.rig, depths[i / 2], ARGUMENT(clgl_access));
        uint32_t depth = reel.desc.depth, ahead = i % 2 ? depth - 1 : 0;
        set_case("depth %u, %u ahead", depth, ahead);
        while (reel.filled < ahead)
            reel_fill(&reel, false);
        for (size_t frame = 0; frame < 2 * depth + scaled(8, 500); frame++) {
            reel_fill(&reel, frame % 100 == depth + 1);
            reel_draw(&reel, frame % 100 == depth + 3);
        }
        while (reel.drawn < reel.filled)
            reel_draw(&reel, false);
        reel_close(&reel);
    }
}

static void require_zeroed(const clgl_slot *slot)
{
    require_same_bytes(slot, &(clgl_slot){0}, sizeof *slot, "in the slot");
}

static void full_and_empty(UNUSED void **state)
{
    struct reel reel;
    clgl_slot slot;
    reel_open(&reel, &suite.rig, 4, CLGL_READ_WRITE);
    for (uint64_t lap = 0; lap < 3; lap++) {
        memset(&slot, 0xff, sizeof slot);
        GIVES(CLGL_NOT_READY, clgl_ring_begin_draw(reel.ring, lap * MILLISECOND, &slot));
        require_zeroed(&slot);
        for (int i = 0; i < 4; i++)
            reel_fill(&reel, i == 0);
        memset(&slot, 0xff, sizeof slot);
        GIVES(CLGL_NOT_READY, clgl_ring_begin_fill(reel.ring, lap * MILLISECOND, &slot));
        require_zeroed(&slot);
        for (int i = 0; i < 4; i++)
            reel_draw(&reel, i == 0);
    }
    reel_close(&reel);
}

// The point of a ring: CL is stuck on a later frame, and GL draws an earlier one all the same.
// NVIDIA blocks in a release behind a user event. The test driver checks these routes' waits.
static void need_a_gate(void)
{
    clgl_route route = clgl_default_route(suite.rig.bridge);
    skip_unless(!gl_is_nvidia() || route == CLGL_ROUTE_MAPPED || route == CLGL_ROUTE_COPY,
                "a driver that can queue a release behind a user event");
}

static void a_draw_waits_only_for_its_slot(UNUSED void **state)
{
    need_a_gate();
    struct reel reel;
    reel_open(&reel, &suite.rig, 3, CLGL_OVERWRITE);
    reel_fill(&reel, false);
    CL(clFinish(suite.rig.queue));

    clgl_slot slot;
    OK(clgl_ring_begin_fill(reel.ring, 0, &slot));
    struct gate *gate = gate_close(&suite.rig, 5000);
    cl_step(&suite.rig, clgl_mem(slot.object), 0, clgl_size(slot.object), 1, true);
    OK(clgl_ring_end_fill(reel.ring));
    OK(clgl_ring_begin_draw(reel.ring, 0, &slot));
    twin_check(&reel.slots[slot.index]);
    assert_true(gate_open(gate));
    reel_close(&reel);
}

static void slots_start_with_the_given_data(UNUSED void **state)
{
    static const char data[] = "the same in every slot";
    char got[sizeof data];
    clgl_ring *ring = NULL;
    clgl_ring_desc desc = {.object = {.size = sizeof data, .data = data}};
    OK(clgl_create_ring(suite.rig.bridge, &desc, &ring));
    for (int i = 0; i < 3; i++) {
        clgl_slot slot;
        OK(clgl_ring_begin_fill(ring, 0, &slot));
        cl_read(&suite.rig, clgl_mem(slot.object), 0, sizeof got, got);
        require_same_bytes(got, data, sizeof data, "in CL");
        OK(clgl_ring_end_fill(ring));
    }
    clgl_destroy_ring(ring);
}

static void of_textures(void **state)
{
    enum {
        DEPTH_OF_RING = 3
    };
    clgl_ring_desc desc = {
        .object = {.kind = CLGL_TEXTURE, .format = GL_RGBA8, .width = 37, .height = 11},
        .depth = DEPTH_OF_RING,
        .access = ARGUMENT(clgl_access),
    };
    struct picture pictures[DEPTH_OF_RING] = {0};
    clgl_ring *ring = NULL;
    clgl_slot slot;
    OK(clgl_create_ring(suite.rig.bridge, &desc, &ring));
    for (uint64_t frame = 0; frame < scaled(12, 200); frame++) {
        OK(clgl_ring_begin_fill(ring, 0, &slot));
        struct picture *picture = &pictures[slot.index];
        if (!picture->object)
            *picture = picture_follow(&suite.rig, slot.object);
        if (desc.access != CLGL_OVERWRITE)
            picture_check_cl(picture);
        if (frame % 5 == 0)
            cl_delay(&suite.rig, 1);
        if (desc.access != CLGL_READ)
            picture_cl_write(picture);
        OK(clgl_ring_end_fill(ring));
        if (frame == 0)
            continue;

        OK(clgl_ring_begin_draw(ring, 0, &slot));
        assert_int_equal(slot.frame, frame - 1);
        picture_check(&pictures[slot.index]);
        if (frame % 2)
            picture_gl_write(&pictures[slot.index]);
        OK(clgl_ring_end_draw(ring));
    }
    clgl_destroy_ring(ring);
}

enum {
    STAMP_SIZE = 2000,
};

static clgl_ring *newest_ring(uint32_t depth, clgl_access access)
{
    clgl_ring *ring = NULL;
    clgl_ring_desc desc = {
        .object.size = STAMP_SIZE, .depth = depth, .mode = CLGL_RING_NEWEST, .access = access};
    OK(clgl_create_ring(suite.rig.bridge, &desc, &ring));
    return ring;
}

static uint64_t draw_stamp(clgl_ring *ring, uint64_t timeout_ns)
{
    clgl_slot slot;
    OK(clgl_ring_begin_draw(ring, timeout_ns, &slot));
    check_stamp(&slot);
    OK(clgl_ring_end_draw(ring));
    return slot.frame;
}

// A driver may tell of the end of a fill a little after clFinish has returned.
static void draw_until(clgl_ring *ring, uint64_t frame)
{
    uint64_t deadline = now_ns() + PATIENCE;
    while (draw_stamp(ring, PATIENCE) != frame)
        REQUIRE(now_ns() < deadline, "frame %u never came", (unsigned)frame);
}

static void newest_skips_and_repeats(void **state)
{
    for (uint32_t depth = 3; depth <= 6; depth += 3) {
        clgl_ring *ring = newest_ring(depth, ARGUMENT(clgl_access));
        clgl_slot slot;
        GIVES(CLGL_NOT_READY, clgl_ring_begin_draw(ring, 0, &slot));
        uint64_t fills = 0;
        for (int burst = 1; burst < 10; burst += 2) {
            set_case("depth %u, %d fills with no draw", depth, burst);
            for (int i = 0; i < burst; i++)
                assert_int_equal(fill_stamp(&suite.rig, ring, 0), fills++);
            CL(clFinish(suite.rig.queue));
            draw_until(ring, fills - 1);
            assert_int_equal(draw_stamp(ring, 0), fills - 1);
        }
        clgl_destroy_ring(ring);
    }
}

static void newest_in_a_frame_loop(UNUSED void **state)
{
    for (uint32_t depth = 2; depth <= 4; depth++) {
        clgl_ring *ring = newest_ring(depth, CLGL_OVERWRITE);
        uint64_t newest = fill_stamp(&suite.rig, ring, 0), shown = 0;
        for (size_t frame = 0; frame < scaled(30, 1000); frame++) {
            set_case("depth %u, frame %zu", depth, frame);
            // With two slots, one may be on show and the other not yet drawn.
            if (depth == 2)
                draw_until(ring, newest);
            if (frame % 25 == 5)
                cl_delay(&suite.rig, 1);
            newest = fill_stamp(&suite.rig, ring, 0);
            uint64_t drawn = draw_stamp(ring, PATIENCE);
            assert_in_range(drawn, shown, newest);
            shown = drawn;
        }
        draw_until(ring, newest);
        clgl_destroy_ring(ring);
    }
}

static void newest_never_waits_for_cl(UNUSED void **state)
{
    need_a_gate();
    clgl_ring *ring = newest_ring(3, CLGL_OVERWRITE);
    draw_until(ring, fill_stamp(&suite.rig, ring, 0));

    clgl_slot slot;
    OK(clgl_ring_begin_fill(ring, 0, &slot));
    struct gate *gate = gate_close(&suite.rig, 5000);
    cl_step(&suite.rig, clgl_mem(slot.object), 0, STAMP_SIZE, 1, true);
    OK(clgl_ring_end_fill(ring));
    uint64_t drawn = draw_stamp(ring, 0);
    assert_true(gate_open(gate));
    assert_int_equal(drawn, 0);
    draw_until(ring, 1);
    clgl_destroy_ring(ring);
}

static void calls_out_of_turn(UNUSED void **state)
{
    clgl_bridge *bridge = suite.rig.bridge;
    clgl_ring *ring = NULL;
    clgl_slot slot, other;
    OK(clgl_create_ring(bridge, &(clgl_ring_desc){.object.size = 64}, &ring));
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_ring_end_fill(ring));
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_ring_end_draw(ring));
    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_ring_begin_fill(ring, 0, NULL));
    fill_stamp(&suite.rig, ring, 0);

    OK(clgl_ring_begin_fill(ring, 0, &slot));
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_ring_begin_fill(ring, 0, &other));
    GIVES(CLGL_ERROR_WRONG_KIND, clgl_release(bridge, &(clgl_use){.object = slot.object}, 1));
    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_ring_begin_draw(ring, 0, NULL));
    desk_use(NULL);
    GIVES(CLGL_ERROR_NO_GL_CONTEXT, clgl_ring_begin_draw(ring, 0, &slot));
    desk_use(&suite.desk);

    OK(clgl_ring_begin_draw(ring, 0, &slot));
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_ring_begin_draw(ring, 0, &other));
    GIVES(CLGL_ERROR_WRONG_KIND, clgl_acquire(bridge, &(clgl_use){.object = slot.object}, 1));
    GIVES(CLGL_ERROR_WRONG_KIND, clgl_resize_buffer(slot.object, 128));
    clgl_destroy_object(slot.object);
    assert_int_equal(slot.frame, 0);
    check_stamp(&slot);

    // With a fill and a draw both open.
    clgl_destroy_ring(ring);
}

static void refuse(clgl_status status, clgl_ring_desc desc)
{
    clgl_ring *ring = (clgl_ring *)&desc;
    GIVES(status, clgl_create_ring(suite.rig.bridge, &desc, &ring));
    assert_null(ring);
}

static void bad_descriptions(UNUSED void **state)
{
    const clgl_status invalid = CLGL_ERROR_INVALID_ARGUMENT;
    GLuint buffer = gl_buffer(64, NULL);
    refuse(invalid, (clgl_ring_desc){.object.size = 64, .depth = 1});
    refuse(invalid, (clgl_ring_desc){.object.size = 64, .depth = 33});
    refuse(invalid, (clgl_ring_desc){.object.size = 64, .mode = (clgl_ring_mode)2});
    refuse(invalid, (clgl_ring_desc){.object.size = 64, .access = (clgl_access)3});
    refuse(invalid, (clgl_ring_desc){.object.size = 64, .reserved[3] = 1});
    refuse(invalid, (clgl_ring_desc){.object.gl_name = buffer});
    refuse(CLGL_ERROR_ZERO_SIZE, (clgl_ring_desc){0});
    refuse(CLGL_ERROR_TOO_LARGE, (clgl_ring_desc){.object.size = SIZE_MAX / 2});
    glDeleteBuffers(1, &buffer);
}

#define TEST_EACH_ACCESS(function)                                                                 \
    TEST_WITH(function, CLGL_READ_WRITE), TEST_WITH(function, CLGL_READ),                          \
        TEST_WITH(function, CLGL_OVERWRITE)

TOPIC(rings, TEST_EACH_ACCESS(in_order), TEST(full_and_empty), TEST(a_draw_waits_only_for_its_slot),
      TEST(slots_start_with_the_given_data), TEST_EACH_ACCESS(of_textures),
      TEST_WITH(newest_skips_and_repeats, CLGL_READ_WRITE),
      TEST_WITH(newest_skips_and_repeats, CLGL_OVERWRITE), TEST(newest_in_a_frame_loop),
      TEST(newest_never_waits_for_cl), TEST(calls_out_of_turn), TEST(bad_descriptions));
