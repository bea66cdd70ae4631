#include "api/request.h"

#include "driver/gl/describe.h"
#include "driver/gl/texture.h"

clgl_status clgli_shape_now(const struct gl *gl, const struct storage *storage, struct shape *shape)
{
    const struct shape *was = &storage->shape;
    *shape = (struct shape){.kind = was->kind, .target = was->target, .level = was->level};
    return clgli_describe(gl, storage->name, shape);
}

clgl_status clgli_shape_set_extent(const struct gl *gl, struct shape *shape, uint32_t width,
                                   uint32_t height, uint32_t depth)
{
    if (width == 0 || height == 0)
        return FAIL(CLGL_ERROR_ZERO_SIZE,
                    "a texture cannot be %ux%u; both sizes must be 1 at least", width, height);
    const bool array = is_array(shape), volume = depth && !array;
    if (array && !depth)
        return FAIL(CLGL_ERROR_ZERO_SIZE, "an array needs a layer at least; set the depth");
    if (volume && (is_depth(shape->format) || shape->format->base == GL_STENCIL_INDEX))
        return FAIL(CLGL_ERROR_UNSUPPORTED_FORMAT, "GL has no 3D texture of %s; use GL_R32F",
                    shape->format->name);
    const uint32_t limit =
        (uint32_t)gl_integer(gl, volume ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE);
    const uint32_t layers = array ? (uint32_t)gl_integer(gl, GL_MAX_ARRAY_TEXTURE_LAYERS) : limit;
    if (array && depth > layers)
        return FAIL(CLGL_ERROR_TOO_LARGE, "%u layers are past GL's limit of %u; use several arrays",
                    depth, layers);
    if (width > limit || height > limit || depth > layers)
        return FAIL(CLGL_ERROR_TOO_LARGE,
                    "%ux%ux%u is past GL's limit of %u texels a side; use tiles", width, height,
                    depth, limit);
    if (!array)
        shape->target = depth ? GL_TEXTURE_3D : GL_TEXTURE_2D;
    shape->width = width;
    shape->height = height;
    shape->depth = depth ? depth : 1;
    return CLGL_OK;
}

static clgl_status request_texture(const struct gl *gl, const clgl_object_desc *desc,
                                   struct shape *shape)
{
    shape->format = clgli_format_resolve(desc->format, 8, GL_UNSIGNED_NORMALIZED);
    if (!shape->format) {
        clgli_format_explain(desc->format, false);
        return CLGL_ERROR_UNSUPPORTED_FORMAT;
    }
    if (shape->format->class == FORMAT_DEPTH_STENCIL)
        return FAIL(CLGL_ERROR_UNSUPPORTED_FORMAT,
                    "%s has stencil, which CL does not see; make the texture in GL and wrap it",
                    shape->format->name);
    if (desc->data)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "`data` is for buffers; fill a texture with glTexSubImage");
    TRY(clgli_texture_check_format(gl, shape->format));
    shape->given_format = shape->format->gl;
    if (desc->target == GL_TEXTURE_2D_ARRAY)
        shape->target = desc->target;
    return clgli_shape_set_extent(gl, shape, desc->width, desc->height, desc->depth);
}

static clgl_status check_desc(const clgl_object_desc *desc)
{
    const uint32_t known = CLGL_GL_ONLY | CLGL_MAY_ORPHAN | CLGL_SUB_BUFFERS | CLGL_BUFFER_IMAGES;
    TRY(CHECK_ENUM(clgl_kind, desc->kind, CLGL_RENDERBUFFER));
    if (desc->flags & ~known)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "0x%X is no flag of clgl_object_desc",
                    desc->flags & ~known);
    if (desc->gl_name && desc->data)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "a wrapped object keeps its contents; leave `data` NULL");
    if (desc->levels && desc->kind != CLGL_TEXTURE)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "only a texture has levels; check desc.kind, or leave desc.levels 0");
    TRY(CHECK_ENUM(clgl_route, desc->route, ROUTE_COUNT - 1));
    return clgli_check_reserved("clgl_object_desc", desc->reserved32, desc->reserved,
                                COUNT(desc->reserved));
}

static clgl_status request(const struct gl *gl, const clgl_object_desc *desc, bool wrap,
                           struct storage *storage)
{
    TRY(check_desc(desc));
    *storage = (struct storage){
        .shape.kind = desc->kind,
        .name = desc->gl_name,
        .wrapped = wrap,
        .flags = desc->flags,
        .preferred = desc->route,
    };
    if (wrap) {
        if (desc->kind == CLGL_RENDERBUFFER)
            storage->shape.target = GL_RENDERBUFFER;
        if (desc->kind == CLGL_TEXTURE) {
            storage->shape.target = desc->target;
            storage->shape.level = desc->level;
        }
        struct shape shape;
        TRY(clgli_shape_now(gl, storage, &shape));
        storage->shape = shape;
        return CLGL_OK;
    }
    if (desc->kind == CLGL_RENDERBUFFER)
        return FAIL(CLGL_ERROR_WRONG_KIND,
                    "a renderbuffer can only be wrapped; pass its name, or create a texture");
    if (desc->kind == CLGL_TEXTURE)
        return request_texture(gl, desc, &storage->shape);
    storage->shape.size = desc->size;
    return CLGL_OK;
}

// Each field that is set must be true of the object, whether or not it had a say in that.
static clgl_status check_fields(const struct gl *gl, const clgl_object_desc *desc,
                                const struct storage *storage)
{
    const struct shape *shape = &storage->shape;
    const struct format *format = shape->format;
    // A buffer can be bound to any target of a buffer's.
    const bool any_target =
        !is_image(storage) &&
        (desc->target == GL_TEXTURE_BUFFER ||
         !clgli_texture_binding(gl, clgli_texture_object_target(desc->target))) &&
        desc->target != GL_RENDERBUFFER;
    const struct {
        const char *name;
        size_t asked, made;
    } fields[] = {
        {"target", desc->target, any_target ? desc->target : shape->target},
        {"level", (size_t)desc->level, (size_t)shape->level},
        {"format", desc->format,
         format && desc->format == format->gl ? format->gl : shape->given_format},
        {"width", desc->width, shape->width},
        {"height", desc->height, shape->height},
        {"depth", desc->depth, shape->depth},
        {"size", desc->size,
         format ? texel_count(shape) * clgli_texel_size(clgli_natural_layout(format))
                : shape->size},
    };
    for (size_t i = 0; i < COUNT(fields); i++)
        if (fields[i].asked && fields[i].asked != fields[i].made)
            return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                        "desc.%s is %zu (0x%zX), but the %s %s %zu (0x%zX); check desc.kind, or "
                        "leave the field 0",
                        fields[i].name, fields[i].asked, fields[i].asked, noun(storage),
                        storage->wrapped ? "has" : "would have", fields[i].made, fields[i].made);
    return CLGL_OK;
}

clgl_status clgli_storage_request(const struct gl *gl, const clgl_object_desc *desc, bool wrap,
                                  struct storage *storage)
{
    TRY(request(gl, desc, wrap, storage));
    clgl_object_desc asked = *desc;
    // A created texture gets the sized form of an unsized format.
    if (!wrap && is_image(storage))
        asked.format = 0;
    return check_fields(gl, &asked, storage);
}
