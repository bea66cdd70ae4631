#include "layer/gl_access.h"

#include "icd/fence.h"
#include "layer/devices.h"

#include <stdio.h>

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
    return clgli_window_current(context->program_gl.system).context;
}

const struct gl *gl_of(const struct context *context)
{
    return context->bridge ? clgli_embed_gl(context->bridge) : gl_thread_gl(context->thread);
}

// Only for a context of the bridge's version: older ones answer these queries with an error.
static bool has_old_calls(const struct gl *gl)
{
    return !gl->es &&
           (gl_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) &&
           !(gl_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
}

static bool bridge_works_here(const struct context *context)
{
    const struct dialect *dialect = &context->dialect;
    if (!context->bridge || !current_gl(context))
        return false;
    const struct gl *gl = gl_of(context);
    const char *version = (const char *)gl->fn.GetString(GL_VERSION);
    return version && strncmp(version, dialect->version, sizeof dialect->version - 1) == 0 &&
           has_old_calls(gl) == dialect->has_old_calls && clgli_gl_current(gl);
}

static clgl_status start_bridge(struct context *context)
{
    clgl_params params = {.context = context->handle, .device = context->device};
    TRY(read_forced_method(&params));
    // Imported memory belongs to one device.
    if (context->has_more_devices && !params.route && !params.sync)
        params.route = CLGL_ROUTE_COPY;
    TRY(clgli_embed_create(&next_api, &params, &context->bridge));
    const struct gl *gl = gl_of(context);
    snprintf(context->dialect.version, sizeof context->dialect.version, "%s",
             (const char *)gl->fn.GetString(GL_VERSION));
    context->dialect.has_old_calls = has_old_calls(gl);
    return CLGL_OK;
}

static cl_int started(struct context *context, clgl_status status)
{
    return report("clCreateContext", status) == CLGL_OK ? CL_SUCCESS
                                                        : library_failed(context, status);
}

// The bridge learns what GL can do from the context that it is made in, so that should be the one
// in which most of the work will be done. One that is too old leaves it to the GL thread.
static cl_int start_bridge_if_current(struct context *context)
{
    if (context->bridge || current_gl(context) != context->program_gl.context)
        return CL_SUCCESS;
    const clgl_status status = start_bridge(context);
    return started(context, status == CLGL_ERROR_GL_VERSION ? CLGL_OK : status);
}

cl_int gl_access_open(struct context *context)
{
    const struct window *gl = &context->program_gl;
    cl_int error = start_bridge_if_current(context);
    if (error != CL_SUCCESS)
        return error;
    context->thread = gl_thread_start(gl);
    if (!context->thread && !context->bridge) {
        context_report(context, "%s gives no context of GL 3.3 or ES 3.1 that shares with this one",
                       gl->system->name);
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    }
    LAYER_LOG("the layer shares with this %s context%s", gl->system->name,
              context->thread ? "" : ", but only on threads that have it current");
    context->is_open = true;
    return CL_SUCCESS;
}

static void drop_release_fence(struct context *context)
{
    gl_of(context)->fn.DeleteSync(context->released.fence);
    context->released.fence = NULL;
}

void note_release(struct context *context, cl_command_queue queue)
{
    if (context->released.fence)
        drop_release_fence(context);
    if (on_gl_thread())
        return;
    context->released.fence = gl_of(context)->fn.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    context->released.gl_context = current_gl(context);
    context->released.queue = queue;
    gl_of(context)->fn.Flush();
}

void await_release(struct context *context)
{
    if (!context->released.fence || current_gl(context) != context->released.gl_context ||
        !bridge_works_here(context))
        return;
    await_sync(gl_of(context), context->released.fence);
    drop_release_fence(context);
}

static cl_int work_here(struct context *context, const void *current, gl_work *work, void *argument)
{
    if (context->released.fence && context->released.gl_context != current)
        await_sync(gl_of(context), context->released.fence);
    return work(context, argument);
}

static void run_work_job(struct job *job, bool has_gl)
{
    struct work_job *task = (struct work_job *)job;
    struct context *context = task->context;
    if (!has_gl)
        return;
    task->result = context->bridge ? CL_SUCCESS : started(context, start_bridge(context));
    if (task->result == CL_SUCCESS)
        task->result = work_here(context, NULL, task->work, task->argument);
    gl_of(context)->fn.Finish();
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
    context->program_gl = clgli_window_current(context->program_gl.system);
    return gl_access_open(context);
}

cl_int with_gl(struct context *context, gl_work *work, void *argument)
{
    assert(clgli_is_locked(&context->lock));
    const void *current = current_gl(context);
    cl_int error = context->is_open ? start_bridge_if_current(context) : reopen(context, current);
    if (error != CL_SUCCESS)
        return error;
    if (bridge_works_here(context))
        return work_here(context, current, work, argument);

    if (!context->thread) {
        context_report(context, "the GL context must be current, as the layer was refused its own");
        return CL_INVALID_OPERATION;
    }
    // It may be of the share group, and only too old for the library.
    if (current)
        gl_of(context)->fn.Finish();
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
