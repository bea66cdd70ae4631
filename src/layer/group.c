#include "layer/group.h"

#include "layer/callbacks.h"
#include "layer/devices.h"
#include "layer/registry.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct work_job {
    struct job job;
    struct group *group;
    gl_work *work;
    void *argument;
    cl_int result;
};

void group_lock(struct group *group)
{
    clgli_lock(&group->lock);
}

void group_unlock(struct group *group)
{
    char message[sizeof group->message];
    const bool tell = group->message[0] && group->desc.notify;
    if (tell)
        memcpy(message, group->message, sizeof message);
    group->message[0] = '\0';
    clgli_unlock(&group->lock);
    if (tell)
        group->desc.notify(message, NULL, 0, group->desc.notify_data);
}

void group_report(struct group *group, const char *format, ...)
{
    assert(clgli_is_locked(&group->lock));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(group->message, sizeof group->message, format, arguments);
    va_end(arguments);
    LAYER_LOG("%s", group->message);
}

static cl_int refuse(struct group *group, cl_int error, const char *cause)
{
    group_lock(group);
    group_report(group, "under %s, %s", group->desc.gl.system->name, cause);
    group_unlock(group);
    return error;
}

cl_int library_failed(struct group *group, clgl_status status)
{
    group_report(group, "%s", clgl_last_error());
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

void *current_gl(const struct group *group)
{
    return clgli_window_current(group->desc.gl.system).context;
}

// GL's functions, if this thread's context takes the same calls as the bridge's, in whatever share
// group. The version comes first, as an older context answers the other query with an error.
static const struct gl *gl_alike(const struct group *group)
{
    if (!group->bridge || !current_gl(group))
        return NULL;
    const struct gl *gl = clgli_embed_gl(group->bridge);
    const char *version = (const char *)gl->fn.GetString(GL_VERSION);
    const bool alike = version &&
                       strncmp(version, group->version, sizeof group->version - 1) == 0 &&
                       gl_is_compatibility(gl) == group->compatibility;
    return alike ? gl : NULL;
}

const struct gl *gl_here(const struct group *group)
{
    const struct gl *gl = gl_alike(group);
    return gl && clgli_gl_current(gl) ? gl : NULL;
}

static clgl_status create_bridge(struct group *group)
{
    clgl_params params = {.context = group->desc.context, .device = group->desc.device};
    TRY(read_forced_method(&params));
    // Imported memory belongs to one device.
    if (group->desc.has_more_devices && !params.route && !params.sync)
        params.route = CLGL_ROUTE_COPY;
    clgl_bridge *bridge;
    TRY(clgli_embed_create(&next_api, &params, "unset CLGL_LAYER_ROUTE and CLGL_LAYER_SYNC",
                           &bridge));
    const struct gl *gl = clgli_embed_gl(bridge);
    snprintf(group->version, sizeof group->version, "%s",
             (const char *)gl->fn.GetString(GL_VERSION));
    group->compatibility = gl_is_compatibility(gl);
    group->bridge = bridge;
    return CLGL_OK;
}

// The bridge learns what GL can do from the context that it is made in, so that should be the
// program's, where most of the work will be done. One that is too old, or is recording a display
// list, leaves it to the GL thread.
static cl_int start_bridge(struct group *group, bool in_private_context)
{
    if (group->bridge || (!in_private_context && current_gl(group) != group->desc.gl.context))
        return CL_SUCCESS;
    group_lock(group);
    const clgl_status status =
        group->bridge ? CLGL_OK : report("clCreateContext", create_bridge(group));
    const bool fine =
        status == CLGL_OK ||
        (!in_private_context && (status == CLGL_ERROR_GL_VERSION || status == CLGL_ERROR_GL));
    const cl_int error = fine ? CL_SUCCESS : library_failed(group, status);
    group_unlock(group);
    return error;
}

static struct fence *swap_release(struct group *group, struct fence *fence)
{
    registry_lock();
    struct fence *old = group->released;
    group->released = fence;
    registry_unlock();
    return old;
}

void group_note_release(struct group *group, const struct gl *gl)
{
    struct fence *old = swap_release(group, fence_make(gl));
    if (old && old->where.context != current_gl(group))
        fence_wait(old, gl);
    fence_release(old, gl);
}

struct fence *group_last_release(struct group *group)
{
    registry_lock();
    struct fence *fence = fence_retain(group->released);
    registry_unlock();
    return fence;
}

static cl_int work_here(struct group *group, const struct gl *gl, gl_work *work, void *argument)
{
    struct fence *fence = group_last_release(group);
    if (fence && fence->where.context != current_gl(group))
        fence_wait(fence, gl);
    fence_release(fence, gl);
    return work(group, gl, argument);
}

static void run_work_job(struct job *job, bool has_gl)
{
    struct work_job *task = (struct work_job *)job;
    struct group *group = task->group;
    task->result = has_gl ? start_bridge(group, true) : GL_IS_GONE;
    if (task->result != CL_SUCCESS)
        return;
    task->result = work_here(group, clgli_embed_gl(group->bridge), task->work, task->argument);
    await_gl(gl_thread_gl(group->thread));
}

cl_int with_gl(struct group *group, gl_work *work, void *argument)
{
    assert(!clgli_is_locked(&group->lock));
    const cl_int error = start_bridge(group, false);
    if (error != CL_SUCCESS)
        return error;
    const struct gl *gl = on_gl_thread() ? NULL : gl_here(group);
    if (gl)
        return work_here(group, gl, work, argument);
    if (!group->thread)
        return refuse(group, CL_INVALID_OPERATION,
                      "the GL context must be current, as the layer was refused its own");

    // It may be of the share group, and only too old for the library or recording a display list.
    gl = on_gl_thread() ? NULL : gl_alike(group);
    if (gl)
        clgli_gl_finish(gl);
    else if (!on_gl_thread() && current_gl(group))
        gl_thread_gl(group->thread)->fn.Finish();
    struct work_job task = {{.run = run_work_job}, group, work, argument, CL_SUCCESS};
    gl_thread_run(group->thread, &task.job);
    return task.result;
}

static cl_int stop_bridge(struct group *group, const struct gl *gl, void *unused)
{
    (void)unused;
    fence_release(swap_release(group, NULL), gl);
    clgl_destroy(group->bridge);
    group->bridge = NULL;
    return CL_SUCCESS;
}

static void close_now(struct job *job, bool has_gl)
{
    (void)has_gl;
    struct group *group = (struct group *)job;
    if (process_is_exiting())
        return;
    group->desc.notify = NULL;
    if (group->bridge && with_gl(group, stop_bridge, NULL) != CL_SUCCESS)
        stop_bridge(group, NULL, NULL);
    gl_thread_stop(group->thread);
    next.clReleaseContext(group->desc.context);
    clgli_mutex_destroy(&group->lock);
    free(group);
}

void group_close(struct group *group)
{
    if (group && group->thread && !may_block())
        gl_thread_post(group->thread, &group->closing);
    else if (group)
        close_now(&group->closing, false);
}

cl_int group_open(const struct group_desc *desc, struct group **group)
{
    struct group *made = calloc(1, sizeof *made);
    cl_int error = made ? next.clRetainContext(desc->context) : CL_OUT_OF_HOST_MEMORY;
    if (error != CL_SUCCESS) {
        free(made);
        return error;
    }
    made->closing.run = close_now;
    made->desc = *desc;
    clgli_mutex_init(&made->lock);

    error = start_bridge(made, false);
    if (error == CL_SUCCESS)
        made->thread = gl_thread_start(&desc->gl);
    if (error == CL_SUCCESS && !made->thread && !made->bridge)
        error = refuse(made, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
                       "no context of GL 3.3 or ES 3.1 shares with this one");
    if (error != CL_SUCCESS) {
        group_close(made);
        return error;
    }
    LAYER_LOG("the layer shares with this %s context%s", desc->gl.system->name,
              made->thread ? "" : ", but only on threads that have it current");
    *group = made;
    return CL_SUCCESS;
}
