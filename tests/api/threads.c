// Several threads, bridges and contexts.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

static void play(struct cl_side *cl)
{
    struct checked_buffer buffers[] = {buffer_create(cl, CREATED, 2000),
                                       buffer_create(cl, WRAPPED, 2000)};
    for (size_t round = 0; round < scaled(100, 2000); round++) {
        buffer_round(&buffers[round % 2]);
        if (round % 25 == 0)
            check_round_trip(cl, CREATED);
    }
    buffer_finish(&buffers[0]);
    buffer_finish(&buffers[1]);
}

// Kernel arguments cannot be set from two threads, so each gets kernels of its own.
static struct cl_side borrow_bridge(void)
{
    return (struct cl_side){
        .bridge = suite.cl.bridge, .forced = suite.cl.forced, .queue = suite.cl.queue};
}

static void return_bridge(struct cl_side *cl)
{
    cl->bridge = NULL;
    cl_side_close(cl);
}

static void play_alone(UNUSED void *argument)
{
    struct gl_side gl;
    struct cl_side cl;
    gl_side_open(&gl, NULL);
    cl_side_open(&cl, NULL);
    play(&cl);
    cl_side_close(&cl);
    gl_side_close(&gl);
}

static void two_bridges_on_two_threads(UNUSED void **state)
{
    struct thread *first = thread_start(play_alone, NULL), *second = thread_start(play_alone, NULL);
    thread_join(first);
    thread_join(second);
}

// Both wrap the same GL buffer, and take turns with it.
static void two_bridges_on_one_context(UNUSED void **state)
{
    struct cl_side cl;
    cl_side_open(&cl, NULL);
    struct checked_buffer first = buffer_create(&suite.cl, WRAPPED, 3000), second = first;
    second.cl = &cl;
    buffer_share(&second, CLGL_ROUTE_AUTO, 0);
    struct checked_buffer held = buffer_create(&cl, CREATED, 3000);
    for (size_t round = 0; round < scaled(30, 500); round++) {
        buffers_acquire(&held, 1);
        buffer_round(&first);
        buffer_cl_step(&held);
        buffer_round(&second);
        buffer_release(&held);
    }
    buffer_finish(&held);
    cl_side_close(&cl);
    buffer_round(&first);
    buffer_finish(&first);
}

static void move_to(struct gl_side *gl)
{
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    gl_side_use(gl);
    glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(fence);
}

static void one_bridge_for_two_contexts(void **state)
{
    struct gl_side second, *gl_sides[] = {&suite.gl, &second};
    gl_side_open(&second, &suite.gl);
    struct checked_buffer made_there = buffer_create(&suite.cl, ARGUMENT(enum origin), 3000);
    move_to(&suite.gl);
    struct checked_buffer buffers[] = {made_there,
                                       buffer_create(&suite.cl, ARGUMENT(enum origin), 3000)};
    struct checked_image image =
        image_wrap(&suite.cl, GL_RGBA8, (struct shape){GL_RENDERBUFFER, 9, 5, 1, 0});
    for (size_t round = 0; round < scaled(12, 200); round++) {
        gl_delay();
        buffer_gl_step(&buffers[round % 2]);
        buffers_acquire(buffers, 2);
        cl_delay(&suite.cl, 1);
        buffer_cl_step(&buffers[0]);
        buffer_cl_step(&buffers[1]);
        // One goes back to the context that gave it, and one to the other.
        buffer_release(&buffers[0]);
        move_to(gl_sides[1 - round % 2]);
        buffer_release(&buffers[1]);
        image_round(&image);
    }
    move_to(&second);
    buffer_finish(&buffers[1]);
    glFinish();
    gl_side_close(&second);
    gl_side_use(&suite.gl);
    buffer_finish(&buffers[0]);
    image_round(&image);
    image_destroy(&image);
}

static void play_on_the_shared_bridge(void *gl)
{
    gl_side_use(gl);
    struct cl_side cl = borrow_bridge();
    play(&cl);
    return_bridge(&cl);
    gl_side_use(NULL);
}

static void one_bridge_for_two_contexts_on_two_threads(UNUSED void **state)
{
    struct gl_side second;
    gl_side_open(&second, &suite.gl);
    gl_side_use(&suite.gl);
    struct thread *thread = thread_start(play_on_the_shared_bridge, &second);
    play(&suite.cl);
    thread_join(thread);
    gl_side_close(&second);
}

struct job {
    struct checked_buffer *buffer;
    struct checked_readback *readback;
};

// All that may be done without a context, while CL has the buffer.
static void work_in_cl(void *argument)
{
    const struct job *job = argument;
    buffer_cl_step(job->buffer);
    buffer_reduce(
        job->buffer, job->buffer,
        (clgl_reduce_desc){.op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .count = 100});
    checked_readback_request(job->readback, job->buffer, 0, 0);
    checked_readback_drain(job->readback);
    OK(clgl_get_stats(job->buffer->cl->bridge, &(clgl_stats){0}));
    cl_delay(job->buffer->cl, 1);
    buffer_cl_step(job->buffer);
}

static void kernels_from_a_worker(void **state)
{
    struct cl_side workers = borrow_bridge();
    struct checked_buffer buffer = buffer_create(&workers, ARGUMENT(enum origin), 4000);
    struct checked_readback readback = checked_readback_open(&workers, 4000, 1);
    for (size_t round = 0; round < scaled(8, 100); round++) {
        gl_delay();
        buffer_gl_step(&buffer);
        buffers_acquire(&buffer, 1);
        struct thread *thread = thread_start(work_in_cl, &(struct job){&buffer, &readback});
        check_round_trip(&suite.cl, CREATED);
        thread_join(thread);
        buffer_release(&buffer);
    }
    checked_readback_close(&readback);
    buffer_finish(&buffer);
    return_bridge(&workers);
}

static void destroy_elsewhere(void *argument)
{
    struct checked_buffer *buffers = argument;
    REQUIRE(!*clgl_last_error(), "a new thread has the message \"%s\"", clgl_last_error());
    GIVES(CLGL_ERROR_NO_GL_CONTEXT, clgl_acquire(suite.cl.bridge, &buffers->use, 1));
    for (size_t i = 0; i < 20; i++)
        buffer_destroy(&buffers[i]);
}

static void destroying_and_failing_on_a_worker(UNUSED void **state)
{
    struct checked_buffer buffers[20];
    for (size_t i = 0; i < COUNT(buffers); i++)
        buffers[i] = buffer_create(&suite.cl, CREATED, 500);
    GIVES(CLGL_ERROR_NOT_ACQUIRED, clgl_release(suite.cl.bridge, &buffers->use, 1));
    struct thread *thread = thread_start(destroy_elsewhere, buffers);
    play(&suite.cl);
    thread_join(thread);
    REQUIRE_TEXT(clgl_last_error(), "clgl_release");
}

struct producer {
    clgl_ring *ring;
    uint64_t frames;
};

static void produce(void *argument)
{
    const struct producer *producer = argument;
    struct cl_side cl = borrow_bridge();
    for (uint64_t frame = 0; frame < producer->frames; frame++) {
        if (frame % 64 == 20)
            cl_delay(&cl, 1);
        REQUIRE(fill_by_frame(&cl, producer->ring, LONG_TIMEOUT) == frame, "a fill was skipped");
    }
    return_bridge(&cl);
}

// Each side is the slower one for a while.
static void consume(const struct producer *producer, clgl_ring_mode mode)
{
    uint64_t next = 0, deadline = now_ns() + 6 * LONG_TIMEOUT;
    for (size_t draws = 0; next < producer->frames; draws++) {
        clgl_slot slot;
        OK(clgl_ring_begin_draw(producer->ring, LONG_TIMEOUT, &slot));
        REQUIRE(mode == CLGL_RING_NEWEST ? slot.frame + 1 >= next : slot.frame == next,
                "frame %u came when %u was next", (unsigned)slot.frame, (unsigned)next);
        if (draws % 32 == 5) {
            sleep_ms(2);
            // As a swap would. On `mapped` nothing else stops the delays from piling up.
            glFinish();
            gl_delay();
        }
        check_by_frame(&slot);
        OK(clgl_ring_end_draw(producer->ring));
        next = slot.frame + 1;
        REQUIRE(now_ns() < deadline, "the ring is stuck after frame %u", (unsigned)slot.frame);
    }
}

static void a_compute_thread_fills_a_ring(void **state)
{
    for (uint32_t depth = 2; depth <= 4; depth++) {
        set_case("depth %u", depth);
        struct producer producer = {.frames = scaled(150, 3000)};
        clgl_ring_desc desc = {
            .object.size = 20000,
            .depth = depth,
            .mode = ARGUMENT(clgl_ring_mode),
            .access = depth == 3 ? CLGL_READ_WRITE : CLGL_OVERWRITE,
        };
        OK(clgl_create_ring(suite.cl.bridge, &desc, &producer.ring));
        struct thread *thread = thread_start(produce, &producer);
        consume(&producer, desc.mode);
        thread_join(thread);
        clgl_destroy_ring(producer.ring);
    }
}

TOPIC(threads, TEST(two_bridges_on_two_threads), TEST(two_bridges_on_one_context),
      TEST_CREATED_AND_WRAPPED(one_bridge_for_two_contexts),
      TEST(one_bridge_for_two_contexts_on_two_threads),
      TEST_CREATED_AND_WRAPPED(kernels_from_a_worker), TEST(destroying_and_failing_on_a_worker),
      TEST_WITH(a_compute_thread_fills_a_ring, CLGL_RING_IN_ORDER),
      TEST_WITH(a_compute_thread_fills_a_ring, CLGL_RING_NEWEST));
