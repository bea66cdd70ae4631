// Buffers and images.
#include "cl.h"
#include "gl.h"

#include <string.h>

cl_mem mem_new(cl_context context, cl_mem_flags flags, struct span span)
{
    cl_mem mem = handle_new(LIVE_CL_MEM, sizeof *mem);
    mem->context = context;
    mem->flags = flags;
    mem->span = span;
    mem->type = CL_MEM_OBJECT_BUFFER;
    return mem;
}

size_t format_size(cl_image_format format)
{
    size_t channels = format.image_channel_order == CL_R    ? 1
                      : format.image_channel_order == CL_RG ? 2
                                                            : 4;
    switch (format.image_channel_data_type) {
    case CL_UNORM_INT8:
    case CL_UNSIGNED_INT8:
        return channels;
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
        return channels * 4;
    default:
        return 0;
    }
}

void mem_shape(cl_mem mem, cl_mem_object_type type, cl_image_format format, const size_t *extent)
{
    mem->type = type;
    mem->format = format;
    mem->texel_size = format_size(format);
    for (int i = 0; i < 3; i++)
        mem->extent[i] = extent[i] ? extent[i] : 1;
    size_t size = mem->texel_size * mem->extent[0] * mem->extent[1] * mem->extent[2];
    mem->span = mem->span.bytes ? span_part(mem->span, 0, size) : device_memory(size);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *error)
{
    if (call_fails(__func__) || !handle_check(context, LIVE_CL_CONTEXT))
        return created(NULL, CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
    if (!require(size && !host == !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)),
                 "has no size, or a host pointer that the flags do not match"))
        return created(NULL, CL_INVALID_VALUE, error);
    bool in_place = flags & CL_MEM_USE_HOST_PTR && context->platform->quirks & ZERO_COPY;
    cl_mem mem = mem_new(context, flags, in_place ? span_of(host, size) : device_memory(size));
    if (host) {
        order_host_touch(host, size, TOUCH_READ);
        memmove(mem->span.bytes, host, size);
    }
    if (flags & CL_MEM_USE_HOST_PTR)
        mem->host = host;
    return created(mem, CL_SUCCESS, error);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *info, cl_int *error)
{
    const cl_buffer_region *region = info;
    if (call_fails(__func__) || !handle_check(parent, LIVE_CL_MEM))
        return created(NULL, CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
    if (parent->parent || type != CL_BUFFER_CREATE_TYPE_REGION)
        return created(NULL, CL_INVALID_MEM_OBJECT, error);
    require(!parent->gl || !(parent->context->platform->quirks & PLAIN_BUFFERS_ONLY),
            "ends the process for a GL buffer");
    if (!require(region->origin % 128 == 0, "has a misaligned origin"))
        return created(NULL, CL_MISALIGNED_SUB_BUFFER_OFFSET, error);
    cl_mem mem =
        mem_new(parent->context, flags, span_part(parent->span, region->origin, region->size));
    mem->parent = parent;
    mem->origin = region->origin;
    parent->handle.references++;
    return created(mem, CL_SUCCESS, error);
}

void image_shape(cl_mem mem, const cl_image_format *format, const cl_image_desc *desc)
{
    size_t extent[3] = {desc->image_width, desc->image_height, desc->image_depth};
    if (desc->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        extent[2] = desc->image_array_size;
    else if (desc->image_type == CL_MEM_OBJECT_IMAGE2D)
        extent[2] = 1;
    mem_shape(mem, desc->image_type, *format, extent);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *desc, void *host, cl_int *error)
{
    if (call_fails(__func__) || !handle_check(context, LIVE_CL_CONTEXT))
        return created(NULL, CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
    if (!format_size(*format) || !require(!host, "the test driver lacks images with host pointers"))
        return created(NULL, CL_IMAGE_FORMAT_NOT_SUPPORTED, error);
    cl_mem mem = mem_new(context, flags, (struct span){0});
    image_shape(mem, format, desc);
    return created(mem, CL_SUCCESS, error);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint room, cl_image_format *formats, cl_uint *count)
{
    static const cl_channel_order orders[] = {CL_R, CL_RG, CL_RGBA};
    static const cl_channel_type types[] = {CL_UNORM_INT8, CL_UNSIGNED_INT8, CL_UNSIGNED_INT32,
                                            CL_FLOAT};
    const cl_uint all = COUNT(orders) * COUNT(types);
    (void)flags;
    (void)type;
    if (call_fails(__func__) || !handle_check(context, LIVE_CL_CONTEXT))
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; formats && i < room && i < all; i++)
        formats[i] = (cl_image_format){orders[i / COUNT(types)], types[i % COUNT(types)]};
    if (count)
        *count = all;
    return CL_SUCCESS;
}

cl_int clSetMemObjectDestructorCallback(cl_mem mem, void (*destructor)(cl_mem, void *), void *user)
{
    if (call_fails(__func__) || !handle_check(mem, LIVE_CL_MEM))
        return CL_OUT_OF_HOST_MEMORY;
    mem->destructor = destructor;
    mem->destructor_data = user;
    return CL_SUCCESS;
}

static void release_mem(cl_mem mem)
{
    if (!handle_release(mem))
        return;
    if (mem->acquired)
        order_abandon(mem->span);
    if (mem->gl)
        mem->gl->cl_users--;
    if (mem->fd)
        descriptor_close(mem->fd);
    if (mem->destructor) {
        // A real driver calls it once the commands have ended.
        order_forget(span_of(mem->host, mem->span.size));
        mem->destructor(mem, mem->destructor_data);
    }
    if (mem->parent)
        release_mem(mem->parent);
}

cl_int clReleaseMemObject(cl_mem mem)
{
    call(__func__);
    if (!handle_check(mem, LIVE_CL_MEM))
        return CL_INVALID_MEM_OBJECT;
    release_mem(mem);
    return CL_SUCCESS;
}

cl_int clGetImageInfo(cl_mem mem, cl_image_info name, INFO_PARAMETERS)
{
    if (call_fails(__func__) || !handle_check(mem, LIVE_CL_MEM))
        return CL_OUT_OF_HOST_MEMORY;
    switch (name) {
    case CL_IMAGE_FORMAT:
        return answer(INFO, &mem->format, sizeof mem->format);
    case CL_IMAGE_ELEMENT_SIZE:
        return ANSWER(size_t, mem->texel_size);
    default:
        return unknown_query(name);
    }
}

struct span mem_touch(const struct enqueue *enqueue, cl_mem mem, size_t offset, size_t size,
                      enum touch touch)
{
    if (!handle_check(mem, LIVE_CL_MEM) ||
        !require(mem->context == enqueue->queue->context, "uses another context's cl_mem"))
        return (struct span){0};
    require(!mem->stale, "uses a cl_mem that was unmapped before GL's writes had landed");
    // What was re-specified while acquired must still be released.
    if (mem->gl && touch != TOUCH_RELEASE)
        require(mem->gl->generation == mem->gl_generation,
                "uses a cl_mem whose GL object was re-specified or deleted");
    if (mem->gl || (mem->span.external && !(mem->context->platform->quirks & LEAKS_EXTERNAL_LISTS)))
        require(mem->acquired || (mem->parent && mem->parent->acquired),
                "uses a shared cl_mem that is not acquired");
    for (int i = 0; i < mem->map_count; i++) {
        const struct mapping *map = &mem->maps[i];
        if (map->offset < offset + size && offset < map->offset + map->size)
            require(touch == TOUCH_READ && map->flags == CL_MAP_READ,
                    "uses a cl_mem that is mapped");
    }
    struct span span = span_part(mem->span, offset, size);
    order_touch(&enqueue->command, span, touch, USE_BY_CL);
    return span;
}

cl_int change_hands(struct enqueue *enqueue, cl_uint count, const cl_mem *mems, bool acquire)
{
    for (cl_uint i = 0; i < count; i++) {
        cl_mem mem = mems[i];
        require(mem->acquired != acquire,
                acquire ? "acquires a cl_mem twice" : "releases a cl_mem that is not acquired");
        mem->context->acquired += acquire - mem->acquired;
        mem->acquired = true;
        mem_touch(enqueue, mem, 0, mem->span.size, acquire ? TOUCH_ACQUIRE : TOUCH_RELEASE);
        mem->acquired = acquire;
    }
    return enqueue_end(enqueue, CL_FALSE);
}
