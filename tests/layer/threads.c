// Calls from threads that have no GL context, or one of their own.
#include "fixture.h"

#include <pthread.h>

struct errand {
    struct pair *pair;
    struct context *gl; // to make current, or NULL
    cl_event after;     // may be NULL
    cl_int error;
};

static void *compute(void *argument)
{
    struct errand *errand = argument;
    struct pair *pair = errand->pair;
    cl_int error =
        errand->gl && !context_make_current(errand->gl) ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (!error && !pair->mem)
        pair->mem = clCreateFromGLBuffer(fx.context, CL_MEM_READ_WRITE, pair->name, &error);
    if (!error)
        error = clEnqueueAcquireGLObjects(fx.queue, 1, &pair->mem, errand->after != NULL,
                                          errand->after ? &errand->after : NULL, NULL);
    if (!error)
        error = enqueue_step(pair, pair->mem, NULL);
    if (!error)
        error = clEnqueueReleaseGLObjects(fx.queue, 1, &pair->mem, 0, NULL, NULL);
    errand->error = error ? error : clFinish(fx.queue);
    if (errand->gl)
        context_make_current(NULL);
    return NULL;
}

static void send(void *(*function)(void *), struct errand errand)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, function, &errand), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_cl(errand.error);
}

// In turns with the GL thread, which then has no GL work of its own to finish.
static void take_turns(struct context *gl)
{
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    for (int i = 0; i < 10; i++) {
        gl_step(&pair);
        glFinish();
        send(compute, (struct errand){.pair = &pair, .gl = gl});
        round_trip(&pair);
        send(compute, (struct errand){.pair = &pair, .gl = gl});
    }
    assert_gl_has_it(&pair);
    pair_close(&pair);
}

static void a_thread_needs_no_gl_context(void **state)
{
    (void)state;
    require_layer();
    take_turns(NULL);
}

static void a_thread_may_have_a_context_of_the_share_group(void **state)
{
    (void)state;
    require_layer();
    struct context *sibling = context_create(&(struct context_desc){.share = fx.gl});
    assert_true(context_make_current(fx.gl));
    take_turns(sibling);
    context_destroy(sibling);
}

static void a_fence_stands_in_for_finishing(void **state)
{
    (void)state;
    require_layer();
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    for (int i = 0; i < 10; i++) {
        gl_step(&pair);
        GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        cl_event event = clCreateEventFromGLsyncKHR(fx.context, (cl_GLsync)sync, NULL);
        glFlush();
        send(compute, (struct errand){.pair = &pair, .after = event});
        assert_cl(clReleaseEvent(event));
        glDeleteSync(sync);
    }
    assert_gl_has_it(&pair);
    pair_close(&pair);
}

static void *do_all_of_cl(void *argument)
{
    struct errand *errand = argument;
    fx.context = clCreateContext(fx.properties, 1, &fx.device, NULL, NULL, &errand->error);
    if (!fx.context)
        return NULL;
    fx.queue = clCreateCommandQueue(fx.context, fx.device, 0, NULL);
    compute(errand);
    return NULL;
}

static void cl_may_start_on_a_thread_without_gl(void **state)
{
    (void)state;
    require_layer();
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    assert_cl(clReleaseMemObject(pair.mem));
    pair.mem = NULL;
    close_cl();
    send(do_all_of_cl, (struct errand){.pair = &pair});
    round_trip(&pair);
    assert_gl_has_it(&pair);
    pair_close(&pair);
}

static void *open_gate_later(void *gate)
{
    nap(50);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

static void a_draw_may_follow_a_release_that_another_thread_lets_go(void **state)
{
    (void)state;
    require_layer();
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    round_trip(&pair);
    cl_event gate = clCreateUserEvent(fx.context, NULL);
    acquire(pair.mem);
    assert_cl(enqueue_step(&pair, pair.mem, &gate));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, open_gate_later, gate), 0);
    release(pair.mem);
    assert_gl_has_it(&pair);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_cl(clReleaseEvent(gate));
    pair_close(&pair);
}

static _Atomic bool called_back;

static void CL_CALLBACK free_mem(cl_event event, cl_int status, void *mem)
{
    (void)event, (void)status;
    called_back = clReleaseMemObject(mem) == CL_SUCCESS;
}

static void a_callback_may_free_an_object(void **state)
{
    (void)state;
    require_layer();
    static _Atomic bool gone;
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    watch_mem(pair.mem, &gone);
    round_trip(&pair);
    cl_event gate = clCreateUserEvent(fx.context, NULL), marker;
    assert_cl(clEnqueueMarkerWithWaitList(fx.queue, 1, &gate, &marker));
    assert_cl(clSetEventCallback(marker, CL_COMPLETE, free_mem, pair.mem));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clFinish(fx.queue));
    assert_soon(&called_back);
    assert_cl(clFinish(fx.queue));
    assert_soon(&gone);
    assert_gl_has_it(&pair);
    assert_cl(clReleaseEvent(marker));
    assert_cl(clReleaseEvent(gate));
}

TOPIC(threads, TEST(a_thread_needs_no_gl_context),
      TEST(a_thread_may_have_a_context_of_the_share_group), TEST(a_fence_stands_in_for_finishing),
      TEST(cl_may_start_on_a_thread_without_gl),
      TEST(a_draw_may_follow_a_release_that_another_thread_lets_go),
      TEST(a_callback_may_free_an_object))
