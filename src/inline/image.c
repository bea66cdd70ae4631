#include "inline/image.h"

#include "driver/convert.h"
#include "inline/move.h"

static const struct image_type {
    cl_mem_object_type type;
    GLenum target;
} types[] = {
    {CL_MEM_OBJECT_IMAGE1D, GL_TEXTURE_1D},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, GL_TEXTURE_BUFFER},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, GL_TEXTURE_1D_ARRAY},
    {CL_MEM_OBJECT_IMAGE2D, GL_TEXTURE_2D},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, GL_TEXTURE_2D_ARRAY},
    {CL_MEM_OBJECT_IMAGE3D, GL_TEXTURE_3D},
    // Only sharing gives these.
    {CL_MEM_OBJECT_IMAGE2D, GL_TEXTURE_2D_MULTISAMPLE},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, GL_TEXTURE_2D_MULTISAMPLE_ARRAY},
};

// 0 for no type of image.
static GLenum target_of(cl_mem_object_type type)
{
    for (size_t i = 0; i < COUNT(types); i++)
        if (types[i].type == type)
            return types[i].target;
    return 0;
}

// It also takes the formats that only sharing gives, so that a program can make an image to copy
// to.
static bool layout_of(cl_image_format format, struct layout *layout)
{
    const cl_channel_order order = format.image_channel_order;
    const cl_channel_type type = format.image_channel_data_type;
    if ((order == CL_BGRA || order == CL_sRGBA) && type == CL_UNORM_INT8)
        format.image_channel_order = CL_RGBA;
    if (order == CL_DEPTH && (type == CL_UNORM_INT16 || type == CL_FLOAT))
        format.image_channel_order = CL_R;
    return clgli_layout_of_cl(format, layout) && layout->channels != 3;
}

cl_int image_variant(cl_mem image, const struct arg *declared, struct variant_arg *variant)
{
    const struct shape *shape = &image->storage->shape;
    const cl_channel_order order = image->format.image_channel_order;
    const bool has_depth = order == CL_DEPTH || order == CL_DEPTH_STENCIL;
    const bool wants_depth = declared->uses & USES_DEPTH;
    if ((wants_depth && !has_depth) || !(declared->uses & USES_SAMPLES) != !shape->samples)
        return context_fail(image->context, CL_INVALID_MEM_OBJECT,
                            "the argument '%s' is an %s, and this is a %s%s image", declared->name,
                            declared->type_name, shape->samples ? "multisample " : "",
                            has_depth ? "depth" : "colour");
    variant->channel_order = order == CL_sRGBA ? CL_RGBA : has_depth && !wants_depth ? CL_R : order;
    variant->channel_type = image->format.image_channel_data_type;
    variant->samples = (uint16_t)shape->samples;
    variant->is_srgb = shape->samples && shape->format->srgb;
    return CL_SUCCESS;
}

void image_describe(cl_mem image, cl_image_format format)
{
    const struct shape *shape = &image->storage->shape;
    for (size_t i = 0; i < COUNT(types); i++)
        if (types[i].target == shape->target)
            image->type = types[i].type;
    image->format = format;
    image->texel = clgli_texel_size(clgli_natural_layout(shape->format));
    if (format.image_channel_order == CL_DEPTH_STENCIL &&
        format.image_channel_data_type == CL_FLOAT)
        image->texel *= 2; // the stencil has a word of its own
    image->extent[0] = shape->width;
    image->extent[1] = shape->height;
    image->extent[2] = shape->depth;
    image->size = texel_count(shape) * max_size(shape->samples, 1) * image->texel;
    image->host_rows = tight_rows((size_t[]){shape->width * image->texel, shape->height});
}

static bool has_slices(cl_mem image)
{
    return image->type == CL_MEM_OBJECT_IMAGE3D || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

cl_int image_host_rows(cl_mem image, const size_t box[3], size_t row_pitch, size_t slice_pitch,
                       struct rows *rows)
{
    if (row_pitch && row_pitch < box[0])
        return CL_INVALID_VALUE;
    *rows = (struct rows){.row_pitch = row_pitch ? row_pitch : box[0]};
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch) {
        if (slice_pitch < rows->row_pitch)
            return CL_INVALID_VALUE;
        rows->row_pitch = slice_pitch;
    }
    if (__builtin_mul_overflow(rows->row_pitch, box[1], &rows->slice_pitch))
        return CL_INVALID_VALUE;
    if (has_slices(image) && slice_pitch) {
        if (slice_pitch < rows->slice_pitch)
            return CL_INVALID_VALUE;
        rows->slice_pitch = slice_pitch;
    }
    return rows_end(*rows, box) == SIZE_MAX ? CL_INVALID_VALUE : CL_SUCCESS;
}

size_t image_slice_pitch(cl_mem image, struct rows rows)
{
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        return rows.row_pitch;
    return has_slices(image) ? rows.slice_pitch : 0;
}

// The first code whose upper edge lies above the value. The curve's power is 12 / 5, so both sides
// are raised to whole powers, which needs no libm.
static uint8_t encode_srgb(double value)
{
    unsigned code = 0;
    for (; code < UINT8_MAX; code++) {
        const double edge = (code + 0.5) / UINT8_MAX, base = (edge + 0.055) / 1.055;
        const double cube = base * base * base, square = value * value;
        if (edge <= 0.04045 ? !(value >= edge / 12.92)
                            : square * square * value < cube * cube * cube * cube)
            break;
    }
    return (uint8_t)code;
}

void image_texel(cl_mem image, const void *colour, uint8_t texel[MAX_TEXEL])
{
    const cl_channel_order order = image->format.image_channel_order;
    const struct layout layout = image->storage->shape.format->layout;
    const struct layout given = {order == CL_DEPTH ? 1 : 4,
                                 clgli_widest_component(layout.component)};
    clgli_convert(colour, (struct coding){given, UNPACKED}, texel,
                  (struct coding){layout, order == CL_BGRA ? PACKED_BGRA : UNPACKED}, 1, NULL);
    for (size_t c = 0; order == CL_sRGBA && c < 3; c++)
        texel[c] = encode_srgb(((const float *)colour)[c]);
}

static bool is_valid_format(const cl_image_format *format)
{
    return format && format->image_channel_order >= CL_R &&
           format->image_channel_order <= CL_ABGR &&
           format->image_channel_data_type >= CL_SNORM_INT8 &&
           format->image_channel_data_type <= CL_UNORM_INT_101010_2;
}

static cl_int find_extent(const struct limits *limits, const cl_image_desc *desc, size_t extent[3])
{
    const GLenum target = target_of(desc->image_type);
    const size_t side = target == GL_TEXTURE_3D       ? limits->image_3d_side
                        : target == GL_TEXTURE_BUFFER ? limits->buffer_texels
                                                      : limits->image_side;
    size_t most[3] = {side, side, side};
    const bool line = target == GL_TEXTURE_1D || target == GL_TEXTURE_BUFFER;
    extent[0] = desc->image_width;
    extent[1] = line ? 1 : desc->image_height;
    extent[2] = target == GL_TEXTURE_3D ? desc->image_depth : 1;
    if (target == GL_TEXTURE_1D_ARRAY || target == GL_TEXTURE_2D_ARRAY) {
        const size_t layers = target == GL_TEXTURE_1D_ARRAY ? 1 : 2;
        extent[layers] = desc->image_array_size;
        most[layers] = limits->image_layers;
    }
    for (size_t i = 0; i < 3; i++)
        if (extent[i] == 0 || extent[i] > most[i])
            return CL_INVALID_IMAGE_SIZE;
    return CL_SUCCESS;
}

static cl_int check_desc(cl_context context, const cl_image_desc *desc, const void *host)
{
    if (!desc || !target_of(desc->image_type) || desc->num_mip_levels || desc->num_samples ||
        (!host && !desc->buffer && (desc->image_row_pitch || desc->image_slice_pitch)))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (desc->image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return !desc->buffer                               ? CL_SUCCESS
               : desc->image_type == CL_MEM_OBJECT_IMAGE2D ? CL_INVALID_OPERATION
                                                           : CL_INVALID_IMAGE_DESCRIPTOR;
    return is_buffer(desc->buffer) && desc->buffer->context == context
               ? CL_SUCCESS
               : CL_INVALID_IMAGE_DESCRIPTOR;
}

struct making {
    cl_mem image;
    struct move contents; // from the host, if there is a pointer
};

static cl_int make_image(cl_context context, const struct gl *gl, void *argument)
{
    struct making *making = argument;
    cl_mem image = making->image;
    const struct storage *under = root_of(image)->storage;
    if (under->name)
        CHECK(gl_result(context, storage_check(gl, under)));
    CHECK(gl_result(context, storage_make_texture(gl, image->storage, image->offset)));
    return making->contents.from.host ? move_issue(context, gl, &making->contents) : CL_SUCCESS;
}

static cl_int plan(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                   const cl_image_desc *desc, void *host, struct making *making)
{
    if (!is_a(context, KIND_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!is_valid_format(format))
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    CHECK(check_desc(context, desc, host));
    CHECK(memory_check_flags(&flags, host, desc->buffer));
    size_t extent[3];
    struct layout layout;
    CHECK(find_extent(&context->limits, desc, extent));
    if (!layout_of(*format, &layout))
        return CL_IMAGE_FORMAT_NOT_SUPPORTED;

    cl_mem image = making->image = memory_new(context, desc->image_type, flags, desc->buffer);
    if (!image)
        return CL_OUT_OF_HOST_MEMORY;
    image->storage->shape = plain_shape(target_of(desc->image_type), layout, extent);
    image_describe(image, *format);
    if (desc->buffer && image->size > desc->buffer->size)
        return CL_INVALID_IMAGE_SIZE;
    if (image->size > context->limits.memory_bytes)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;

    struct move *move = &making->contents;
    *move = (struct move){.from.host = host,
                          .to.mem = image,
                          .box = {extent[0] * image->texel, extent[1], extent[2]}};
    if (host && (desc->image_row_pitch % image->texel ||
                 image_host_rows(image, move->box, desc->image_row_pitch, desc->image_slice_pitch,
                                 &move->from.rows) != CL_SUCCESS))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (host && (flags & CL_MEM_USE_HOST_PTR)) {
        image->host = host;
        image->host_rows = move->from.rows;
    }
    return CL_SUCCESS;
}

static cl_mem CL_API_CALL create(cl_context context, cl_mem_flags flags,
                                 const cl_image_format *format, const cl_image_desc *desc,
                                 void *host, cl_int *error_ret)
{
    struct making making = {0};
    const cl_int error = plan(context, flags, format, desc, host, &making);
    if (error == CL_SUCCESS)
        return memory_finish(making.image, make_image, &making, error_ret);
    object_drop(making.image);
    return created(NULL, error, error_ret);
}

static cl_mem CL_API_CALL create_with(cl_context context, const cl_mem_properties *properties,
                                      cl_mem_flags flags, const cl_image_format *format,
                                      const cl_image_desc *desc, void *host, cl_int *error_ret)
{
    return memory_with_properties(create(context, flags, format, desc, host, error_ret), properties,
                                  error_ret);
}

// The calls of OpenCL 1.1 have no descriptor to blame.
static cl_mem create_old(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                         const cl_image_desc *desc, void *host, cl_int *error_ret)
{
    cl_int error;
    cl_mem image = create(context, flags, format, desc, host, &error);
    return created(image, error == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : error,
                   error_ret);
}

static cl_mem CL_API_CALL create_2d(cl_context context, cl_mem_flags flags,
                                    const cl_image_format *format, size_t width, size_t height,
                                    size_t row_pitch, void *host, cl_int *error_ret)
{
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                .image_width = width,
                                .image_height = height,
                                .image_row_pitch = row_pitch};
    return create_old(context, flags, format, &desc, host, error_ret);
}

static cl_mem CL_API_CALL create_3d(cl_context context, cl_mem_flags flags,
                                    const cl_image_format *format, size_t width, size_t height,
                                    size_t depth, size_t row_pitch, size_t slice_pitch, void *host,
                                    cl_int *error_ret)
{
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                                .image_width = width,
                                .image_height = height,
                                .image_depth = depth,
                                .image_row_pitch = row_pitch,
                                .image_slice_pitch = slice_pitch};
    return create_old(context, flags, format, &desc, host, error_ret);
}

static bool is_listed(cl_context context, cl_image_format format, GLenum target)
{
    const cl_channel_order order = format.image_channel_order;
    const cl_channel_type type = format.image_channel_data_type;
    const bool is_flat = target == GL_TEXTURE_2D || target == GL_TEXTURE_2D_ARRAY;
    if (order == CL_DEPTH_STENCIL) // which only sharing gives
        return context->shares && is_flat && (type == CL_UNORM_INT24 || type == CL_FLOAT);
    return (is_flat || order != CL_DEPTH) && layout_of(format, &(struct layout){0});
}

static cl_int CL_API_CALL get_formats(cl_context context, cl_mem_flags flags,
                                      cl_mem_object_type type, cl_uint room,
                                      cl_image_format *formats, cl_uint *count_ret)
{
    static const cl_channel_order orders[] = {CL_R,    CL_RG,    CL_RGBA,
                                              CL_BGRA, CL_DEPTH, CL_DEPTH_STENCIL};
    const cl_mem_flags known =
        ACCESS_FLAGS | HOST_FLAGS | POINTER_FLAGS | CL_MEM_KERNEL_READ_AND_WRITE;
    if (!is_a(context, KIND_CONTEXT))
        return CL_INVALID_CONTEXT;
    if ((flags & ~known) || !target_of(type) || (formats && room == 0))
        return CL_INVALID_VALUE;
    cl_uint count = 0;
    for (size_t i = 0; i < COUNT(orders) && !(flags & CL_MEM_KERNEL_READ_AND_WRITE); i++) {
        for (cl_channel_type channel = CL_SNORM_INT8; channel <= CL_UNORM_INT24; channel++) {
            const cl_image_format format = {orders[i], channel};
            if (!is_listed(context, format, target_of(type)))
                continue;
            if (formats && count < room)
                formats[count] = format;
            count++;
        }
    }
    if (count_ret)
        *count_ret = count;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL get_info(cl_mem image, cl_image_info name, size_t size, void *value,
                                   size_t *size_ret)
{
    const struct query query = {size, value, size_ret};
    if (!is_image(image))
        return CL_INVALID_MEM_OBJECT;
    const cl_mem_object_type type = image->type;
    const size_t *extent = image->extent;
    switch (name) {
    case CL_IMAGE_FORMAT:
        return answer(query, &image->format, sizeof image->format);
    case CL_IMAGE_ELEMENT_SIZE:
        return ANSWER(query, size_t, image->texel);
    case CL_IMAGE_ROW_PITCH:
        return ANSWER(query, size_t, image->host_rows.row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return ANSWER(query, size_t, image_slice_pitch(image, image->host_rows));
    case CL_IMAGE_WIDTH:
        return ANSWER(query, size_t, extent[0]);
    case CL_IMAGE_HEIGHT:
        return ANSWER(query, size_t,
                      has_slices(image) || type == CL_MEM_OBJECT_IMAGE2D ? extent[1] : 0);
    case CL_IMAGE_DEPTH:
        return ANSWER(query, size_t, type == CL_MEM_OBJECT_IMAGE3D ? extent[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return ANSWER(query, size_t,
                      type == CL_MEM_OBJECT_IMAGE1D_ARRAY   ? extent[1]
                      : type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? extent[2]
                                                            : 0);
    case CL_IMAGE_BUFFER:
        return ANSWER(query, cl_mem, image->parent);
    case CL_IMAGE_NUM_MIP_LEVELS:
        return ANSWER(query, cl_uint, 0);
    case CL_IMAGE_NUM_SAMPLES:
        return ANSWER(query, cl_uint, image->storage->shape.samples);
    default:
        return CL_INVALID_VALUE;
    }
}

void add_image_calls(cl_icd_dispatch *table)
{
    table->clCreateImage = create;
    table->clCreateImageWithProperties = create_with;
    table->clCreateImage2D = create_2d;
    table->clCreateImage3D = create_3d;
    table->clGetSupportedImageFormats = get_formats;
    table->clGetImageInfo = get_info;
}
