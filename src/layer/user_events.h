// Which commands are held back by the user events that the program has yet to set. The layer must
// not wait for those, as the waiting thread may be the one to set the event. OpenCL has no query
// for this, so each pending user event follows the wait lists and the queues' order.
#ifndef CLGL_LAYER_USER_EVENTS_H
#define CLGL_LAYER_USER_EVENTS_H

#include "layer/next.h"

// A marker or a barrier with no wait list follows all the commands on its queue; on some drivers
// every marker does. A barrier holds back all later commands.
enum command_kind {
    COMMAND_PLAIN,
    COMMAND_MARKER,
    COMMAND_BARRIER,
};

struct command {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    enum command_kind kind;
};

// False when out of memory.
bool user_event_add(cl_event event);
// For one that is set. If the program has only lost it, it is kept while it holds anything back.
void user_event_remove(cl_event event, bool is_set);

// For each command that is enqueued. `event` may be NULL.
void note_command(const struct command *command, bool overtakes, cl_event event);

// For a new queue or event, which may have the handle of one that is gone.
void forget_holds_on(const void *handle);

// Whether the command would be held back, if it were enqueued now.
bool is_held_back(const struct command *command);
bool event_is_held_back(cl_event event);
bool queue_has_held_commands(cl_command_queue queue);

#endif
