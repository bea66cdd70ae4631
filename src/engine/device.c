#include "engine/device.h"

#include "base/text.h"
#include "driver/cl/inline.h"
#include "driver/cl/inline_loader.h"
#include "driver/cl/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PLATFORMS = 32,
    MAX_DEVICES = 64,
    MAX_PROPERTIES = 64,
};

// Each outweighs all those below it.
enum {
    SCORE_NEEDED = 1 << 7, // shares, and what is forced needs that
    SCORE_SAME_UUID = 1 << 6,
    SCORE_SHARES = 1 << 5,
    SCORE_DRIVES_GL = 1 << 4,
    SCORE_SAME_NAME = 1 << 3,
    SCORE_GPU = 1 << 2,
    SCORE_NOT_CPU = 1 << 1,
    SCORE_NAMED_DRIVER = 1 << 0, // "intel" means Intel's driver, sooner than PoCL on Intel's CPU
};

struct candidate {
    cl_platform_id platform;
    cl_device_id device;
    char name[NAME_SIZE];
    char no_sharing[NAME_SIZE]; // empty while sharing is still to be tried
    unsigned score;             // without what sharing adds
    cl_uint compute_units;
    bool is_inline, failed;
};

struct search {
    const struct cl *cl;
    const struct gl *gl;
    const clgl_params *params;
    struct candidate list[MAX_DEVICES];
    size_t count;
    char seen[2 * NAME_SIZE]; // the devices passed over, for the error
};

typedef cl_int(CL_API_CALL *get_gl_context_info)(const cl_context_properties *, cl_gl_context_info,
                                                 size_t, void *, size_t *);

static void fill_properties(const struct gl *gl, cl_platform_id platform, bool sharing,
                            cl_context_properties properties[7])
{
    const struct window *window = &gl->window;
    const cl_context_properties all[7] = {
        CL_CONTEXT_PLATFORM,         (cl_context_properties)platform,
        CL_GL_CONTEXT_KHR,           (cl_context_properties)window->context,
        window->system->cl_property, (cl_context_properties)window->display,
    };
    memset(properties, 0, sizeof all);
    memcpy(properties, all, sizeof all[0] * (sharing ? 6 : 2));
}

// ocl-icd refuses a platform that is not registered. With none named, it goes by the device.
static void fit_properties_to_inline(uint32_t flags, cl_context_properties properties[7])
{
    const bool sharing = properties[2] != 0;
    memmove(properties, properties + 2, 4 * sizeof *properties);
    properties[4] = sharing && (flags & CLGL_ONE_THREAD) ? CLGLI_CONTEXT_ONE_THREAD : 0;
    properties[5] = properties[4] ? CL_TRUE : 0;
}

static clgl_status claims_sharing(const struct search *search, const struct candidate *candidate)
{
    const struct cl_api *fn = &search->cl->fn;

    // ocl-icd would refuse the query below.
    if (candidate->is_inline)
        return search->gl->fn.VERSION_4_3
                   ? CLGL_OK
                   : FAIL(CLGL_ERROR_UNAVAILABLE,
                          "the inline device runs only in a context of GL 4.3 or later");
    if (!clgli_cl_lists_sharing(fn, candidate->platform, candidate->device))
        return CLGL_ERROR_UNAVAILABLE;
    const get_gl_context_info query =
        (get_gl_context_info)clgli_cl_function(fn, candidate->platform, "clGetGLContextInfoKHR");
    if (!query)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL platform lacks clGetGLContextInfoKHR");

    cl_context_properties properties[7];
    fill_properties(search->gl, candidate->platform, true, properties);
    cl_device_id current = NULL;
    const cl_int error =
        query(properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof current, &current, NULL);
    if (cl_status("clGetGLContextInfoKHR", error) != CLGL_OK)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL driver does not share with this %s context: %s",
                    search->gl->window.system->name, clgli_cause());
    struct cl_quirks quirks;
    TRY(clgli_cl_find_quirks(fn, candidate->platform, candidate->device, &quirks));
    if (current != candidate->device && !quirks.names_first_device)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL device does not drive the GL context");
    return CLGL_OK;
}

static void rate(const struct search *search, struct candidate *candidate)
{
    const struct cl_api *fn = &search->cl->fn;
    cl_device_type type = CL_DEVICE_TYPE_CPU;
    fn->clGetDeviceInfo(candidate->device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    fn->clGetDeviceInfo(candidate->device, CL_DEVICE_MAX_COMPUTE_UNITS,
                        sizeof candidate->compute_units, &candidate->compute_units, NULL);
    if (type & CL_DEVICE_TYPE_GPU)
        candidate->score |= SCORE_GPU;
    if (!(type & CL_DEVICE_TYPE_CPU))
        candidate->score |= SCORE_NOT_CPU;

    // A software renderer is no reason to pass over a GPU.
    if (!(type & CL_DEVICE_TYPE_CPU) && clgli_contains(search->gl->renderer, candidate->name))
        candidate->score |= SCORE_SAME_NAME;
    uint8_t uuid[UUID_SIZE];
    if (!(type & CL_DEVICE_TYPE_CPU) &&
        clgli_cl_uuid(fn, candidate->platform, candidate->device, uuid) &&
        clgli_gl_has_uuid(search->gl, uuid))
        candidate->score |= SCORE_SAME_UUID;

    if (claims_sharing(search, candidate) == CLGL_OK)
        candidate->score |= SCORE_DRIVES_GL;
    else
        snprintf(candidate->no_sharing, sizeof candidate->no_sharing, "%s", clgli_cause());
}

// The reason that a device cannot be used, or NULL.
static const char *objection(const struct search *search, const struct candidate *candidate)
{
    const struct cl_api *fn = &search->cl->fn;
    const char *wanted = search->params->device_name;
    if (wanted && *wanted && !clgli_contains(candidate->name, wanted) &&
        !(candidate->score & SCORE_NAMED_DRIVER))
        return "";

    char version[NAME_SIZE] = "";
    cl_bool available = CL_TRUE;
    fn->clGetDeviceInfo(candidate->device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    fn->clGetDeviceInfo(candidate->device, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL);
    if (strncmp(version, "OpenCL 1.0", 10) == 0 || strncmp(version, "OpenCL 1.1", 10) == 0)
        return ", older than OpenCL 1.2";
    return available ? NULL : ", not available";
}

static clgl_status consider(struct search *search, cl_device_id device)
{
    const struct cl *cl = search->cl;
    if (search->count == MAX_DEVICES)
        return CLGL_OK;
    struct candidate *candidate = &search->list[search->count];
    *candidate = (struct candidate){.device = device};
    TRY(CALL_CL(cl, clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof candidate->platform,
                &candidate->platform, NULL));

    char platform_name[NAME_SIZE] = "";
    cl->fn.clGetDeviceInfo(device, CL_DEVICE_NAME, NAME_SIZE - 1, candidate->name, NULL);
    cl->fn.clGetPlatformInfo(candidate->platform, CL_PLATFORM_NAME, NAME_SIZE - 1, platform_name,
                             NULL);
    candidate->is_inline = clgli_is_inline(&cl->fn, candidate->platform);
    const char *wanted = search->params->device_name;
    if (wanted && *wanted && clgli_cl_is_called(&cl->fn, candidate->platform, wanted))
        candidate->score |= SCORE_NAMED_DRIVER;
    const char *reason = objection(search, candidate);
    if (reason) {
        const size_t used = strlen(search->seen);
        snprintf(search->seen + used, sizeof search->seen - used, "%s%.100s (%.100s%s)",
                 used ? "; " : "", candidate->name, platform_name, reason);
        return CLGL_OK;
    }
    rate(search, candidate);
    search->count++;
    return CLGL_OK;
}

// A platform or a device that fails to answer is passed over: the next may work.
static void consider_all(struct search *search)
{
    const struct cl_api *fn = &search->cl->fn;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (fn->clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return;
    for (size_t p = 0; p < min_size(platform_count, MAX_PLATFORMS); p++) {
        cl_device_id devices[MAX_DEVICES];
        cl_uint count = 0;
        if (fn->clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count) !=
            CL_SUCCESS)
            continue;
        for (size_t d = 0; d < min_size(count, MAX_DEVICES); d++)
            consider(search, devices[d]);
    }
}

static clgl_status consider_context(struct cl *cl, struct search *search, cl_context context,
                                    cl_device_id only)
{
    cl_device_id devices[MAX_DEVICES] = {0};
    size_t size = 0;
    TRY(CALL_CL(search->cl, clGetContextInfo, context, CL_CONTEXT_DEVICES, sizeof devices, devices,
                &size));
    cl->has_other_devices = size > sizeof devices[0];
    bool found = false;
    for (size_t i = 0; i < size / sizeof devices[0]; i++) {
        if (only && devices[i] != only)
            continue;
        found = true;
        TRY(consider(search, devices[i]));
    }
    if (!found)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "the device or queue in params is not of its context; pass the queue alone");
    return CLGL_OK;
}

static clgl_status no_device(const struct search *search)
{
    const char *wanted = search->params->device_name;
    if (!search->seen[0])
        return FAIL(CLGL_ERROR_NO_DEVICE,
                    "there is no OpenCL device; install the GPU's OpenCL driver, or PoCL");
    if (wanted && *wanted)
        return FAIL(CLGL_ERROR_NO_DEVICE,
                    "no usable OpenCL device matches \"%.64s\"; set CLGL_DEVICE to part of: %s",
                    wanted, search->seen);
    return FAIL(CLGL_ERROR_NO_DEVICE, "no OpenCL device is usable: %s", search->seen);
}

static uint64_t rank(const struct search *search, const struct candidate *candidate)
{
    const clgl_params *params = search->params;
    const bool needed = params->route == CLGL_ROUTE_NATIVE || params->sync == CLGL_SYNC_EVENT ||
                        params->sync == CLGL_SYNC_IMPLICIT;
    uint64_t score = candidate->score;
    if (!candidate->no_sharing[0])
        score |= SCORE_SHARES | (needed ? SCORE_NEEDED : 0);
    return score << 32 | candidate->compute_units;
}

static struct candidate *best(struct search *search)
{
    struct candidate *found = NULL;
    for (size_t i = 0; i < search->count; i++) {
        struct candidate *candidate = &search->list[i];
        if (!candidate->failed && (!found || rank(search, candidate) > rank(search, found)))
            found = candidate;
    }
    return found;
}

static void take(struct cl *cl, const struct search *search, const struct candidate *candidate)
{
    const struct gl *gl = search->gl;
    const bool sharing = !candidate->no_sharing[0];
    cl->platform = candidate->platform;
    cl->device = candidate->device;
    cl->shares_with = sharing ? gl->window.context : NULL;
    memcpy(cl->name, candidate->name, sizeof cl->name);
    memcpy(cl->no_sharing, candidate->no_sharing, sizeof cl->no_sharing);
    fill_properties(gl, candidate->platform, sharing, cl->properties);
    cl->is_inline = candidate->is_inline;
    if (cl->is_inline)
        fit_properties_to_inline(search->params->flags, cl->properties);
}

// The inline device is taken by its name, or for want of any other.
static clgl_status gather(struct cl *cl, struct search *search)
{
    const char *wanted = search->params->device_name ? search->params->device_name : "";
    cl_device_id device = search->params->device;
    if (device)
        return consider(search, device);
    if (clgli_names_inline(wanted)) {
        TRY(clgli_inline_load(&cl->fn, &device));
        return consider(search, device);
    }
    consider_all(search);
    if (search->count || *wanted)
        return CLGL_OK;
    if (clgli_inline_load(&cl->fn, &device) == CLGL_OK)
        return consider(search, device);
    struct saved_cause no_inline;
    clgli_save_cause(&no_inline);
    const clgl_status status = no_device(search);
    return FAIL(status, "%s; %s", clgli_cause(), no_inline.text);
}

// Any error means the next candidate, which may be the same device without sharing.
static clgl_status create_context(struct cl *cl, struct search *search)
{
    TRY(gather(cl, search));
    if (search->count == 0)
        return no_device(search);

    clgl_status status = CLGL_ERROR_NO_DEVICE;
    for (struct candidate *next = best(search); next; next = best(search)) {
        take(cl, search, next);
        cl_int error = CL_SUCCESS;
        cl_context context =
            cl->fn.clCreateContext(cl->properties, 1, &cl->device, NULL, NULL, &error);
        status = cl_made("clCreateContext", context, error);
        if (status == CLGL_OK) {
            cl->context = context;
            return CLGL_OK;
        }
        next->failed = !cl->shares_with;
        snprintf(next->no_sharing, sizeof next->no_sharing, "with the GL properties, %s",
                 clgli_cause());
    }
    return FAIL(status, "no context can be made on %s: %s", cl->name, clgli_cause());
}

static clgl_status find_gl_property(const struct cl *cl, cl_context context, void **gl_context)
{
    cl_context_properties properties[MAX_PROPERTIES] = {0};
    // PoCL crashes when it copies the properties of a context that has none.
    size_t size = 0;
    TRY(CALL_CL(cl, clGetContextInfo, context, CL_CONTEXT_PROPERTIES, 0, NULL, &size));
    if (size <= sizeof *properties)
        return CLGL_OK;
    TRY(CALL_CL(cl, clGetContextInfo, context, CL_CONTEXT_PROPERTIES, sizeof properties, properties,
                NULL));
    for (size_t i = 0; i + 1 < MAX_PROPERTIES && properties[i]; i += 2)
        if (properties[i] == CL_GL_CONTEXT_KHR)
            *gl_context = (void *)properties[i + 1];
    return CLGL_OK;
}

static clgl_status adopt_context(struct cl *cl, struct search *search)
{
    const clgl_params *params = search->params;
    cl_context context = params->context;
    cl_device_id device = params->device;
    if (params->queue && !context)
        TRY(CALL_CL(cl, clGetCommandQueueInfo, params->queue, CL_QUEUE_CONTEXT, sizeof context,
                    &context, NULL));
    if (params->queue && !device)
        TRY(CALL_CL(cl, clGetCommandQueueInfo, params->queue, CL_QUEUE_DEVICE, sizeof device,
                    &device, NULL));
    TRY(consider_context(cl, search, context, device));
    const struct candidate *chosen = best(search);
    if (!chosen)
        return no_device(search);
    take(cl, search, chosen);

    void *gl_context = NULL;
    TRY(find_gl_property(cl, context, &gl_context));
    if (cl->shares_with && !gl_context)
        snprintf(cl->no_sharing, sizeof cl->no_sharing,
                 "the adopted CL context was made without the GL properties; see "
                 "clgl_choose_device");
    if (cl->shares_with)
        cl->shares_with = gl_context;

    TRY(CALL_CL(cl, clRetainContext, context));
    cl->context = context;
    return CLGL_OK;
}

clgl_status clgli_choose_device(struct cl *cl, const struct gl *gl, const clgl_params *params)
{
    struct search *search = calloc(1, sizeof *search);
    if (!search)
        return FAIL_MEMORY();
    search->cl = cl;
    search->gl = gl;
    search->params = params;
    const clgl_status status =
        params->context || params->queue ? adopt_context(cl, search) : create_context(cl, search);
    free(search);
    return status;
}
