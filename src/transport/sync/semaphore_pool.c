#include "transport/sync/semaphore_pool.h"

#include "driver/cl/memory.h"

#include <stdlib.h>

enum {
    SEMAPHORE_TYPE = 0x203D,
    SEMAPHORE_TYPE_BINARY = 1,
    SEMAPHORE_HANDLE_OPAQUE_FD = 0x2055,

    // Enough for the deepest ring. Past it, the hand-off waits on the host instead.
    MAX_IDLE = 40,
};

static void free_semaphore(const struct semaphore_pool *pool, struct semaphore *semaphore,
                           const struct gl *gl)
{
    clgli_cl_free_event(pool->transport->cl, &semaphore->waited);
    if (semaphore->cl)
        pool->release(semaphore->cl);
    clgli_gl_semaphore_free(pool->transport, &semaphore->gl, gl);
    free(semaphore);
}

static clgl_status share(const struct semaphore_pool *pool, struct semaphore *semaphore)
{
    const struct transport *transport = pool->transport;
    TRY(clgli_gl_semaphore_create(transport, &semaphore->gl));

    // The device list is left out: its enum changed value in 2023.
    int fd = -1;
    TRY(clgli_vulkan_export_semaphore(transport->vulkan, semaphore->gl.vulkan, &fd));
    clgli_cl_note_semaphore_fd(fd);
    const cl_ulong properties[] = {SEMAPHORE_TYPE, SEMAPHORE_TYPE_BINARY,
                                   SEMAPHORE_HANDLE_OPAQUE_FD, (cl_ulong)fd, 0};
    cl_int error = CL_SUCCESS;
    semaphore->cl = pool->create(transport->cl->context, properties, &error);
    if (!semaphore->cl)
        clgli_descriptor_close(fd);
    return cl_made("clCreateSemaphoreWithPropertiesKHR", semaphore->cl, error);
}

static clgl_status add(struct semaphore_pool *pool, clgl_direction direction, const void *context)
{
    struct semaphore *semaphore = calloc(1, sizeof *semaphore);
    if (!semaphore)
        return FAIL_MEMORY();
    const clgl_status status = share(pool, semaphore);
    if (status != CLGL_OK) {
        free_semaphore(pool, semaphore, pool->transport->gl);
        return status;
    }
    semaphore->context = context;
    semaphore->next = pool->semaphores[direction];
    pool->semaphores[direction] = semaphore;
    return CLGL_OK;
}

static bool waited_before(const struct semaphore *semaphore, struct moment moment)
{
    return !semaphore->busy && semaphore->wait.stream == moment.stream &&
           semaphore->wait.tick < moment.tick;
}

// A wait in CL that is over proves the same of GL's waits before the signal.
static void learn_from_events(struct semaphore_pool *pool)
{
    const struct cl *cl = pool->transport->cl;
    for (struct semaphore *in = pool->semaphores[CLGL_TO_CL]; in; in = in->next) {
        if (!in->waited || !cl_event_has_ended(&cl->fn, in->waited))
            continue;
        clgli_cl_free_event(cl, &in->waited);
        in->wait.stream = NULL;
        for (struct semaphore *out = pool->semaphores[CLGL_TO_GL]; out; out = out->next)
            if (waited_before(out, in->signal))
                out->wait.stream = NULL;
    }
}

static struct semaphore *find(const struct semaphore_pool *pool, const struct semaphore_need *need)
{
    for (struct semaphore *at = pool->semaphores[need->direction]; at; at = at->next)
        if (at->context == need->context && !at->busy &&
            (!at->wait.stream || at->clear_for == need->stream))
            return at;
    return NULL;
}

static size_t count(const struct semaphore_pool *pool, clgl_direction direction,
                    const void *context, bool only_idle)
{
    size_t total = 0;
    for (const struct semaphore *at = pool->semaphores[direction]; at; at = at->next)
        total += at->context == context && (!only_idle || !at->busy);
    return total;
}

clgl_status clgli_semaphore_take(struct semaphore_pool *pool, const struct semaphore_need *need,
                                 struct semaphore **semaphore)
{
    assert(clgli_is_locked(&pool->lock));
    const void *context = need->context;
    *semaphore = find(pool, need);
    if (!*semaphore) {
        learn_from_events(pool);
        *semaphore = find(pool, need);
    }
    if (*semaphore)
        return CLGL_OK;
    if (!need->has_gl || count(pool, need->direction, context, true) >= MAX_IDLE)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "every semaphore is still in use");

    TRY(add(pool, need->direction, context));
    *semaphore = pool->semaphores[need->direction];
    // A ring's filling thread has no GL context to make its own, so they come in pairs.
    if (count(pool, CLGL_TO_GL, context, false) < count(pool, CLGL_TO_CL, context, false))
        add(pool, CLGL_TO_GL, context);
    return CLGL_OK;
}

void clgli_semaphore_signalled(struct semaphore_pool *pool, struct semaphore *semaphore,
                               const void *stream)
{
    assert(clgli_is_locked(&pool->lock) && !semaphore->busy);
    clgli_cl_free_event(pool->transport->cl, &semaphore->waited);
    semaphore->busy = true;
    semaphore->signal = (struct moment){stream, ++pool->tick};
}

void clgli_semaphore_waited(struct semaphore_pool *pool, clgl_direction direction,
                            struct semaphore *semaphore, const void *stream, cl_event event)
{
    assert(clgli_is_locked(&pool->lock) && semaphore->busy);
    semaphore->busy = false;
    semaphore->wait = (struct moment){stream, ++pool->tick};
    semaphore->clear_for = NULL;
    semaphore->waited = event;
    for (struct semaphore *other = pool->semaphores[!direction]; other; other = other->next)
        if (waited_before(other, semaphore->signal))
            other->clear_for = stream;
}

void clgli_semaphores_free(struct semaphore_pool *pool, const struct gl *gl)
{
    for (size_t direction = 0; direction < DIRECTIONS; direction++) {
        while (pool->semaphores[direction]) {
            struct semaphore *semaphore = pool->semaphores[direction];
            pool->semaphores[direction] = semaphore->next;
            free_semaphore(pool, semaphore, gl);
        }
    }
}
