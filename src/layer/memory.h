// The cl_mems that the program has of shared objects.
#ifndef CLGL_LAYER_MEMORY_H
#define CLGL_LAYER_MEMORY_H

#include "layer/shared.h"

#define ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

// Makes one, which takes over the caller's hold on `shared`, also on failure.
cl_mem memory_create(struct shared *shared, cl_mem_flags flags, cl_int *error_ret);

// NULL unless the handle came from memory_create.
struct shared *memory_find(cl_mem handle);

void hook_memory(cl_icd_dispatch *table);

#endif
