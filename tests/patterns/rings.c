// Rings, from one thread. threads.c has those that a second thread fills.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

#include <string.h>

static void in_order(void **state)
{
    static const uint32_t depths[] = {0, 2, 5, 32};
    for (size_t i = 0; i < 2 * COUNT(depths); i++) {
        struct checked_ring ring;
        checked_ring_open(&ring, &suite.cl, depths[i / 2], ARGUMENT(clgl_access));
        uint32_t depth = ring.desc.depth, ahead = i % 2 ? depth - 1 : 0;
        set_case("depth %u, %u ahead", depth, ahead);
        while (ring.filled < ahead)
            checked_ring_fill(&ring, false);
        for (size_t frame = 0; frame < 2 * depth + scaled(8, 500); frame++) {
            checked_ring_fill(&ring, frame % 100 == depth + 1);
            checked_ring_draw(&ring, frame % 100 == depth + 3);
        }
        while (ring.drawn < ring.filled)
            checked_ring_draw(&ring, false);
        checked_ring_close(&ring);
    }
}

static void require_zeroed(const clgl_slot *slot)
{
    require_same_bytes(slot, &(clgl_slot){0}, sizeof *slot, "in the slot");
}

static void full_and_empty(UNUSED void **state)
{
    struct checked_ring ring;
    clgl_slot slot;
    checked_ring_open(&ring, &suite.cl, 4, CLGL_READ_WRITE);
    for (uint64_t lap = 0; lap < 3; lap++) {
        memset(&slot, 0xff, sizeof slot);
        GIVES(CLGL_NOT_READY, clgl_ring_begin_draw(ring.handle, lap * MILLISECOND, &slot));
        require_zeroed(&slot);
        for (int i = 0; i < 4; i++)
            checked_ring_fill(&ring, i == 0);
        memset(&slot, 0xff, sizeof slot);
        GIVES(CLGL_NOT_READY, clgl_ring_begin_fill(ring.handle, lap * MILLISECOND, &slot));
        require_zeroed(&slot);
        for (int i = 0; i < 4; i++)
            checked_ring_draw(&ring, i == 0);
    }
    checked_ring_close(&ring);
}

// The point of a ring: CL is stuck on a later frame, and GL draws an earlier one all the same.
// NVIDIA blocks in a release behind a user event. The test driver checks these routes' waits.
static void need_a_blockable_queue(void)
{
    clgl_route route = clgl_default_route(suite.cl.bridge);
    skip_unless(!gl_is_nvidia() || route == CLGL_ROUTE_MAPPED || route == CLGL_ROUTE_COPY,
                "a driver that can queue a release behind a user event");
}

static void a_draw_waits_only_for_its_slot(UNUSED void **state)
{
    need_a_blockable_queue();
    struct checked_ring ring;
    checked_ring_open(&ring, &suite.cl, 3, CLGL_OVERWRITE);
    checked_ring_fill(&ring, false);
    cl_finish(&suite.cl);

    clgl_slot slot;
    OK(clgl_ring_begin_fill(ring.handle, 0, &slot));
    struct queue_block *block = block_queue(&suite.cl, 5000);
    cl_step(&suite.cl, clgl_mem(slot.object), 0, clgl_size(slot.object), 1, true);
    OK(clgl_ring_end_fill(ring.handle));
    OK(clgl_ring_begin_draw(ring.handle, 0, &slot));
    buffer_check(&ring.slots[slot.index]);
    assert_true(unblock_queue(block));
    checked_ring_close(&ring);
}

static void slots_start_with_the_given_data(UNUSED void **state)
{
    static const char data[] = "the same in every slot";
    char got[sizeof data];
    clgl_ring *ring = NULL;
    clgl_ring_desc desc = {.object = {.size = sizeof data, .data = data}};
    OK(clgl_create_ring(suite.cl.bridge, &desc, &ring));
    for (int i = 0; i < 3; i++) {
        clgl_slot slot;
        OK(clgl_ring_begin_fill(ring, 0, &slot));
        cl_read(&suite.cl, clgl_mem(slot.object), 0, sizeof got, got);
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
    struct checked_image images[DEPTH_OF_RING] = {0};
    clgl_ring *ring = NULL;
    clgl_slot slot;
    OK(clgl_create_ring(suite.cl.bridge, &desc, &ring));
    for (uint64_t frame = 0; frame < scaled(12, 200); frame++) {
        OK(clgl_ring_begin_fill(ring, 0, &slot));
        struct checked_image *image = &images[slot.index];
        if (!image->object)
            *image = image_follow(&suite.cl, slot.object);
        if (desc.access != CLGL_OVERWRITE)
            image_check_cl(image);
        if (frame % 5 == 0)
            cl_delay(&suite.cl, 1);
        if (desc.access != CLGL_READ)
            image_cl_write(image);
        OK(clgl_ring_end_fill(ring));
        if (frame == 0)
            continue;

        OK(clgl_ring_begin_draw(ring, 0, &slot));
        assert_int_equal(slot.frame, frame - 1);
        image_check(&images[slot.index]);
        if (frame % 2)
            image_gl_write(&images[slot.index]);
        OK(clgl_ring_end_draw(ring));
    }
    clgl_destroy_ring(ring);
}

enum {
    NEWEST_SLOT_SIZE = 2000,
};

static clgl_ring *newest_ring(uint32_t depth, clgl_access access)
{
    clgl_ring *ring = NULL;
    clgl_ring_desc desc = {.object.size = NEWEST_SLOT_SIZE,
                           .depth = depth,
                           .mode = CLGL_RING_NEWEST,
                           .access = access};
    OK(clgl_create_ring(suite.cl.bridge, &desc, &ring));
    return ring;
}

static uint64_t draw_by_frame(clgl_ring *ring, uint64_t timeout_ns)
{
    clgl_slot slot;
    OK(clgl_ring_begin_draw(ring, timeout_ns, &slot));
    check_by_frame(&slot);
    OK(clgl_ring_end_draw(ring));
    return slot.frame;
}

// A driver may tell of the end of a fill a little after clFinish has returned.
static void draw_until(clgl_ring *ring, uint64_t frame)
{
    uint64_t deadline = now_ns() + LONG_TIMEOUT;
    while (draw_by_frame(ring, LONG_TIMEOUT) != frame)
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
                assert_int_equal(fill_by_frame(&suite.cl, ring, 0), fills++);
            cl_finish(&suite.cl);
            draw_until(ring, fills - 1);
            assert_int_equal(draw_by_frame(ring, 0), fills - 1);
        }
        clgl_destroy_ring(ring);
    }
}

static void newest_in_a_frame_loop(UNUSED void **state)
{
    for (uint32_t depth = 2; depth <= 4; depth++) {
        clgl_ring *ring = newest_ring(depth, CLGL_OVERWRITE);
        uint64_t newest = fill_by_frame(&suite.cl, ring, 0), shown = 0;
        for (size_t frame = 0; frame < scaled(30, 1000); frame++) {
            set_case("depth %u, frame %zu", depth, frame);
            // With two slots, one may be on show and the other not yet drawn.
            if (depth == 2)
                draw_until(ring, newest);
            if (frame % 25 == 5)
                cl_delay(&suite.cl, 1);
            newest = fill_by_frame(&suite.cl, ring, 0);
            uint64_t drawn = draw_by_frame(ring, LONG_TIMEOUT);
            assert_in_range(drawn, shown, newest);
            shown = drawn;
        }
        draw_until(ring, newest);
        clgl_destroy_ring(ring);
    }
}

static void newest_never_waits_for_cl(UNUSED void **state)
{
    need_a_blockable_queue();
    clgl_ring *ring = newest_ring(3, CLGL_OVERWRITE);
    draw_until(ring, fill_by_frame(&suite.cl, ring, 0));

    clgl_slot slot;
    OK(clgl_ring_begin_fill(ring, 0, &slot));
    struct queue_block *block = block_queue(&suite.cl, 5000);
    cl_step(&suite.cl, clgl_mem(slot.object), 0, NEWEST_SLOT_SIZE, 1, true);
    OK(clgl_ring_end_fill(ring));
    uint64_t drawn = draw_by_frame(ring, 0);
    assert_true(unblock_queue(block));
    assert_int_equal(drawn, 0);
    draw_until(ring, 1);
    clgl_destroy_ring(ring);
}

static void calls_out_of_turn(UNUSED void **state)
{
    clgl_bridge *bridge = suite.cl.bridge;
    clgl_ring *ring = NULL;
    clgl_slot slot, other;
    OK(clgl_create_ring(bridge, &(clgl_ring_desc){.object.size = 64}, &ring));
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_ring_end_fill(ring));
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_ring_end_draw(ring));
    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_ring_begin_fill(ring, 0, NULL));
    fill_by_frame(&suite.cl, ring, 0);

    OK(clgl_ring_begin_fill(ring, 0, &slot));
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_ring_begin_fill(ring, 0, &other));
    GIVES(CLGL_ERROR_WRONG_KIND, clgl_release(bridge, &(clgl_use){.object = slot.object}, 1));
    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_ring_begin_draw(ring, 0, NULL));
    gl_side_use(NULL);
    GIVES(CLGL_ERROR_NO_GL_CONTEXT, clgl_ring_begin_draw(ring, 0, &slot));
    gl_side_use(&suite.gl);

    OK(clgl_ring_begin_draw(ring, 0, &slot));
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_ring_begin_draw(ring, 0, &other));
    GIVES(CLGL_ERROR_WRONG_KIND, clgl_acquire(bridge, &(clgl_use){.object = slot.object}, 1));
    GIVES(CLGL_ERROR_WRONG_KIND, clgl_resize_buffer(slot.object, 128));
    clgl_destroy_object(slot.object);
    assert_int_equal(slot.frame, 0);
    check_by_frame(&slot);

    // With a fill and a draw both open.
    clgl_destroy_ring(ring);
}

static void refuse(clgl_status status, clgl_ring_desc desc)
{
    clgl_ring *ring = (clgl_ring *)&desc;
    GIVES(status, clgl_create_ring(suite.cl.bridge, &desc, &ring));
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
