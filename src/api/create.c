// The two calls that reach the OpenCL loader. The layer, which sits below the loader, is built
// without this file.
#include "api/bridge.h"
#include "api/params.h"
#include "base/log.h"
#include "base/trace.h"
#include "base/variables.h"
#include "engine/device.h"

#include <string.h>

static any_function find(void *loader, const char *name)
{
    const any_function function = clgli_library_symbol(NULL, name);
    return function ? function : clgli_library_symbol(loader, name);
}

static struct cl_api loader_functions(void)
{
    struct cl_api fn;
#define LINKED(name) fn.name = name;
    CLGLI_CL_1_2_FUNCTIONS(LINKED)

    // Linking these would shut out older loaders. Python loads the loader outside the global scope.
    void *loader = clgli_library_find("libOpenCL.so.1");
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a type
#define FOUND(X, result, name, parameters)                                                         \
    fn.name = (result(CL_API_CALL *) parameters)find(loader, #name);
    // NOLINTEND(bugprone-macro-parentheses)
    CLGLI_CL_3_0_ROWS(FOUND, )
    clgli_library_close(loader);
    return fn;
}

static clgl_status resolve_params(const clgl_params *given, clgl_params *params)
{
    *params = given ? *given : (clgl_params){0};
    TRY(clgli_params_check(params));
    return clgli_params_from_environment(params);
}

// The watch sees most where CL has memory of its own. A forced method may be what is being
// debugged.
static void choose_for_debugging(clgl_params *params)
{
    if (params->flags & CLGL_GL_ONLY)
        return;
    if (!params->route && (!params->sync || params->sync == CLGL_SYNC_FINISH)) {
        params->route = CLGL_ROUTE_COPY;
        LOG("CLGL_DEBUG forces the route copy, where it can see a write without an acquire");
    } else if (params->route != CLGL_ROUTE_COPY) {
        WARN("with this route or sync forced, CLGL_DEBUG cannot see a write without an acquire; "
             "set CLGL_ROUTE=copy");
    }
}

static clgl_status create(const clgl_params *given, clgl_bridge **bridge)
{
    if (!bridge)
        return FAIL_NULL("bridge");
    *bridge = NULL;
    clgl_params params;
    TRY(resolve_params(given, &params));
    const char *trace = clgli_variable("CLGL_TRACE");
    if (trace)
        TRY(clgli_trace_open(trace));

    const bool debugging = clgli_variable_is_on("CLGL_DEBUG");
    if (debugging)
        choose_for_debugging(&params);

    const struct cl_api fn = loader_functions();
    const clgl_status status = clgli_bridge_create(
        &fn, &params, "unset CLGL_ROUTE and CLGL_SYNC or leave them AUTO in clgl_params", bridge);
    if (status == CLGL_OK) {
        (*bridge)->counters.tracing = trace != NULL;
        (*bridge)->transport.debugging = debugging;
    } else if (trace) {
        clgli_trace_close();
    }
    return status;
}

clgl_status clgl_create(const clgl_params *params, clgl_bridge **bridge)
{
    return report(__func__, create(params, bridge));
}

static clgl_status choose_device(const clgl_params *given, clgl_device_choice *choice)
{
    if (!choice)
        return FAIL_NULL("choice");
    *choice = (clgl_device_choice){0};
    clgl_params params;
    TRY(resolve_params(given, &params));
    if (params.flags & CLGL_GL_ONLY)
        return FAIL(CLGL_ERROR_NO_DEVICE, "CLGL_GL_ONLY chooses no device; leave the flag out");

    struct gl gl = {0};
    struct cl cl = {.fn = loader_functions()};
    clgl_status status = clgli_gl_open(&gl);
    if (status == CLGL_OK)
        status = clgli_choose_device(&cl, &gl, &params);
    if (status == CLGL_OK) {
        choice->platform = cl.platform;
        choice->device = cl.device;
        memcpy(choice->properties, cl.properties, sizeof cl.properties);
    }
    clgli_cl_close(&cl);
    clgli_gl_close(&gl, true);
    return status;
}

clgl_status clgl_choose_device(const clgl_params *params, clgl_device_choice *choice)
{
    return report(__func__, choose_device(params, choice));
}
