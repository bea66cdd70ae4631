// What an application can ask of a bridge.
#include "api/bridge.h"
#include "transport/leak.h"

cl_context clgl_context(const clgl_bridge *bridge)
{
    return bridge ? bridge->cl.context : NULL;
}

cl_device_id clgl_device(const clgl_bridge *bridge)
{
    return bridge ? bridge->cl.device : NULL;
}

cl_command_queue clgl_queue(const clgl_bridge *bridge)
{
    return bridge ? bridge->cl.queue : NULL;
}

static clgl_status check_method(clgl_bridge *bridge, clgl_route route, clgl_sync sync,
                                const char **reason)
{
    TRY(CHECK_ENUM(clgl_route, route, ROUTE_COUNT - 1));
    TRY(CHECK_ENUM(clgl_sync, sync, SYNC_COUNT - 1));
    if (route == CLGL_ROUTE_AUTO)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "CLGL_ROUTE_AUTO is no route to check; name one");
    TRY(clgli_bridge_require_cl(bridge));
    clgl_sync found[DIRECTIONS];
    const char *why = clgli_method_try(&bridge->methods, route, sync, found);
    if (!why)
        return CLGL_OK;
    const clgl_status status = clgli_method_status(&bridge->methods, route, why);
    if (status == CLGL_ERROR_UNAVAILABLE)
        *reason = why;
    return FAIL(status, "%s", why);
}

clgl_status clgl_check_method(clgl_bridge *bridge, clgl_route route, clgl_sync sync,
                              const char **reason)
{
    const char *found = NULL;
    clgl_status status = clgli_bridge_enter_gl(bridge);
    if (status == CLGL_OK) {
        status = check_method(bridge, route, sync, &found);
        clgli_bridge_leave(bridge);
    }
    if (reason)
        *reason = found;
    return report(__func__, status);
}

clgl_route clgl_default_route(const clgl_bridge *bridge)
{
    return bridge ? bridge->methods.route : CLGL_ROUTE_AUTO;
}

clgl_sync clgl_default_sync(const clgl_bridge *bridge, clgl_direction direction)
{
    return bridge && (unsigned)direction < DIRECTIONS
               ? clgli_leak_sync(&bridge->transport, bridge->methods.sync[direction])
               : CLGL_SYNC_AUTO;
}

const char *clgl_quirk_name(size_t index)
{
    return clgli_quirk_name(index);
}

const char *clgl_quirk_reason(const clgl_bridge *bridge, const char *name)
{
    return bridge && name ? clgli_quirk_evidence(&bridge->gl.quirks, &bridge->cl.quirks, name)
                          : NULL;
}

clgl_status clgl_get_stats(const clgl_bridge *bridge, clgl_stats *stats)
{
    if (stats)
        *stats = (clgl_stats){0};
    if (!bridge || !stats)
        return report(__func__, FAIL_NULL(bridge ? "stats" : "bridge"));
    uint64_t *const fields[COUNTER_COUNT] = {
        [COUNTER_ACQUIRES] = &stats->acquires,
        [COUNTER_RELEASES] = &stats->releases,
        [COUNTER_HOST_BYTES] = &stats->host_copy_bytes,
        [COUNTER_DEVICE_BYTES] = &stats->device_copy_bytes,
        [COUNTER_WAITS] = &stats->host_waits,
        [COUNTER_WAIT_NS] = &stats->host_wait_ns,
        [COUNTER_HANDOFF_NS] = &stats->handoff_ns,
        [COUNTER_CONVERTED_BYTES] = &stats->host_converted_bytes,
    };
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        *fields[i] = atomic_load_explicit(&bridge->counters.values[i], memory_order_relaxed);
    return CLGL_OK;
}

void clgl_reset_stats(clgl_bridge *bridge)
{
    for (size_t i = 0; bridge && i < COUNTER_COUNT; i++)
        atomic_store_explicit(&bridge->counters.values[i], 0, memory_order_relaxed);
}
