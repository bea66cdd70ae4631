// cl_khr_gl_sharing and cl_khr_gl_event.
#include "cl.h"
#include "gl.h"

static bool can_share(const struct platform *platform)
{
    // NVIDIA lists only the second.
    return platform_has(platform, "cl_khr_gl_sharing") || platform_has(platform, "cl_khr_gl_event");
}

cl_int sharing_context(const struct platform *platform, const cl_context_properties *properties,
                       int *gl_context)
{
    void *context = NULL;
    bool has_display = false;
    *gl_context = NO_CONTEXT;
    for (; properties && properties[0]; properties += 2) {
        if (properties[0] == CL_GL_CONTEXT_KHR)
            context = (void *)properties[1];
        else if (properties[0] == (machine.egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR))
            has_display = (void *)properties[1] == gl_display();
        else if (!require(properties[0] == CL_CONTEXT_PLATFORM &&
                              platform_of((void *)properties[1]) == platform,
                          "has a wrong property"))
            return CL_INVALID_PROPERTY;
    }
    if (!context || platform->quirks & FAKES_SHARING)
        return CL_SUCCESS;
    if (!can_share(platform))
        return CL_INVALID_PROPERTY;
    if (!require(has_display, "lacks the display") || !platform->drives_gl)
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    if (machine.egl && platform->quirks & REFUSES_EGL)
        return CL_INVALID_OPERATION;
    *gl_context = ((struct gl_context *)context)->index;
    return CL_SUCCESS;
}

cl_context driver_cl_context(int platform, bool sharing)
{
    cl_device_id device = (cl_device_id)&machine.platforms[platform];
    const cl_context_properties properties[] = {CL_GL_CONTEXT_KHR, (cl_context_properties)gl,
                                                machine.egl ? CL_EGL_DISPLAY_KHR
                                                            : CL_GLX_DISPLAY_KHR,
                                                (cl_context_properties)gl_display(), 0};
    return clCreateContext(sharing ? properties : NULL, 1, &device, NULL, NULL, NULL);
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info name,
                             INFO_PARAMETERS)
{
    const struct platform *platform = NULL;
    (void)name;
    for (size_t i = 0; properties[i]; i += 2)
        if (properties[i] == CL_CONTEXT_PLATFORM)
            platform = platform_of((void *)properties[i + 1]);
    if (call_fails(__func__) || !require(platform, "names no platform"))
        return CL_OUT_OF_HOST_MEMORY;
    int gl_context = NO_CONTEXT;
    cl_int error = sharing_context(platform, properties, &gl_context);
    // PoCL gives success, and sets nothing.
    if (error || gl_context == NO_CONTEXT)
        return error;
    return ANSWER(cl_device_id, (cl_device_id)platform);
}

static bool shares(cl_context context)
{
    return handle_check(context, LIVE_CL_CONTEXT) &&
           require(context->gl_context != NO_CONTEXT,
                   "ends the process in a context that does not share with GL");
}

static cl_mem share(const char *name, cl_context context, cl_mem_flags flags,
                    struct gl_object *object, cl_int *error)
{
    if (call_fails(name) || !shares(context))
        return created(NULL, CL_OUT_OF_RESOURCES, error);
    if (!object || !object->span.size || !gl_is_complete(object))
        return created(NULL, CL_INVALID_GL_OBJECT, error);
    uint32_t quirks = context->platform->quirks;
    bool is_float = object->format && object->format->cl.image_channel_data_type == CL_FLOAT;
    if ((object->format && !object->format->cl.image_channel_order) ||
        (is_float && quirks & REFUSES_FLOAT_IMAGES))
        return created(NULL, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, error);

    require(!(quirks & PLAIN_BUFFERS_ONLY && object->storage_flags & GL_MAP_PERSISTENT_BIT),
            "shares a buffer whose persistent map will miss what CL writes");
    if (!(quirks & SHARES_OLD_STORAGE && object->cl_users && !object->format)) {
        object->cl_span = object->span;
        object->cl_generation = object->generation;
    }
    struct span span = object->cl_span;
    if (quirks & SHARES_ZEROS || (is_float && quirks & ZEROS_IN_FLOAT_IMAGES))
        span.bytes = arena_new(span.size);
    cl_mem mem = mem_new(context, flags, span);
    mem->gl = object;
    mem->gl_generation = object->cl_generation;
    object->cl_users++;
    if (object->format)
        mem_shape(mem, object->extent[2] > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
                  object->format->cl, object->extent);
    return created(mem, CL_SUCCESS, error);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *error)
{
    return share(__func__, context, flags, gl_find(LIVE_GL_BUFFER, name), error);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                             cl_GLint level, cl_GLuint name, cl_int *error)
{
    struct gl_object *texture = gl_find(LIVE_GL_TEXTURE, name);
    return share(__func__, context, flags,
                 texture && texture->target == target && !level ? texture : NULL, error);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                  cl_int *error)
{
    return share(__func__, context, flags, gl_find(LIVE_GL_RENDERBUFFER, name), error);
}

static bool syncs_implicitly(cl_context context)
{
    const struct platform *platform = context->platform;
    return gl && platform_has(platform, "cl_khr_gl_event") &&
           !(platform->quirks & NO_IMPLICIT_SYNC) &&
           (!(platform->quirks & OWN_CONTEXT_ONLY) || gl->index == context->gl_context);
}

static cl_int begin_shared(struct enqueue *enqueue, const char *name, cl_uint count,
                           const cl_mem *mems)
{
    cl_int error = enqueue_begin(enqueue, name);
    if (error || !shares(enqueue->queue->context))
        return error ? error : CL_INVALID_CONTEXT;
    for (cl_uint i = 0; i < count; i++)
        if (!handle_check(mems[i], LIVE_CL_MEM) || !require(mems[i]->gl, "is given no GL object"))
            return CL_INVALID_GL_OBJECT;
    return require(count, "is given no objects, and so does nothing") ? CL_SUCCESS
                                                                      : CL_INVALID_VALUE;
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem *mems,
                                 ENQUEUE_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(CL_COMMAND_ACQUIRE_GL_OBJECTS);
    cl_int error = begin_shared(&enqueue, __func__, count, mems);
    if (error)
        return error;
    if (syncs_implicitly(queue->context)) {
        gl_flush();
        clock_join(&enqueue.command.clock, &gl->clock);
    }
    enqueue_submit(&enqueue);
    for (cl_uint i = 0; i < wait_count; i++)
        if (wait_list[i]->fence)
            wait_list[i]->fence->acquire = enqueue.command.stamp;
    return change_hands(&enqueue, count, mems, true);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem *mems,
                                 ENQUEUE_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(CL_COMMAND_RELEASE_GL_OBJECTS);
    cl_int error = begin_shared(&enqueue, __func__, count, mems);
    if (error)
        return error;
    enqueue_submit(&enqueue);
    if (syncs_implicitly(queue->context))
        clock_join(&gl->clock, &enqueue.command.clock);
    return change_hands(&enqueue, count, mems, false);
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int *error)
{
    struct fence *fence = (struct fence *)sync;
    if (call_fails(__func__) || !shares(context) || !handle_check(fence, LIVE_GL_SYNC) ||
        !require(platform_has(context->platform, "cl_khr_gl_event"), "is a null slot"))
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error);
    if (context->platform->quirks & NULL_GL_EVENT)
        return created(NULL, CL_SUCCESS, error);
    sequence_call();
    require(fence_is_flushed(fence), "is given a fence that has not been flushed");
    cl_event event = handle_new(LIVE_CL_EVENT, sizeof *event);
    event->context = context;
    event->type = CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR;
    event->command = fence->command;
    event->fence = fence;
    return created(event, CL_SUCCESS, error);
}

static GLsync glCreateSyncFromCLeventARB(cl_context context, cl_event event, GLbitfield flags)
{
    if (gl_call_fails(__func__) || !gl_needs(0, "GL_ARB_cl_event") ||
        !handle_check(event, LIVE_CL_EVENT) ||
        !gl_valid(context->gl_context != NO_CONTEXT && !flags, "the CL context does not share") ||
        !gl_valid(event->type == CL_COMMAND_RELEASE_GL_OBJECTS, "the event is not a release's"))
        return NULL;
    sequence_call();
    require(event->queue->flushed >= event->number, "is given an event that has not been flushed");
    struct fence *fence = handle_new(LIVE_GL_SYNC, sizeof *fence);
    fence->command = event->command;
    return (GLsync)fence;
}

const struct entry cl_sharing_entries[] = {
    ENTRY(clGetGLContextInfoKHR),
    ENTRY(clCreateFromGLBuffer),
    ENTRY(clCreateFromGLTexture),
    ENTRY(clCreateFromGLRenderbuffer),
    ENTRY(clEnqueueAcquireGLObjects),
    ENTRY(clEnqueueReleaseGLObjects),
    ENTRY(clCreateEventFromGLsyncKHR),
    ENTRY(glCreateSyncFromCLeventARB),
    {0},
};
