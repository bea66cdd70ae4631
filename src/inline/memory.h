// Buffers, and what images have in common with them.
#ifndef CLGL_INLINE_MEMORY_H
#define CLGL_INLINE_MEMORY_H

#include "inline/rows.h"
#include "inline/storage.h"

#include <CL/cl_gl.h>

#define ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)
#define HOST_FLAGS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)
#define POINTER_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

struct _cl_mem {
    struct object object;
    struct callback end;
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    bool has_properties; // an empty list of them
    size_t size;
    cl_mem parent; // of a sub-buffer, or of an image that is made of a buffer
    struct storage *storage;
    size_t offset; // in the storage's buffer
    cl_gl_object_type gl_type;
    bool acquired;

    uint8_t *host; // for CL_MEM_USE_HOST_PTR
    struct mapping *mappings;
    struct memory_destructor *destructors;

    cl_image_format format;
    size_t texel;
    size_t extent[3];      // with the layers as the last that it has, and ones after
    struct rows host_rows; // likewise
};

// Its one allocation holds the bytes too, unless those are the program's.
struct mapping {
    uint8_t *pointer;
    struct rows rows;
    size_t origin[3], box[3];
    bool writes;
    struct mapping *next;
};

static inline bool is_buffer(cl_mem mem)
{
    return is_a(mem, KIND_MEMORY) && mem->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool is_image(cl_mem mem)
{
    return is_a(mem, KIND_MEMORY) && mem->type != CL_MEM_OBJECT_BUFFER;
}

static inline cl_mem root_of(cl_mem mem)
{
    while (mem->parent)
        mem = mem->parent;
    return mem;
}

// Checks the flags and the pointer, and adds what `parent` passes on, unless that is NULL.
cl_int memory_check_flags(cl_mem_flags *flags, const void *host, cl_mem parent);

// With an empty storage, which has the parent's buffer. NULL when out of memory.
cl_mem memory_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags, cl_mem parent);

// Ends a call that creates one, by running `function` on it. It may be NULL.
cl_mem memory_finish(cl_mem mem, cl_int (*function)(cl_context, const struct gl *, void *),
                     void *argument, cl_int *error_ret);

// For a call that takes properties, of which there are none but the empty list.
cl_mem memory_with_properties(cl_mem mem, const cl_mem_properties *properties, cl_int *error_ret);

// CL's error for a failure in driver/gl/, whose cause it tells.
cl_int gl_result(cl_context context, clgl_status status);

// Before a command's GL work on it. It may be NULL.
cl_int memory_use(const struct gl *gl, cl_mem mem, bool writes);

void add_memory_calls(cl_icd_dispatch *table);

#endif
