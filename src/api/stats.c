// Telling the application what happens: statistics and the log.
#include "api/bridge.h"
#include "base/trace.h"

#include <stdarg.h>
#include <stdio.h>

static void count_time(clgl_bridge *bridge, enum counter counter, const char *name, uint64_t start)
{
    const uint64_t end = clgli_now();
    count_up(bridge, counter, end - start);
    if (bridge->tracing)
        clgli_trace(name, start, end);
}

void clgli_count_handoff(clgl_bridge *bridge, const char *name, uint64_t start)
{
    count_time(bridge, COUNTER_HANDOFF_NS, name, start);
}

void clgli_count_wait(clgl_bridge *bridge, const char *name, uint64_t start)
{
    count_up(bridge, COUNTER_WAITS, 1);
    count_time(bridge, COUNTER_WAIT_NS, name, start);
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
    };
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        *fields[i] = atomic_load_explicit(&bridge->counters[i], memory_order_relaxed);
    return CLGL_OK;
}

void clgl_reset_stats(clgl_bridge *bridge)
{
    for (size_t i = 0; bridge && i < COUNTER_COUNT; i++)
        atomic_store_explicit(&bridge->counters[i], 0, memory_order_relaxed);
}
