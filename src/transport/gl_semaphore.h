// GL's side of a semaphore from Vulkan. Its signal and its wait also make imported memory visible
// to the other side, and change an image's layout; GL has no other call for that.
#ifndef CLGL_TRANSPORT_GL_SEMAPHORE_H
#define CLGL_TRANSPORT_GL_SEMAPHORE_H

#include "driver/vulkan/vulkan.h"
#include "transport/batch.h"

struct gl_semaphore {
    VkSemaphore vulkan;
    GLuint name;
};

// Freeing follows even a failure. For that, `gl` is NULL if GL may not be called.
clgl_status clgli_gl_semaphore_create(const struct transport *transport,
                                      struct gl_semaphore *semaphore);
void clgli_gl_semaphore_free(const struct transport *transport, struct gl_semaphore *semaphore,
                             const struct gl *gl);

// GL's half of the hand-off: a signal on the way to CL, and a wait on the way back.
void clgli_gl_semaphore_use(const struct batch *batch, const struct gl_semaphore *semaphore);

#endif
