// Asynchronous readback: a queue of copies into host memory, each behind a fence or an event.
#include "api/chain.h"
#include "api/checks.h"
#include "driver/cl/memory.h"
#include "patterns/readback/request.h"
#include "transport/wait.h"

#include <stdlib.h>

enum {
    DEFAULT_DEPTH = 8,
    MAX_DEPTH = 4096,
    ALIGNMENT = 64,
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
    for (size_t i = 0; i < readback->capacity; i++) {
        if (gl && readback->requests[i].fence)
            gl->fn.DeleteSync(readback->requests[i].fence);
        free(readback->requests[i].raw);
    }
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

// What is asked for: a range of a buffer, or for `is_image` a region.
struct part {
    bool is_image;
    size_t offset, size;
    clgl_region region;
};

static clgl_status check_range(const clgl_bridge *bridge, const clgl_object *buffer,
                               struct part *part)
{
    TRY(clgli_object_check_buffer(bridge, buffer));
    if (part->size == 0)
        part->size =
            max_size(buffer->storage.size - min_size(part->offset, buffer->storage.size), 1);
    return clgli_object_check_range(buffer, part->offset, part->size);
}

// A size of 0 becomes the rest of the axis.
static bool fits(uint32_t start, uint32_t *size, uint32_t total)
{
    if (*size == 0 && start < total)
        *size = total - start;
    return *size && range_inside(start, *size, 0, total);
}

static clgl_status check_region(const clgl_bridge *bridge, const clgl_object *image,
                                struct part *part)
{
    TRY(clgli_object_check_usable(bridge, image));
    TRY(clgli_object_check_resolved(image));
    const struct shape *shape = &image->storage.shape;
    clgl_region *r = &part->region;
    if (!is_image(&image->storage))
        return FAIL(CLGL_ERROR_WRONG_KIND, "GL %s %u takes clgl_readback_request", NAMED(image));
    if (!fits(r->x, &r->width, shape->width) || !fits(r->y, &r->height, shape->height) ||
        !fits(r->z, &r->depth, shape->depth))
        return FAIL(CLGL_ERROR_OUT_OF_RANGE,
                    "a region of %ux%ux%u at %u,%u,%u is not inside the %ux%ux%u of GL %s %u",
                    r->width, r->height, r->depth, r->x, r->y, r->z, shape->width, shape->height,
                    shape->depth, NAMED(image));
    part->size = (size_t)r->width * r->height * r->depth *
                 clgli_texel_size(clgli_natural_layout(shape->format));
    return CLGL_OK;
}

static clgl_status add_request(clgl_readback *readback, clgl_object *object, struct part part,
                               uint64_t frame)
{
    clgl_bridge *bridge = readback->resource.bridge;
    TRY((part.is_image ? check_region : check_range)(bridge, object, &part));
    if (part.size > readback->max_size)
        return FAIL(CLGL_ERROR_TOO_LARGE,
                    "%zu bytes is more than the readback's %zu; create it with a larger max_size",
                    part.size, readback->max_size);
    if (readback->count + 1 == readback->capacity)
        return FAIL(CLGL_ERROR_FULL,
                    "%zu results are waiting; take one first, or create a deeper readback",
                    readback->count);

    struct request *request =
        &readback->requests[(readback->first + readback->count) % readback->capacity];
    free(request->raw);
    *request = (struct request){
        .staging = request->staging,
        .offset = request->offset,
        .size = part.size,
        .frame = frame,
        .from_gl = object->owner == OWNER_GL,
    };
    if (part.is_image)
        request->layout = clgli_natural_layout(object->storage.shape.format);
    TRY(part.is_image ? clgli_request_image(request, object, part.region)
                      : clgli_request_buffer(request, object, part.offset));
    readback->count++;
    clgli_count(&bridge->counters, COUNTER_HOST_BYTES, part.size);
    return CLGL_OK;
}

static clgl_status ask(const char *call, clgl_readback *readback, clgl_object *object,
                       struct part part, uint64_t frame)
{
    if (!readback || !object)
        return report(call, FAIL_NULL(!readback ? "readback" : part.is_image ? "image" : "buffer"));
    clgl_bridge *bridge = readback->resource.bridge;
    const uint64_t start = clgli_now();
    clgli_bridge_enter(bridge);
    const clgl_status status = add_request(readback, first_level(object), part, frame);
    clgli_bridge_leave(bridge);
    clgli_trace_call(&bridge->counters, "readback_request", start);
    return report(call, status);
}

clgl_status clgl_readback_request(clgl_readback *readback, clgl_object *buffer, size_t offset,
                                  size_t size, uint64_t frame)
{
    return ask(__func__, readback, buffer, (struct part){.offset = offset, .size = size}, frame);
}

clgl_status clgl_readback_request_image(clgl_readback *readback, clgl_object *image,
                                        const clgl_region *region, uint64_t frame)
{
    const struct part part = {.is_image = true, .region = region ? *region : (clgl_region){0}};
    return ask(__func__, readback, image, part, frame);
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
    return status == CLGL_OK ? clgli_request_complete(&bridge->gl, request) : status;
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
        if (request->layout.channels)
            result->format = clgli_layout_to_cl(request->layout);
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
