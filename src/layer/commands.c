#include "layer/commands.h"

#include "layer/fences.h"
#include "layer/memory.h"
#include "layer/queues.h"

struct call {
    struct command command;
    cl_event *event;
    bool blocking;
    cl_mem written;
    struct queue *queue; // NULL unless the layer shares in its context
    cl_event made;
};

// Holds the queue's next command back until GL has the data of the last release. The host waits
// instead if it is about to anyway, which saves waking the GL thread.
static void follow_gl(struct queue *queue, bool blocking)
{
    struct group *group = queue->context->group;
    struct fence *fence = group_last_release(group);
    const struct gl *gl = blocking ? gl_here(group) : NULL;
    if (gl) {
        fence_wait(fence, gl);
        fence_release(fence, gl);
    }
    cl_event event = gl ? NULL : fence_event(group, fence);
    if (event) {
        next.clEnqueueBarrierWithWaitList(queue->handle, 1, &event, NULL);
        next.clReleaseEvent(event);
    }
    queue->ahead_of_gl = false;
}

static void before(struct call *call)
{
    struct queue *queue = call->queue = queue_find(call->command.queue);
    if (!queue)
        return;
    if (call->written)
        memory_note_write(call->written);
    if ((call->event || call->blocking) && queue->ahead_of_gl)
        follow_gl(queue, call->blocking);
    // Another thread may enqueue behind it while it blocks.
    if (call->blocking)
        note_command(&call->command, queue->overtakes, NULL);
}

// A release may wait for this command before the program has flushed the queues that it waits for.
static void flush_other_queues(const struct command *command)
{
    for (cl_uint i = 0; i < command->wait_count; i++) {
        cl_command_queue other = NULL;
        next.clGetEventInfo(command->waits[i], CL_EVENT_COMMAND_QUEUE, sizeof other, &other, NULL);
        struct queue *queue = other && other != command->queue ? queue_hold(other, NULL) : NULL;
        if (queue)
            next.clFlush(other);
        queue_drop(queue);
    }
}

static cl_int after(const struct call *call, cl_int error)
{
    if (call->queue && error == CL_SUCCESS) {
        note_command(&call->command, call->queue->overtakes, call->made);
        flush_other_queues(&call->command);
    }
    if (call->made)
        *call->event = call->made;
    return error;
}

// The event out may be the very variable that the wait list points to, so it is stored last.
static cl_event *event_out(struct call *call)
{
    return call->event ? &call->made : NULL;
}

static cl_int enqueue_sync(const struct command *command, cl_event *event)
{
    struct call call = {.command = *command, .event = event};
    before(&call);
    return after(&call, (command->kind == COMMAND_BARRIER ? next.clEnqueueBarrierWithWaitList
                                                          : next.clEnqueueMarkerWithWaitList)(
                            command->queue, command->wait_count, command->waits, event_out(&call)));
}

// Each row has a call's name, whether it blocks, the memory that it writes, and its arguments
// between the queue and the wait list.
// clang-format off
#define PLAIN_COMMANDS(X) \
    X(ReadBuffer, b, NULL, (mem m, cl_bool b, size_t o, size_t s, void *p), (m, b, o, s, p)) \
    X(WriteBuffer, b, m, (mem m, cl_bool b, size_t o, size_t s, bytes p), (m, b, o, s, p)) \
    X(ReadBufferRect, b, NULL, (mem m, cl_bool b, RECT, void *p), (m, b, RECT_NAMES, p)) \
    X(WriteBufferRect, b, m, (mem m, cl_bool b, RECT, bytes p), (m, b, RECT_NAMES, p)) \
    X(CopyBufferRect, 0, m, (mem f, mem m, RECT), (f, m, RECT_NAMES)) \
    X(CopyBuffer, 0, m, (mem f, mem m, size_t o, size_t t, size_t s), (f, m, o, t, s)) \
    X(FillBuffer, 0, m, (mem m, bytes p, size_t n, size_t o, size_t s), (m, p, n, o, s)) \
    X(ReadImage, b, NULL, (mem m, cl_bool b, sizes o, sizes r, size_t y, size_t z, void *p), \
      (m, b, o, r, y, z, p)) \
    X(WriteImage, b, m, (mem m, cl_bool b, sizes o, sizes r, size_t y, size_t z, bytes p), \
      (m, b, o, r, y, z, p)) \
    X(FillImage, 0, m, (mem m, bytes p, sizes o, sizes r), (m, p, o, r)) \
    X(CopyImage, 0, m, (mem f, mem m, sizes o, sizes t, sizes r), (f, m, o, t, r)) \
    X(CopyImageToBuffer, 0, m, (mem f, mem m, sizes o, sizes r, size_t t), (f, m, o, r, t)) \
    X(CopyBufferToImage, 0, m, (mem f, mem m, size_t o, sizes t, sizes r), (f, m, o, t, r)) \
    X(UnmapMemObject, 0, NULL, (mem m, void *p), (m, p)) \
    X(MigrateMemObjects, 0, NULL, (cl_uint n, const mem *m, cl_bitfield f), (n, m, f)) \
    X(NDRangeKernel, 0, NULL, (cl_kernel k, cl_uint n, sizes o, sizes g, sizes l), \
      (k, n, o, g, l)) \
    X(Task, 0, NULL, (cl_kernel k), (k)) \
    X(NativeKernel, 0, NULL, \
      (native_kernel f, void *p, size_t s, cl_uint n, const mem *m, bytes *l), (f, p, s, n, m, l)) \
    X(SVMFree, 0, NULL, (cl_uint n, void **p, svm_free f, void *d), (n, p, f, d)) \
    X(SVMMemcpy, b, NULL, (cl_bool b, void *t, bytes f, size_t s), (b, t, f, s)) \
    X(SVMMemFill, 0, NULL, (void *t, bytes p, size_t n, size_t s), (t, p, n, s)) \
    X(SVMMap, b, NULL, (cl_bool b, cl_map_flags f, void *p, size_t s), (b, f, p, s)) \
    X(SVMUnmap, 0, NULL, (void *p), (p)) \
    X(SVMMigrateMem, 0, NULL, (cl_uint n, bytes *p, sizes s, cl_bitfield f), (n, p, s, f)) \
    X(AcquireEGLObjectsKHR, 0, NULL, (cl_uint n, const mem *m), (n, m)) \
    X(ReleaseEGLObjectsKHR, 0, NULL, (cl_uint n, const mem *m), (n, m))

#define MAP_COMMANDS(X) \
    X(MapBuffer, (size_t o, size_t s), (o, s)) \
    X(MapImage, (sizes o, sizes r, size_t *y, size_t *z), (o, r, y, z))
// clang-format on

typedef cl_mem mem;
typedef const void *bytes;
typedef const size_t *sizes;
typedef void(CL_CALLBACK *native_kernel)(void *);
typedef void(CL_CALLBACK *svm_free)(cl_command_queue, cl_uint, void **, void *);
#define RECT sizes o, sizes t, sizes r, size_t y, size_t z, size_t u, size_t v
#define RECT_NAMES o, t, r, y, z, u, v
#define WAITS cl_uint count, const cl_event *waits, cl_event *event
#define LIST(...) __VA_ARGS__
#define BEGIN(blocks, writes)                                                                      \
    struct call call = {{queue, count, waits, COMMAND_PLAIN}, event, blocks, writes, NULL, NULL};  \
    before(&call)

// NOLINTBEGIN(bugprone-macro-parentheses): these are lists of parameters and of arguments
#define DEFINE(name, blocks, writes, parameters, arguments)                                        \
    static cl_int CL_API_CALL enqueue_##name(cl_command_queue queue, LIST parameters, WAITS)       \
    {                                                                                              \
        BEGIN(blocks, writes);                                                                     \
        return after(&call,                                                                        \
                     next.clEnqueue##name(queue, LIST arguments, count, waits, event_out(&call))); \
    }
PLAIN_COMMANDS(DEFINE)

#define DEFINE_MAP(name, parameters, arguments)                                                    \
    static void *CL_API_CALL enqueue_##name(cl_command_queue queue, cl_mem m, cl_bool b,           \
                                            cl_map_flags f, LIST parameters, WAITS,                \
                                            cl_int *error_ret)                                     \
    {                                                                                              \
        BEGIN(b, f == CL_MAP_READ ? NULL : m);                                                     \
        cl_int error = CL_SUCCESS;                                                                 \
        void *map = next.clEnqueue##name(queue, m, b, f, LIST arguments, count, waits,             \
                                         event_out(&call), &error);                                \
        return created(map, after(&call, error), error_ret);                                       \
    }
MAP_COMMANDS(DEFINE_MAP)
// NOLINTEND(bugprone-macro-parentheses)

// No marker can wait for nothing, and some wait for more than their list. Migrating a new buffer
// does nothing either.
cl_int enqueue_point(const struct queue *queue, enum command_kind kind, cl_uint count,
                     const cl_event *waits, cl_event *event)
{
    waits = count ? waits : NULL;
    if (kind != COMMAND_PLAIN || !queue->overtakes)
        return enqueue_sync(&(struct command){queue->handle, count, waits, kind}, event);
    cl_int error;
    cl_mem empty =
        next.clCreateBuffer(queue->context->desc.context, CL_MEM_READ_WRITE, 1, NULL, &error);
    if (!empty)
        return error;
    error = enqueue_MigrateMemObjects(queue->handle, 1, &empty,
                                      CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, count, waits, event);
    next.clReleaseMemObject(empty);
    return error;
}

static cl_int CL_API_CALL enqueue_marker(cl_command_queue queue, WAITS)
{
    return enqueue_sync(&(struct command){queue, count, waits, COMMAND_MARKER}, event);
}

static cl_int CL_API_CALL enqueue_barrier(cl_command_queue queue, WAITS)
{
    return enqueue_sync(&(struct command){queue, count, waits, COMMAND_BARRIER}, event);
}

static cl_int CL_API_CALL enqueue_old_marker(cl_command_queue queue, cl_event *event)
{
    struct call call = {.command = {queue, .kind = COMMAND_MARKER}, .event = event};
    before(&call);
    return after(&call, next.clEnqueueMarker(queue, event_out(&call)));
}

static cl_int CL_API_CALL enqueue_old_barrier(cl_command_queue queue)
{
    struct call call = {.command = {queue, .kind = COMMAND_BARRIER}};
    before(&call);
    return after(&call, next.clEnqueueBarrier(queue));
}

static cl_int CL_API_CALL enqueue_old_wait(cl_command_queue queue, cl_uint count,
                                           const cl_event *waits)
{
    struct call call = {.command = {queue, count, waits, COMMAND_BARRIER}};
    before(&call);
    return after(&call, next.clEnqueueWaitForEvents(queue, count, waits));
}

static cl_int CL_API_CALL finish(cl_command_queue queue)
{
    struct call call = {.command.queue = queue, .blocking = true};
    before(&call);
    // The layer has flushed its deferred hand-offs.
    if (call.queue && call.queue->context->quirks.early_finish)
        next.clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL);
    return next.clFinish(queue);
}

void hook_commands(cl_icd_dispatch *table)
{
#define HOOK(name, ...) table->clEnqueue##name = enqueue_##name;
    PLAIN_COMMANDS(HOOK)
    MAP_COMMANDS(HOOK)
    table->clEnqueueMarkerWithWaitList = enqueue_marker;
    table->clEnqueueBarrierWithWaitList = enqueue_barrier;
    table->clEnqueueMarker = enqueue_old_marker;
    table->clEnqueueBarrier = enqueue_old_barrier;
    table->clEnqueueWaitForEvents = enqueue_old_wait;
    table->clFinish = finish;
}
