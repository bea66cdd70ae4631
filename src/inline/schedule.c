#include "inline/schedule.h"

#include "inline/queue.h"
#include "inline/worker.h"

#include <stdlib.h>

enum {
    SLICE_NS = 100000000,
    MAX_UNCOLLECTED = 16, // commands, as asking for a fence has its cost
    BURST_START = 4,      // launches that are issued at once, so that the GPU has work meanwhile
    MAX_GATHERED = 64,
    MAX_GATHER_NS = 1000000,
};

static void append(struct commands *list, cl_event command)
{
    command->previous = list->last;
    command->next = NULL;
    *(list->last ? &list->last->next : &list->first) = command;
    list->last = command;
}

static void unlink_from(struct commands *list, cl_event command)
{
    *(command->previous ? &command->previous->next : &list->first) = command->next;
    *(command->next ? &command->next->previous : &list->last) = command->previous;
}

void schedule_add(cl_event command)
{
    cl_context context = command->context;
    object_hold(command);
    command->number = context->command_count++;
    for (size_t i = 0; i < command->edge_count; i++) {
        struct edge *edge = &command->edges[i];
        if (edge->from->is_issued)
            continue;
        edge->next = edge->from->dependents;
        edge->from->dependents = edge;
        command->blockers++;
    }
    append(command->blockers ? &context->held : &context->ready, command);
}

void schedule_add_issued(cl_event event)
{
    cl_context context = event->context;
    event->is_issued = true;
    event->status = CL_SUBMITTED;
    event->work = context->stream.issued;
    append(&context->issued, object_hold(event));
}

// It was enqueued after all that it waits for, so one pass in that order finds out.
bool schedule_is_held(cl_event command)
{
    for (cl_event held = command->context->held.first; held; held = held->next) {
        held->behind_user = false;
        for (size_t i = 0; i < held->edge_count; i++) {
            cl_event from = held->edges[i].from;
            held->behind_user |= from->type == CL_COMMAND_USER
                                     ? !from->is_issued
                                     : from->blockers && from->behind_user;
        }
    }
    return command->blockers && command->behind_user;
}

// The list is newest first, and is turned round so that they run as they were enqueued.
static void free_dependents(cl_event event)
{
    struct edge *oldest = NULL;
    for (struct edge *next; event->dependents; event->dependents = next) {
        next = event->dependents->next;
        event->dependents->next = oldest;
        oldest = event->dependents;
    }
    event->is_issued = true;
    for (struct edge *edge = oldest; edge; edge = edge->next) {
        if (--edge->to->blockers == 0) {
            unlink_from(&event->context->held, edge->to);
            append(&event->context->ready, edge->to);
        }
    }
}

// The commands that an in-order queue has behind it fail too. Those that come once the program
// knows are run, so that it can go on.
static void fail(cl_event command, cl_int error, bool faulted)
{
    cl_command_queue queue = command->queue;
    command->error = error;
    command->faulted = faulted;
    if (queue) {
        if (command->number >= queue->failed_before || command->number < queue->failed_after)
            queue->failed_after = command->number;
        queue->failed_before = command->context->command_count;
    }
    if (queue && faulted)
        queue_note_failure(queue, command);
}

// Asked before it is issued, and again at its end, as a launch is known to have failed only then.
static void inherit_failure(cl_event command)
{
    for (size_t i = 0; i < command->edge_count && !command->error; i++) {
        const struct edge *edge = &command->edges[i];
        if (edge->listed && edge->from->error)
            fail(command, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, edge->from->faulted);
    }
    cl_command_queue queue = command->queue;
    if (command->error || !queue || !is_in_order(queue))
        return;
    if ((command->number > queue->failed_after && command->number < queue->failed_before) ||
        (queue->failure_is_unseen && command->number > queue->failure_number)) {
        command->error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        command->faulted = queue->failure != CL_SUCCESS;
    }
}

// The clocks may disagree a little, so the length is kept and the start gives way.
static void note_times(cl_event command, const struct slot *slot)
{
    cl_ulong *times = command->times;
    if (slot && slot->times[0] && slot->times[1] >= slot->times[0]) {
        const uint64_t start = slot->times[0] + (uint64_t)command->context->status.clock_offset;
        times[TIME_START] = start > times[TIME_SUBMIT] ? start : times[TIME_SUBMIT];
        times[TIME_END] = times[TIME_START] + (slot->times[1] - slot->times[0]);
    } else {
        times[TIME_START] = times[TIME_SUBMIT];
        times[TIME_END] = slot ? clgli_now() : times[TIME_SUBMIT];
    }
    // Otherwise a marker would seem to come before the work that it waited for.
    cl_ulong *last = &command->queue->last_end;
    const cl_ulong early = *last > times[TIME_START] ? *last - times[TIME_START] : 0;
    times[TIME_START] += early;
    *last = times[TIME_END] += early;
}

static void end_oldest(cl_context context, const struct gl *gl)
{
    cl_event command = context->issued.first;
    const struct command_kind *kind = command->kind;
    inherit_failure(command);
    if (!command->error && !gl && !kind->only_orders)
        fail(command, context_fail(context, CL_OUT_OF_RESOURCES, "%s", no_worker(context)), true);
    const cl_int error = !command->error && kind->finish ? kind->finish(command, gl) : CL_SUCCESS;
    if (error != CL_SUCCESS)
        fail(command, error, true);
    if (command->timed)
        note_times(command, gl ? command->slot : NULL);

    unlink_from(&context->issued, command);
    context->status.given_back += command->slot != NULL;
    context->reads_in_flight -= command->host != NULL;
    if (context->worker.watched == command)
        context->worker.watched = NULL;
    if (kind->clean)
        kind->clean(command, gl);
    for (size_t i = 0; i < command->edge_count; i++)
        object_drop(command->edges[i].from);
    free(command->edges);
    event_drop_uses(command);
    event_set_status(command, command->error);
    if (command->queue)
        command->queue->unfinished--;
    if (context->issued.first && context->issued.first->queue)
        event_set_status(context->issued.first, CL_RUNNING);
    clgli_condition_wake(&context->changed);
    object_drop(command);
}

static void retire(cl_context context, const struct gl *gl)
{
    while (context->issued.first && context->issued.first->work <= context->stream.done)
        end_oldest(context, gl);
}

static void await_gl(cl_context context, const struct gl *gl, struct mutex *lock, uint64_t time)
{
    if (!stream_await(&context->stream, lock, time)) {
        stream_abandon(&context->stream, gl);
        gl = NULL;
    }
    retire(context, gl);
}

void schedule_collect(cl_context context, const struct gl *gl)
{
    stream_poll(&context->stream);
    context->collected = context->command_count;
    retire(context, gl);
}

void schedule_await(cl_context context, const struct gl *gl, uint64_t nanoseconds)
{
    await_gl(context, gl, &context->lock, nanoseconds);
}

void schedule_await_host(cl_context context, const struct gl *gl, const void *host, size_t size)
{
    const uintptr_t start = (uintptr_t)host;
    cl_event read = context->reads_in_flight ? context->issued.last : NULL;
    while (read && !(read->host && (uintptr_t)read->host < start + size &&
                     start < (uintptr_t)read->host + read->host_size))
        read = read->previous;
    if (!read)
        return;
    for (const uint64_t work = read->work; context->stream.done < work;)
        await_gl(context, gl, NULL, SLICE_NS);
    retire(context, gl);
    stream_begin(&context->stream);
}

static cl_int take_slot(cl_event command, const struct gl *gl)
{
    cl_context context = command->context;
    if (status_open(gl, &context->status) != CLGL_OK)
        return context_fail(context, CL_OUT_OF_RESOURCES, "%s", clgli_cause());
    while (status_is_full(&context->status)) {
        series_end(gl, &context->series);
        await_gl(context, gl, NULL, SLICE_NS);
    }
    command->slot = status_take(&context->status);
    return CL_SUCCESS;
}

static cl_int issue(cl_event command, const struct gl *gl)
{
    cl_context context = command->context;
    const struct command_kind *kind = command->kind;
    if (!kind->joins_series || command->timed)
        series_end(gl, &context->series);
    if (kind->only_orders) {
        stream_follow(&context->stream);
        return kind->issue ? kind->issue(command, gl) : CL_SUCCESS;
    }
    if (!command->slot && (command->timed || kind->takes_slot))
        CHECK(take_slot(command, gl));
    stream_begin(&context->stream);
    const GLuint timer = command->timed ? status_start_timer(gl, &context->status) : 0;
    const cl_int result = kind->issue(command, gl);
    if (timer) {
        series_end(gl, &context->series);
        status_stop_timer(gl, &context->status, timer, command->slot);
    }
    return result;
}

// Returns false if the command is left for the worker.
static bool issue_oldest(cl_context context, const struct gl *gl)
{
    cl_event command = context->ready.first;
    inherit_failure(command);
    if (command->timed)
        command->times[TIME_SUBMIT] = clgli_now();
    cl_int error = gl && !command->error ? issue(command, gl) : CL_SUCCESS;
    if (error == NOT_IN_THIS_CONTEXT) {
        if (!on_gl_thread() && worker_start(context))
            return false;
        error = context_fail(context, CL_OUT_OF_RESOURCES, "%s", clgli_cause());
    }
    if (error != CL_SUCCESS)
        fail(command, error, true);

    unlink_from(&context->ready, command);
    append(&context->issued, command);
    command->work = context->stream.issued;
    context->reads_in_flight += command->host != NULL;
    cl_command_queue queue = command->queue;
    if (queue && queue->barrier == command)
        queue->barrier = NULL;
    if (command->watched || (queue && queue->object.references == 0))
        context->worker.watched = command;
    if (!command->host)
        event_drop_uses(command);
    // GL runs one command at a time, so only the oldest is running.
    event_set_status(command, command->previous ? CL_SUBMITTED : CL_RUNNING);
    free_dependents(command);
    return true;
}

void schedule_run(cl_context context, const struct gl *gl)
{
    struct stream *stream = &context->stream;
    if (context->ready.first)
        clgli_condition_wake(&context->changed);
    while (context->ready.first && issue_oldest(context, gl))
        continue;
    series_end(gl, &context->series);
    context->burst.length = context->burst.gathered = 0;
    if (!gl)
        stream_abandon(stream, NULL);
    else if (context->command_count - context->collected >= MAX_UNCOLLECTED)
        schedule_collect(context, gl);
    retire(context, gl);
    run_chores(context, gl);
    if (gl)
        stream_leave(stream);
}

void schedule_advance(cl_context context, const struct gl *gl)
{
    struct worker *worker = &context->worker;
    if (gl)
        schedule_run(context, gl);
    // What follows a command that was left to the worker must still be issued here and now.
    while (gl && context->ready.first) {
        worker_wake(context);
        if (context->ready.first)
            clgli_condition_wait(&context->changed, &context->lock, UINT64_MAX);
        schedule_run(context, gl);
        stream_follow(&context->stream);
    }
    if (!context->stream.one_thread &&
        (context->ready.first || worker->watched || context->later.first))
        worker_wake(context);
}

// A busy worker would take them into its own GL context. A batch is at most half the burst so far.
bool schedule_may_gather(cl_context context)
{
    const struct burst *burst = &context->burst;
    const size_t length = burst->length + 1;
    return length > BURST_START && !context->worker.busy &&
           burst->gathered < min_size(length / 2, MAX_GATHERED) &&
           clgli_now() - burst->time < MAX_GATHER_NS;
}

void schedule_launch(cl_context context, bool gathers, const struct gl *gl)
{
    struct burst *burst = &context->burst;
    const size_t length = ++burst->length;
    if (gathers) {
        burst->gathered++;
        return;
    }
    schedule_advance(context, gl);
    *burst = (struct burst){.length = length, .time = clgli_now()};
}

cl_int schedule_flush(cl_context context)
{
    context_lock(context);
    const cl_int error = context->burst.gathered ? check_thread(context) : CL_SUCCESS;
    if (context->burst.gathered)
        schedule_advance(context, stream_gl(&context->stream));
    context_unlock(context);
    return error;
}

void schedule_user_event(cl_event event, cl_int status)
{
    cl_context context = event->context;
    event->error = status;
    event_set_status(event, status);
    free_dependents(event);
    clgli_condition_wake(&context->changed);
    schedule_advance(context, stream_gl(&context->stream));
}

static void watch(cl_event event)
{
    cl_event *watched = &event->context->worker.watched;
    event->watched = true;
    if (event->is_issued && event->status > CL_COMPLETE)
        *watched = *watched ? event->context->issued.last : event;
}

void schedule_watch(cl_event event)
{
    watch(event);
    schedule_poll(event);
}

void schedule_poll(cl_event event)
{
    cl_context context = event->context;
    const struct gl *gl = stream_gl(&context->stream);
    if (gl) {
        stream_fence(&context->stream);
        schedule_collect(context, gl);
    } else {
        watch(event);
    }
    schedule_advance(context, gl);
}

static bool has_come(cl_event event, enum until until)
{
    return until == UNTIL_ENQUEUED ||
           (until == UNTIL_ISSUED ? event->is_issued : event->status <= CL_COMPLETE);
}

cl_int schedule_wait(cl_event event, enum until until)
{
    cl_context context = event->context;
    const bool one_thread = context->stream.one_thread;
    while (!has_come(event, until)) {
        const struct gl *gl = stream_gl(&context->stream);
        if (!gl)
            CHECK(check_thread(context));
        if (!gl && until == UNTIL_ENDED)
            watch(event);
        schedule_advance(context, gl);
        // A callback may set the user event that holds it back.
        if (has_come(event, until) || context_call_back(context, one_thread))
            continue;
        if (gl && context->issued.first && (event->is_issued || one_thread))
            schedule_await(context, gl, SLICE_NS);
        else if (one_thread)
            return context_fail(context, CL_INVALID_OPERATION,
                                "this call would wait for ever for a user event, which under "
                                "CLGL_ONE_THREAD no other thread may set");
        else if (!has_come(event, until))
            clgli_condition_wait(&context->changed, &context->lock, clgli_now() + SLICE_NS);
    }
    if (!one_thread && context->later.first)
        worker_wake(context);
    return CL_SUCCESS;
}

void schedule_drain(cl_context context)
{
    schedule_flush(context);
    context_lock(context);
    cl_event last = object_hold(context->issued.last);
    if (last && stream_gl(&context->stream))
        schedule_wait(last, UNTIL_ENDED);
    else if (last && !context->stream.one_thread)
        schedule_watch(last);
    object_drop(last);
    context_unlock(context);
}
