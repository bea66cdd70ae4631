// CLGL_DEBUG's watch on what CL writes: it keeps the bytes of the cl_mem at each change of hands,
// and logs those that changed when they should not have. It is only an aid, so its own failures
// fail no hand-off.
//
// On most routes GL writes to the very same memory. So only on `copy` can it tell that CL wrote
// without an acquire, or outside the acquired range.
#ifndef CLGL_TRANSPORT_WATCH_H
#define CLGL_TRANSPORT_WATCH_H

#include "transport/batch.h"

// For new storage. Any storage may be passed to `stop`, which looks for a write one last time.
void clgli_watch_start(struct transport *transport, struct storage *storage);
void clgli_watch_stop(struct transport *transport, struct storage *storage, bool acquired);

// Round the acquire's own writes to the cl_mem. These do not wait, as a user event that the caller
// has yet to set may hold the queue.
void clgli_watch_before_acquire(const struct batch *batch);
void clgli_watch_after_acquire(const struct batch *batch);

// Waits for the queue, and reports.
void clgli_watch_before_release(const struct batch *batch);
void clgli_watch_after_release(const struct batch *batch);

#endif
