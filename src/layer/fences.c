#include "layer/fences.h"

#include "layer/events.h"
#include "layer/user_events.h"

#include <stdlib.h>

struct fence_job {
    struct job job;
    struct group *group;
    struct fence *fence;
    cl_event event;
};

static void run_fence_job(struct job *job, bool has_gl)
{
    struct fence_job *task = (struct fence_job *)job;
    const struct gl *gl = has_gl ? gl_thread_gl(task->group->thread) : NULL;
    if (!process_is_exiting()) {
        fence_wait(task->fence, gl);
        fence_release(task->fence, gl);
    }
    task->group->unset_events--;
    next.clSetUserEventStatus(task->event, CL_COMPLETE);
    next.clReleaseEvent(task->event);
    free(task);
}

cl_event fence_event(struct group *group, struct fence *fence)
{
    struct fence_job *task = fence && group->thread ? malloc(sizeof *task) : NULL;
    cl_event event = task ? next.clCreateUserEvent(group->desc.context, NULL) : NULL;
    if (!event) {
        const struct gl *gl = fence ? gl_here(group) : NULL;
        fence_wait(fence, gl);
        fence_release(fence, gl);
        free(task);
        return NULL;
    }
    *task = (struct fence_job){
        {.run = run_fence_job, .without_gl = !fence->needs_gl}, group, fence, event};
    forget_holds_on(event);
    next.clRetainEvent(event);
    group->unset_events++;
    gl_thread_post(group->thread, &task->job);
    return event;
}

struct link {
    GLsync sync;
    struct event *event;
    cl_event handle;
};

static cl_int link_sync(struct group *group, const struct gl *gl, void *argument)
{
    struct link *link = argument;
    if (!gl->fn.IsSync(link->sync))
        return CL_INVALID_GL_OBJECT;
    if (gl->quirks.early_fences)
        clgli_gl_finish(gl);
    if (gl->fn.ClientWaitSync(link->sync, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED) {
        // The program may delete its fence at once, so the layer puts its own behind it.
        gl->fn.WaitSync(link->sync, 0, GL_TIMEOUT_IGNORED);
        link->event->gl_context = current_gl(group);
        link->handle = fence_event(group, fence_make(gl));
    }
    if (link->handle)
        return CL_SUCCESS;
    cl_int error;
    link->handle = next.clCreateUserEvent(group->desc.context, &error);
    forget_holds_on(link->handle);
    return link->handle ? next.clSetUserEventStatus(link->handle, CL_COMPLETE) : error;
}

static cl_event CL_API_CALL create_from_sync(cl_context handle, cl_GLsync sync, cl_int *error_ret)
{
    struct context *context = context_find(handle);
    if (!context)
        return driver_has_gl(handle) ? next.clCreateEventFromGLsyncKHR(handle, sync, error_ret)
                                     : created(NULL, CL_INVALID_CONTEXT, error_ret);
    struct link link = {sync, event_new(context, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR), NULL};
    context_hold(context);
    cl_int error = link.event ? context_open(context) : CL_OUT_OF_HOST_MEMORY;
    if (error == CL_SUCCESS)
        error = with_gl(context->group, link_sync, &link);
    context_drop(context);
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
