#include "transport/gl_semaphore.h"

// No query tells whether the import worked, and CL would wait for ever on one that did not. The
// drivers close the descriptor when it does.
clgl_status clgli_gl_semaphore_create(const struct transport *transport,
                                      struct gl_semaphore *semaphore)
{
    const GladGLContext *fn = &transport->gl->fn;
    TRY(clgli_vulkan_create_semaphore(transport->vulkan, &semaphore->vulkan));
    fn->GenSemaphoresEXT(1, &semaphore->name);
    if (!semaphore->name)
        return FAIL(CLGL_ERROR_GL, "glGenSemaphoresEXT failed");
    int fd = -1;
    TRY(clgli_vulkan_export_semaphore(transport->vulkan, semaphore->vulkan, &fd));

    clgli_lock_process();
    const struct descriptor offered = clgli_descriptor_mark(fd);
    fn->ImportSemaphoreFdEXT(semaphore->name, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
    // The query also makes a threaded driver catch up.
    if (!fn->IsSemaphoreEXT(semaphore->name) || clgli_descriptor_is_open(&offered)) {
        fn->DeleteSemaphoresEXT(1, &semaphore->name);
        fn->IsSemaphoreEXT(semaphore->name);
        semaphore->name = 0;
        clgli_descriptor_reclaim(&offered);
    }
    clgli_unlock_process();
    return semaphore->name
               ? CLGL_OK
               : FAIL(CLGL_ERROR_GL, "glImportSemaphoreFdEXT did not take the semaphore");
}

void clgli_gl_semaphore_free(const struct transport *transport, struct gl_semaphore *semaphore,
                             const struct gl *gl)
{
    if (gl && semaphore->name)
        gl->fn.DeleteSemaphoresEXT(1, &semaphore->name);
    clgli_vulkan_destroy_semaphore(transport->vulkan, semaphore->vulkan);
}

void clgli_gl_semaphore_use(const struct batch *batch, const struct gl_semaphore *semaphore)
{
    const GladGLContext *fn = &batch->transport->gl->fn;
    GLuint *buffers = batch->names, *textures = buffers + batch->count;
    GLenum *layouts = textures + batch->count;
    GLuint buffer_count = 0, texture_count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const struct storage *storage = batch->uses[i].storage;
        if (storage->imported && storage->verbatim) {
            layouts[texture_count] = GL_LAYOUT_GENERAL_EXT;
            textures[texture_count++] = storage->imported;
        } else if (storage->imported) {
            buffers[buffer_count++] = storage->imported;
        }
    }
    (batch->direction == CLGL_TO_CL ? fn->SignalSemaphoreEXT : fn->WaitSemaphoreEXT)(
        semaphore->name, buffer_count, buffers, texture_count, textures, layouts);
}
