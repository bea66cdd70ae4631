// A bridge's statistics, and its part in the trace. Any thread may count. NULL counts nothing.
#ifndef CLGL_TRANSPORT_COUNTERS_H
#define CLGL_TRANSPORT_COUNTERS_H

#include "base/util.h"

#include <stdatomic.h>

enum counter {
    COUNTER_ACQUIRES,
    COUNTER_RELEASES,
    COUNTER_HOST_BYTES,
    COUNTER_DEVICE_BYTES,
    COUNTER_WAITS,
    COUNTER_WAIT_NS,
    COUNTER_HANDOFF_NS,
    COUNTER_CONVERTED_BYTES,
    COUNTER_COUNT,
};

struct counters {
    atomic_uint_least64_t values[COUNTER_COUNT];
    bool tracing;
};

void clgli_count(struct counters *counters, enum counter counter, uint64_t amount);

// Each puts the time since `start` in the trace under `name`. The last two count it as well.
uint64_t clgli_trace_call(const struct counters *counters, const char *name, uint64_t start);
void clgli_count_handoff(struct counters *counters, const char *name, uint64_t start);
void clgli_count_wait(struct counters *counters, const char *name, uint64_t start);

#endif
