#include "layer/memory.h"

#include <stdlib.h>

static struct registry memories;

struct memory *memory_find(cl_mem handle)
{
    struct memory *memory = registry_get(&memories, handle);
    return memory && memory->shared ? memory : NULL;
}

struct facade *memory_facade(cl_mem handle)
{
    const struct memory *memory = registry_get(&memories, handle);
    return memory ? memory->facade : NULL;
}

// The object under a cl_mem or a child of one; NULL for any other handle.
static struct shared *shared_under(cl_mem handle)
{
    const struct memory *memory = registry_get(&memories, handle);
    while (memory && memory->parent)
        memory = registry_get(&memories, memory->parent);
    return memory ? memory->shared : NULL;
}

void memory_note_write(cl_mem handle)
{
    struct shared *shared = shared_under(handle);
    if (shared)
        shared->host_wrote = true;
}

// Programs write to read-only buffers in kernels, and drivers let them.
static struct item item_of(const struct memory *memory, clgl_direction direction)
{
    struct shared *shared = memory->shared;
    const bool host_wrote = direction == CLGL_TO_GL && atomic_exchange(&shared->host_wrote, false);
    return (struct item){shared,
                         host_wrote || memory->flags != CL_MEM_READ_ONLY || is_buffer(shared)};
}

int memory_join(struct memory *memory, struct handoff *handoff)
{
    struct move *move = &handoff->move;
    const bool to_cl = move->direction == CLGL_TO_CL;
    registry_lock();
    const int change = to_cl ? memory->acquires < memory->shares : -(memory->acquires > 0);
    memory->acquires += (unsigned)change;
    // Any release gives an image to GL, so its count does not tell who has it.
    if (change || (to_cl && !is_buffer(memory->shared)))
        move->items[move->count++] = item_of(memory, move->direction);
    struct queue *other = change && memory->queue != handoff->queue ? memory->queue : NULL;
    if (change > 0 && memory->queue != handoff->queue) {
        memory->queue = handoff->queue;
        memory->queue->holds++;
    } else if (other) {
        other->holds++;
    }
    registry_unlock();
    if (other && !to_cl)
        handoff_follow(handoff, other);
    queue_drop(other);
    return change;
}

void memory_leave(struct memory *memory, int change)
{
    registry_lock();
    memory->acquires -= (unsigned)change;
    registry_unlock();
    if (change < 0)
        memory->shared->host_wrote = true;
}

// GL gets what CL wrote, even if the program frees the cl_mem without a release.
static void free_shared_memory(struct memory *memory)
{
    if (process_is_exiting())
        return;
    if (memory->acquires) {
        struct handoff handoff;
        if (handoff_init(&handoff, memory->queue, CLGL_TO_GL, 1, 0)) {
            handoff.move.freeing = true;
            memory_join(memory, &handoff);
            hand_off(&handoff);
        }
        handoff_free(&handoff);
    }
    shared_drop(memory->shared);
    queue_drop(memory->queue);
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
    if (memory && --memory->entry.references < memory->shares && memory->shares > 1) {
        memory->shares--;
        memory->acquires -= memory->acquires > memory->shares;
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
    else if (memory->shared)
        free_shared_memory(memory);
    facade_free(memory->facade);
    free(memory);
    return error;
}

// A buffer that is shared again gets a handle of its own onto the same bytes. OpenCL has no such
// thing for images, so those share the handle too.
static cl_mem handle_for(const struct shared *shared, struct view view, cl_int *error)
{
    cl_mem whole = clgl_mem(shared->object);
    if (view.width) {
        const cl_image_desc desc = {
            .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = view.width, .buffer = whole};
        return next.clCreateImage(shared->context->desc.context, CL_MEM_READ_WRITE, &view.format,
                                  &desc, NULL, error);
    }
    if (is_buffer(shared) && memory_find(whole)) {
        cl_buffer_region all = {0, clgl_size(shared->object)};
        return next.clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &all, error);
    }
    *error = next.clRetainMemObject(whole);
    return *error == CL_SUCCESS ? whole : NULL;
}

cl_mem memory_create(struct context *context, struct gl_object gl, cl_mem_flags flags,
                     cl_int *error_ret)
{
    struct shared *shared = NULL;
    struct view view = {0};
    struct memory *spare = calloc(1, sizeof *spare);
    cl_int error = spare ? shared_open(context, gl, &shared, &view) : CL_OUT_OF_HOST_MEMORY;
    struct facade *facade = NULL;
    if (shared && !is_buffer(shared))
        error = facade_of_object(context, shared->object, &facade);
    cl_mem handle = shared && error == CL_SUCCESS ? handle_for(shared, view, &error) : NULL;
    if (handle) {
        registry_lock();
        struct memory *memory = registry_find(&memories, handle);
        if (memory) {
            memory->entry.references++;
            memory->flags = memory->flags == flags ? flags : CL_MEM_READ_WRITE;
        } else {
            memory = spare;
            spare = NULL;
            *memory = (struct memory){.gl = gl, .shared = shared, .facade = facade, .flags = flags};
            registry_add(&memories, &memory->entry, handle);
        }
        memory->shares++;
        registry_unlock();
    }
    if (spare && shared)
        shared_drop(shared);
    if (spare)
        facade_free(facade);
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

static bool add_record(cl_mem handle, struct memory contents)
{
    struct memory *memory = malloc(sizeof *memory);
    if (!memory)
        return false;
    *memory = contents;
    registry_lock();
    registry_add(&memories, &memory->entry, handle);
    registry_unlock();
    return true;
}

cl_int memory_add_twin(cl_mem image, cl_mem_flags flags, struct facade *facade)
{
    if (facade && add_record(image, (struct memory){.facade = facade, .flags = flags}))
        return CL_SUCCESS;
    facade_free(facade);
    return CL_OUT_OF_HOST_MEMORY;
}

// The driver cannot know that the parent's memory is the library's, which must outlive the child.
static cl_mem adopt_child(cl_mem child, cl_mem parent, cl_mem_flags flags, cl_int *error_ret)
{
    if (!child)
        return NULL;
    if (!(flags & ACCESS_FLAGS))
        flags |= flags_of(registry_get(&memories, parent)) & ACCESS_FLAGS;
    if (!add_record(child, (struct memory){.flags = flags, .parent = parent})) {
        next.clReleaseMemObject(child);
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    }
    retain_memory(parent);
    return child;
}

static cl_mem CL_API_CALL create_sub_buffer(cl_mem parent, cl_mem_flags flags,
                                            cl_buffer_create_type type, const void *info,
                                            cl_int *error_ret)
{
    const struct memory *memory = memory_find(parent);
    if (!memory || memory->gl.type != CL_GL_OBJECT_BUFFER)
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
    const struct shared *shared = desc ? shared_under(desc->buffer) : NULL;
    return shared && !shared_allows_images(shared);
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
        if (memory->gl.type == CL_GL_OBJECT_BUFFER)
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
