#include "driver/cl/image.h"

#include "driver/cl/memory.h"

#include <stdlib.h>

cl_image_desc clgli_cl_image_desc(const struct shape *shape)
{
    cl_image_desc desc = {.image_width = shape->width};
    switch (shape->target) {
    case GL_TEXTURE_1D:
        desc.image_type = CL_MEM_OBJECT_IMAGE1D;
        break;
    case GL_TEXTURE_BUFFER:
        desc.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
        break;
    case GL_TEXTURE_1D_ARRAY:
        desc.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY;
        desc.image_array_size = shape->height;
        break;
    case GL_TEXTURE_2D_ARRAY:
        desc.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
        desc.image_height = shape->height;
        desc.image_array_size = shape->depth;
        break;
    case GL_TEXTURE_3D:
        desc.image_type = CL_MEM_OBJECT_IMAGE3D;
        desc.image_height = shape->height;
        desc.image_depth = shape->depth;
        break;
    default:
        desc.image_type = CL_MEM_OBJECT_IMAGE2D;
        desc.image_height = shape->height;
    }
    return desc;
}

static clgl_status check_limit(const struct cl *cl, const char *what, size_t size,
                               cl_device_info query)
{
    size_t limit = 0;
    if (size == 0)
        return CLGL_OK;
    TRY(CALL_CL(cl, clGetDeviceInfo, cl->device, query, sizeof limit, &limit, NULL));
    if (size > limit)
        return FAIL(CLGL_ERROR_TOO_LARGE,
                    "the image's %s is %zu and the CL device's limit is %zu; use a smaller level, "
                    "or tiles",
                    what, size, limit);
    return CLGL_OK;
}

static clgl_status check_limits(const struct cl *cl, const cl_image_desc *desc)
{
    const bool volume = desc->image_type == CL_MEM_OBJECT_IMAGE3D;
    cl_device_info width = volume ? CL_DEVICE_IMAGE3D_MAX_WIDTH : CL_DEVICE_IMAGE2D_MAX_WIDTH;
    if (desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        width = CL_DEVICE_IMAGE_MAX_BUFFER_SIZE;
    TRY(check_limit(cl, "width", desc->image_width, width));
    TRY(check_limit(cl, "height", desc->image_height,
                    volume ? CL_DEVICE_IMAGE3D_MAX_HEIGHT : CL_DEVICE_IMAGE2D_MAX_HEIGHT));
    TRY(check_limit(cl, "depth", desc->image_depth, CL_DEVICE_IMAGE3D_MAX_DEPTH));
    return check_limit(cl, "layer count", desc->image_array_size, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
}

static clgl_status learn_formats(struct cl *cl, cl_mem_object_type type)
{
    const size_t index = type - CL_MEM_OBJECT_IMAGE2D;
    if (cl->formats_known[index])
        return CLGL_OK;

    cl_bool images = CL_FALSE;
    TRY(CALL_CL(cl, clGetDeviceInfo, cl->device, CL_DEVICE_IMAGE_SUPPORT, sizeof images, &images,
                NULL));
    if (!images)
        return FAIL(CLGL_ERROR_UNSUPPORTED_FORMAT,
                    "the CL device has no images; share a pixel buffer instead");

    cl_uint count = 0;
    TRY(CALL_CL(cl, clGetSupportedImageFormats, cl->context, CL_MEM_READ_WRITE, type, 0, NULL,
                &count));
    cl_image_format *list = calloc((size_t)count + 1, sizeof *list);
    if (!list)
        return FAIL_MEMORY();
    const clgl_status status = CALL_CL(cl, clGetSupportedImageFormats, cl->context,
                                       CL_MEM_READ_WRITE, type, count + 1, list, NULL);
    for (cl_uint i = 0; status == CLGL_OK && i < count; i++) {
        struct layout layout;
        if (clgli_layout_of_cl(list[i], &layout))
            cl->formats[index][layout.channels] |= (uint16_t)(1U << layout.component);
    }
    if (cl->quirks.broken_half_images)
        cl->formats[index][1] &= (uint16_t) ~(1U << FLOAT16);
    cl->formats_known[index] = status == CLGL_OK;
    free(list);
    return status;
}

clgl_status clgli_cl_plan_image(struct cl *cl, const struct shape *shape, struct layout *layout)
{
    const cl_image_desc desc = clgli_cl_image_desc(shape);
    TRY(learn_formats(cl, desc.image_type));
    TRY(check_limits(cl, &desc));

    const struct layout own = clgli_natural_layout(shape->format);
    const enum component wide = clgli_widest_component(own.component);
    const struct layout choices[] = {own, {4, own.component}, {own.channels, wide}, {4, wide}};
    const uint16_t *known = cl->formats[desc.image_type - CL_MEM_OBJECT_IMAGE2D];
    for (size_t i = 0; i < COUNT(choices); i++) {
        *layout = choices[i];
        if (known[layout->channels] & 1U << layout->component)
            return CLGL_OK;
    }
    return FAIL(CLGL_ERROR_UNSUPPORTED_FORMAT,
                "the CL device has no image of this type that can hold %s; share a buffer instead",
                shape->format->name);
}

clgl_status clgli_cl_image(const struct cl *cl, const struct shape *shape, struct layout layout,
                           cl_mem *image, cl_mem *backing)
{
    const cl_image_format format = clgli_layout_to_cl(layout);
    cl_image_desc desc = clgli_cl_image_desc(shape);
    cl_int error = CL_SUCCESS;
    if (desc.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        TRY(clgli_cl_plain_buffer(cl, shape->width * clgli_texel_size(layout), backing));
        desc.buffer = *backing;
    }
    *image = cl->fn.clCreateImage(cl->context, CL_MEM_READ_WRITE, &format, &desc, NULL, &error);
    return cl_made("clCreateImage", *image, error);
}
