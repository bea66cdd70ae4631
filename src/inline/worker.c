#include "inline/worker.h"

#include "inline/schedule.h"

enum {
    SLICE_NS = 200000,   // how long new work may have to wait for the worker's attention
    LINGER_NS = 5000000, // making the context current again costs more than this
};

void run_chores(cl_context context, const struct gl *gl)
{
    while (context->chores) {
        struct chore *chore = context->chores;
        context->chores = chore->next;
        if (gl)
            stream_begin(&context->stream);
        chore->run(chore, gl);
    }
}

static bool has_work(cl_context context)
{
    return context->chores || context->ready.first || context->worker.watched ||
           context->later.first || context->soon.first;
}

// It has no hold on the context, whose end waits for it.
static void work(struct job *job, bool has_gl)
{
    cl_context context = (cl_context)((char *)job - offsetof(struct _cl_context, worker.job));
    struct worker *worker = &context->worker;
    clgli_lock(&context->lock);
    uint64_t deadline = 0;
    while (!worker->must_stop && !process_is_exiting()) {
        if (has_work(context)) {
            const struct gl *gl = has_gl ? stream_gl(&context->stream) : NULL;
            schedule_run(context, gl);
            if (!context_call_back(context, true) && worker->watched && gl)
                schedule_await(context, gl, SLICE_NS);
            deadline = clgli_now() + LINGER_NS;
        } else if (clgli_now() < deadline) {
            clgli_condition_wait(&context->changed, &context->lock, deadline);
        } else {
            break;
        }
    }
    worker->busy = false;
    clgli_condition_wake(&context->changed);
    clgli_unlock(&context->lock);
}

struct trial {
    struct job job;
    const struct stream *stream;
    bool shares;
};

static void try_sharing(struct job *job, bool has_gl)
{
    struct trial *trial = (struct trial *)job;
    trial->shares = has_gl && (!trial->stream->gl.mark || stream_gl(trial->stream));
}

// The program may have destroyed that context, and an unrelated one may have its handle.
static struct gl_thread *start_beside(const struct stream *stream, void *context)
{
    struct window window = stream->window;
    window.context = context;
    struct gl_thread *thread =
        context && display_is_open(&window) ? gl_thread_start(&window) : NULL;
    struct trial trial = {{.run = try_sharing}, stream, false};
    if (thread)
        gl_thread_run(thread, &trial.job);
    if (trial.shares)
        return thread;
    gl_thread_stop(thread);
    return NULL;
}

bool worker_start(cl_context context)
{
    const struct stream *stream = &context->stream;
    struct worker *worker = &context->worker;
    if (process_is_exiting() || stream->one_thread)
        return false;
    if (!worker->thread)
        worker->thread =
            context->shares ? start_beside(stream, stream->window.context) : gl_thread_start(NULL);
    if (!worker->thread && context->shares && stream->latest != stream->window.context)
        worker->thread = start_beside(stream, stream->latest);
    return worker->thread != NULL;
}

const char *no_worker(cl_context context)
{
    if (context->stream.one_thread)
        return "CLGL_ONE_THREAD promises that each call comes from a thread on which the GL "
               "context is current, and outside a display list; this one does not";
    if (!context->shares)
        return "the device's own GL context is lost, or EGL and GLX give none of GL 4.3";
    return "the GL context is destroyed or lost, or no other can share with it for a thread on "
           "which it is not current";
}

void worker_wake(cl_context context)
{
    struct worker *worker = &context->worker;
    if (!worker_start(context)) {
        const struct gl *gl = stream_gl(&context->stream);
        schedule_run(context, gl);
        while (worker->watched)
            schedule_await(context, gl, SLICE_NS);
        while (context->later.first) {
            struct callback *callback = context->later.first;
            context->later.first = callback->next;
            callbacks_add(&context->soon, callback);
        }
    } else if (worker->busy) {
        clgli_condition_wake(&context->changed);
    } else {
        worker->busy = true;
        worker->job.run = work;
        gl_thread_post(worker->thread, &worker->job);
    }
}

cl_int check_thread(cl_context context)
{
    if (!context->stream.one_thread || stream_gl(&context->stream))
        return CL_SUCCESS;
    return context_fail(context, CL_INVALID_OPERATION, "%s", no_worker(context));
}

static void add_chore(cl_context context, struct chore *chore)
{
    chore->next = context->chores;
    context->chores = chore;
}

void chore_post(cl_context context, struct chore *chore)
{
    context_lock(context);
    add_chore(context, chore);
    // Deeper in, a command may be running, and the chore's turn comes after it.
    const bool outermost = context->lock.depth == 1;
    const struct gl *gl = outermost ? stream_gl(&context->stream) : NULL;
    if (gl) {
        run_chores(context, gl);
        stream_leave(&context->stream);
    } else if (outermost && context->worker.thread && !process_is_exiting()) {
        worker_wake(context);
    }
    context_unlock(context);
}

bool finish_other_gl(cl_context context)
{
    const struct gl *gl = &context->stream.gl;
    if (!context->shares || on_gl_thread() || !gl->window.system->fn.get_context())
        return false;
    gl->fn.Finish();
    return true;
}

struct call {
    struct chore chore;
    cl_context context;
    gl_function *function;
    void *argument;
    cl_int result;
    bool done;
};

static void run_call(struct chore *chore, const struct gl *gl)
{
    struct call *call = (struct call *)chore;
    call->result = gl ? call->function(call->context, gl, call->argument) : CL_OUT_OF_RESOURCES;
    if (!gl)
        context_fail(call->context, call->result, "%s", no_worker(call->context));
    call->done = true;
    clgli_condition_wake(&call->context->changed);
}

cl_int with_gl(cl_context context, gl_function *function, void *argument)
{
    struct call call = {{.run = run_call}, context, function, argument, CL_SUCCESS, false};
    context_lock(context);
    const struct gl *gl = stream_gl(&context->stream);
    call.result = gl ? CL_SUCCESS : check_thread(context);
    if (call.result == CL_SUCCESS)
        add_chore(context, &call.chore);
    if (gl) {
        run_chores(context, gl);
        stream_leave(&context->stream);
    } else if (call.result == CL_SUCCESS) {
        finish_other_gl(context);
        for (worker_wake(context); !call.done;) {
            clgli_condition_wait(&context->changed, &context->lock, UINT64_MAX);
            if (!call.done && !context->worker.busy)
                worker_wake(context);
        }
    }
    const cl_int result = call.result;
    context_unlock(context);
    return result;
}
