#include "transport/timer.h"

#include "driver/cl/memory.h"
#include "driver/gl/conditional.h"
#include "driver/gl/timestamps.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_MARKS = 2048, // a frame starts only with half of them free
    MAX_FRAMES = 256,

    OF_CL = 1U << PART_KERNELS | 1U << PART_SWITCH,
    OF_HANDOFFS = OF_CL | 1U << PART_GL | 1U << PART_COPIES,
};

static const char other_thread[] = "another thread or GL context made hand-offs, at its own pace";
static const char across_edge[] = "an object was acquired or released outside the timed frame; "
                                  "put clgl_begin_timing and clgl_end_timing round both calls";
static const char no_profiling[] = "the CL queue has no profiling; create the bridge with "
                                   "CLGL_PROFILING, or your queue with CL_QUEUE_PROFILING_ENABLE";
static const char no_cl_times[] = "the CL driver gives no times for its kernels";
static const char no_gl_times[] = "the GL context has no timestamps";

struct mark {
    cl_event tick; // NULL on GL's line, where the mark's place has a query
    enum activity next;
    bool is_backlog; // it stands for its own wait in the queue
};

// How far one side's line of a frame has been read.
struct line {
    bool started;
    enum activity activity;
    uint64_t time;
};

struct frame {
    uint64_t end; // the number of the first mark after it
    struct doubts doubts;
};

struct timer {
    // Another thread reaches only these.
    void *context;
    atomic_bool disturbed;

    struct transport *transport;
    enum sharing sharing;
    uint64_t mask; // of GL's timestamps
    cl_kernel tick;

    // The frame that is being recorded.
    bool begun;
    enum activity in_gl, in_cl;
    size_t held; // objects that CL has got in this frame
    cl_command_queue held_on;
    struct doubts doubts;

    // Two queues, by the numbers of the first entry and of the one after the last.
    uint64_t first_mark, end_mark, first_frame, end_frame;
    struct mark marks[MAX_MARKS];
    GLuint queries[MAX_MARKS];
    struct frame frames[MAX_FRAMES];

    // The oldest frame, as far as it has been read.
    struct line gl_line, cl_line;
    uint64_t spent[ACTIVITY_COUNT];

    struct frame_sums sums;
};

// Recording

// The last place is kept for the frame's end.
static bool has_room(struct timer *timer)
{
    if (timer->end_mark - timer->first_mark < MAX_MARKS - 1)
        return true;
    clgli_doubt(&timer->doubts, OF_HANDOFFS, "the frame has too many hand-offs; time a part of it");
    return false;
}

static void stamp_gl(struct timer *timer, enum activity next, bool flush)
{
    const struct gl *gl = timer->transport->gl;
    timer->in_gl = next;
    if (!timer->mask)
        return;
    const size_t place = timer->end_mark++ % MAX_MARKS;
    timer->marks[place] = (struct mark){.next = next};
    gl->fn.QueryCounter(timer->queries[place], GL_TIMESTAMP);
    if (flush)
        gl->fn.Flush();
}

// Unflushed, a timestamp is taken only when later commands are. But a flush while CL has a shared
// GPU would switch it to GL and back. So there the marks round the application's GL commands stay
// with those, and time them whenever they run.
static void mark_gl(struct timer *timer, enum activity next)
{
    if (next == timer->in_gl)
        return;
    if (!timer->mask && next == ACTIVITY_GL_COPY)
        clgli_doubt(&timer->doubts, 1U << PART_COPIES, no_gl_times);
    const bool beside = next == ACTIVITY_BESIDE || timer->in_gl == ACTIVITY_BESIDE;
    if (has_room(timer))
        stamp_gl(timer, next, timer->sharing != SHARING_GPU || !beside);
}

// Not every driver profiles markers, but all profile kernels.
static const char *enqueue_tick(const struct timer *timer, const struct batch *batch,
                                cl_event *event)
{
    const struct cl_api *fn = &timer->transport->cl->fn;
    const size_t one = 1;
    cl_command_queue_properties properties = 0;
    fn->clGetCommandQueueInfo(batch->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                              NULL);
    if (!(properties & CL_QUEUE_PROFILING_ENABLE))
        return no_profiling;
    if (!timer->tick || clgli_batch_order(batch) != CLGL_OK ||
        fn->clEnqueueNDRangeKernel(batch->queue, timer->tick, 1, NULL, &one, &one, 0, NULL,
                                   event) != CL_SUCCESS)
        return "the CL device could not run the timer's kernel";
    clgli_batch_order(batch);
    return NULL;
}

static void stamp_cl(struct timer *timer, const struct batch *batch, struct mark mark)
{
    if (!has_room(timer))
        return;
    const bool copies = mark.next == ACTIVITY_CL_COPY || timer->in_cl == ACTIVITY_CL_COPY;
    const char *failure = enqueue_tick(timer, batch, &mark.tick);
    if (failure)
        clgli_doubt(&timer->doubts, OF_CL | (unsigned)copies << PART_COPIES, failure);
    else
        timer->marks[timer->end_mark++ % MAX_MARKS] = mark;
    timer->in_cl = mark.next;
}

static struct timer *timer_for(const struct batch *batch)
{
    struct timer *timer = atomic_load(&batch->transport->timer);
    if (!timer || !batch->counters)
        return NULL;
    if (batch->context == timer->context)
        return timer;
    atomic_store(&timer->disturbed, true);
    return NULL;
}

// Kernels that the inline device runs unseen would pass for the application's GL work.
static void doubt_kernels(struct timer *timer, const char *reason)
{
    clgli_doubt(&timer->doubts, OF_CL | (unsigned)(timer->sharing == SHARING_CONTEXT) << PART_GL,
                reason);
}

void clgli_time_gl(const struct batch *batch, enum activity activity)
{
    struct timer *timer = timer_for(batch);
    if (timer)
        mark_gl(timer, activity);
}

void clgli_time_cl(const struct batch *batch, enum activity activity)
{
    struct timer *timer = timer_for(batch);
    if (!timer || activity == timer->in_cl)
        return;
    if (timer->sharing != SHARING_CONTEXT)
        stamp_cl(timer, batch, (struct mark){.next = activity});
    else if (activity == ACTIVITY_CL_COPY)
        mark_gl(timer, ACTIVITY_GL_COPY);
}

void clgli_time_gl_resumes(const struct batch *batch)
{
    struct timer *timer = timer_for(batch);
    if (timer)
        mark_gl(timer, timer->held ? ACTIVITY_BESIDE : ACTIVITY_GL);
}

void clgli_time_cl_resumes(const struct batch *batch)
{
    const struct timer *timer = timer_for(batch);
    if (timer)
        clgli_time_cl(batch, timer->held ? ACTIVITY_KERNELS : ACTIVITY_IDLE);
}

void clgli_time_owner(const struct batch *batch)
{
    struct timer *timer = timer_for(batch);
    if (!timer)
        return;
    if (batch->direction == CLGL_TO_GL) {
        if (batch->count > timer->held)
            doubt_kernels(timer, across_edge);
        timer->held -= min_size(batch->count, timer->held);
        return;
    }
    if (timer->held && timer->held_on != batch->queue && timer->sharing != SHARING_CONTEXT)
        clgli_doubt(&timer->doubts, OF_CL | 1U << PART_COPIES,
                    "two CL queues had objects at once, so their kernels may overlap");
    timer->held += batch->count;
    timer->held_on = batch->queue;
}

// On a GPU, the tick's wait would include the switch.
void clgli_time_backlog(const struct batch *batch)
{
    struct timer *timer = timer_for(batch);
    if (timer && timer->sharing == SHARING_NOTHING && !timer->held)
        stamp_cl(timer, batch, (struct mark){.next = ACTIVITY_IDLE, .is_backlog = true});
}

void clgli_time_slot(const struct batch *batch, const void *filled_in)
{
    struct timer *timer = timer_for(batch);
    if (timer && filled_in != timer->context)
        atomic_store(&timer->disturbed, true);
    else if (timer && timer->sharing != SHARING_CONTEXT)
        clgli_doubt(&timer->doubts, 1U << PART_SWITCH,
                    "a ring lets GL and CL overlap, which hides the switch; compare whole frames");
}

void clgli_time_failure(const struct batch *batch)
{
    struct timer *timer = timer_for(batch);
    if (timer)
        clgli_doubt(&timer->doubts, OF_HANDOFFS, "a hand-off failed");
}

// Reading

// Ends the line's activity at `start`, and begins the next at `end`. False if time ran backwards.
static bool advance(struct timer *timer, struct line *line, enum activity next, uint64_t start,
                    uint64_t end, uint64_t mask)
{
    const uint64_t length = line->started ? (start - line->time) & mask : 0;
    const bool forwards = length <= mask / 2;
    if (forwards)
        timer->spent[line->activity] += length;
    *line = (struct line){true, next, forwards ? end : line->time};
    return forwards;
}

static bool read_query(struct timer *timer, size_t place)
{
    uint64_t time = 0;
    if (!clgli_timestamp_read(timer->transport->gl, timer->queries[place], &time))
        return false;
    advance(timer, &timer->gl_line, timer->marks[place].next, time, time, timer->mask);
    return true;
}

static bool read_tick(struct timer *timer, struct mark *mark, struct doubts *doubts)
{
    const struct cl *cl = timer->transport->cl;
    if (!cl_event_has_ended(&cl->fn, mark->tick))
        return false;
    const cl_profiling_info names[] = {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT,
                                       CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END};
    cl_ulong times[COUNT(names)] = {0};
    for (size_t i = 0; i < COUNT(names); i++)
        cl->fn.clGetEventProfilingInfo(mark->tick, names[i], sizeof *times, &times[i], NULL);
    // Without a clock, a driver may give the same numbers for every command.
    if (!advance(timer, &timer->cl_line, mark->next, times[2], times[3], UINT64_MAX) || !times[2])
        clgli_doubt(doubts, OF_CL | 1U << PART_COPIES, no_cl_times);
    if (mark->is_backlog && times[0] && times[1] > times[0])
        timer->spent[ACTIVITY_KERNELS] += times[1] - times[0];
    clgli_cl_free_event(cl, &mark->tick);
    return true;
}

static void collect(struct timer *timer)
{
    for (; timer->first_frame < timer->end_frame; timer->first_frame++) {
        struct frame *frame = &timer->frames[timer->first_frame % MAX_FRAMES];
        for (; timer->first_mark < frame->end; timer->first_mark++) {
            const size_t place = timer->first_mark % MAX_MARKS;
            struct mark *mark = &timer->marks[place];
            if (!(mark->tick ? read_tick(timer, mark, &frame->doubts) : read_query(timer, place)))
                return;
        }
        clgli_sums_add(&timer->sums, timer->sharing, timer->spent, frame->doubts);
        timer->gl_line = timer->cl_line = (struct line){0};
        memset(timer->spent, 0, sizeof timer->spent);
    }
}

// The frame

// A new context may get a dead one's handle, but not its queries.
static bool is_in_own_context(const struct timer *timer)
{
    return timer->transport->context == timer->context &&
           (!timer->mask || !timer->end_mark ||
            timer->transport->gl->fn.IsQuery(timer->queries[0]));
}

static clgl_status check_context(const struct timer *timer)
{
    if (!is_in_own_context(timer))
        return FAIL(CLGL_ERROR_WRONG_GL_CONTEXT,
                    "GL contexts do not share timestamps; make the one current in which "
                    "clgl_begin_timing was first called");
    return CLGL_OK;
}

clgl_status clgli_timer_begin(struct timer *timer)
{
    TRY(check_context(timer));
    if (timer->begun)
        return FAIL(CLGL_ERROR_OUT_OF_TURN, "a frame is being timed; call clgl_end_timing first");
    timer->begun = true;
    collect(timer);
    if (timer->end_frame - timer->first_frame == MAX_FRAMES ||
        timer->end_mark - timer->first_mark > MAX_MARKS / 2)
        return CLGL_OK;

    timer->doubts = (struct doubts){0};
    timer->held = 0;
    timer->in_cl = ACTIVITY_IDLE;
    if (!timer->mask)
        clgli_doubt(&timer->doubts,
                    1U << PART_FRAME | 1U << PART_GL | 1U << PART_SWITCH |
                        (unsigned)(timer->sharing == SHARING_CONTEXT) << PART_KERNELS,
                    no_gl_times);
    stamp_gl(timer, ACTIVITY_GL, true);
    atomic_store(&timer->disturbed, false);
    atomic_store(&timer->transport->timer, timer);
    return CLGL_OK;
}

clgl_status clgli_timer_end(struct timer *timer)
{
    TRY(check_context(timer));
    if (!timer->begun)
        return FAIL(CLGL_ERROR_OUT_OF_TURN,
                    "no frame is being timed; call clgl_begin_timing first");
    timer->begun = false;
    if (!atomic_exchange(&timer->transport->timer, NULL))
        return CLGL_OK;

    if (atomic_load(&timer->disturbed)) {
        doubt_kernels(timer, other_thread);
        clgli_doubt(&timer->doubts, 1U << PART_COPIES, other_thread);
    }
    const struct cl *cl = timer->transport->cl;
    if (timer->held)
        doubt_kernels(timer, across_edge);
    // No release has submitted the last tick, and later frames are read only after this one.
    if (timer->in_cl != ACTIVITY_IDLE && timer->held_on == cl->queue)
        cl->fn.clFlush(cl->queue);
    stamp_gl(timer, ACTIVITY_GL, true);
    timer->frames[timer->end_frame++ % MAX_FRAMES] = (struct frame){timer->end_mark, timer->doubts};
    return CLGL_OK;
}

clgl_status clgli_timer_take(struct timer *timer, clgl_times *times)
{
    TRY(check_context(timer));
    collect(timer);
    if (!timer->sums.frames)
        return FAIL(CLGL_NOT_READY, "no timed frame has finished since the last times were taken");
    *times = clgli_sums_mean(&timer->sums);
    timer->sums = (struct frame_sums){0};
    return CLGL_OK;
}

// Some drivers compile a kernel at its first launch, which would pass for a frame's switch.
static void warm_up(const struct cl *cl, cl_kernel tick)
{
    const size_t one = 1;
    cl->fn.clSetKernelArg(tick, 0, sizeof(cl_int), &(cl_int){0});
    cl->fn.clEnqueueNDRangeKernel(cl->service, tick, 1, NULL, &one, &one, 0, NULL, NULL);
    clgli_cl_finish(cl, cl->service);
}

clgl_status clgli_timer_open(struct transport *transport, struct gl *gl, cl_kernel tick,
                             struct timer **timer)
{
    const struct cl *cl = transport->cl;
    struct timer *made = calloc(1, sizeof *made);
    if (!made) {
        if (tick)
            cl->fn.clReleaseKernel(tick);
        return FAIL_MEMORY();
    }
    made->context = transport->context;
    made->transport = transport;
    made->sharing = cl->is_inline ? SHARING_CONTEXT : cl->is_cpu ? SHARING_NOTHING : SHARING_GPU;
    made->tick = tick;
    made->mask = clgli_timestamp_mask(gl);
    if (made->mask)
        clgli_make_own_queries(gl, MAX_MARKS, made->queries);
    if (tick)
        warm_up(cl, tick);
    *timer = made;
    return CLGL_OK;
}

void clgli_timer_close(struct timer *timer, const struct gl *gl)
{
    if (!timer)
        return;
    const struct cl *cl = timer->transport->cl;
    for (size_t i = 0; i < MAX_MARKS; i++)
        clgli_cl_free_event(cl, &timer->marks[i].tick);
    if (timer->tick)
        cl->fn.clReleaseKernel(timer->tick);
    if (gl && timer->mask && is_in_own_context(timer))
        gl->fn.DeleteQueries(MAX_MARKS, timer->queries);
    atomic_store(&timer->transport->timer, NULL);
    free(timer);
}
