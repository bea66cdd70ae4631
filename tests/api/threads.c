// Several threads, bridges and contexts.
#include "models.h"
#include "picture.h"
#include "suite.h"

static void play(struct rig *rig)
{
    struct twin twins[] = {twin_create(rig, CREATED, 2000), twin_create(rig, WRAPPED, 2000)};
    for (size_t round = 0; round < scaled(100, 2000); round++) {
        twin_round(&twins[round % 2]);
        if (round % 25 == 0)
            check_round_trip(rig, CREATED);
    }
    twin_finish(&twins[0]);
    twin_finish(&twins[1]);
}

// Kernel arguments cannot be set from two threads, so each gets kernels of its own.
static struct rig borrow_bridge(void)
{
    return (struct rig){
        .bridge = suite.rig.bridge, .forced = suite.rig.forced, .queue = suite.rig.queue};
}

static void return_bridge(struct rig *rig)
{
    rig->bridge = NULL;
    rig_close(rig);
}

static void play_alone(UNUSED void *argument)
{
    struct desk desk;
    struct rig rig;
    desk_open(&desk, NULL);
    rig_open(&rig, NULL);
    play(&rig);
    rig_close(&rig);
    desk_close(&desk);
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
    struct rig rig;
    rig_open(&rig, NULL);
    struct twin first = twin_create(&suite.rig, WRAPPED, 3000), second = first;
    second.rig = &rig;
    twin_share(&second, CLGL_ROUTE_AUTO, 0);
    struct twin held = twin_create(&rig, CREATED, 3000);
    for (size_t round = 0; round < scaled(30, 500); round++) {
        twins_acquire(&held, 1);
        twin_round(&first);
        twin_cl_step(&held);
        twin_round(&second);
        twin_release(&held);
    }
    twin_finish(&held);
    rig_close(&rig);
    twin_round(&first);
    twin_finish(&first);
}

static void move_to(struct desk *desk)
{
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    desk_use(desk);
    glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(fence);
}

static void one_bridge_for_two_contexts(void **state)
{
    struct desk second, *desks[] = {&suite.desk, &second};
    desk_open(&second, &suite.desk);
    struct twin made_there = twin_create(&suite.rig, ARGUMENT(enum origin), 3000);
    move_to(&suite.desk);
    struct twin twins[] = {made_there, twin_create(&suite.rig, ARGUMENT(enum origin), 3000)};
    struct picture picture =
        picture_wrap(&suite.rig, GL_RGBA8, (struct shape){GL_RENDERBUFFER, 9, 5, 1, 0});
    for (size_t round = 0; round < scaled(12, 200); round++) {
        gl_delay();
        twin_gl_step(&twins[round % 2]);
        twins_acquire(twins, 2);
        cl_delay(&suite.rig, 1);
        twin_cl_step(&twins[0]);
        twin_cl_step(&twins[1]);
        // One goes back to the context that gave it, and one to the other.
        twin_release(&twins[0]);
        move_to(desks[1 - round % 2]);
        twin_release(&twins[1]);
        picture_round(&picture);
    }
    move_to(&second);
    twin_finish(&twins[1]);
    glFinish();
    desk_close(&second);
    desk_use(&suite.desk);
    twin_finish(&twins[0]);
    picture_round(&picture);
    picture_destroy(&picture);
}

static void play_on_the_shared_bridge(void *desk)
{
    desk_use(desk);
    struct rig rig = borrow_bridge();
    play(&rig);
    return_bridge(&rig);
    desk_use(NULL);
}

static void one_bridge_for_two_contexts_on_two_threads(UNUSED void **state)
{
    struct desk second;
    desk_open(&second, &suite.desk);
    desk_use(&suite.desk);
    struct thread *thread = thread_start(play_on_the_shared_bridge, &second);
    play(&suite.rig);
    thread_join(thread);
    desk_close(&second);
}

struct job {
    struct twin *twin;
    struct watch *watch;
};

// All that may be done without a context, while CL has the buffer.
static void work_in_cl(void *argument)
{
    const struct job *job = argument;
    twin_cl_step(job->twin);
    twin_reduce(job->twin, job->twin,
                (clgl_reduce_desc){.op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .count = 100});
    watch_request(job->watch, job->twin, 0, 0);
    watch_drain(job->watch);
    OK(clgl_get_stats(job->twin->rig->bridge, &(clgl_stats){0}));
    cl_delay(job->twin->rig, 1);
    twin_cl_step(job->twin);
}

static void kernels_from_a_worker(void **state)
{
    struct rig workers = borrow_bridge();
    struct twin twin = twin_create(&workers, ARGUMENT(enum origin), 4000);
    struct watch watch = watch_open(&workers, 4000, 1);
    for (size_t round = 0; round < scaled(8, 100); round++) {
        gl_delay();
        twin_gl_step(&twin);
        twins_acquire(&twin, 1);
        struct thread *thread = thread_start(work_in_cl, &(struct job){&twin, &watch});
        check_round_trip(&suite.rig, CREATED);
        thread_join(thread);
        twin_release(&twin);
    }
    watch_close(&watch);
    twin_finish(&twin);
    return_bridge(&workers);
}

static void destroy_elsewhere(void *argument)
{
    struct twin *twins = argument;
    REQUIRE(!*clgl_last_error(), "a new thread has the message \"%s\"", clgl_last_error());
    GIVES(CLGL_ERROR_NO_GL_CONTEXT, clgl_acquire(suite.rig.bridge, &twins->use, 1));
    for (size_t i = 0; i < 20; i++)
        twin_destroy(&twins[i]);
}

static void destroying_and_failing_on_a_worker(UNUSED void **state)
{
    struct twin twins[20];
    for (size_t i = 0; i < COUNT(twins); i++)
        twins[i] = twin_create(&suite.rig, CREATED, 500);
    GIVES(CLGL_ERROR_NOT_ACQUIRED, clgl_release(suite.rig.bridge, &twins->use, 1));
    struct thread *thread = thread_start(destroy_elsewhere, twins);
    play(&suite.rig);
    thread_join(thread);
    SAYS(clgl_last_error(), "clgl_release");
}

struct producer {
    clgl_ring *ring;
    uint64_t frames;
};

static void produce(void *argument)
{
    const struct producer *producer = argument;
    struct rig rig = borrow_bridge();
    for (uint64_t frame = 0; frame < producer->frames; frame++) {
        if (frame % 64 == 20)
            cl_delay(&rig, 1);
        REQUIRE(fill_stamp(&rig, producer->ring, PATIENCE) == frame, "a fill was skipped");
    }
    return_bridge(&rig);
}

// Each side is the slower one for a while.
static void consume(const struct producer *producer, clgl_ring_mode mode)
{
    uint64_t next = 0, deadline = now_ns() + 6 * PATIENCE;
    for (size_t draws = 0; next < producer->frames; draws++) {
        clgl_slot slot;
        OK(clgl_ring_begin_draw(producer->ring, PATIENCE, &slot));
        REQUIRE(mode == CLGL_RING_NEWEST ? slot.frame + 1 >= next : slot.frame == next,
                "frame %u came when %u was next", (unsigned)slot.frame, (unsigned)next);
        if (draws % 32 == 5) {
            sleep_ms(2);
            // As a swap would. On `mapped` nothing else stops the delays from piling up.
            glFinish();
            gl_delay();
        }
        check_stamp(&slot);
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
        OK(clgl_create_ring(suite.rig.bridge, &desc, &producer.ring));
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
