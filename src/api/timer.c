// The frame timer's public calls. The first of them makes the timer.
#include "transport/timer.h"
#include "api/bridge.h"
#include "api/program.h"
#include "base/log.h"

// Without the kernel, the timer still knows GL's parts.
static clgl_status open_timer(clgl_bridge *bridge)
{
    cl_kernel tick = NULL;
    if (bridge->cl.context && !bridge->cl.is_inline &&
        clgli_program_kernel(&bridge->cl, "kernel void tick(int unused) {}", NULL, "tick", &tick) !=
            CLGL_OK)
        WARN("the timer cannot time kernels: %s", clgli_cause());
    return clgli_timer_open(&bridge->transport, &bridge->gl, tick, &bridge->timer);
}

clgl_status clgl_begin_timing(clgl_bridge *bridge)
{
    clgl_status status = clgli_bridge_enter_gl(bridge);
    if (status != CLGL_OK)
        return report(__func__, status);
    if (!bridge->timer)
        status = open_timer(bridge);
    if (status == CLGL_OK)
        status = clgli_timer_begin(bridge->timer);
    clgli_bridge_leave(bridge);
    return report(__func__, status);
}

static clgl_status never_begun(clgl_status status)
{
    return FAIL(status, "no frame has been timed; call clgl_begin_timing first");
}

clgl_status clgl_end_timing(clgl_bridge *bridge)
{
    clgl_status status = clgli_bridge_enter_gl(bridge);
    if (status != CLGL_OK)
        return report(__func__, status);
    status = bridge->timer ? clgli_timer_end(bridge->timer) : never_begun(CLGL_ERROR_OUT_OF_TURN);
    clgli_bridge_leave(bridge);
    return report(__func__, status);
}

clgl_status clgl_take_times(clgl_bridge *bridge, clgl_times *times)
{
    if (!times)
        return report(__func__, FAIL_NULL("times"));
    *times = (clgl_times){0};
    clgl_status status = clgli_bridge_enter_gl(bridge);
    if (status != CLGL_OK)
        return report(__func__, status);
    status = bridge->timer ? clgli_timer_take(bridge->timer, times) : never_begun(CLGL_NOT_READY);
    clgli_bridge_leave(bridge);
    return report(__func__, status);
}
