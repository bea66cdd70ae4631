// Semaphores from Vulkan, which both sides import. The host never waits.
#include "transport/leak.h"
#include "transport/sync/semaphore_pool.h"
#include "transport/sync/sync.h"

#include <stdlib.h>

static clgl_status open_sync(struct transport *transport, clgl_direction direction)
{
    (void)direction;
    const struct cl *cl = transport->cl;
    if (transport->sync_state[CLGL_SYNC_SEMAPHORE])
        return CLGL_OK;
    TRY(clgli_cl_require(cl, "cl_khr_external_semaphore_opaque_fd"));

    struct semaphore_pool found = {.transport = transport};
#define LOAD(type, name) (type) clgli_cl_function(&cl->fn, cl->platform, name)
    found.create = LOAD(create_semaphore, "clCreateSemaphoreWithPropertiesKHR");
    found.release = LOAD(release_semaphore, "clReleaseSemaphoreKHR");
    found.enqueue_signal = LOAD(enqueue_semaphores, "clEnqueueSignalSemaphoresKHR");
    found.enqueue_wait = LOAD(enqueue_semaphores, "clEnqueueWaitSemaphoresKHR");
    if (!found.create || !found.release || !found.enqueue_signal || !found.enqueue_wait)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL platform lacks cl_khr_semaphore's calls");

    TRY(clgli_transport_use_vulkan(transport));
    struct semaphore_pool *pool = malloc(sizeof *pool);
    if (!pool) {
        clgli_transport_drop_vulkan(transport, transport->gl);
        return FAIL_MEMORY();
    }
    *pool = found;
    clgli_mutex_init(&pool->lock);
    transport->sync_state[CLGL_SYNC_SEMAPHORE] = pool;
    return CLGL_OK;
}

static void close_sync(struct transport *transport, const struct gl *gl)
{
    struct semaphore_pool *pool = transport->sync_state[CLGL_SYNC_SEMAPHORE];
    if (gl)
        clgli_gl_finish(gl);
    clgli_semaphores_free(pool, gl);
    clgli_mutex_destroy(&pool->lock);
    free(pool);
    clgli_transport_drop_vulkan(transport, gl);
}

static clgl_status issue_signal(const struct batch *batch, struct semaphore_pool *pool,
                                struct token *token)
{
    const bool from_gl = batch->direction == CLGL_TO_CL;
    const void *stream = from_gl ? batch->context : (void *)batch->queue;
    struct semaphore *semaphore = NULL;
    const struct semaphore_need need = {
        .direction = batch->direction,
        .stream = stream,
        .context = batch->transport->gl->quirks.semaphores_per_context ? batch->gl_side : NULL,
        .has_gl = batch->context != NULL,
    };
    TRY(clgli_semaphore_take(pool, &need, &semaphore));
    if (from_gl)
        clgli_gl_semaphore_use(batch, &semaphore->gl);
    else
        TRY(cl_status("clEnqueueSignalSemaphoresKHR",
                      pool->enqueue_signal(batch->queue, 1, &semaphore->cl, NULL, 0, NULL, NULL)));
    clgli_semaphore_signalled(pool, semaphore, stream);
    token->semaphore = semaphore;
    return CLGL_OK;
}

static clgl_status signal_semaphore(const struct batch *batch, struct token *token)
{
    struct semaphore_pool *pool = batch->transport->sync_state[CLGL_SYNC_SEMAPHORE];
    if (clgli_leak_sync(batch->transport, CLGL_SYNC_SEMAPHORE) != CLGL_SYNC_SEMAPHORE)
        return FAIL(CLGL_ERROR_UNAVAILABLE,
                    "the CL driver leaks in semaphore calls, and has reached the limit");
    // Each hand-off has one call in CL: the signal, or the wait.
    if (batch->transport->cl->quirks.leaks_semaphore_lists)
        clgli_leak_list(1);
    clgli_lock(&pool->lock);
    clgl_status status = issue_signal(batch, pool, token);
    clgli_unlock(&pool->lock);
    if (status != CLGL_OK)
        return status;

    // A signal must be submitted before its wait. One that may not be is never waited for.
    if (batch->direction == CLGL_TO_CL)
        batch->transport->gl->fn.Flush();
    else
        status = CALL_CL(batch->transport->cl, clFlush, batch->queue);
    if (status != CLGL_OK)
        token->semaphore = NULL;
    return status;
}

static clgl_status issue_wait(const struct batch *batch, struct semaphore_pool *pool,
                              struct semaphore *semaphore)
{
    if (batch->direction == CLGL_TO_GL) {
        clgli_gl_semaphore_use(batch, &semaphore->gl);
        clgli_semaphore_waited(pool, CLGL_TO_GL, semaphore, batch->context, NULL);
        return CLGL_OK;
    }
    cl_event event = NULL;
    TRY(cl_status("clEnqueueWaitSemaphoresKHR",
                  pool->enqueue_wait(batch->queue, 1, &semaphore->cl, NULL, 0, NULL, &event)));
    clgli_semaphore_waited(pool, CLGL_TO_CL, semaphore, batch->queue, event);
    return CLGL_OK;
}

static clgl_status wait_semaphore(const struct batch *batch, struct token *token)
{
    struct semaphore_pool *pool = batch->transport->sync_state[CLGL_SYNC_SEMAPHORE];
    if (!token->semaphore)
        return CLGL_OK;
    clgli_lock(&pool->lock);
    const clgl_status status = issue_wait(batch, pool, token->semaphore);
    clgli_unlock(&pool->lock);
    if (status == CLGL_OK)
        token->semaphore = NULL;
    return status;
}

const struct sync clgli_sync_semaphore = {
    .name = "semaphore",
    .deferrable = true,
    .open = open_sync,
    .close = close_sync,
    .signal = {signal_semaphore, signal_semaphore},
    .wait = {wait_semaphore, wait_semaphore},
};
