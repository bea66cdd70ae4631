// Waiting on the host, in the driver or asleep.
#ifndef CLGL_TRANSPORT_WAIT_H
#define CLGL_TRANSPORT_WAIT_H

#include "transport/transport.h"

// Waits for the fence or the event, whichever there is. Gives CLGL_NOT_READY when the time runs
// out. A timeout of 0 polls, and is not counted.
clgl_status clgli_wait(const struct transport *transport, GLsync fence, cl_event event,
                       uint64_t timeout, struct counters *counters);

static inline uint64_t deadline_after(uint64_t now, uint64_t timeout)
{
    return timeout < UINT64_MAX - now ? now + timeout : UINT64_MAX;
}

#endif
