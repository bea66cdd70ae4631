#include "layer/chores.h"

#include "layer/context.h"

#include <stdlib.h>

static _Thread_local unsigned forbidden;
static _Atomic(struct chore *) waiting;

// A chore counts until it is done, so that a thread that needs it waits for the one that does it.
static atomic_size_t undone;
static pthread_mutex_t settling = PTHREAD_MUTEX_INITIALIZER;

void forbid_blocking(void)
{
    forbidden++;
}

void allow_blocking(void)
{
    forbidden--;
}

bool may_block(void)
{
    return !forbidden && !on_gl_thread() && !process_is_exiting();
}

static void push(struct chore *chore)
{
    chore->next = atomic_load(&waiting);
    while (!atomic_compare_exchange_weak(&waiting, &chore->next, chore))
        continue;
}

void postpone(struct chore chore)
{
    struct chore *copy = malloc(sizeof *copy);
    if (!copy)
        return;
    *copy = chore;
    if (chore.after)
        next.clRetainEvent(chore.after);
    atomic_fetch_add(&undone, 1);
    push(copy);
}

static bool is_due(const struct chore *chore, const struct context *awaited)
{
    if (!chore->after)
        return true;
    if (chore->context == awaited && atomic_load(&chore->context->gates) == 0)
        next.clWaitForEvents(1, &chore->after);
    return cl_event_has_ended(&next_api, chore->after);
}

// A chore can leave another, as when it frees the last object of a context.
static bool do_due_chores(const struct context *awaited)
{
    bool did_any = false;
    struct chore *rest = atomic_exchange(&waiting, NULL);
    while (rest) {
        struct chore *chore = rest;
        rest = chore->next;
        if (!is_due(chore, awaited)) {
            push(chore);
            continue;
        }
        chore->run(chore);
        if (chore->after)
            next.clReleaseEvent(chore->after);
        free(chore);
        atomic_fetch_sub(&undone, 1);
        did_any = true;
    }
    return did_any;
}

void settle(const struct context *awaited)
{
    static _Thread_local bool inside;
    if (atomic_load(&undone) == 0 || inside || !may_block())
        return;
    inside = true;
    pthread_mutex_lock(&settling);
    while (do_due_chores(awaited))
        continue;
    pthread_mutex_unlock(&settling);
    inside = false;
}

cl_int mark_queue(cl_command_queue queue, cl_uint count, const cl_event *list, cl_event *event)
{
    // On an out-of-order queue, a marker with a wait list waits for nothing else.
    cl_int error = count ? next.clEnqueueMarkerWithWaitList(queue, count, list, NULL) : CL_SUCCESS;
    if (error == CL_SUCCESS)
        error = next.clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
    if (error == CL_SUCCESS)
        next.clFlush(queue);
    return error;
}
