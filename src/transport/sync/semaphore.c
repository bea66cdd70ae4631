// Semaphores from Vulkan, which both sides import. The host never waits.
#include "transport/sync/semaphore_pool.h"
#include "transport/sync/sync.h"

#include <stdlib.h>

static clgl_status open_sync(clgl_bridge *bridge, clgl_direction direction)
{
    (void)direction;
    const struct cl *cl = &bridge->cl;
    if (bridge->sync_state[CLGL_SYNC_SEMAPHORE])
        return CLGL_OK;
    if (!bridge->gl.fn.EXT_semaphore || !bridge->gl.fn.EXT_semaphore_fd)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "GL lacks GL_EXT_semaphore_fd");
    TRY(clgli_cl_require(cl, "cl_khr_external_semaphore_opaque_fd"));

    struct semaphore_pool found = {.bridge = bridge};
#define LOAD(field, name)                                                                          \
    found.field = (__typeof__(found.field))clgli_cl_function(&cl->fn, cl->platform, name)
    LOAD(create, "clCreateSemaphoreWithPropertiesKHR");
    LOAD(release, "clReleaseSemaphoreKHR");
    LOAD(enqueue_signal, "clEnqueueSignalSemaphoresKHR");
    LOAD(enqueue_wait, "clEnqueueWaitSemaphoresKHR");
    if (!found.create || !found.release || !found.enqueue_signal || !found.enqueue_wait)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL platform lacks cl_khr_semaphore's calls");

    struct semaphore_pool *pool = malloc(sizeof *pool);
    if (!pool)
        return FAIL_MEMORY();
    *pool = found;
    clgli_mutex_init(&pool->lock);
    bridge->sync_state[CLGL_SYNC_SEMAPHORE] = pool;
    return CLGL_OK;
}

static void close_sync(clgl_bridge *bridge, const struct gl *gl)
{
    struct semaphore_pool *pool = bridge->sync_state[CLGL_SYNC_SEMAPHORE];
    if (!pool)
        return;
    if (gl)
        gl->fn.Finish();
    clgli_semaphores_free(pool, gl);
    clgli_mutex_destroy(&pool->lock);
    free(pool);
}

// GL's signal and wait take the same arguments, and must name the objects.
static void call_gl(const struct handoff *handoff, PFNGLSIGNALSEMAPHOREEXTPROC call,
                    const struct semaphore *semaphore)
{
    const struct lists *lists = &handoff->lists;
    GLuint buffers = 0;
    GLuint textures = 0;
    for (size_t i = 0; i < handoff->count; i++) {
        const struct storage *storage = &lists->objects[i]->storage;
        if (storage->imported && storage->verbatim) {
            lists->layouts[textures] = GL_LAYOUT_GENERAL_EXT;
            lists->textures[textures++] = storage->imported;
        } else if (storage->imported) {
            lists->buffers[buffers++] = storage->imported;
        }
    }
    call(semaphore->gl, buffers, lists->buffers, textures, lists->textures, lists->layouts);
}

static clgl_status issue_signal(struct handoff *handoff, struct semaphore_pool *pool,
                                struct token *token)
{
    const bool from_gl = handoff->direction == CLGL_TO_CL;
    const void *stream = from_gl ? handoff->context : (void *)handoff->queue;
    struct semaphore *semaphore = NULL;
    // A ring's slot most likely goes back to the context that it came from.
    if (from_gl || !handoff->deferred)
        handoff->gl_side = handoff->context;
    const struct semaphore_need need = {
        .direction = handoff->direction,
        .stream = stream,
        .home = handoff->gl_side,
        .has_gl = handoff->context != NULL,
    };
    TRY(clgli_semaphore_take(pool, &need, &semaphore));
    if (from_gl)
        call_gl(handoff, handoff->bridge->gl.fn.SignalSemaphoreEXT, semaphore);
    else
        TRY(cl_status(
            "clEnqueueSignalSemaphoresKHR",
            pool->enqueue_signal(handoff->queue, 1, &semaphore->cl, NULL, 0, NULL, NULL)));
    clgli_semaphore_signalled(pool, semaphore, stream);
    token->semaphore = semaphore;
    return CLGL_OK;
}

static clgl_status signal_semaphore(struct handoff *handoff, struct token *token)
{
    struct semaphore_pool *pool = handoff->bridge->sync_state[CLGL_SYNC_SEMAPHORE];
    clgli_lock(&pool->lock);
    clgl_status status = issue_signal(handoff, pool, token);
    clgli_unlock(&pool->lock);
    if (status != CLGL_OK)
        return status;

    // A signal must be submitted before its wait. One that may not be is never waited for.
    if (handoff->direction == CLGL_TO_CL)
        handoff->bridge->gl.fn.Flush();
    else
        status = CALL_CL(&handoff->bridge->cl, clFlush, handoff->queue);
    if (status != CLGL_OK)
        token->semaphore = NULL;
    return status;
}

static clgl_status issue_wait(struct handoff *handoff, struct semaphore_pool *pool,
                              struct semaphore *semaphore)
{
    if (handoff->direction == CLGL_TO_GL) {
        call_gl(handoff, handoff->bridge->gl.fn.WaitSemaphoreEXT, semaphore);
        clgli_semaphore_waited(pool, CLGL_TO_GL, semaphore, handoff->context, NULL);
        return CLGL_OK;
    }
    cl_event event = NULL;
    TRY(cl_status("clEnqueueWaitSemaphoresKHR",
                  pool->enqueue_wait(handoff->queue, 1, &semaphore->cl, NULL, 0, NULL, &event)));
    clgli_semaphore_waited(pool, CLGL_TO_CL, semaphore, handoff->queue, event);
    return CLGL_OK;
}

static clgl_status wait_semaphore(struct handoff *handoff, struct token *token)
{
    struct semaphore_pool *pool = handoff->bridge->sync_state[CLGL_SYNC_SEMAPHORE];
    if (!token->semaphore)
        return CLGL_OK;
    clgli_lock(&pool->lock);
    const clgl_status status = issue_wait(handoff, pool, token->semaphore);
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
