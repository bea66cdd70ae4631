// Command queues.
#ifndef CLGL_INLINE_QUEUE_H
#define CLGL_INLINE_QUEUE_H

#include "inline/schedule.h"

#define QUEUE_PROPERTIES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)

struct _cl_command_queue {
    struct object object;
    cl_context context;
    cl_command_queue_properties properties;
    cl_queue_properties given[3];
    size_t given_size;

    cl_event barrier; // a command yet to be issued, which every later one follows
    _Atomic size_t unfinished;
    cl_ulong last_end;

    uint64_t failed_after, failed_before; // the commands with numbers between these fail
    _Atomic cl_int failure;               // of a command, until a call has returned it
    uint64_t failure_number;
    bool failure_is_unseen; // even in an event
    char cause[CAUSE_SIZE];
};

// The last three arguments of every clEnqueue call.
struct wait_list {
    cl_uint count;
    const cl_event *events;
    cl_event *event_ret;
};

static inline bool is_in_order(cl_command_queue queue)
{
    return !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

// It may be NULL.
static inline bool is_profiled(cl_command_queue queue)
{
    return queue && (queue->properties & CL_QUEUE_PROFILING_ENABLE);
}

// Checks the queue and the list.
cl_int queue_check(cl_command_queue queue, struct wait_list list);

// A zeroed struct of `size` bytes that starts with an event. NULL when out of memory.
void *command_new(cl_command_queue queue, cl_command_type type, const struct command_kind *kind,
                  size_t size);

// Takes over the command, which may be NULL, even if it fails. A call that waits also returns the
// failure of an earlier command.
cl_int enqueue(cl_event command, struct wait_list list, enum until until);
// The same under the lock, for a caller that has asked stream_gl. It keeps its hold.
cl_int enqueue_locked(cl_event command, const struct gl *gl, struct wait_list list,
                      enum until until);

// The same as enqueue, for a launch that nothing can see until a flush or another command.
cl_int enqueue_gathering(cl_event command, struct wait_list list);

// A command that does nothing.
cl_int enqueue_marker(cl_command_queue queue, cl_command_type type, struct wait_list list);

// Under the lock. The first keeps the command's error and the context's cause, and the second
// reports them once.
void queue_note_failure(cl_command_queue queue, cl_event command);
cl_int queue_take_failure(cl_command_queue queue);

void add_queue_calls(cl_icd_dispatch *table);

#endif
