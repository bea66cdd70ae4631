// The memory of the external route: allocated by Vulkan, imported by GL and CL.
//
// An allocation takes about 450 us and holds a file descriptor, so after the first few, buffers
// share blocks.
#ifndef CLGL_TRANSPORT_HEAP_H
#define CLGL_TRANSPORT_HEAP_H

#include "transport/transport.h"

struct heap {
    struct transport *transport; // NULL until it is open
    size_t alignment;
    size_t blocks;
    size_t pooled_bytes;
    struct region *holes;
    GLsync fence; // behind all GL work on what are now holes, but for the unfenced ones

    const void *first_context; // the first GL context that used a hole or left one
    bool multi_context;        // another has done so since
};

clgl_status clgli_heap_open(struct heap *heap, struct transport *transport);
// For an empty heap, which need not be open.
void clgli_heap_close(struct heap *heap, const struct gl *gl);

// Each makes an object as both sides see it. Even after a failure, the caller frees `mem` and then
// `name`, and gives the region back last.
clgl_status clgli_heap_buffer(struct heap *heap, size_t size, bool whole, struct region **region,
                              GLuint *name, cl_mem *mem);
clgl_status clgli_heap_texture(struct heap *heap, const struct shape *shape, struct region **region,
                               GLuint *name, cl_mem *mem);
void clgli_heap_give_back(struct heap *heap, struct region *region, const struct gl *gl);

// Whether there are descriptors to spare for an allocation that could be done without.
bool clgli_heap_has_room(void);

#endif
