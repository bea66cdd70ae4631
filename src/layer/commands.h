// The clEnqueue calls of core OpenCL, and clFinish. The layer notes what each command waits for and
// writes, and keeps it from telling the program of a release whose data GL does not have yet.
#ifndef CLGL_LAYER_COMMANDS_H
#define CLGL_LAYER_COMMANDS_H

#include "layer/queues.h"
#include "layer/user_events.h"

// Enqueues a command that does nothing, and notes it as if it were the program's. `event` may be
// NULL.
cl_int enqueue_point(const struct queue *queue, enum command_kind kind, cl_uint count,
                     const cl_event *waits, cl_event *event);

void hook_commands(cl_icd_dispatch *table);

#endif
