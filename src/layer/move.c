#include "layer/move.h"

#include "layer/snapshot.h"

bool can_move_by_semaphores(const struct move *move)
{
    for (const struct item *item = move->items; item < move->items + move->count; item++)
        if (clgl_object_sync(item->shared->object, move->direction) != CLGL_SYNC_SEMAPHORE ||
            item->shared->needs_snapshot)
            return false;
    return true;
}

static cl_int failed(struct group *group, const struct move *move, clgl_status status)
{
    return status == CLGL_ERROR_BUFFER_MAPPED && move->is_deferred ? TRY_AGAIN
                                                                   : library_failed(group, status);
}

// A cl_mem outlives its GL object, and keeps what it had. One whose GL object was re-specified is
// refused, but can still be released. The library cannot take it back then, so it is lost for good.
static cl_int check(struct group *group, const struct gl *gl, const struct move *move,
                    struct shared *shared, bool thorough)
{
    const clgl_status status = shared_check(shared, gl, thorough);
    if (status == CLGL_OK || status == CLGL_ERROR_DELETED)
        return CL_SUCCESS;
    if (status != CLGL_ERROR_RESPECIFIED)
        return failed(group, move, report("a hand-off", status));
    group_report(group,
                 "GL object %u has another size or format than when it was shared; release its "
                 "cl_mem and share it again",
                 shared->gl.name);
    if (move->direction == CLGL_TO_CL)
        return CL_INVALID_GL_OBJECT;
    shared->lost = status;
    return CL_SUCCESS;
}

static cl_int check_all(struct group *group, const struct gl *gl, const struct move *move,
                        bool thorough)
{
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < move->count && error == CL_SUCCESS; i++) {
        struct shared *shared = move->items[i].shared;
        error = check(group, gl, move, shared, thorough || shared->snapshot);
    }
    return error;
}

cl_int check_objects(struct group *group, const struct gl *gl, void *move)
{
    group_lock(group);
    const cl_int error = check_all(group, gl, move, true);
    group_unlock(group);
    return error;
}

static bool must_acquire(const struct shared *shared)
{
    return (!is_buffer(shared) || shared->users > 0) && !clgli_embed_is_acquired(shared->object);
}

// The library's object is acquired for reading, and gets its real access just before the release.
// So a release that the library makes by itself, as it destroys an object, never writes to GL.
static bool prepare_release(struct shared *shared, const struct gl *gl, const struct move *move)
{
    clgl_object *object = shared->object;
    if (shared->users > 0)
        return false;
    // Both shares of an image are one cl_mem, so the first release has given it to GL. CL's copy
    // has stayed in use.
    if (!clgli_embed_is_acquired(object) &&
        (is_buffer(shared) || move->freeing || !shared->written ||
         clgl_acquire_with(shared->context->group->bridge,
                           &(clgl_use){.object = object, .access = CLGL_OVERWRITE}, 1,
                           &(clgl_handoff_desc){.queue = move->desc.queue}) != CLGL_OK))
        return false;
    shared->written = shared->written && snapshot_write_changes(shared, gl);
    clgli_embed_set_access(object, shared->written ? CLGL_READ_WRITE : CLGL_READ);
    // The queue that acquired it may be held back by now.
    clgli_embed_forget_queue(object);
    return true;
}

static clgl_status call_library(struct group *group, const struct gl *gl, struct move *move)
{
    const bool to_cl = move->direction == CLGL_TO_CL;
    const unsigned long serial = ++group->handoffs;
    move->moved = 0;
    for (size_t i = 0; i < move->count; i++) {
        struct shared *shared = move->items[i].shared;
        if (shared->lost || shared->listed_in == serial ||
            !(to_cl ? must_acquire(shared) : prepare_release(shared, gl, move)))
            continue;
        shared->listed_in = serial;
        move->uses[move->moved++] = (clgl_use){.object = shared->object, .access = CLGL_READ};
    }
    const clgl_status status = (to_cl ? clgl_acquire_with : clgl_release_with)(
        group->bridge, move->uses, move->moved, &move->desc);
    for (size_t i = 0; status != CLGL_OK && i < move->moved; i++)
        clgli_embed_set_access(move->uses[i].object, CLGL_READ);
    return status;
}

static void count_users(const struct move *move, int step)
{
    for (const struct item *item = move->items; item < move->items + move->count; item++) {
        if (is_buffer(item->shared))
            item->shared->users += move->direction == CLGL_TO_CL ? step : -step;
        item->shared->written |= item->writes && move->direction == CLGL_TO_GL;
    }
}

static cl_int move_locked(struct group *group, const struct gl *gl, struct move *move)
{
    cl_int error = check_all(group, gl, move, false);
    if (error != CL_SUCCESS)
        return error;
    count_users(move, 1);
    clgl_status status = call_library(group, gl, move);
    if (status == CLGL_ERROR_DELETED || status == CLGL_ERROR_RESPECIFIED) {
        error = check_all(group, gl, move, true);
        status = error == CL_SUCCESS ? call_library(group, gl, move) : status;
    }
    if (status != CLGL_OK) {
        count_users(move, -1);
        return error != CL_SUCCESS ? error : failed(group, move, status);
    }
    return CL_SUCCESS;
}

// Returns whether an object stayed where it was.
static bool note_moved(struct group *group, const struct move *move)
{
    bool stayed = false;
    for (const struct item *item = move->items; item < move->items + move->count; item++) {
        struct shared *shared = item->shared;
        if (shared->listed_in != group->handoffs) {
            stayed = true;
        } else if (move->direction == CLGL_TO_GL) {
            shared->written = false;
            snapshot_drop(shared);
        } else if (shared->needs_snapshot) {
            snapshot_take(shared);
        }
    }
    return stayed;
}

cl_int move_objects(struct group *group, const struct gl *gl, void *argument)
{
    struct move *move = argument;
    // The library would wait for the program's GL work too, but under the lock.
    if (move->direction == CLGL_TO_CL && !can_move_by_semaphores(move))
        await_gl(gl);
    group_lock(group);
    const cl_int error = move_locked(group, gl, move);
    // The call has long returned, so the program will pair it with the opposite one all the same.
    if (move->is_deferred && error != CL_SUCCESS && error != TRY_AGAIN)
        count_users(move, 1);
    const bool stayed = error == CL_SUCCESS && note_moved(group, move);
    group_unlock(group);
    if (error != CL_SUCCESS || move->direction == CLGL_TO_CL)
        return error;

    if (!move->desc.queue) {
        await_gl(gl);
        return CL_SUCCESS;
    }
    group_note_release(group, gl);
    // No semaphore orders what becomes of that object next behind this queue's work on it.
    return stayed ? next.clFinish(move->desc.queue) : CL_SUCCESS;
}
