#include "transport/counters.h"

#include "base/os.h"
#include "base/trace.h"

void clgli_count(struct counters *counters, enum counter counter, uint64_t amount)
{
    if (counters)
        atomic_fetch_add_explicit(&counters->values[counter], amount, memory_order_relaxed);
}

uint64_t clgli_trace_call(const struct counters *counters, const char *name, uint64_t start)
{
    const uint64_t end = clgli_now();
    if (counters && counters->tracing)
        clgli_trace(name, start, end);
    return end - start;
}

void clgli_count_handoff(struct counters *counters, const char *name, uint64_t start)
{
    clgli_count(counters, COUNTER_HANDOFF_NS, clgli_trace_call(counters, name, start));
}

void clgli_count_wait(struct counters *counters, const char *name, uint64_t start)
{
    clgli_count(counters, COUNTER_WAITS, 1);
    clgli_count(counters, COUNTER_WAIT_NS, clgli_trace_call(counters, name, start));
}
