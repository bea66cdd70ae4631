#include "icd/fence.h"

#include "context/backend.h"

struct fence fence_make(const struct gl *gl)
{
    const struct context_backend *backend = backend_of(gl->window.system);
    struct fence fence = {.where = clgli_window_current(gl->window.system)};
    fence.handle = backend->fence ? backend->fence(fence.where.display) : NULL;
    fence.needs_gl = !fence.handle;
    if (fence.handle)
        gl->fn.Flush();
    else
        fence.handle = gl_fence(gl);
    return fence;
}

void fence_end(struct fence *fence, const struct gl *gl, bool wait)
{
    if (fence->handle && !fence->needs_gl) {
        backend_of(fence->where.system)->end_fence(fence->where.display, fence->handle, wait);
    } else if (fence->handle && gl) {
        if (wait)
            await_sync(gl, fence->handle);
        gl->fn.DeleteSync(fence->handle);
    }
    fence->handle = NULL;
}

void await_sync(const struct gl *gl, GLsync sync)
{
    const GLuint64 second = 1000000000;
    while (gl->fn.ClientWaitSync(sync, 0, second) == GL_TIMEOUT_EXPIRED)
        continue;
}
