// When commands run, and how their ends become known. The stream keeps GL's work in order, so a
// command is issued as soon as all that it waits for has been, and commands end in that order.
// All but the flush and the drain need the context's lock, and those that may wait need it just
// once.
#ifndef CLGL_INLINE_SCHEDULE_H
#define CLGL_INLINE_SCHEDULE_H

#include "inline/event.h"

enum until {
    UNTIL_ENQUEUED,
    UNTIL_ISSUED,
    UNTIL_ENDED,
};

// Takes a command, whose edges are set, and holds it until its end.
void schedule_add(cl_event command);
// The same for an event with no queue, which ends with the work that has just been issued.
void schedule_add_issued(cl_event event);
void schedule_user_event(cl_event event, cl_int status);

// Whether it waits, through any others, for a user event that is not set.
bool schedule_is_held(cl_event command);

// Asks GL which commands it has done, and ends those.
void schedule_collect(cl_context context, const struct gl *gl);
// Issues the commands that are ready. Without `gl` they fail, as do those in flight.
void schedule_run(cl_context context, const struct gl *gl);
// The same for a thread of the program's, which without `gl` leaves it to the worker.
void schedule_advance(cl_context context, const struct gl *gl);
// Saving GL's state and leaving a fence cost more than a small dispatch, so the launches of a quick
// burst are issued many at a time. This says whether the next may be left for a later launch, any
// other command, or schedule_flush to issue.
bool schedule_may_gather(cl_context context);
// In place of schedule_advance, for a launch, with that answer. One that gathers needs no `gl`.
void schedule_launch(cl_context context, bool gathers, const struct gl *gl);
// Issues those that were left. It takes the lock itself.
cl_int schedule_flush(cl_context context);
// Waits a while for GL, without the lock.
void schedule_await(cl_context context, const struct gl *gl, uint64_t nanoseconds);

// Fails only for a breach of CLGL_ONE_THREAD.
cl_int schedule_wait(cl_event event, enum until until);
// Brings its status up to date, or sees to it that a later call will.
void schedule_poll(cl_event event);
// Its callbacks must come with no further call.
void schedule_watch(cl_event event);
// For when the program may never call again: what was issued must end, to free what it holds.
void schedule_drain(cl_context context);

// For a command that is being issued, and reads host memory that an earlier one may be filling.
void schedule_await_host(cl_context context, const struct gl *gl, const void *host, size_t size);

#endif
