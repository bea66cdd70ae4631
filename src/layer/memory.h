// The cl_mems that the program has of shared objects.
#ifndef CLGL_LAYER_MEMORY_H
#define CLGL_LAYER_MEMORY_H

#include "layer/handoff.h"

#define ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

// A shared object's cl_mem, or a sub-buffer or an image that the program made of one.
struct memory {
    struct entry entry;
    struct gl_object gl;
    struct shared *shared; // held; NULL if there is a parent
    cl_mem parent;         // retained as the program would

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

// Adds it to a hand-off. As on real drivers, an acquire or a release too many does nothing. Returns
// the change in its count of acquires, which the second takes back if the hand-off fails.
int memory_join(struct memory *memory, struct handoff *handoff);
void memory_leave(struct memory *memory, int change);

// For a command other than a kernel, which may write whatever the access flags say.
void memory_note_write(cl_mem handle);

void hook_memory(cl_icd_dispatch *table);

#endif
