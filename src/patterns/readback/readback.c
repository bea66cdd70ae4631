// Asynchronous readback: a queue of copies into host memory, each behind a fence or an event.
#include "api/checks.h"
#include "api/overlap.h"
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "driver/gl/staging.h"
#include "transport/wait.h"

#include <stdlib.h>

enum {
    DEFAULT_DEPTH = 8,
    MAX_DEPTH = 4096,
    ALIGNMENT = 64,
};

struct request {
    const struct staging *staging;
    size_t offset;
    size_t size;
    uint64_t frame;
    bool from_gl;
    GLsync fence;
    cl_event event;
};

// There is one request more than the depth, to hold the result that was taken last.
struct clgl_readback {
    struct resource resource;
    size_t max_size;
    size_t capacity, first, count;
    struct mutex taking; // one taker at a time, which waits without the bridge's lock

    // One for all if it is persistent. Otherwise one each, as mapping a buffer waits for every
    // copy into it.
    struct staging *stagings;
    size_t staging_count;
    cl_mem pin;
    struct request requests[];
};

static void stop_readback(struct resource *resource, const struct gl *gl)
{
    (void)gl;
    clgl_readback *readback = (clgl_readback *)resource;
    const struct cl *cl = &resource->bridge->cl;
    for (size_t i = 0; i < readback->capacity; i++) {
        cl_event *event = &readback->requests[i].event;
        if (*event && cl->fn.clWaitForEvents(1, event) != CL_SUCCESS)
            cl->fn.clWaitForEvents(1, event);
        clgli_cl_free_event(cl, event);
    }
    clgli_cl_free_mem(cl, &readback->pin);
}

static void free_readback(struct resource *resource, const struct gl *gl)
{
    clgl_readback *readback = (clgl_readback *)resource;
    for (size_t i = 0; gl && i < readback->capacity; i++)
        if (readback->requests[i].fence)
            gl->fn.DeleteSync(readback->requests[i].fence);
    for (size_t i = 0; i < readback->staging_count; i++)
        clgli_staging_destroy(gl, &readback->stagings[i]);
    clgli_mutex_destroy(&readback->taking);
    free(readback->stagings);
    free(readback);
}

static clgl_status make_stagings(clgl_bridge *bridge, clgl_readback *readback)
{
    const bool shared = may_stage_in_a_map(&bridge->transport);
    const size_t count = shared ? 1 : readback->capacity;
    const size_t stride = round_up(readback->max_size, ALIGNMENT);
    const size_t size = shared ? stride * readback->capacity : stride;
    readback->stagings = calloc(count, sizeof *readback->stagings);
    if (!readback->stagings)
        return FAIL_MEMORY();
    readback->staging_count = count;
    for (size_t i = 0; i < count; i++)
        TRY(clgli_staging_create(&bridge->gl, size, shared, &readback->stagings[i]));
    for (size_t i = 0; i < readback->capacity; i++) {
        readback->requests[i].staging = &readback->stagings[shared ? 0 : i];
        readback->requests[i].offset = shared ? i * stride : 0;
    }
    if (shared && bridge->cl.context)
        readback->pin = clgli_cl_pin(&bridge->cl, readback->stagings->host, size);
    return CLGL_OK;
}

static clgl_status create(clgl_bridge *bridge, size_t max_size, uint32_t depth, clgl_readback **out)
{
    if (max_size == 0)
        return FAIL(CLGL_ERROR_ZERO_SIZE, "max_size is zero; pass the largest range to be read");
    if (depth > MAX_DEPTH)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "the depth is %u, and at most %d", depth,
                    MAX_DEPTH);
    const size_t capacity = (size_t)(depth ? depth : DEFAULT_DEPTH) + 1;
    if (max_size > (bridge->cl.context ? bridge->cl.max_size : PTRDIFF_MAX) / capacity - ALIGNMENT)
        return FAIL(CLGL_ERROR_TOO_LARGE,
                    "%zu results of %zu bytes are more than one buffer can hold; lower either",
                    capacity, max_size);

    clgl_readback *readback = calloc(1, sizeof *readback + capacity * sizeof(struct request));
    if (!readback)
        return FAIL_MEMORY();
    readback->resource =
        (struct resource){.bridge = bridge, .stop = stop_readback, .free = free_readback};
    readback->max_size = max_size;
    readback->capacity = capacity;
    clgli_mutex_init(&readback->taking);
    const clgl_status status = make_stagings(bridge, readback);
    if (status != CLGL_OK) {
        free_readback(&readback->resource, &bridge->gl);
        return status;
    }
    clgli_resource_add(&readback->resource);
    *out = readback;
    return CLGL_OK;
}

clgl_status clgl_create_readback(clgl_bridge *bridge, size_t max_size, uint32_t depth,
                                 clgl_readback **readback)
{
    if (!readback)
        return report(__func__, FAIL_NULL("readback"));
    *readback = NULL;
    clgl_status status = clgli_bridge_enter_gl(bridge);
    if (status == CLGL_OK) {
        status = create(bridge, max_size, depth, readback);
        clgli_bridge_leave(bridge);
    }
    return report(__func__, status);
}

void clgl_destroy_readback(clgl_readback *readback)
{
    if (readback)
        clgli_resource_destroy(&readback->resource);
}

static clgl_status copy_in_gl(clgl_object *buffer, size_t offset, struct request *request)
{
    clgl_bridge *bridge = buffer->resource.bridge;
    const struct gl *gl = &bridge->gl;
    TRY(clgli_bridge_require_gl(bridge));
    TRY(clgli_object_check_fresh(buffer));
    TRY(clgli_overlap_check(buffer,
                            &(struct use){&buffer->storage, CLGL_READ, offset, request->size}, 0));
    gl_barrier(gl);
    clgli_storage_begin_gl(gl, &buffer->storage);
    clgli_buffer_copy(gl, buffer->storage.name, offset, request->staging->name, request->offset,
                      request->size);
    clgli_storage_end_gl(gl, &buffer->storage);
    request->fence = gl_fence(gl);
    return CLGL_OK;
}

static clgl_status copy_in_cl(const clgl_object *buffer, size_t offset, struct request *request)
{
    const struct cl *cl = &buffer->resource.bridge->cl;
    cl_command_queue queue = buffer->queue ? buffer->queue : cl->queue;
    TRY(clgli_cl_order(cl, queue));
    TRY(CALL_CL(cl, clEnqueueReadBuffer, queue, buffer->storage.mem, CL_FALSE, offset,
                request->size, request->staging->host + request->offset, 0, NULL, &request->event));
    if (clgli_cl_order(cl, queue) != CLGL_OK || cl->fn.clFlush(queue) != CL_SUCCESS)
        clgli_cl_finish(cl, queue);
    return CLGL_OK;
}

static clgl_status add_request(clgl_readback *readback, clgl_object *buffer, size_t offset,
                               size_t size, uint64_t frame)
{
    clgl_bridge *bridge = readback->resource.bridge;
    TRY(clgli_object_check_buffer(bridge, buffer));
    if (size == 0)
        size = max_size(buffer->storage.size - min_size(offset, buffer->storage.size), 1);
    TRY(clgli_object_check_range(buffer, offset, size));
    if (size > readback->max_size)
        return FAIL(CLGL_ERROR_TOO_LARGE,
                    "%zu bytes is more than the readback's %zu; create it with a larger max_size",
                    size, readback->max_size);
    if (readback->count + 1 == readback->capacity)
        return FAIL(CLGL_ERROR_FULL,
                    "%zu results are waiting; take one first, or create a deeper readback",
                    readback->count);

    struct request *request =
        &readback->requests[(readback->first + readback->count) % readback->capacity];
    request->size = size;
    request->frame = frame;
    request->from_gl = buffer->owner == OWNER_GL;
    TRY(request->from_gl ? copy_in_gl(buffer, offset, request)
                         : copy_in_cl(buffer, offset, request));
    readback->count++;
    clgli_count(&bridge->counters, COUNTER_HOST_BYTES, size);
    return CLGL_OK;
}

clgl_status clgl_readback_request(clgl_readback *readback, clgl_object *buffer, size_t offset,
                                  size_t size, uint64_t frame)
{
    if (!readback || !buffer)
        return report(__func__, FAIL_NULL(readback ? "buffer" : "readback"));
    clgl_bridge *bridge = readback->resource.bridge;
    const uint64_t start = clgli_now();
    clgli_bridge_enter(bridge);
    const clgl_status status = add_request(readback, buffer, offset, size, frame);
    clgli_bridge_leave(bridge);
    clgli_trace_call(&bridge->counters, "readback_request", start);
    return report(__func__, status);
}

static clgl_status wait_for(clgl_bridge *bridge, const struct request *request, uint64_t timeout)
{
    return clgli_wait(&bridge->transport, request->fence, request->event, timeout,
                      &bridge->counters);
}

// Only the taker touches the oldest request, so this needs no lock of the bridge's.
static clgl_status arrive(clgl_bridge *bridge, struct request *request, uint64_t timeout)
{
    clgl_status status = wait_for(bridge, request, 0);
    if (status == CLGL_NOT_READY && timeout)
        status = wait_for(bridge, request, timeout);
    if (status == CLGL_NOT_READY)
        return FAIL(status, "the result of frame %llu has not arrived",
                    (unsigned long long)request->frame);

    if (status != CLGL_OK && request->from_gl) {
        clgli_gl_finish(&bridge->gl);
        status = CLGL_OK;
    } else if (status != CLGL_OK) {
        // The place is about to be used again, so the copy must be over, one way or the other.
        status = wait_for(bridge, request, CLGL_FOREVER);
    }
    if (request->fence)
        bridge->gl.fn.DeleteSync(request->fence);
    request->fence = NULL;
    clgli_cl_free_event(&bridge->cl, &request->event);
    if (status == CLGL_OK && request->from_gl)
        status =
            clgli_staging_to_host(&bridge->gl, request->staging, request->offset, request->size);
    return status;
}

static clgl_status take(clgl_readback *readback, uint64_t timeout, clgl_readback_result *result)
{
    clgl_bridge *bridge = readback->resource.bridge;
    struct request *request = &readback->requests[readback->first];
    clgli_bridge_enter(bridge);
    clgl_status status = CLGL_OK;
    if (readback->count == 0)
        status = FAIL(timeout ? CLGL_ERROR_EMPTY : CLGL_NOT_READY,
                      "nothing has been requested; call clgl_readback_request first");
    else if (request->from_gl)
        status = clgli_bridge_require_gl(bridge);
    clgli_bridge_leave(bridge);
    if (status != CLGL_OK)
        return status;

    status = arrive(bridge, request, timeout);
    if (status == CLGL_NOT_READY)
        return status;
    if (status == CLGL_OK) {
        result->data = request->staging->host + request->offset;
        result->size = request->size;
        result->frame = request->frame;
    }
    clgli_lock(&bridge->lock);
    readback->first = (readback->first + 1) % readback->capacity;
    readback->count--;
    clgli_unlock(&bridge->lock);
    return status;
}

clgl_status clgl_readback_take(clgl_readback *readback, uint64_t timeout_ns,
                               clgl_readback_result *result)
{
    if (result)
        *result = (clgl_readback_result){0};
    if (!readback || !result)
        return report(__func__, FAIL_NULL(readback ? "result" : "readback"));
    clgli_lock(&readback->taking);
    const clgl_status status = take(readback, timeout_ns, result);
    clgli_unlock(&readback->taking);
    return report(__func__, status);
}
