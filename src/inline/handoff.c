// Kernels use GL's objects where they are, in GL's own order. So an acquire is a check and a memory
// barrier, and a release gives the GPU no work, as each dispatch ends with a barrier.
#include "inline/handoff.h"

#include "inline/memory.h"
#include "inline/queue.h"
#include "inline/worker.h"

enum {
    HELD_RELEASE_NS = 200000000,
    MAX_VAIN_WAITS = 3,
};

struct handoff {
    struct _cl_event event;
    cl_mem objects[];
};

// A program may delete an object before its last hand-off.
static cl_int acquire_objects(cl_event command, const struct gl *gl)
{
    cl_context context = command->context;
    for (size_t i = 0; i < command->use_count; i++) {
        const struct storage *storage = root_of(command->uses[i])->storage;
        const clgl_status status = storage_check(gl, storage);
        if (status != CLGL_OK && !storage_is_deleted(gl, storage))
            return gl_result(context, status);
    }
    stream_begin(&context->stream);
    gl_barrier(gl);
    for (size_t i = 0; i < command->use_count; i++) {
        cl_mem mem = root_of(command->uses[i]);
        struct storage *storage = mem->storage;
        if (!storage->is_copy || !storage_is_deleted(gl, storage))
            CHECK(gl_result(context, storage_acquire(gl, storage, &mem->acquired)));
    }
    return CL_SUCCESS;
}

static cl_int release_objects(cl_event command, const struct gl *gl)
{
    cl_context context = command->context;
    for (size_t i = 0; i < command->use_count; i++) {
        cl_mem mem = root_of(command->uses[i]);
        struct storage *storage = mem->storage;
        if (storage->is_copy && storage->written && !storage_is_deleted(gl, storage))
            stream_begin(&context->stream);
        else
            storage->written = false;
        CHECK(gl_result(context, storage_release(gl, storage, &mem->acquired)));
    }
    return CL_SUCCESS;
}

static cl_int check_objects(cl_context context, cl_uint count, const cl_mem *objects)
{
    if (!count != !objects)
        return CL_INVALID_VALUE;
    if (!context->shares)
        return CL_INVALID_CONTEXT;
    for (cl_uint i = 0; i < count; i++) {
        if (!is_a(objects[i], KIND_MEMORY))
            return CL_INVALID_MEM_OBJECT;
        if (objects[i]->context != context)
            return CL_INVALID_CONTEXT;
        if (!root_of(objects[i])->gl_type)
            return CL_INVALID_GL_OBJECT;
    }
    return CL_SUCCESS;
}

// A hand-off is where a program that never waits learns of a launch that failed. Launches that
// were gathered are issued first, or the hand-off would fail behind one and still return success.
static cl_int earlier_failure(cl_command_queue queue, const struct gl *gl, struct wait_list list)
{
    if (gl && queue->context->burst.gathered)
        schedule_advance(queue->context, gl);
    if (gl)
        schedule_collect(queue->context, gl);
    CHECK(queue_take_failure(queue));
    for (cl_uint i = 0; i < list.count; i++)
        if (list.events[i]->status < 0)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return CL_SUCCESS;
}

// GL cannot wait for work that has yet to be issued, so only the host can keep a draw behind a
// release that a user event holds back. The event may be this thread's to set, so the wait is
// short, and stops once it has often been in vain.
static void await_held(cl_event release)
{
    cl_context context = release->context;
    const uint64_t deadline = clgli_now() + HELD_RELEASE_NS;
    if (context->stream.one_thread || context->vain_waits == MAX_VAIN_WAITS)
        return;
    while (!release->is_issued && clgli_now() < deadline)
        clgli_condition_wait(&context->changed, &context->lock, deadline);
    context->vain_waits = release->is_issued ? 0 : context->vain_waits + 1;
}

// What cl_khr_gl_event promises the context that is current, for a hand-off that did not run in it.
static void order_late(cl_event command, const struct gl *gl, bool acquires)
{
    struct stream *stream = &command->context->stream;
    if (acquires) {
        stream_begin(stream);
        gl_barrier(gl);
        stream_leave(stream);
    } else if (!on_gl_thread()) {
        await_held(command);
        stream_follow(stream);
    }
}

static cl_int hand_off(cl_command_queue queue, bool acquires, cl_uint count, const cl_mem *objects,
                       struct wait_list list)
{
    static const struct command_kind kinds[] = {{.issue = release_objects, .only_orders = true},
                                                {.issue = acquire_objects, .only_orders = true}};
    CHECK(queue_check(queue, list));
    cl_context context = queue->context;
    CHECK(check_objects(context, count, objects));
    struct handoff *handoff =
        command_new(queue, acquires ? CL_COMMAND_ACQUIRE_GL_OBJECTS : CL_COMMAND_RELEASE_GL_OBJECTS,
                    &kinds[acquires], sizeof *handoff + count * sizeof *objects);
    if (!handoff)
        return CL_OUT_OF_HOST_MEMORY;
    cl_event command = &handoff->event;
    command->uses = handoff->objects;
    for (; command->use_count < count; command->use_count++)
        command->uses[command->use_count] = object_hold(objects[command->use_count]);

    context_lock(context);
    const struct gl *gl = stream_gl(&context->stream);
    const bool other_gl = !gl && !context->stream.one_thread && finish_other_gl(context);
    cl_int error = earlier_failure(queue, gl, list);
    if (error == CL_SUCCESS)
        error = enqueue_locked(command, gl, list, UNTIL_ENQUEUED);
    if (error == CL_SUCCESS && gl && !command->is_issued)
        order_late(command, gl, acquires);
    if (error == CL_SUCCESS && other_gl && !acquires && !schedule_is_held(command))
        error = schedule_wait(command, UNTIL_ENDED);
    object_drop(command);
    context_unlock(context);
    return error;
}

static cl_int CL_API_CALL acquire(cl_command_queue queue, cl_uint object_count,
                                  const cl_mem *objects, cl_uint count, const cl_event *events,
                                  cl_event *event)
{
    return hand_off(queue, true, object_count, objects, (struct wait_list){count, events, event});
}

static cl_int CL_API_CALL release(cl_command_queue queue, cl_uint object_count,
                                  const cl_mem *objects, cl_uint count, const cl_event *events,
                                  cl_event *event)
{
    return hand_off(queue, false, object_count, objects, (struct wait_list){count, events, event});
}

void add_handoff_calls(cl_icd_dispatch *table)
{
    table->clEnqueueAcquireGLObjects = acquire;
    table->clEnqueueReleaseGLObjects = release;
}
