#include "inline/context.h"

#include "base/log.h"
#include "base/variables.h"
#include "driver/cl/inline.h"
#include "icd/properties.h"
#include "inline/device.h"
#include "inline/platform.h"
#include "inline/schedule.h"
#include "inline/worker.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct context_destructor {
    void(CL_CALLBACK *function)(cl_context, void *);
    void *data;
    struct context_destructor *next;
};

void context_lock(cl_context context)
{
    object_hold(context);
    clgli_lock(&context->lock);
}

bool context_try_lock(cl_context context)
{
    if (!clgli_try_lock(&context->lock))
        return false;
    object_hold(context);
    return true;
}

void context_unlock(cl_context context)
{
    if (context->lock.depth == 1)
        context_call_back(context, context->stream.one_thread);
    clgli_unlock(&context->lock);
    object_drop(context);
}

void callbacks_add(struct callbacks *list, struct callback *callback)
{
    callback->next = NULL;
    *(list->first ? &list->last->next : &list->first) = callback;
    list->last = callback;
}

static void notify(cl_context context)
{
    char cause[CAUSE_SIZE];
    memcpy(cause, context->cause, sizeof cause);
    context->must_notify = false;
    clgli_unlock(&context->lock);
    context->notify(cause, NULL, 0, context->notify_data);
    clgli_lock(&context->lock);
}

bool context_call_back(cl_context context, bool later_too)
{
    if (context->must_notify)
        notify(context);
    for (bool any = false;; any = true) {
        struct callbacks *list =
            later_too && context->later.first ? &context->later : &context->soon;
        struct callback *callback = list->first;
        if (!callback)
            return any;
        list->first = callback->next;
        clgli_unlock(&context->lock);
        callback->run(callback);
        clgli_lock(&context->lock);
    }
}

cl_int context_fail(cl_context context, cl_int error, const char *format, ...)
{
    context_lock(context);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->cause, sizeof context->cause, format, arguments);
    va_end(arguments);
    clgli_log("clgl inline", "%s", context->cause);
    context->must_notify = context->notify != NULL;
    context_unlock(context);
    return error;
}

static void free_context(cl_context context)
{
    for (struct context_destructor *next; context->destructors; context->destructors = next) {
        next = context->destructors->next;
        context->destructors->function(context, context->destructors->data);
        free(context->destructors);
    }
    clgli_condition_destroy(&context->changed);
    clgli_mutex_destroy(&context->lock);
    free(context->properties);
    free(context);
}

static void close_gl(cl_context context, const struct gl *gl)
{
    run_chores(context, gl);
    stream_abandon(&context->stream, gl);
    if (gl) {
        gl->fn.DeleteBuffers(1, &context->status.buffer);
        gl->fn.DeleteBuffers(1, &context->printed);
        gl->fn.DeleteSamplers(COUNT(context->samplers), context->samplers);
    }
    clgli_gl_close(&context->stream.gl, gl != NULL);
}

static void close_on_worker(struct job *job, bool has_gl)
{
    cl_context context = (cl_context)((char *)job - offsetof(struct _cl_context, worker.closing));
    close_gl(context, has_gl ? stream_gl(&context->stream) : NULL);
    if (job->done)
        return;
    gl_thread_stop(context->worker.thread);
    free_context(context);
}

static void destroy(void *handle)
{
    cl_context context = handle;
    struct worker *worker = &context->worker;
    clgli_lock(&context->lock);
    const struct gl *gl = on_gl_thread() ? NULL : stream_gl(&context->stream);
    // Without a worker, GL's objects would last as long as the share group.
    if (!gl && context->stream.gl.mark)
        worker_start(context);
    worker->must_stop = true;
    clgli_condition_wake(&context->changed);
    clgli_unlock(&context->lock);

    worker->closing.run = close_on_worker;
    if (worker->thread && on_gl_thread()) {
        gl_thread_post(worker->thread, &worker->closing);
        return;
    }
    // The child of a fork has no worker to wait for.
    if (worker->thread && process_is_exiting())
        return;
    if (worker->thread)
        gl_thread_run(worker->thread, &worker->closing);
    else
        close_gl(context, gl);
    gl_thread_stop(worker->thread);
    free_context(context);
}

static cl_int read_properties(cl_context context, const cl_context_properties *list)
{
    bool one_thread = clgli_variable_is_on("CLGL_ONE_THREAD");
    const cl_context_properties *at = list;
    for (; at && at[0]; at += 2) {
        for (const cl_context_properties *earlier = list; earlier < at; earlier += 2)
            if (earlier[0] == at[0])
                return CL_INVALID_PROPERTY;
        if (at[0] == CL_CONTEXT_PLATFORM && at[1] != (cl_context_properties)&the_platform)
            return CL_INVALID_PLATFORM;
        if (at[0] == CLGLI_CONTEXT_ONE_THREAD)
            one_thread |= at[1] != CL_FALSE;
        else if (!property_is_known(at[0]))
            return CL_INVALID_PROPERTY;
    }
    if (list) {
        context->properties_size = (size_t)(at + 1 - list) * sizeof *list;
        context->properties = duplicate(list, context->properties_size);
        if (!context->properties)
            return CL_OUT_OF_HOST_MEMORY;
    }
    context->shares = properties_name_gl(list);
    if (!context->shares)
        return CL_SUCCESS;
    struct properties properties;
    CHECK(properties_read(list, &properties));
    context->stream.window = properties.gl;
    context->stream.one_thread = one_thread;
    return display_watch(&properties.gl) ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

struct opening {
    struct job job;
    cl_context context;
    clgl_status status;
    struct saved_cause cause;
};

static void open_gl(struct job *job, bool has_gl)
{
    struct opening *opening = (struct opening *)job;
    struct gl *gl = &opening->context->stream.gl;
    opening->status = has_gl ? clgli_gl_open(gl) : FAIL(CLGL_ERROR_GL, "the GL context is gone");
    if (opening->status == CLGL_OK)
        opening->status = limits_read(gl, &opening->context->limits);
    clgli_save_cause(&opening->cause);
    if (opening->status != CLGL_OK) {
        clgli_gl_close(gl, has_gl);
        gl->mark = 0;
    }
}

static cl_int open_context(cl_context context)
{
    const struct window *window = &context->stream.window;
    const cl_int refusal =
        context->shares ? CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR : CL_DEVICE_NOT_AVAILABLE;
    struct opening opening = {.job.run = open_gl, .context = context, .status = CLGL_ERROR_GL};
    if (context->shares && clgli_window_current(window->system).context == window->context)
        open_gl(&opening.job, true);

    // It is not current, or is recording a display list.
    if (opening.status == CLGL_ERROR_GL) {
        if (!worker_start(context))
            return context_fail(context, refusal, "%s", no_worker(context));
        gl_thread_run(context->worker.thread, &opening.job);
    }
    return opening.status == CLGL_OK ? CL_SUCCESS
                                     : context_fail(context, refusal, "%s", opening.cause.text);
}

static cl_context CL_API_CALL create(const cl_context_properties *properties, cl_uint count,
                                     const cl_device_id *devices, context_notify function,
                                     void *data, cl_int *error_ret)
{
    cl_int error =
        count && (function || !data) ? device_check_list(count, devices) : CL_INVALID_VALUE;
    cl_context context = error == CL_SUCCESS ? calloc(1, sizeof *context) : NULL;
    if (!context)
        return created(NULL, error ? error : CL_OUT_OF_HOST_MEMORY, error_ret);
    object_init(&context->object, KIND_CONTEXT, destroy);
    clgli_mutex_init(&context->lock);
    clgli_condition_init(&context->changed);
    context->notify = function;
    context->notify_data = data;
    error = read_properties(context, properties);
    if (error == CL_SUCCESS)
        error = open_context(context);
    if (error != CL_SUCCESS)
        object_drop(context);
    return created(error ? NULL : context, error, error_ret);
}

static cl_context CL_API_CALL create_from_type(const cl_context_properties *properties,
                                               cl_device_type type, context_notify function,
                                               void *data, cl_int *error_ret)
{
    const cl_int error = device_find(type);
    return error ? created(NULL, error, error_ret)
                 : create(properties, 1, &(cl_device_id){&the_device}, function, data, error_ret);
}

static cl_int CL_API_CALL retain(cl_context context)
{
    return object_retain(context, KIND_CONTEXT, CL_INVALID_CONTEXT);
}

static cl_int CL_API_CALL release(cl_context context)
{
    if (is_a(context, KIND_CONTEXT) && context->object.references == 1)
        schedule_drain(context);
    return object_release(context, KIND_CONTEXT, CL_INVALID_CONTEXT);
}

static cl_int answer_failure(cl_context context, struct query query)
{
    context_lock(context);
    const cl_int error = answer_text(query, context->cause);
    if (query.value && error == CL_SUCCESS && !context->must_notify)
        context->cause[0] = '\0';
    context_unlock(context);
    return error;
}

static cl_int CL_API_CALL get_info(cl_context context, cl_context_info name, size_t size,
                                   void *value, size_t *size_ret)
{
    const struct query query = {size, value, size_ret};
    if (!is_a(context, KIND_CONTEXT))
        return CL_INVALID_CONTEXT;
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, context->object.references);
    case CL_CONTEXT_NUM_DEVICES:
        return ANSWER(query, cl_uint, 1);
    case CL_CONTEXT_DEVICES:
        return ANSWER(query, cl_device_id, &the_device);
    case CL_CONTEXT_PROPERTIES:
        return answer(query, context->properties, context->properties_size);
    case CLGLI_CONTEXT_FAILURE:
        return answer_failure(context, query);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL set_destructor(cl_context context,
                                         void(CL_CALLBACK *function)(cl_context, void *),
                                         void *data)
{
    if (!is_a(context, KIND_CONTEXT))
        return CL_INVALID_CONTEXT;
    struct context_destructor *destructor = function ? malloc(sizeof *destructor) : NULL;
    if (!destructor)
        return function ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_VALUE;
    context_lock(context);
    *destructor = (struct context_destructor){function, data, context->destructors};
    context->destructors = destructor;
    context_unlock(context);
    return CL_SUCCESS;
}

void add_context_calls(cl_icd_dispatch *table)
{
    table->clCreateContext = create;
    table->clCreateContextFromType = create_from_type;
    table->clRetainContext = retain;
    table->clReleaseContext = release;
    table->clGetContextInfo = get_info;
    table->clSetContextDestructorCallback = set_destructor;
}
