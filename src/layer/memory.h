// The cl_mems that the program has of shared objects.
#ifndef CLGL_LAYER_MEMORY_H
#define CLGL_LAYER_MEMORY_H

#include "layer/facade.h"
#include "layer/handoff.h"

#define ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

// A shared object's cl_mem, a sub-buffer or an image that the program made of one, or a twin: an
// image of the program's own that needs a facade.
struct memory {
    struct entry entry;
    struct gl_object gl;
    struct shared *shared; // held; NULL for a child or a twin
    cl_mem parent;         // retained as the program would
    struct facade *facade; // may be NULL

    // Under the registry's lock.
    cl_mem_flags flags;
    unsigned shares; // the clCreateFromGL calls that gave it, and whose references are still there
    unsigned acquires;   // enqueued and not released; at most `shares`
    struct queue *queue; // of the last acquire; held
};

// Shares the GL object.
cl_mem memory_create(struct context *context, struct gl_object gl, cl_mem_flags flags,
                     cl_int *error_ret);

// NULL unless the handle came from memory_create.
struct memory *memory_find(cl_mem handle);

// NULL for a handle that has none.
struct facade *memory_facade(cl_mem handle);

// Takes over the facade, which is NULL if memory ran out.
cl_int memory_add_twin(cl_mem image, cl_mem_flags flags, struct facade *facade);

// Adds it to a hand-off. As on real drivers, an acquire or a release too many does nothing. Returns
// the change in its count of acquires, which the second takes back if the hand-off fails.
int memory_join(struct memory *memory, struct handoff *handoff);
void memory_leave(struct memory *memory, int change);

// For a command other than a kernel, which may write whatever the access flags say.
void memory_note_write(cl_mem handle);

void hook_memory(cl_icd_dispatch *table);

#endif
