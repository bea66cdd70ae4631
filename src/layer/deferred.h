// A hand-off that must wait. The end of the commands before it makes a job of the GL thread's due,
// which moves the objects and then sets a user event. The hand-off's own event, and with it all
// that follows on the queue, waits for that.
#ifndef CLGL_LAYER_DEFERRED_H
#define CLGL_LAYER_DEFERRED_H

#include "layer/move.h"
#include "layer/queues.h"
#include "layer/user_events.h"

// Copies `move`, and takes over the reference to `ready`. `kind` is that of the command that stands
// for the hand-off on the queue. `event` may be NULL.
cl_int defer_move(struct queue *queue, const struct move *move, cl_event ready,
                  enum command_kind kind, cl_event *event);

// Sets a user event of the program's, and gives the releases that this thread made behind it a
// moment to end.
cl_int set_and_await(struct context *context, cl_event user_event, cl_int status);

#endif
