#include "layer/memory.h"

#include "layer/chores.h"

#include <stdlib.h>

// A shared object's cl_mem, or a sub-buffer or an image that the program made of one.
struct memory {
    struct entry entry;
    unsigned shares; // under the registry's lock, as are the flags
    cl_mem_flags flags;
    struct shared *shared; // held; NULL if there is a parent
    cl_mem parent;         // retained as the program would
};

static struct registry memories;

struct shared *memory_find(cl_mem handle)
{
    const struct memory *memory = registry_get(&memories, handle);
    return memory ? memory->shared : NULL;
}

static cl_int CL_API_CALL retain_memory(cl_mem handle)
{
    registry_retain(&memories, handle);
    return next.clRetainMemObject(handle);
}

// Returns the record if that was the program's last reference.
static struct memory *count_release(cl_mem handle)
{
    registry_lock();
    struct memory *memory = registry_find(&memories, handle);
    if (memory && --memory->entry.references < memory->shares) {
        memory->shares--;
        memory->shared->shares--;
    }
    if (memory && memory->entry.references == 0)
        registry_remove(&memories, &memory->entry);
    else
        memory = NULL;
    registry_unlock();
    return memory;
}

static cl_int CL_API_CALL release_memory(cl_mem handle)
{
    struct memory *memory = registry_is_empty(&memories) ? NULL : count_release(handle);
    if (!memory)
        return next.clReleaseMemObject(handle);
    cl_int error = next.clReleaseMemObject(handle);
    if (memory->parent)
        release_memory(memory->parent);
    else
        shared_drop(memory->shared);
    free(memory);
    settle(NULL);
    return error;
}

// A buffer that is shared again gets a handle of its own onto the same bytes. OpenCL has no such
// thing for images, so those share the handle too.
static cl_mem handle_for(const struct shared *shared, cl_int *error)
{
    cl_mem whole = clgl_mem(shared->object);
    if (shared->gl.type == CL_GL_OBJECT_BUFFER && memory_find(whole)) {
        cl_buffer_region all = {0, clgl_size(shared->object)};
        return next.clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &all, error);
    }
    *error = next.clRetainMemObject(whole);
    return *error == CL_SUCCESS ? whole : NULL;
}

cl_mem memory_create(struct shared *shared, cl_mem_flags flags, cl_int *error_ret)
{
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    struct memory *spare = calloc(1, sizeof *spare);
    cl_mem handle = spare ? handle_for(shared, &error) : NULL;
    if (handle) {
        registry_lock();
        struct memory *memory = registry_find(&memories, handle);
        if (memory) {
            memory->entry.references++;
            memory->flags = memory->flags == flags ? flags : CL_MEM_READ_WRITE;
        } else {
            memory = spare;
            spare = NULL;
            *memory = (struct memory){.flags = flags, .shared = shared};
            registry_add(&memories, &memory->entry, handle);
        }
        memory->shares++;
        shared->shares++;
        registry_unlock();
    }
    if (spare || !handle)
        shared_drop(shared);
    free(spare);
    return created(handle, error, error_ret);
}

static cl_mem_flags flags_of(const struct memory *memory)
{
    registry_lock();
    cl_mem_flags flags = memory->flags;
    registry_unlock();
    return flags;
}

// The driver cannot know that the parent's memory is the library's, which must outlive the child.
static cl_mem adopt_child(cl_mem child, cl_mem parent, cl_mem_flags flags, cl_int *error_ret)
{
    if (!child)
        return NULL;
    struct memory *memory = calloc(1, sizeof *memory);
    if (!memory) {
        next.clReleaseMemObject(child);
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    }
    if (!(flags & ACCESS_FLAGS))
        flags |= flags_of(registry_get(&memories, parent)) & ACCESS_FLAGS;
    *memory = (struct memory){.flags = flags, .parent = parent};
    retain_memory(parent);
    registry_lock();
    registry_add(&memories, &memory->entry, child);
    registry_unlock();
    return child;
}

static cl_mem CL_API_CALL create_sub_buffer(cl_mem parent, cl_mem_flags flags,
                                            cl_buffer_create_type type, const void *info,
                                            cl_int *error_ret)
{
    const struct memory *memory = registry_get(&memories, parent);
    if (!memory || !memory->shared || memory->shared->gl.type != CL_GL_OBJECT_BUFFER)
        return next.clCreateSubBuffer(parent, flags, type, info, error_ret);

    // The driver's buffer may be longer than GL's, and allows any access.
    const clgl_object *object = memory->shared->object;
    const cl_buffer_region *region = type == CL_BUFFER_CREATE_TYPE_REGION ? info : NULL;
    size_t size = clgl_size(object);
    cl_mem_flags allowed = flags_of(memory);
    if ((region && (region->origin > size || region->size > size - region->origin)) ||
        (allowed != CL_MEM_READ_WRITE && (flags & ACCESS_FLAGS & ~allowed)))
        return created(NULL, CL_INVALID_VALUE, error_ret);
    cl_mem child = next.clCreateSubBuffer(clgl_mem(object), flags, type, info, error_ret);
    return adopt_child(child, parent, flags, error_ret);
}

static bool refuses_image(const cl_image_desc *desc)
{
    const struct memory *memory = desc ? registry_get(&memories, desc->buffer) : NULL;
    while (memory && memory->parent)
        memory = registry_get(&memories, memory->parent);
    return memory && !shared_allows_images(memory->shared);
}

static cl_mem adopt_image(cl_mem image, const cl_image_desc *desc, cl_mem_flags flags,
                          cl_int *error_ret)
{
    if (!image || !desc || !registry_get(&memories, desc->buffer))
        return image;
    return adopt_child(image, desc->buffer, flags, error_ret);
}

static cl_mem CL_API_CALL create_image(cl_context context, cl_mem_flags flags,
                                       const cl_image_format *format, const cl_image_desc *desc,
                                       void *data, cl_int *error_ret)
{
    if (refuses_image(desc))
        return created(NULL, CL_INVALID_OPERATION, error_ret);
    cl_mem image = next.clCreateImage(context, flags, format, desc, data, error_ret);
    return adopt_image(image, desc, flags, error_ret);
}

static cl_mem CL_API_CALL create_image_with(cl_context context, const cl_mem_properties *properties,
                                            cl_mem_flags flags, const cl_image_format *format,
                                            const cl_image_desc *desc, void *data,
                                            cl_int *error_ret)
{
    if (refuses_image(desc))
        return created(NULL, CL_INVALID_OPERATION, error_ret);
    cl_mem image =
        next.clCreateImageWithProperties(context, properties, flags, format, desc, data, error_ret);
    return adopt_image(image, desc, flags, error_ret);
}

// How the library made the memory is not the program's business.
static cl_int CL_API_CALL get_memory_info(cl_mem handle, cl_mem_info name, size_t size, void *value,
                                          size_t *size_ret)
{
    const struct memory *memory = registry_get(&memories, handle);
    struct query query = {size, value, size_ret};
    switch (memory ? name : 0) {
    case CL_MEM_FLAGS:
        return ANSWER(query, cl_mem_flags, flags_of(memory));
    case CL_MEM_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, registry_references(&memory->entry));
    case CL_MEM_HOST_PTR:
        return ANSWER(query, void *, NULL);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return answer(query, &memory->parent, sizeof memory->parent);
    case CL_MEM_PROPERTIES:
        if (memory->shared)
            return answer(query, NULL, 0);
        break;
    case CL_MEM_SIZE:
        if (memory->shared && memory->shared->gl.type == CL_GL_OBJECT_BUFFER)
            return ANSWER(query, size_t, clgl_size(memory->shared->object));
        break;
    default:
        break;
    }
    return next.clGetMemObjectInfo(handle, name, size, value, size_ret);
}

void hook_memory(cl_icd_dispatch *table)
{
    table->clRetainMemObject = retain_memory;
    table->clReleaseMemObject = release_memory;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with;
    table->clGetMemObjectInfo = get_memory_info;
}
