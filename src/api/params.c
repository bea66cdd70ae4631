#include "api/params.h"

#include "base/text.h"
#include "base/variables.h"
#include "transport/route/table.h"

static clgl_status route_from_variable(const char *name, clgl_route *route)
{
    const char *value = clgli_variable(name);
    if (!value)
        return CLGL_OK;
    for (*route = CLGL_ROUTE_AUTO; clgl_route_name(*route); ++*route)
        if (clgli_same_word(value, clgl_route_name(*route)))
            return CLGL_OK;
    return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                "%s is \"%.64s\"; set it to external, native, mapped, copy or auto", name, value);
}

static clgl_status sync_from_variable(const char *name, clgl_sync *sync)
{
    const char *value = clgli_variable(name);
    if (!value)
        return CLGL_OK;
    for (*sync = CLGL_SYNC_AUTO; clgl_sync_name(*sync); ++*sync)
        if (clgli_same_word(value, clgl_sync_name(*sync)))
            return CLGL_OK;
    return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                "%s is \"%.64s\"; set it to semaphore, event, implicit, finish or auto", name,
                value);
}

clgl_status clgli_params_read_method(const char *route_variable, const char *sync_variable,
                                     clgl_params *params)
{
    TRY(route_from_variable(route_variable, &params->route));
    return sync_from_variable(sync_variable, &params->sync);
}

clgl_status clgli_params_from_environment(clgl_params *params)
{
    if (params->flags & CLGL_GL_ONLY)
        return CLGL_OK;
    const clgl_params own = *params;
    TRY(clgli_params_read_method("CLGL_ROUTE", "CLGL_SYNC", params));

    // The user must be able to get round a driver with one variable, so the program's half of
    // the pair gives way if the two do not go together.
    if (params->route && params->sync && !route_has_sync(params->route, params->sync)) {
        if (params->route != own.route && !clgli_variable("CLGL_SYNC"))
            params->sync = CLGL_SYNC_AUTO;
        else if (params->sync != own.sync && !clgli_variable("CLGL_ROUTE"))
            params->route = CLGL_ROUTE_AUTO;
    }
    if (clgli_variable("CLGL_DEVICE")) {
        params->device_name = clgli_variable("CLGL_DEVICE");
        if (!params->context && !params->queue)
            params->device = NULL;
    }
    return CLGL_OK;
}

clgl_status clgli_params_check(const clgl_params *params)
{
    const uint32_t known = CLGL_GL_ONLY | CLGL_SLEEP_IN_WAITS | CLGL_NO_CONDITIONAL_RENDER |
                           CLGL_ONE_THREAD | CLGL_PROFILING;
    TRY(CHECK_ENUM(clgl_route, params->route, ROUTE_COUNT - 1));
    TRY(CHECK_ENUM(clgl_sync, params->sync, SYNC_COUNT - 1));
    if (params->flags & ~known)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "0x%X is no flag of clgl_params",
                    params->flags & ~known);
    return clgli_check_reserved("clgl_params", params->reserved32, params->reserved,
                                COUNT(params->reserved));
}
