#include "layer/facade.h"

#include "layer/memory.h"

#include <stdlib.h>

static cl_icd_dispatch below;

bool layout_of_format(cl_image_format format, struct layout *layout)
{
    if (format.image_channel_order == CL_sRGBA)
        format.image_channel_order = CL_RGBA;
    if (format.image_channel_order == CL_DEPTH)
        format.image_channel_order = CL_R;
    return format.image_channel_order && clgli_layout_of_cl(format, layout);
}

// Where the context notes what stands in for a format; NULL for one that no facade has.
static struct layout *stand_in_for(struct context *context, cl_image_format format)
{
    static const cl_channel_order orders[STAND_IN_ORDERS] = {CL_R, CL_RG, CL_RGBA, CL_sRGBA,
                                                             CL_DEPTH};
    struct layout layout;
    for (size_t i = 0; i < COUNT(orders); i++)
        if (format.image_channel_order == orders[i] && layout_of_format(format, &layout))
            return &context->stand_ins[i][layout.component];
    return NULL;
}

static struct facade *facade_new(struct context *context, cl_mem image, cl_image_format format,
                                 struct layout stored)
{
    struct facade *facade = malloc(sizeof *facade);
    if (!facade)
        return NULL;
    *facade = (struct facade){.context = context, .format = format, .stored = stored};
    layout_of_format(format, &facade->shown);
    next.clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof facade->type, &facade->type, NULL);
    const cl_image_info names[] = {
        CL_IMAGE_WIDTH,
        facade->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT,
        facade->type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH};
    for (size_t i = 0; i < 3; i++) {
        size_t size = 0;
        next.clGetImageInfo(image, names[i], sizeof size, &size, NULL);
        facade->size[i] = max_size(size, 1);
    }
    return facade;
}

cl_int facade_of_object(struct context *context, const clgl_object *object, struct facade **facade)
{
    clgl_texture_info info;
    struct layout stored;
    *facade = NULL;
    if (clgl_get_texture_info(object, &info) != CLGL_OK ||
        !clgli_layout_of_cl(info.cl_format, &stored))
        return CL_SUCCESS;
    const struct format *gl = clgli_format_find(info.format);
    cl_image_format format = clgli_layout_to_cl(clgli_natural_layout(gl));
    if (is_depth(gl))
        format.image_channel_order = CL_DEPTH;
    if (info.format == GL_SRGB8_ALPHA8)
        format.image_channel_order = CL_sRGBA;
    if (memcmp(&format, &info.cl_format, sizeof format) == 0)
        return CL_SUCCESS;
    registry_lock();
    *stand_in_for(context, format) = stored;
    registry_unlock();
    *facade = facade_new(context, clgl_mem(object), format, stored);
    return *facade ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

void facade_free(struct facade *facade)
{
    while (facade && facade->maps) {
        struct map *map = facade->maps;
        facade->maps = map->next;
        next.clReleaseMemObject(map->buffer);
        free(map);
    }
    free(facade);
}

size_t facade_slice_pitch(const struct facade *facade, const size_t *region)
{
    const size_t row = region[0] * clgli_texel_size(facade->shown);
    if (facade->type == CL_MEM_OBJECT_IMAGE3D || facade->type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        return row * region[1];
    return facade->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? row : 0;
}

static cl_int CL_API_CALL get_image_info(cl_mem image, cl_image_info name, size_t size, void *value,
                                         size_t *size_ret)
{
    const struct facade *facade = memory_facade(image);
    const struct query query = {size, value, size_ret};
    if (facade && name == CL_IMAGE_FORMAT)
        return answer(query, &facade->format, sizeof facade->format);
    if (facade && name == CL_IMAGE_ELEMENT_SIZE)
        return ANSWER(query, size_t, clgli_texel_size(facade->shown));
    if (facade && name == CL_IMAGE_ROW_PITCH)
        return ANSWER(query, size_t, facade->size[0] * clgli_texel_size(facade->shown));
    if (facade && name == CL_IMAGE_SLICE_PITCH)
        return ANSWER(query, size_t, facade_slice_pitch(facade, facade->size));
    return next.clGetImageInfo(image, name, size, value, size_ret);
}

static cl_int CL_API_CALL get_memory_info(cl_mem handle, cl_mem_info name, size_t size, void *value,
                                          size_t *size_ret)
{
    const struct facade *facade = memory_facade(handle);
    const struct query query = {size, value, size_ret};
    if (facade && name == CL_MEM_SIZE)
        return ANSWER(query, size_t, texels_in(facade->size) * clgli_texel_size(facade->shown));
    if (!facade || name != CL_MEM_MAP_COUNT || same_layout(facade->shown, facade->stored))
        return below.clGetMemObjectInfo(handle, name, size, value, size_ret);
    cl_uint count = 0;
    registry_lock();
    for (const struct map *map = facade->maps; map; map = map->next)
        count++;
    registry_unlock();
    return answer(query, &count, sizeof count);
}

static cl_int fill_from_host(cl_mem image, const cl_image_desc *desc, const void *data)
{
    const struct facade *facade = memory_facade(image);
    const struct group_desc *where = &facade->context->desc;
    cl_int error;
    cl_command_queue queue = next.clCreateCommandQueue(where->context, where->device, 0, &error);
    if (!queue)
        return error;
    error = below.clEnqueueWriteImage(queue, image, CL_TRUE, (size_t[3]){0}, facade->size,
                                      desc->image_row_pitch, desc->image_slice_pitch, data, 0, NULL,
                                      NULL);
    next.clReleaseCommandQueue(queue);
    return error;
}

// Programs ask a shared image for its format and make another like it, which the driver would
// refuse. Such an image gets a facade too. Returns false if the call is the driver's to answer.
static bool create_twin(cl_context handle, cl_mem_flags flags, const cl_image_format *format,
                        const cl_image_desc *desc, void *data, cl_mem *image, cl_int *error_ret)
{
    struct context *context = context_find(handle);
    const struct layout *noted = context && format ? stand_in_for(context, *format) : NULL;
    if (!noted || !desc || desc->buffer || (flags & CL_MEM_USE_HOST_PTR) ||
        !data != !(flags & CL_MEM_COPY_HOST_PTR))
        return false;
    registry_lock();
    const struct layout stored = *noted;
    registry_unlock();
    if (!stored.channels)
        return false;

    // Only the driver's own sRGB and depth images are such to a kernel.
    cl_int error;
    if (format->image_channel_order == CL_sRGBA || format->image_channel_order == CL_DEPTH) {
        *image = next.clCreateImage(handle, flags, format, desc, data, error_ret);
        if (*image)
            return true;
    }
    const cl_image_format wide = clgli_layout_to_cl(stored);
    cl_image_desc packed = *desc;
    packed.image_row_pitch = packed.image_slice_pitch = 0;
    *image = next.clCreateImage(handle, flags & ACCESS_FLAGS, &wide, &packed, NULL, &error);
    if (*image)
        error = memory_add_twin(*image, flags, facade_new(context, *image, *format, stored));
    if (error == CL_SUCCESS && data)
        error = fill_from_host(*image, desc, data);
    if (error != CL_SUCCESS && *image)
        below.clReleaseMemObject(*image);
    *image = created(error == CL_SUCCESS ? *image : NULL, error, error_ret);
    return true;
}

static cl_mem CL_API_CALL create_image(cl_context context, cl_mem_flags flags,
                                       const cl_image_format *format, const cl_image_desc *desc,
                                       void *data, cl_int *error_ret)
{
    cl_mem image;
    return create_twin(context, flags, format, desc, data, &image, error_ret)
               ? image
               : below.clCreateImage(context, flags, format, desc, data, error_ret);
}

static cl_mem CL_API_CALL create_image_with(cl_context context, const cl_mem_properties *list,
                                            cl_mem_flags flags, const cl_image_format *format,
                                            const cl_image_desc *desc, void *data,
                                            cl_int *error_ret)
{
    cl_mem image;
    if ((!list || !list[0]) && create_twin(context, flags, format, desc, data, &image, error_ret))
        return image;
    return below.clCreateImageWithProperties(context, list, flags, format, desc, data, error_ret);
}

static cl_mem CL_API_CALL create_2d(cl_context context, cl_mem_flags flags,
                                    const cl_image_format *format, size_t width, size_t height,
                                    size_t row, void *data, cl_int *error_ret)
{
    const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row};
    cl_mem image;
    return create_twin(context, flags, format, &desc, data, &image, error_ret)
               ? image
               : next.clCreateImage2D(context, flags, format, width, height, row, data, error_ret);
}

static cl_mem CL_API_CALL create_3d(cl_context context, cl_mem_flags flags,
                                    const cl_image_format *format, size_t width, size_t height,
                                    size_t depth, size_t row, size_t slice, void *data,
                                    cl_int *error_ret)
{
    const cl_image_desc desc = {
        CL_MEM_OBJECT_IMAGE3D,     width, height, depth, .image_row_pitch = row,
        .image_slice_pitch = slice};
    cl_mem image;
    if (create_twin(context, flags, format, &desc, data, &image, error_ret))
        return image;
    return next.clCreateImage3D(context, flags, format, width, height, depth, row, slice, data,
                                error_ret);
}

void hook_facades(cl_icd_dispatch *table)
{
    below = *table;
    table->clGetImageInfo = get_image_info;
    table->clGetMemObjectInfo = get_memory_info;
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with;
    table->clCreateImage2D = create_2d;
    table->clCreateImage3D = create_3d;
}
