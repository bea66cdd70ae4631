#include "inline/memory.h"

#include "driver/gl/buffer.h"
#include "inline/schedule.h"
#include "inline/worker.h"

#include <stdlib.h>

struct memory_destructor {
    void(CL_CALLBACK *function)(cl_mem, void *);
    void *data;
    struct memory_destructor *next;
};

static bool has_several(cl_mem_flags flags)
{
    return flags & (flags - 1);
}

cl_int memory_check_flags(cl_mem_flags *flags, const void *host, cl_mem parent)
{
    const cl_mem_flags access = *flags & ACCESS_FLAGS, host_access = *flags & HOST_FLAGS;
    const cl_mem_flags pointer = *flags & POINTER_FLAGS;
    if (*flags != (access | host_access | pointer) || has_several(access) ||
        has_several(host_access) || ((pointer & CL_MEM_USE_HOST_PTR) && has_several(pointer)) ||
        (parent && pointer))
        return CL_INVALID_VALUE;
    if (!host != !(pointer & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return CL_INVALID_HOST_PTR;
    if (!parent) {
        *flags = *flags ? *flags : CL_MEM_READ_WRITE;
        return CL_SUCCESS;
    }
    const cl_mem_flags most = parent->flags & ACCESS_FLAGS, host_most = parent->flags & HOST_FLAGS;
    if ((access && (most & ~(cl_mem_flags)CL_MEM_READ_WRITE) && access != most) ||
        (host_access && host_most && host_access != host_most &&
         host_access != CL_MEM_HOST_NO_ACCESS))
        return CL_INVALID_VALUE;
    *flags = (access ? access : most) | (host_access ? host_access : host_most) |
             (parent->flags & POINTER_FLAGS);
    return CL_SUCCESS;
}

static void end(struct callback *callback)
{
    cl_mem mem = (cl_mem)((char *)callback - offsetof(struct _cl_mem, end));
    for (struct memory_destructor *next; mem->destructors; mem->destructors = next) {
        next = mem->destructors->next;
        mem->destructors->function(mem, mem->destructors->data);
        free(mem->destructors);
    }
    for (struct mapping *next; mem->mappings; mem->mappings = next) {
        next = mem->mappings->next;
        free(mem->mappings);
    }
    if (mem->storage)
        storage_leave(mem->context, mem->storage, mem->acquired);
    object_drop(mem->parent);
    object_drop(mem->context);
    free(mem);
}

// A command may drop it under the lock, where the program's functions must not run.
static void destroy(void *handle)
{
    cl_mem mem = handle;
    cl_context context = mem->context;
    context_lock(context);
    mem->end.run = end;
    callbacks_add(&context->soon, &mem->end);
    context_unlock(context);
}

cl_mem memory_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags, cl_mem parent)
{
    cl_mem mem = calloc(1, sizeof *mem);
    if (!mem)
        return NULL;
    object_init(&mem->object, KIND_MEMORY, destroy);
    mem->context = object_hold(context);
    mem->type = type;
    mem->flags = flags;
    mem->parent = object_hold(parent);
    mem->storage = storage_new();
    if (!mem->storage) {
        object_drop(mem);
        return NULL;
    }
    if (parent) {
        mem->storage->buffer = parent->storage->buffer;
        mem->offset = parent->offset;
        mem->host = parent->host;
    }
    return mem;
}

cl_mem memory_finish(cl_mem mem, gl_function *function, void *argument, cl_int *error_ret)
{
    const cl_int error = mem ? with_gl(mem->context, function, argument) : CL_OUT_OF_HOST_MEMORY;
    if (error != CL_SUCCESS)
        object_drop(mem);
    return created(error ? NULL : mem, error, error_ret);
}

cl_mem memory_with_properties(cl_mem mem, const cl_mem_properties *properties, cl_int *error_ret)
{
    if (mem && properties && *properties) {
        object_drop(mem);
        return created(NULL, CL_INVALID_PROPERTY, error_ret);
    }
    if (mem)
        mem->has_properties = properties != NULL;
    return mem;
}

cl_int gl_result(cl_context context, clgl_status status)
{
    cl_int error = CL_INVALID_GL_OBJECT;
    if (status == CLGL_OK)
        return CL_SUCCESS;
    if (status == CLGL_ERROR_OUT_OF_MEMORY)
        error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (status == CLGL_ERROR_GL || status == CLGL_ERROR_GL_VERSION)
        error = CL_OUT_OF_RESOURCES;
    return context_fail(context, error, "%s", clgli_cause());
}

// Drivers let programs use a shared object that they have not acquired, and only a copy cannot.
// Even an acquired one is checked. It may have been mapped or shrunk since, which GL would tell
// only glGetError. Or it was deleted, and another object has its name.
cl_int memory_use(const struct gl *gl, cl_mem mem, bool writes)
{
    struct storage *storage = mem ? root_of(mem)->storage : NULL;
    if (!storage || !storage->name)
        return CL_SUCCESS;
    if (!storage->acquirers && storage->is_copy)
        return context_fail(mem->context, CL_INVALID_OPERATION,
                            "GL object %u is not acquired; call clEnqueueAcquireGLObjects first",
                            storage->name);
    const bool acquired = root_of(mem)->acquired;
    if (!acquired || !storage->is_copy)
        CHECK(gl_result(mem->context, storage_check(gl, storage)));
    if (!acquired)
        gl_barrier(gl);
    storage->written |= writes;
    return CL_SUCCESS;
}

struct contents {
    cl_mem mem;
    const void *bytes;
};

static cl_int make_buffer(cl_context context, const struct gl *gl, void *argument)
{
    const struct contents *contents = argument;
    cl_mem mem = contents->mem;
    CHECK(gl_result(context, storage_make_buffer(gl, mem->storage, mem->size)));
    if (contents->bytes)
        clgli_buffer_write(gl, mem->storage->buffer, 0, mem->size, contents->bytes);
    return CL_SUCCESS;
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size,
                                        void *host, cl_int *error_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    const cl_int error = memory_check_flags(&flags, host, NULL);
    if (error != CL_SUCCESS)
        return created(NULL, error, error_ret);
    if (size == 0 || size > context->limits.buffer_bytes)
        return created(NULL, CL_INVALID_BUFFER_SIZE, error_ret);
    cl_mem mem = memory_new(context, CL_MEM_OBJECT_BUFFER, flags, NULL);
    if (mem) {
        mem->size = size;
        mem->host = flags & CL_MEM_USE_HOST_PTR ? host : NULL;
    }
    return memory_finish(mem, make_buffer, &(struct contents){mem, host}, error_ret);
}

static cl_mem CL_API_CALL create_buffer_with(cl_context context,
                                             const cl_mem_properties *properties,
                                             cl_mem_flags flags, size_t size, void *host,
                                             cl_int *error_ret)
{
    return memory_with_properties(create_buffer(context, flags, size, host, error_ret), properties,
                                  error_ret);
}

static cl_int check_region(cl_mem parent, cl_buffer_create_type type,
                           const cl_buffer_region *region)
{
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !region ||
        !range_inside(region->origin, region->size, 0, parent->size))
        return CL_INVALID_VALUE;
    if (region->size == 0)
        return CL_INVALID_BUFFER_SIZE;
    return region->origin % parent->context->limits.alignment ? CL_MISALIGNED_SUB_BUFFER_OFFSET
                                                              : CL_SUCCESS;
}

static cl_mem CL_API_CALL create_sub_buffer(cl_mem parent, cl_mem_flags flags,
                                            cl_buffer_create_type type, const void *info,
                                            cl_int *error_ret)
{
    const cl_buffer_region *region = info;
    if (!is_buffer(parent) || parent->parent)
        return created(NULL, CL_INVALID_MEM_OBJECT, error_ret);
    cl_int error = memory_check_flags(&flags, NULL, parent);
    if (error == CL_SUCCESS)
        error = check_region(parent, type, region);
    cl_mem mem = error ? NULL : memory_new(parent->context, parent->type, flags, parent);
    if (!mem)
        return created(NULL, error ? error : CL_OUT_OF_HOST_MEMORY, error_ret);
    mem->size = region->size;
    mem->offset = region->origin;
    if (mem->host)
        mem->host += region->origin;
    return created(mem, CL_SUCCESS, error_ret);
}

static cl_uint count_mappings(cl_mem mem)
{
    cl_uint count = 0;
    context_lock(mem->context);
    for (const struct mapping *mapping = mem->mappings; mapping; mapping = mapping->next)
        count++;
    context_unlock(mem->context);
    return count;
}

static cl_int CL_API_CALL get_info(cl_mem mem, cl_mem_info name, size_t size, void *value,
                                   size_t *size_ret)
{
    const struct query query = {size, value, size_ret};
    if (!is_a(mem, KIND_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    switch (name) {
    case CL_MEM_TYPE:
        return ANSWER(query, cl_mem_object_type, mem->type);
    case CL_MEM_FLAGS:
        return ANSWER(query, cl_mem_flags, mem->flags);
    case CL_MEM_SIZE:
        return ANSWER(query, size_t, mem->size);
    case CL_MEM_HOST_PTR:
        return ANSWER(query, void *, mem->host);
    case CL_MEM_MAP_COUNT:
        return ANSWER(query, cl_uint, count_mappings(mem));
    case CL_MEM_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, mem->object.references);
    case CL_MEM_CONTEXT:
        return ANSWER(query, cl_context, mem->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return ANSWER(query, cl_mem, mem->parent);
    case CL_MEM_OFFSET:
        return ANSWER(query, size_t, is_buffer(mem) ? mem->offset : 0);
    case CL_MEM_USES_SVM_POINTER:
        return ANSWER(query, cl_bool, CL_FALSE);
    case CL_MEM_PROPERTIES:
        return answer(query, &(cl_mem_properties){0},
                      mem->has_properties ? sizeof(cl_mem_properties) : 0);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL set_destructor(cl_mem mem, void(CL_CALLBACK *function)(cl_mem, void *),
                                         void *data)
{
    if (!is_a(mem, KIND_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    struct memory_destructor *destructor = function ? malloc(sizeof *destructor) : NULL;
    if (!destructor)
        return function ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_VALUE;
    context_lock(mem->context);
    *destructor = (struct memory_destructor){function, data, mem->destructors};
    mem->destructors = destructor;
    context_unlock(mem->context);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL retain(cl_mem mem)
{
    return object_retain(mem, KIND_MEMORY, CL_INVALID_MEM_OBJECT);
}

static cl_int CL_API_CALL release(cl_mem mem)
{
    // The program may delete the GL object next, or wait for a destructor's callback.
    if (is_a(mem, KIND_MEMORY))
        schedule_flush(mem->context);
    return object_release(mem, KIND_MEMORY, CL_INVALID_MEM_OBJECT);
}

void add_memory_calls(cl_icd_dispatch *table)
{
    table->clCreateBuffer = create_buffer;
    table->clCreateBufferWithProperties = create_buffer_with;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clGetMemObjectInfo = get_info;
    table->clSetMemObjectDestructorCallback = set_destructor;
    table->clRetainMemObject = retain;
    table->clReleaseMemObject = release;
}
