#include "transport/transport.h"

#include "driver/gl/buffer.h"
#include "driver/vulkan/vulkan.h"
#include "transport/route/table.h"
#include "transport/sync/table.h"
#include "transport/visibility.h"

clgl_status clgli_transport_use_vulkan(struct transport *transport)
{
    assert(clgli_is_locked(transport->lock));
    const struct cl *cl = transport->cl;
    uint8_t uuid[UUID_SIZE], driver[UUID_SIZE] = {0};
    if (!transport->vulkan) {
        if (!clgli_cl_uuid(&cl->fn, cl->platform, cl->device, uuid) ||
            !clgli_gl_has_uuid(transport->gl, uuid))
            return FAIL(CLGL_ERROR_UNAVAILABLE, "GL and CL are not on one device, by their UUIDs");
        transport->gl->fn.GetUnsignedBytevEXT(GL_DRIVER_UUID_EXT, driver);
        TRY(clgli_vulkan_open(uuid, driver, &transport->vulkan));
    }
    transport->vulkan_users++;
    return CLGL_OK;
}

void clgli_transport_drop_vulkan(struct transport *transport, const struct gl *gl)
{
    assert(clgli_is_locked(transport->lock) && transport->vulkan_users);
    if (--transport->vulkan_users)
        return;
    clgli_visibility_close(transport, gl);
    clgli_vulkan_close(transport->vulkan);
    transport->vulkan = NULL;
}

void clgli_transport_close(struct transport *transport, const struct gl *gl)
{
    for (const clgl_sync *sync = clgli_sync_order; *sync; sync++)
        if (transport->sync_state[*sync])
            clgli_syncs[*sync]->close(transport, gl);
    for (const clgl_route *route = clgli_route_order; *route; route++)
        if (transport->route_state[*route])
            clgli_routes[*route]->close(transport, gl);
    assert(!transport->vulkan);
    if (gl && transport->fast_copy.program)
        gl->fn.DeleteProgram(transport->fast_copy.program);
    clgli_buffer_delete(gl, &transport->residency_marker);
}
