#include "session.h"

#include "bench.cl.h"
#include "cli.h"
#include "describe.h"
#include "methods/cuda_driver.h"
#include "run.h"

#include <CL/cl_gl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void match_device(cl_device_id device, void *user)
{
    struct session *session = user;
    cJSON *names = describe_cl(device, NULL);
    if (!session->device && !strcmp(cli_get_text(names, "device", ""), session->desc.device) &&
        !strcmp(cli_get_text(names, "platform", ""), session->desc.platform))
        session->device = device;
    cJSON_Delete(names);
}

// PoCL ends the process in its GL entry points, so the extension string decides first. NVIDIA's
// has only cl_khr_gl_event.
static bool check_sharing(struct session *session, const cl_context_properties *properties)
{
    cl_device_id device = session->device;
    cl_int(CL_API_CALL * get_info)(const cl_context_properties *, cl_gl_context_info, size_t,
                                   void *, size_t *) = NULL;
    if (cl_device_has(device, "cl_khr_gl_sharing") || cl_device_has(device, "cl_khr_gl_event")) {
        void *address = clGetExtensionFunctionAddressForPlatform(cl_device_platform(device),
                                                                 "clGetGLContextInfoKHR");
        memcpy(&get_info, &address, sizeof address);
    }
    if (!get_info) {
        snprintf(session->no_sharing, REASON_SIZE, "the CL device lacks cl_khr_gl_sharing");
        return false;
    }
    cl_device_id current = NULL;
    cl_int error =
        get_info(properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof current, &current, NULL);
    if (error == CL_SUCCESS && current)
        return true;
    snprintf(session->no_sharing, REASON_SIZE,
             "the CL driver does not share with this %s context (clGetGLContextInfoKHR gave %d%s)",
             context_system_name(session->gl), error, error ? "" : " and no device");
    return false;
}

static clgl_params own_params(const struct session *session)
{
    return (clgl_params){.flags = session->desc.one_thread ? CLGL_ONE_THREAD : 0};
}

// Before any other call, so that it pays for loading the device. It ends with a round trip of data.
static void time_creation(struct session *session)
{
    const clgl_params params = own_params(session);
    clgl_bridge *bridge = NULL;
    const double start = now_us();
    if (clgl_create(&params, &bridge) == CLGL_OK)
        session->create_us = now_us() - start;
    clgl_destroy(bridge);
}

static bool choose_device(struct session *session, clgl_device_choice *choice)
{
    if (session->desc.through_layer) {
        for_each_cl_device(match_device, session);
        if (!session->device)
            snprintf(session->no_cl, REASON_SIZE, "the CL device is missing under the layer");
        return session->device != NULL;
    }
    const clgl_params params = own_params(session);
    if (clgl_choose_device(&params, choice) != CLGL_OK)
        cli_copy_text(session->no_cl, REASON_SIZE, clgl_last_error());
    session->device = choice->device;
    return session->device != NULL;
}

static cl_int create_context(struct session *session, const clgl_device_choice *choice)
{
    cl_int error = CL_SUCCESS;
    // Only the inline device goes without its platform, which the loader would refuse.
    if (choice->device && choice->properties[0] != CL_CONTEXT_PLATFORM) {
        session->context =
            clCreateContext(choice->properties, 1, &session->device, NULL, NULL, &error);
        return error;
    }
    cl_context_properties properties[7] = {
        CL_CONTEXT_PLATFORM, (cl_context_properties)cl_device_platform(session->device)};
    context_cl_properties(session->gl, properties + 2);
    if (check_sharing(session, properties)) {
        session->context = clCreateContext(properties, 1, &session->device, NULL, NULL, &error);
        if (session->context)
            return CL_SUCCESS;
        snprintf(session->no_sharing, REASON_SIZE, "clCreateContext with GL sharing gave %d",
                 error);
    }
    properties[2] = 0;
    session->context = clCreateContext(properties, 1, &session->device, NULL, NULL, &error);
    return error;
}

static cl_program build_program(struct session *session, cl_int *error)
{
    const char *source = bench_cl;
    cl_program program = clCreateProgramWithSource(session->context, 1, &source, NULL, error);
    if (program)
        *error = clBuildProgram(program, 1, &session->device, NULL, NULL, NULL);
    return program;
}

static cl_int build_kernels(struct session *session)
{
    static const char *const names[KERNEL_COUNT] = {
        "bench_step",     "bench_long_step", "bench_copy",      "bench_paint_f",   "bench_paint_i",
        "bench_paint_ui", "bench_inspect_f", "bench_inspect_i", "bench_inspect_ui"};
    cl_int error = CL_SUCCESS;
    cl_program program = build_program(session, &error);
    // The rounds use the second build, and so check it.
    if (!error && session->desc.on_inline) {
        clReleaseProgram(program);
        const double start = now_us();
        program = build_program(session, &error);
        session->build_us = now_us() - start;
    }
    if (!program)
        return error;
    // A device without images has no kernels for them.
    for (size_t k = 0; k < KERNEL_COUNT && !error; k++)
        session->kernels[k] = clCreateKernel(program, names[k], k >= KERNEL_PAINT ? NULL : &error);
    clReleaseProgram(program);
    return error;
}

static void close_cl(struct session *session)
{
    for (size_t k = 0; k < KERNEL_COUNT; k++) {
        if (session->kernels[k])
            clReleaseKernel(session->kernels[k]);
        session->kernels[k] = NULL;
    }
    if (session->queue)
        clReleaseCommandQueue(session->queue);
    if (session->context)
        clReleaseContext(session->context);
    session->queue = NULL;
    session->context = NULL;
    session->device = NULL;
}

static void open_cl(struct session *session)
{
    if (session->desc.on_inline)
        time_creation(session);
    clgl_device_choice choice = {0};
    if (!choose_device(session, &choice))
        return;
    const char *step = "creating a CL context";
    cl_int error = create_context(session, &choice);
    if (!error)
        session->queue = clCreateCommandQueue(session->context, session->device, 0, &error);
    if (!error) {
        step = "building the kernels";
        error = build_kernels(session);
    }
    if (error) {
        snprintf(session->no_cl, REASON_SIZE, "%s gave error %d", step, error);
        close_cl(session);
    }
}

// A power of two, which meets any alignment.
static size_t largest_piece(void)
{
    GLint64 block = 0;
    GLint groups = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block);
    glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 0, &groups);
    GLint64 piece = 1 << 30;
    while (piece > 1 << 24 && (piece > block || piece / 16 / GROUP_SIZE > groups))
        piece /= 2;
    return (size_t)piece;
}

bool session_open(struct session *session, const struct session_desc *desc,
                  char reason[REASON_SIZE])
{
    *session = (struct session){.desc = *desc, .create_us = NAN, .build_us = NAN};
    session->gl = context_create(&(struct context_desc){.system = desc->system});
    if (!session->gl) {
        snprintf(reason, REASON_SIZE, "no OpenGL context: %s", context_error());
        return false;
    }
    if (!GLAD_GL_VERSION_4_3) {
        snprintf(reason, REASON_SIZE,
                 "the rounds use compute shaders, which need OpenGL 4.3; this driver has %s",
                 (const char *)glGetString(GL_VERSION));
        return false;
    }
    context_parse_system(context_system_name(session->gl), &session->desc.system);
    session->gl_piece = largest_piece();
    session->scratch = cli_alloc(SCRATCH_BYTES, 1);
    glGenVertexArrays(1, &session->vertex_array);
    open_cl(session);
    return true;
}

void session_close(struct session *session)
{
    for (size_t i = 0; i < session->bridge_count; i++)
        clgl_destroy(session->bridges[i].bridge);
    cuda_close(session->cuda);
    close_cl(session);
    free(session->bridges);
    free(session->scratch);
    if (session->gl)
        context_destroy(session->gl);
}

static struct bridge_entry *add_bridge(struct session *session, const clgl_params *params)
{
    session->bridges = cli_grow(session->bridges, session->bridge_count, sizeof *session->bridges);
    struct bridge_entry *entry = &session->bridges[session->bridge_count++];
    *entry = (struct bridge_entry){.params = *params};
    if (!session->context && !(params->flags & CLGL_GL_ONLY))
        cli_copy_text(entry->reason, REASON_SIZE, session->no_cl);
    else if (clgl_create(params, &entry->bridge) != CLGL_OK)
        cli_copy_text(entry->reason, REASON_SIZE, clgl_last_error());
    return entry;
}

clgl_bridge *session_bridge(struct session *session, clgl_route route, clgl_sync sync,
                            uint32_t flags, const char **reason)
{
    clgl_params params = {.flags = flags};
    if (!(flags & CLGL_GL_ONLY)) {
        params.route = route ? route : session->desc.route;
        params.sync = route ? sync : session->desc.sync;
        params.device = session->device;
        params.context = session->context;
    }
    struct bridge_entry *entry = NULL;
    for (size_t i = 0; i < session->bridge_count && !entry; i++) {
        const clgl_params *made = &session->bridges[i].params;
        if (made->route == params.route && made->sync == params.sync && made->flags == flags)
            entry = &session->bridges[i];
    }
    if (!entry)
        entry = add_bridge(session, &params);
    *reason = entry->reason;
    return entry->bridge;
}

bool session_has_gpu(const struct session *session)
{
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return session->device && !strstr(renderer, "llvmpipe") && !strstr(renderer, "softpipe") &&
           (cl_device_number(session->device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU);
}
