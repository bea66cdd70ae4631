#include "icd/fence.h"

#include "context/backend.h"

#include <stdlib.h>

struct fence *fence_make(const struct gl *gl)
{
    const struct context_backend *backend = backend_of(gl->window.system);
    struct fence *fence = malloc(sizeof *fence);
    if (!fence) {
        await_gl(gl);
        return NULL;
    }
    *fence = (struct fence){.references = 1, .where = clgli_window_current(gl->window.system)};
    if (backend->fence && !gl->quirks.early_fences)
        fence->handle = backend->fence(fence->where.display);
    fence->needs_gl = !fence->handle;
    if (fence->handle)
        gl->fn.Flush();
    else
        fence->handle = gl_fence(gl);
    if (fence->handle)
        return fence;
    free(fence);
    return NULL;
}

struct fence *fence_retain(struct fence *fence)
{
    if (fence)
        fence->references++;
    return fence;
}

void fence_release(struct fence *fence, const struct gl *gl)
{
    if (!fence || --fence->references > 0)
        return;
    if (!fence->needs_gl)
        backend_of(fence->where.system)->free_fence(fence->where.display, fence->handle);
    else if (gl)
        gl->fn.DeleteSync(fence->handle);
    free(fence);
}

static void await_sync(const struct gl *gl, GLsync sync)
{
    const GLuint64 second = 1000000000;
    while (gl->fn.ClientWaitSync(sync, 0, second) == GL_TIMEOUT_EXPIRED)
        continue;
}

void fence_wait(const struct fence *fence, const struct gl *gl)
{
    if (fence && !fence->needs_gl)
        backend_of(fence->where.system)->await(fence->where.display, fence->handle);
    else if (fence && gl)
        await_sync(gl, fence->handle);
}

void await_gl(const struct gl *gl)
{
    GLsync sync = gl_fence(gl);
    if (sync) {
        await_sync(gl, sync);
        gl->fn.DeleteSync(sync);
    }
}
