#include "api/bridge.h"

#include "api/params.h"
#include "api/slab.h"
#include "base/log.h"
#include "base/trace.h"
#include "engine/device.h"
#include "transport/timer.h"

#include <stdlib.h>

static const struct gl *usable_gl(const clgl_bridge *bridge)
{
    return bridge->transport.context ? &bridge->gl : NULL;
}

static void free_stopped(clgl_bridge *bridge)
{
    while (bridge->stopped) {
        struct resource *resource = bridge->stopped;
        bridge->stopped = resource->next;
        resource->free(resource, usable_gl(bridge));
    }
}

void clgli_bridge_enter(clgl_bridge *bridge)
{
    clgli_lock(&bridge->lock);
    bridge->transport.context = clgli_gl_current(&bridge->gl);
    if (bridge->transport.context)
        free_stopped(bridge);
}

clgl_status clgli_bridge_enter_gl(clgl_bridge *bridge)
{
    if (!bridge)
        return FAIL_NULL("bridge");
    clgli_bridge_enter(bridge);
    const clgl_status status = clgli_bridge_require_gl(bridge);
    if (status != CLGL_OK)
        clgli_bridge_leave(bridge);
    return status;
}

void clgli_bridge_leave(clgl_bridge *bridge)
{
    clgli_unlock(&bridge->lock);
}

clgl_status clgli_bridge_require_gl(clgl_bridge *bridge)
{
    assert(clgli_is_locked(&bridge->lock));
    return bridge->transport.context ? CLGL_OK : clgli_gl_explain_absence(&bridge->gl);
}

clgl_status clgli_bridge_require_cl(const clgl_bridge *bridge)
{
    if (!bridge->cl.context)
        return FAIL(CLGL_ERROR_NO_DEVICE,
                    "the bridge has no CL device; create it without CLGL_GL_ONLY");
    return CLGL_OK;
}

void clgli_resource_add(struct resource *resource)
{
    clgl_bridge *bridge = resource->bridge;
    assert(clgli_is_locked(&bridge->lock));
    resource->previous = NULL;
    resource->next = bridge->resources;
    if (resource->next)
        resource->next->previous = resource;
    bridge->resources = resource;
}

static void stop_resource(clgl_bridge *bridge, struct resource *resource)
{
    if (resource->next)
        resource->next->previous = resource->previous;
    if (bridge->resources == resource)
        bridge->resources = resource->next;
    else
        resource->previous->next = resource->next;
    if (resource->stop)
        resource->stop(resource, usable_gl(bridge));
    resource->next = bridge->stopped;
    bridge->stopped = resource;
}

void clgli_resource_destroy(struct resource *resource)
{
    clgl_bridge *bridge = resource->bridge;
    clgli_bridge_enter(bridge);
    stop_resource(bridge, resource);
    if (bridge->transport.context)
        free_stopped(bridge);
    clgli_bridge_leave(bridge);
}

static clgl_status open_bridge(clgl_bridge *bridge, const clgl_params *params, const char *unforce)
{
    bridge->transport = (struct transport){
        .gl = &bridge->gl,
        .cl = &bridge->cl,
        .counters = &bridge->counters,
        .sleep_in_waits = params->flags & CLGL_SLEEP_IN_WAITS,
        .sync_is_forced = params->sync != CLGL_SYNC_AUTO,
        .lock = &bridge->lock,
    };
    bridge->methods.transport = &bridge->transport;
    bridge->gl.unconditional = params->flags & CLGL_NO_CONDITIONAL_RENDER;
    TRY(clgli_gl_open(&bridge->gl));
    bridge->transport.context = bridge->gl.window.context;
    LOG("GL is %s, under %s", bridge->gl.renderer, bridge->gl.window.system->name);
    if (params->flags & CLGL_GL_ONLY)
        return CLGL_OK;

    bridge->methods.forced_route = params->route;
    bridge->methods.forced_sync = params->sync;
    TRY(clgli_choose_device(&bridge->cl, &bridge->gl, params));
    TRY(clgli_cl_open(&bridge->cl, params->queue, params->flags & CLGL_PROFILING));
    LOG("CL is %s", bridge->cl.name);
    return clgli_method_choose(&bridge->methods, unforce);
}

clgl_status clgli_bridge_create(const struct cl_api *cl, const clgl_params *params,
                                const char *unforce, clgl_bridge **bridge)
{
    *bridge = NULL;
    TRY(clgli_params_check(params));
    clgl_bridge *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    clgli_mutex_init(&made->lock);
    made->cl.fn = *cl;

    clgli_lock(&made->lock);
    const clgl_status status = open_bridge(made, params, unforce);
    clgli_unlock(&made->lock);
    if (status == CLGL_OK) {
        *bridge = made;
        return CLGL_OK;
    }
    struct saved_cause cause;
    clgli_save_cause(&cause);
    clgl_destroy(made);
    return FAIL(status, "%s", cause.text);
}

void clgl_destroy(clgl_bridge *bridge)
{
    if (!bridge)
        return;
    clgli_bridge_enter(bridge);
    const struct gl *gl = usable_gl(bridge);
    while (bridge->resources)
        stop_resource(bridge, bridge->resources);
    clgli_cl_finish(&bridge->cl, bridge->cl.queue);
    clgli_cl_finish(&bridge->cl, bridge->cl.service);
    free_stopped(bridge);

    clgli_timer_close(bridge->timer, gl);
    clgli_transport_close(&bridge->transport, gl);
    clgli_method_close(&bridge->methods);
    clgli_cl_close(&bridge->cl);
    clgli_gl_close(&bridge->gl, gl != NULL);
    if (bridge->counters.tracing)
        clgli_trace_close();
    clgli_bridge_leave(bridge);
    clgli_mutex_destroy(&bridge->lock);
    clgli_slab_close(bridge);
    free(bridge->uses);
    free(bridge);
}
