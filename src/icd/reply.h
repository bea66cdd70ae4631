// The ways in which an OpenCL call answers a program.
#ifndef CLGL_ICD_REPLY_H
#define CLGL_ICD_REPLY_H

#include <CL/cl.h>
#include <string.h>

// The last three arguments of every clGet...Info.
struct query {
    size_t size;
    void *value;
    size_t *size_ret;
};

static inline cl_int answer(struct query query, const void *value, size_t size)
{
    if (query.value && query.size < size)
        return CL_INVALID_VALUE;
    if (query.value && size)
        memcpy(query.value, value, size);
    if (query.size_ret)
        *query.size_ret = size;
    return CL_SUCCESS;
}

#define ANSWER(query, type, value) answer(query, &(type){value}, sizeof(type))

// Stores `error` if the program asked for it, and returns `handle`.
static inline void *created(void *handle, cl_int error, cl_int *error_ret)
{
    if (error_ret)
        *error_ret = error;
    return handle;
}

#endif
