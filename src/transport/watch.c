#include "transport/watch.h"

#include "base/log.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum mistake {
    WITHOUT_ACQUIRE,
    UNDER_READ,
    OUTSIDE_RANGE,
};

// Each is a copy of the whole cl_mem, or NULL.
struct watch {
    uint8_t *resting; // as it should stay while GL has the object
    uint8_t *found;   // by the acquire
    uint8_t *given;   // to the application's kernels
    unsigned reported;
};

static bool is_private(const struct storage *storage)
{
    return storage->route == CLGL_ROUTE_COPY;
}

static void forget(uint8_t **bytes)
{
    free(*bytes);
    *bytes = NULL;
}

// An earlier read into `*bytes` may still be queued, so the memory is used again and not freed.
static void keep(const struct batch *batch, struct storage *storage, uint8_t **bytes, cl_bool wait)
{
    struct batch reading = *batch;
    reading.direction = CLGL_TO_GL;
    const struct use all = whole_use(storage);
    if (!*bytes)
        *bytes = malloc(storage->size);
    if (*bytes && clgli_batch_order(batch) == CLGL_OK &&
        clgli_batch_copy_host(&reading, &all, *bytes, wait) == CLGL_OK &&
        clgli_batch_order(batch) == CLGL_OK)
        return;
    clgli_cl_finish(batch->transport->cl, batch->queue);
    forget(bytes);
}

static void describe_place(const struct storage *storage, size_t offset, char *text, size_t size)
{
    if (!is_image(storage)) {
        snprintf(text, size, "byte %zu", offset);
        return;
    }
    const struct shape *shape = &storage->shape;
    const size_t texel = offset / clgli_texel_size(storage->layout), row = texel / shape->width;
    snprintf(text, size, "texel (%zu, %zu, %zu)", texel % shape->width, row % shape->height,
             row / shape->height);
}

// A mistake tends to come every frame, so each kind is reported once for an object.
static void compare(const struct storage *storage, const uint8_t *before, const uint8_t *after,
                    size_t start, size_t end, enum mistake mistake)
{
    static const char *const advice[] = {
        [WITHOUT_ACQUIRE] = "without an acquire; use clgl_mem only while the object is acquired",
        [UNDER_READ] = "under CLGL_READ; acquire it as CLGL_READ_WRITE",
        [OUTSIDE_RANGE] = "outside the acquired range; widen the range in its clgl_use",
    };
    struct watch *watch = storage->watch;
    if (!before || !after || (watch->reported & 1U << mistake) ||
        memcmp(before + start, after + start, end - start) == 0)
        return;
    watch->reported |= 1U << mistake;
    while (before[start] == after[start])
        start++;
    char place[96];
    describe_place(storage, start, place, sizeof place);
    clgli_log_at(CLGL_LOG_ERROR, "CL wrote to %s, first at %s, %s", clgli_label(storage, 1).text,
                 place, advice[mistake]);
}

// Each byte is from 0x3C to 0x3F. That makes floats and halves near 1, which a small step changes.
// No two objects get the same, so a copy from one to another changes them too.
static void make_noise(uint8_t *bytes, size_t size)
{
    static atomic_uint calls;
    uint32_t state = atomic_fetch_add(&calls, 1) * 0x9E3779B9U;
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525 + 1013904223;
        bytes[i] = (uint8_t)(0x3C | state >> 30);
    }
}

// The noise shows up a kernel that writes the same values again, or reads without an acquire.
static void lay_to_rest(const struct batch *batch, struct storage *storage)
{
    struct batch writing = *batch;
    writing.direction = CLGL_TO_CL;
    const struct use all = whole_use(storage);
    uint8_t *noise = malloc(storage->size);
    if (noise && clgli_batch_order(batch) == CLGL_OK) {
        make_noise(noise, storage->size);
        clgli_batch_copy_host(&writing, &all, noise, CL_TRUE);
    }
    free(noise);
    keep(batch, storage, &storage->watch->resting, CL_TRUE);
}

void clgli_watch_start(struct transport *transport, struct storage *storage)
{
    // Nothing in CL can write a multisample image.
    const bool writable = storage->mem && !storage->shape.samples;
    storage->watch = writable ? calloc(1, sizeof *storage->watch) : NULL;
    if (storage->watch && is_private(storage)) {
        const struct batch batch = clgli_batch_start(transport, transport->cl->service);
        lay_to_rest(&batch, storage);
    }
}

void clgli_watch_stop(struct transport *transport, struct storage *storage, bool acquired)
{
    struct watch *watch = storage->watch;
    if (!watch)
        return;
    if (!acquired && watch->resting) {
        const struct batch batch = clgli_batch_start(transport, transport->cl->queue);
        keep(&batch, storage, &watch->found, CL_TRUE);
        compare(storage, watch->resting, watch->found, 0, storage->size, WITHOUT_ACQUIRE);
    }
    free(watch->resting);
    free(watch->found);
    free(watch->given);
    free(watch);
    storage->watch = NULL;
}

void clgli_watch_before_acquire(const struct batch *batch)
{
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++) {
        struct watch *watch = use->storage->watch;
        if (watch && watch->resting && !watch->found)
            keep(batch, use->storage, &watch->found, CL_FALSE);
    }
}

static bool promises_something(const struct use *use)
{
    return use->access == CLGL_READ || (is_private(use->storage) && use->size < use->storage->size);
}

void clgli_watch_after_acquire(const struct batch *batch)
{
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++)
        if (use->storage->watch && promises_something(use))
            keep(batch, use->storage, &use->storage->watch->given, CL_FALSE);
}

static void review(const struct batch *batch, const struct use *use)
{
    struct storage *storage = use->storage;
    struct watch *watch = storage->watch;
    const size_t end = use->offset + use->size;
    uint8_t *left = NULL;
    keep(batch, storage, &left, CL_TRUE);
    compare(storage, watch->resting, watch->found, 0, storage->size, WITHOUT_ACQUIRE);
    if (use->access == CLGL_READ)
        compare(storage, watch->given, left, use->offset, end, UNDER_READ);
    if (is_private(storage) && promises_something(use)) {
        compare(storage, watch->given, left, 0, use->offset, OUTSIDE_RANGE);
        compare(storage, watch->given, left, end, storage->size, OUTSIDE_RANGE);
    }
    forget(&watch->resting);
    forget(&watch->found);
    forget(&watch->given);
    // A skipped slot goes back to CL as it is, so a ring's slots get no noise.
    if (storage->in_ring && is_private(storage))
        watch->resting = left;
    else
        free(left);
}

void clgli_watch_before_release(const struct batch *batch)
{
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++)
        if (use->storage->watch && (is_private(use->storage) || promises_something(use)))
            review(batch, use);
}

void clgli_watch_after_release(const struct batch *batch)
{
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++)
        if (use->storage->watch && is_private(use->storage) && !use->storage->in_ring)
            lay_to_rest(batch, use->storage);
}
