// What all parts of the layer use: the next layer's functions, and the ways to answer a program.
#ifndef CLGL_LAYER_LAYER_H
#define CLGL_LAYER_LAYER_H

#include <CL/cl_icd.h>
#include <stdbool.h>

// The next layer, or the loader's way to the drivers. Calling the loader would come back here.
extern cl_icd_dispatch next;

// Each part puts its own entry points into the layer's table.
void hook_extensions(cl_icd_dispatch *table);
void hook_devices(cl_icd_dispatch *table);
void hook_contexts(cl_icd_dispatch *table);
void hook_sharing(cl_icd_dispatch *table);
void hook_memory(cl_icd_dispatch *table);
void hook_handoffs(cl_icd_dispatch *table);
void hook_events(cl_icd_dispatch *table);
void hook_fences(cl_icd_dispatch *table);
void hook_waits(cl_icd_dispatch *table);

// The table that those calls filled.
const cl_icd_dispatch *layer_table(void);

// The last three arguments of every clGet...Info.
struct query {
    size_t size;
    void *value;
    size_t *size_ret;
};

cl_int answer(struct query query, const void *value, size_t size);

// Stores `error` if the program asked for it, and returns `handle`.
void *created(void *handle, cl_int error, cl_int *error_ret);

#endif
