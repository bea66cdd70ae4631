// The frame timer: makes the marks of timeline.h, and reads them once they have arrived.
//
// Queries belong to one GL context, so only the thread that has that context uses the timer, and it
// needs no lock. A hand-off on any other thread only notes that it took place.
#ifndef CLGL_TRANSPORT_TIMER_H
#define CLGL_TRANSPORT_TIMER_H

#include "transport/batch.h"
#include "transport/timeline.h"

// For the current GL context. `gl` is the transport's own. The timer takes over `tick`, a kernel
// of one int that does nothing, or NULL if there is none.
clgl_status clgli_timer_open(struct transport *transport, struct gl *gl, cl_kernel tick,
                             struct timer **timer);
// With the CL queues idle. `gl` is NULL if GL may not be called.
void clgli_timer_close(struct timer *timer, const struct gl *gl);

clgl_status clgli_timer_begin(struct timer *timer);
clgl_status clgli_timer_end(struct timer *timer);
clgl_status clgli_timer_take(struct timer *timer, clgl_times *times);

// The rest are for the steps of a hand-off, and do nothing outside a timed frame.

// Each says what its side does from here on.
void clgli_time_gl(const struct batch *batch, enum activity activity);
void clgli_time_cl(const struct batch *batch, enum activity activity);
// The side goes back to the application's work.
void clgli_time_gl_resumes(const struct batch *batch);
void clgli_time_cl_resumes(const struct batch *batch);

// CL gets the batch's objects, or gives them up, by its direction.
void clgli_time_owner(const struct batch *batch);
// The host has waited for GL, and the queue may still be busy with earlier kernels.
void clgli_time_backlog(const struct batch *batch);
// GL gets a ring's slot, which was filled with that GL context current, or with none.
void clgli_time_slot(const struct batch *batch, const void *filled_in);
void clgli_time_failure(const struct batch *batch);

#endif
