#include "layer/user_events.h"

#include <stdatomic.h>
#include <stdlib.h>

struct handles {
    const void **items;
    size_t count, capacity;
};

struct pending {
    cl_event event;
    struct handles events;  // of the commands that it holds back
    struct handles queues;  // that have such a command
    struct handles blocked; // queues on which it will hold back every new command
    bool holds_all;         // as memory ran out
    struct pending *next;
};

// Drivers' callbacks take it too, so no call of a driver's is made under it.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(struct pending *) pending_user_events;

// From the end, as commands mostly wait for recent ones.
static const void **find(const struct handles *set, const void *handle)
{
    for (size_t i = set->count; i > 0; i--)
        if (set->items[i - 1] == handle)
            return &set->items[i - 1];
    return NULL;
}

static void add(struct pending *pending, struct handles *set, const void *handle)
{
    if (set->count == set->capacity) {
        const size_t capacity = 2 * set->capacity + 4;
        const void **items = realloc(set->items, capacity * sizeof *items);
        pending->holds_all |= !items;
        if (!items)
            return;
        set->items = items;
        set->capacity = capacity;
    }
    set->items[set->count++] = handle;
}

static void discard(struct handles *set, const void *handle)
{
    for (const void **place; (place = find(set, handle));)
        *place = set->items[--set->count];
}

static bool holds(const struct pending *pending, const struct command *command)
{
    const bool follows_all = command->kind == COMMAND_MARKER ||
                             (command->kind == COMMAND_BARRIER && !command->wait_count);
    if (pending->holds_all ||
        find(follows_all ? &pending->queues : &pending->blocked, command->queue))
        return true;
    for (cl_uint i = 0; command->waits && i < command->wait_count; i++)
        if (command->waits[i] == pending->event || find(&pending->events, command->waits[i]))
            return true;
    return false;
}

bool user_event_add(cl_event event)
{
    struct pending *pending = malloc(sizeof *pending);
    if (!pending)
        return false;
    forget_holds_on(event);
    pthread_mutex_lock(&lock);
    *pending = (struct pending){.event = event, .next = pending_user_events};
    pending_user_events = pending;
    pthread_mutex_unlock(&lock);
    return true;
}

void user_event_remove(cl_event event, bool is_set)
{
    pthread_mutex_lock(&lock);
    struct pending *first = pending_user_events, **link = &first;
    while (*link && (*link)->event != event)
        link = &(*link)->next;
    struct pending *pending = *link;
    if (pending && (is_set || pending->queues.count == 0)) {
        *link = pending->next;
        pending_user_events = first;
        free(pending->events.items);
        free(pending->queues.items);
        free(pending->blocked.items);
        free(pending);
    } else if (pending) {
        pending->event = NULL;
    }
    pthread_mutex_unlock(&lock);
}

void note_command(const struct command *command, bool overtakes, cl_event event)
{
    if (!pending_user_events)
        return;
    const bool blocks = !overtakes || command->kind == COMMAND_BARRIER;
    pthread_mutex_lock(&lock);
    for (struct pending *pending = pending_user_events; pending; pending = pending->next) {
        const bool held = holds(pending, command);
        if (event && held)
            add(pending, &pending->events, event);
        else if (event)
            discard(&pending->events, event);
        if (held && !find(&pending->queues, command->queue))
            add(pending, &pending->queues, command->queue);
        if (held && blocks && !find(&pending->blocked, command->queue))
            add(pending, &pending->blocked, command->queue);
    }
    pthread_mutex_unlock(&lock);
}

void forget_holds_on(const void *handle)
{
    pthread_mutex_lock(&lock);
    for (struct pending *pending = pending_user_events; pending; pending = pending->next) {
        discard(&pending->events, handle);
        discard(&pending->queues, handle);
        discard(&pending->blocked, handle);
    }
    pthread_mutex_unlock(&lock);
}

bool is_held_back(const struct command *command)
{
    if (!pending_user_events)
        return false;
    pthread_mutex_lock(&lock);
    const struct pending *pending = pending_user_events;
    while (pending && !holds(pending, command))
        pending = pending->next;
    pthread_mutex_unlock(&lock);
    return pending != NULL;
}

bool event_is_held_back(cl_event event)
{
    return is_held_back(&(struct command){.wait_count = 1, .waits = &event});
}

bool queue_has_held_commands(cl_command_queue queue)
{
    return is_held_back(&(struct command){.queue = queue, .kind = COMMAND_MARKER});
}
