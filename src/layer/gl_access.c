#include "gl_access.h"

#include "core.h"

struct work_job {
    struct job job;
    struct context *context;
    gl_work *work;
    void *argument;
    cl_int result;
};

cl_int library_failed(struct context *context, clgl_status status)
{
    context_report(context, "%s", clgl_last_error());
    switch (status) {
    case CLGL_ERROR_NO_GL_CONTEXT:
    case CLGL_ERROR_WRONG_GL_CONTEXT:
    case CLGL_ERROR_GL_VERSION:
    case CLGL_ERROR_UNAVAILABLE:
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    case CLGL_ERROR_INVALID_ARGUMENT:
        return CL_INVALID_VALUE;
    case CLGL_ERROR_OUT_OF_RANGE:
    case CLGL_ERROR_ZERO_SIZE:
    case CLGL_ERROR_NOT_A_BUFFER:
    case CLGL_ERROR_NOT_A_TEXTURE:
    case CLGL_ERROR_NOT_A_RENDERBUFFER:
    case CLGL_ERROR_BUFFER_MAPPED:
    case CLGL_ERROR_RESPECIFIED:
    case CLGL_ERROR_DELETED:
        return CL_INVALID_GL_OBJECT;
    case CLGL_ERROR_UNSUPPORTED_FORMAT:
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    default:
        return CL_OUT_OF_RESOURCES;
    }
}

static const void *current_gl(const struct context *context)
{
    return context->program_gl.system->current().context;
}

static cl_int start_bridge(struct context *context)
{
    clgl_status status = core_create_bridge(context->handle, context->device,
                                            context->has_more_devices, &context->bridge);
    if (status != CLGL_OK)
        return library_failed(context, status);
    context->gl_dialect = gl_dialect(&context->gl);
    return CL_SUCCESS;
}

// The bridge learns what GL can do from the context that it is made in, so that should be the one
// in which most of the work will be done.
static cl_int start_bridge_if_current(struct context *context)
{
    if (context->bridge || current_gl(context) != context->program_gl.context ||
        !gl_version_suffices(gl_version(&context->gl)))
        return CL_SUCCESS;
    return start_bridge(context);
}

cl_int gl_access_open(struct context *context)
{
    const struct gl_name *gl = &context->program_gl;
    if (!gl_calls_load(&context->gl, gl->system)) {
        context_report(context, "%s lacks functions of GL 3.3", gl->system->name);
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    }
    cl_int error = start_bridge_if_current(context);
    if (error != CL_SUCCESS)
        return error;
    context->thread = gl_thread_start(gl);
    if (!context->thread && !context->bridge) {
        context_report(context, "%s gives no context of GL 3.3 or ES 3.1 that shares with this one",
                       gl->system->name);
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    }
    layer_log("the layer shares with this %s context%s", gl->system->name,
              context->thread ? "" : ", but only on threads that have it current");
    context->is_open = true;
    return CL_SUCCESS;
}

static void drop_release_fence(struct context *context)
{
    context->gl.DeleteSync(context->released.fence);
    context->released.fence = NULL;
}

void note_release(struct context *context, cl_command_queue queue)
{
    if (context->released.fence)
        drop_release_fence(context);
    if (on_gl_thread())
        return;
    context->released.fence = context->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    context->released.gl_context = current_gl(context);
    context->released.queue = queue;
    context->gl.Flush();
}

void await_release(struct context *context)
{
    if (!context->released.fence || current_gl(context) != context->released.gl_context ||
        !core_is_current(context->bridge))
        return;
    gl_await(&context->gl, context->released.fence);
    drop_release_fence(context);
}

static cl_int work_here(struct context *context, const void *current, gl_work *work, void *argument)
{
    if (context->released.fence && context->released.gl_context != current)
        gl_await(&context->gl, context->released.fence);
    return work(context, argument);
}

static void run_work_job(struct job *job, bool has_gl)
{
    struct work_job *task = (struct work_job *)job;
    struct context *context = task->context;
    if (!has_gl)
        return;
    task->result = context->bridge ? CL_SUCCESS : start_bridge(context);
    if (task->result == CL_SUCCESS)
        task->result = work_here(context, NULL, task->work, task->argument);
    context->gl.Finish();
}

// The program may have taken the context again from a queue after releasing it. Its GL handles
// can be trusted by then only if they are current.
static cl_int reopen(struct context *context, const void *current)
{
    if (current != context->program_gl.context) {
        context_report(context, "a context that was released shares again only while its GL "
                                "context is current");
        return CL_INVALID_CONTEXT;
    }
    context->program_gl = context->program_gl.system->current();
    return gl_access_open(context);
}

cl_int with_gl(struct context *context, gl_work *work, void *argument)
{
    const void *current = current_gl(context);
    cl_int error = context->is_open ? start_bridge_if_current(context) : reopen(context, current);
    if (error != CL_SUCCESS)
        return error;
    if (current && context->bridge && gl_dialect(&context->gl) == context->gl_dialect &&
        core_is_current(context->bridge))
        return work_here(context, current, work, argument);

    if (!context->thread) {
        context_report(context, "the GL context must be current, as the layer was refused its own");
        return CL_INVALID_OPERATION;
    }
    // It may be of the share group, and only too old for the library.
    if (current)
        context->gl.Finish();
    struct work_job task = {.job.run = run_work_job,
                            .context = context,
                            .work = work,
                            .argument = argument,
                            .result = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR};
    gl_thread_run(context->thread, &task.job);
    return task.result;
}

static cl_int stop_bridge(struct context *context, void *unused)
{
    (void)unused;
    if (context->released.fence)
        drop_release_fence(context);
    clgl_destroy(context->bridge);
    context->bridge = NULL;
    return CL_SUCCESS;
}

void gl_access_close(struct context *context)
{
    if (context->bridge && context->is_open)
        with_gl(context, stop_bridge, NULL);
    clgl_destroy(context->bridge); // if GL is gone
    gl_thread_stop(context->thread);
    if (context->skipped_fence)
        next.clReleaseEvent(context->skipped_fence);
    context->skipped_fence = NULL;
    context->bridge = NULL;
    context->thread = NULL;
    context->released.fence = NULL;
    context->is_open = false;
    context->message[0] = '\0';
}
