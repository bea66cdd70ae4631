#include "layer/fences.h"

#include "icd/fence.h"
#include "layer/events.h"
#include "layer/gl_access.h"

#include <stdlib.h>

struct link {
    GLsync sync; // the program's
    cl_event handle;
    struct event *event;
};

struct fence_job {
    struct job job;
    const struct gl *gl;
    struct fence fence;
    cl_event handle;
};

static void run_fence_job(struct job *job, bool has_gl)
{
    struct fence_job *task = (struct fence_job *)job;
    if (!process_is_exiting()) {
        fence_end(&task->fence, has_gl ? task->gl : NULL, true);
        next.clSetUserEventStatus(task->handle, CL_COMPLETE);
        next.clReleaseEvent(task->handle);
    }
    free(task);
}

static cl_int link_work(struct context *context, void *argument)
{
    struct link *link = argument;
    const struct gl *gl = gl_of(context);
    if (!gl->fn.IsSync(link->sync))
        return CL_INVALID_GL_OBJECT;
    if (gl->fn.ClientWaitSync(link->sync, GL_SYNC_FLUSH_COMMANDS_BIT, 0) != GL_TIMEOUT_EXPIRED)
        return next.clSetUserEventStatus(link->handle, CL_COMPLETE);

    // The program may delete its fence at once, so the layer puts its own behind it.
    struct fence_job *task = context->thread && !on_gl_thread() ? malloc(sizeof *task) : NULL;
    if (!task) {
        await_sync(gl, link->sync);
        return next.clSetUserEventStatus(link->handle, CL_COMPLETE);
    }
    gl->fn.WaitSync(link->sync, 0, GL_TIMEOUT_IGNORED);
    const struct fence own = fence_make(gl);
    link->event->gl_context = own.where.context;
    *task = (struct fence_job){.job = {.run = run_fence_job, .without_gl = !own.needs_gl},
                               .gl = gl_thread_gl(context->thread),
                               .fence = own,
                               .handle = link->handle};
    next.clRetainEvent(link->handle);
    gl_thread_post(context->thread, &task->job);
    return CL_SUCCESS;
}

static cl_int link_event(struct context *context, struct link *link)
{
    cl_int error;
    link->handle = next.clCreateUserEvent(context->handle, &error);
    if (!link->handle)
        return error;
    context_lock(context);
    error = with_gl(context, link_work, link);
    context_unlock(context);
    if (error != CL_SUCCESS) {
        next.clSetUserEventStatus(link->handle, CL_COMPLETE);
        next.clReleaseEvent(link->handle);
    }
    return error;
}

static cl_event CL_API_CALL create_from_sync(cl_context handle, cl_GLsync sync, cl_int *error_ret)
{
    struct context *context = context_find(handle);
    if (!context)
        return driver_has_gl(handle) ? next.clCreateEventFromGLsyncKHR(handle, sync, error_ret)
                                     : created(NULL, CL_INVALID_CONTEXT, error_ret);
    struct link link = {.sync = sync,
                        .event = event_new(context, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR)};
    cl_int error = link.event ? link_event(context, &link) : CL_OUT_OF_HOST_MEMORY;
    if (error != CL_SUCCESS) {
        free(link.event);
        return created(NULL, error, error_ret);
    }
    event_add(link.event, link.handle);
    return created(link.handle, CL_SUCCESS, error_ret);
}

void hook_fences(cl_icd_dispatch *table)
{
    table->clCreateEventFromGLsyncKHR = create_from_sync;
}
