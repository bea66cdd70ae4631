#include "layer/context.h"

#include "layer/devices.h"

#include <stdlib.h>

static struct registry contexts;

struct context *context_find(cl_context handle)
{
    return registry_get(&contexts, handle);
}

bool no_context_shares(void)
{
    return registry_is_empty(&contexts);
}

// Only contexts that pass through reach the driver with GL properties.
bool driver_has_gl(cl_context handle)
{
    cl_context_properties list[65] = {0};
    size_t size; // PoCL 3.1 crashes without it, for a context that has no properties
    return next.clGetContextInfo(handle, CL_CONTEXT_PROPERTIES, sizeof list - sizeof *list, list,
                                 &size) == CL_SUCCESS &&
           properties_name_gl(list);
}

void context_hold(struct context *context)
{
    registry_lock();
    context->holds++;
    registry_unlock();
}

void context_drop(struct context *context)
{
    registry_lock();
    const bool last =
        --context->holds == 0 && context->entry.references == 0 && !process_is_exiting();
    struct group *group = last ? atomic_exchange(&context->group, NULL) : NULL;
    cl_program converter = last ? atomic_exchange(&context->converter, NULL) : NULL;
    registry_unlock();
    if (converter)
        next.clReleaseProgram(converter);
    group_close(group);
}

cl_int context_open(struct context *context)
{
    if (context->group)
        return CL_SUCCESS;
    struct group_desc desc = context->desc;
    const struct window current = clgli_window_current(desc.gl.system);
    if (current.context == desc.gl.context)
        desc.gl = current;
    else if (!display_is_open(&desc.gl))
        return GL_IS_GONE;
    struct group *group, *none = NULL;
    const cl_int error = group_open(&desc, &group);
    if (error == CL_SUCCESS && !atomic_compare_exchange_strong(&context->group, &none, group))
        group_close(group);
    return error;
}

static void CL_CALLBACK forget_context(cl_context handle, void *unused)
{
    (void)unused;
    if (no_context_shares())
        return;
    registry_lock();
    struct context *context = registry_find(&contexts, handle);
    if (context)
        registry_remove(&contexts, &context->entry);
    registry_unlock();
    if (!context)
        return;
    free(context->properties);
    free(context);
}

// Where nothing tells of a context's end, its record stays until the driver gives out the same
// handle again.
static cl_context fresh(cl_context handle)
{
    forget_context(handle, NULL);
    return handle;
}

static bool tells_of_destruction(cl_platform_id platform, const struct cl_quirks *quirks)
{
    cl_version version;
    return next.clSetContextDestructorCallback && !quirks->destructor_callback_hangs &&
           next.clGetPlatformInfo(platform, CL_PLATFORM_NUMERIC_VERSION, sizeof version, &version,
                                  NULL) == CL_SUCCESS &&
           CL_VERSION_MAJOR(version) >= 3;
}

struct request {
    struct properties properties;
    struct devices devices;
    context_notify notify;
    void *notify_data;
};

static struct context *add_context(cl_context handle, const struct request *request)
{
    const struct properties *properties = &request->properties;
    struct context *context = calloc(1, sizeof *context);
    cl_context_properties *list = malloc(properties->size);
    if (!context || !list) {
        free(context);
        free(list);
        return NULL;
    }
    context->desc = (struct group_desc){
        .context = handle,
        .device = request->devices.list[0],
        .has_more_devices = request->devices.count > 1,
        .gl = properties->gl,
        .notify = request->notify,
        .notify_data = request->notify_data,
    };
    context->properties = memcpy(list, properties->list, properties->size);
    context->properties_size = properties->size;

    registry_lock();
    registry_add(&contexts, &context->entry, handle);
    registry_unlock();
    cl_platform_id platform = request->devices.platform;
    if (clgli_cl_find_quirks(&next_api, platform, context->desc.device, &context->quirks) ==
            CLGL_OK &&
        tells_of_destruction(platform, &context->quirks))
        next.clSetContextDestructorCallback(handle, forget_context, NULL);
    return context;
}

static cl_int CL_API_CALL release_context(cl_context handle)
{
    struct context *context = context_find(handle);
    if (!context)
        return next.clReleaseContext(handle);
    context_hold(context);
    registry_uncount(&context->entry);
    context_drop(context);
    return next.clReleaseContext(handle);
}

static cl_context create_in_driver(const struct request *request, const cl_context_properties *list,
                                   cl_int *error_ret)
{
    return fresh(next.clCreateContext(list, request->devices.count, request->devices.list,
                                      request->notify, request->notify_data, error_ret));
}

static cl_context create_in_layer(const struct request *request, cl_int *error_ret)
{
    cl_context_properties *list =
        properties_for_driver(&request->properties, request->devices.platform, false);
    if (!list)
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    cl_context handle = create_in_driver(request, list, error_ret);
    free(list);
    if (!handle)
        return NULL;

    struct context *context = add_context(handle, request);
    struct group *group = NULL;
    const cl_int error = context ? group_open(&context->desc, &group) : CL_OUT_OF_HOST_MEMORY;
    if (group)
        context->group = group;
    if (error == CL_SUCCESS)
        return created(handle, error, error_ret);
    release_context(handle);
    return created(NULL, error, error_ret);
}

static cl_context create_sharing(const struct request *request, cl_int *error_ret)
{
    if (driver_shares(&request->properties, &request->devices) == request->devices.count) {
        cl_context handle = create_in_driver(request, request->properties.list, error_ret);
        if (handle) {
            LAYER_LOG("the driver shares with this %s context, so calls pass through",
                      request->properties.gl.system->name);
            return handle;
        }
    }
    return create_in_layer(request, error_ret);
}

static cl_context CL_API_CALL create_context(const cl_context_properties *list, cl_uint count,
                                             const cl_device_id *devices, context_notify notify,
                                             void *data, cl_int *error_ret)
{
    if (!properties_name_gl(list))
        return fresh(next.clCreateContext(list, count, devices, notify, data, error_ret));
    struct request request = {
        .devices = {.list = devices, .count = count}, .notify = notify, .notify_data = data};
    cl_int error = properties_read(list, &request.properties);
    if (error == CL_SUCCESS)
        error = devices_check(&request.properties, &request.devices);
    return error == CL_SUCCESS ? create_sharing(&request, error_ret)
                               : created(NULL, error, error_ret);
}

static cl_context CL_API_CALL create_context_from_type(const cl_context_properties *list,
                                                       cl_device_type type, context_notify notify,
                                                       void *data, cl_int *error_ret)
{
    if (!properties_name_gl(list))
        return fresh(next.clCreateContextFromType(list, type, notify, data, error_ret));
    struct request request = {.notify = notify, .notify_data = data};
    cl_int error = properties_read(list, &request.properties);
    if (error == CL_SUCCESS)
        error = devices_find(&request.properties, type, &request.devices);
    cl_context handle =
        error == CL_SUCCESS ? create_sharing(&request, error_ret) : created(NULL, error, error_ret);
    devices_free(&request.devices);
    return handle;
}

static cl_int CL_API_CALL retain_context(cl_context handle)
{
    registry_retain(&contexts, handle);
    return next.clRetainContext(handle);
}

static cl_int CL_API_CALL get_context_info(cl_context handle, cl_context_info name, size_t size,
                                           void *value, size_t *size_ret)
{
    struct context *context = context_find(handle);
    struct query query = {size, value, size_ret};
    if (context && name == CL_CONTEXT_PROPERTIES)
        return answer(query, context->properties, context->properties_size);
    if (context && name == CLGLI_CONTEXT_EMULATED)
        return ANSWER(query, cl_bool, CL_TRUE);
    cl_uint references =
        context && name == CL_CONTEXT_REFERENCE_COUNT ? registry_references(&context->entry) : 0;
    if (references)
        return answer(query, &references, sizeof references);
    return next.clGetContextInfo(handle, name, size, value, size_ret);
}

void hook_contexts(cl_icd_dispatch *table)
{
    table->clCreateContext = create_context;
    table->clCreateContextFromType = create_context_from_type;
    table->clRetainContext = retain_context;
    table->clReleaseContext = release_context;
    table->clGetContextInfo = get_context_info;
}
