// Where the host waits, GL still needs a semaphore call to give up imported memory or to take it
// back. Each GL context has a semaphore for that, which it signals and waits for itself.
#ifndef CLGL_TRANSPORT_VISIBILITY_H
#define CLGL_TRANSPORT_VISIBILITY_H

#include "transport/batch.h"

// Before the host waits for GL, or after it has waited for CL.
clgl_status clgli_visibility_step(const struct batch *batch);

// Before Vulkan closes. `gl` is NULL if GL may not be called.
void clgli_visibility_close(struct transport *transport, const struct gl *gl);

#endif
