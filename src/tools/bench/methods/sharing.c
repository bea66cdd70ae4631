// cl_khr_gl_sharing by hand, with glFinish and clFinish, with events, or with neither.
#include "describe.h"
#include "frame.h"
#include "methods.h"

#include <CL/cl_gl.h>
#include <string.h>

// AMD keeps the raw GLsync until the acquire has completed, so fences are deleted this late.
enum {
    IN_FLIGHT = 16
};

struct handoff {
    GLsync fence;
    cl_event released;
};

struct sharing {
    cl_event(CL_API_CALL *event_from_fence)(cl_context, cl_GLsync, cl_int *);
    struct handoff handoffs[IN_FLIGHT];
    size_t next;
};

static bool find_events(struct run *run)
{
    struct sharing *sharing = run->state;
    cl_device_id device = run->session->device;
    if (!cl_device_has(device, "cl_khr_gl_event"))
        return run_fail(run, "the CL device lacks cl_khr_gl_event");
    void *address = clGetExtensionFunctionAddressForPlatform(cl_device_platform(device),
                                                             "clCreateEventFromGLsyncKHR");
    memcpy(&sharing->event_from_fence, &address, sizeof address);
    return address || run_fail(run, "the CL driver has no clCreateEventFromGLsyncKHR");
}

static bool sharing_open(struct run *run)
{
    const struct session *session = run->session;
    run->state = cli_alloc(1, sizeof(struct sharing));
    if (!run_use_cl(run))
        return false;
    if (session->no_sharing[0])
        return run_fail(run, "%s", session->no_sharing);
    if (run->method->sync != CLGL_SYNC_FINISH && !find_events(run))
        return false;
    if (!frame_open_with_objects(run))
        return false;

    cl_int error = CL_SUCCESS;
    run->owns_mem = true;
    if (run_is_texture(run)) {
        run->mem[0] = clCreateFromGLTexture(session->context, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0,
                                            run->gl[0], &error);
        return run_cl(run, "clCreateFromGLTexture", error);
    }
    for (size_t i = 0; i < run->count && !error; i++)
        run->mem[i] = clCreateFromGLBuffer(session->context, CL_MEM_READ_WRITE, run->gl[i], &error);
    return run_cl(run, "clCreateFromGLBuffer", error);
}

static void retire(struct handoff *handoff)
{
    if (handoff->released) {
        clWaitForEvents(1, &handoff->released);
        clReleaseEvent(handoff->released);
    }
    if (handoff->fence)
        glDeleteSync(handoff->fence);
    *handoff = (struct handoff){0};
}

static cl_event fence_gl(struct run *run)
{
    struct sharing *sharing = run->state;
    struct handoff *handoff = &sharing->handoffs[sharing->next];
    retire(handoff);
    handoff->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    cl_int error = CL_SUCCESS;
    cl_event event =
        sharing->event_from_fence(run->session->context, (cl_GLsync)handoff->fence, &error);
    if (!event)
        run_fail(run, "clCreateEventFromGLsyncKHR gave no event, with code %d", error);
    return event;
}

static bool sharing_acquire(struct run *run)
{
    cl_event drawn = NULL;
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    if (run->method->sync == CLGL_SYNC_FINISH)
        glFinish();
    if (run->method->sync == CLGL_SYNC_EVENT) {
        drawn = fence_gl(run);
        if (!drawn)
            return false;
    }
    cl_int error = clEnqueueAcquireGLObjects(run->queue, (cl_uint)run->count, run->mem,
                                             drawn ? 1 : 0, drawn ? &drawn : NULL, NULL);
    if (drawn)
        clReleaseEvent(drawn);
    return run_cl(run, "clEnqueueAcquireGLObjects", error);
}

// Without GL_ARB_cl_event this direction is left to what cl_khr_gl_event promises.
static bool make_gl_wait(struct run *run, cl_event released)
{
    if (!run_cl(run, "clFlush", clFlush(run->queue)))
        return false;
    if (!GLAD_GL_ARB_cl_event)
        return true;
    GLsync sync = glCreateSyncFromCLeventARB(run->session->context, released, 0);
    if (!sync)
        return run_fail(run, "glCreateSyncFromCLeventARB gave no sync");
    glWaitSync(sync, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(sync);
    return true;
}

static bool sharing_release(struct run *run)
{
    struct sharing *sharing = run->state;
    cl_event *released = NULL;
    if (run->method->sync == CLGL_SYNC_EVENT) {
        released = &sharing->handoffs[sharing->next].released;
        sharing->next = (sharing->next + 1) % IN_FLIGHT;
    }
    cl_int error =
        clEnqueueReleaseGLObjects(run->queue, (cl_uint)run->count, run->mem, 0, NULL, released);
    if (!run_cl(run, "clEnqueueReleaseGLObjects", error))
        return false;
    if (released)
        return make_gl_wait(run, *released);
    return run->method->sync != CLGL_SYNC_FINISH || run_cl(run, "clFinish", clFinish(run->queue));
}

static void sharing_close(struct run *run)
{
    struct sharing *sharing = run->state;
    for (size_t i = 0; i < IN_FLIGHT; i++)
        retire(&sharing->handoffs[i]);
}

const struct method_ops sharing_ops = {
    .open = sharing_open,
    .round = frame_round,
    .acquire = sharing_acquire,
    .launch = frame_launch_cl,
    .release = sharing_release,
    .check = frame_check,
    .close = sharing_close,
};
