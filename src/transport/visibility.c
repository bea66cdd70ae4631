#include "transport/visibility.h"

#include "transport/gl_semaphore.h"

#include <stdlib.h>

struct visibility {
    struct visibility *next;
    const void *context;
    struct gl_semaphore semaphore;
};

// Only the thread that has a context looks for its entry, and entries are never taken out.
static clgl_status find(const struct batch *batch, struct visibility **found)
{
    struct transport *transport = batch->transport;
    for (*found = atomic_load(&transport->visibility); *found; *found = (*found)->next)
        if ((*found)->context == batch->context)
            return CLGL_OK;

    struct visibility *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    const clgl_status status = clgli_gl_semaphore_create(transport, &made->semaphore);
    if (status != CLGL_OK) {
        clgli_gl_semaphore_free(transport, &made->semaphore, transport->gl);
        free(made);
        return status;
    }
    made->context = batch->context;
    while (!atomic_compare_exchange_weak(&transport->visibility, &made->next, made))
        continue;
    *found = made;
    return CLGL_OK;
}

clgl_status clgli_visibility_step(const struct batch *batch)
{
    const GladGLContext *fn = &batch->transport->gl->fn;
    size_t first = 0;
    while (first < batch->count && !batch->uses[first].storage->imported)
        first++;
    if (first == batch->count)
        return CLGL_OK;
    struct visibility *own = NULL;
    TRY(find(batch, &own));

    if (batch->direction == CLGL_TO_CL)
        clgli_gl_semaphore_use(batch, &own->semaphore);
    else
        fn->SignalSemaphoreEXT(own->semaphore.name, 0, NULL, 0, NULL, NULL);
    fn->Flush();
    if (batch->direction == CLGL_TO_CL)
        fn->WaitSemaphoreEXT(own->semaphore.name, 0, NULL, 0, NULL, NULL);
    else
        clgli_gl_semaphore_use(batch, &own->semaphore);
    return CLGL_OK;
}

void clgli_visibility_close(struct transport *transport, const struct gl *gl)
{
    struct visibility *next = atomic_exchange(&transport->visibility, NULL);
    if (gl && next)
        clgli_gl_finish(gl);
    for (struct visibility *at = next; at; at = next) {
        next = at->next;
        clgli_gl_semaphore_free(transport, &at->semaphore, gl);
        free(at);
    }
}
