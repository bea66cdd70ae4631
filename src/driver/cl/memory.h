// CL buffers.
#ifndef CLGL_DRIVER_CL_MEMORY_H
#define CLGL_DRIVER_CL_MEMORY_H

#include "driver/cl/context.h"

// Each frees the handle, if there is one, and clears it.
void clgli_cl_free_mem(const struct cl *cl, cl_mem *mem);
void clgli_cl_free_event(const struct cl *cl, cl_event *event);

// A buffer that only CL sees, and that may be freed with work in flight.
clgl_status clgli_cl_plain_buffer(const struct cl *cl, size_t size, cl_mem *mem);
// The same with room for a kernel's overread. Free it only once it is idle: rusticl 22 calls a
// destructor at the last release, even while kernels still use the memory.
clgl_status clgli_cl_buffer(const struct cl *cl, size_t size, cl_mem *mem);

// Makes copies to and from host memory fast and asynchronous for as long as the result lives.
// NULL where that is not needed or not possible.
cl_mem clgli_cl_pin(const struct cl *cl, void *memory, size_t size);

// NVIDIA never closes memory's descriptor if a semaphore was imported under the same number, and
// the memory leaks with it. So note each semaphore's, and import memory under the number returned.
void clgli_cl_note_semaphore_fd(int fd);
int clgli_cl_memory_fd(int fd);

#endif
