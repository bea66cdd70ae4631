#include "driver/gl/pixels.h"

struct pixels clgli_plain_pixels(struct layout layout)
{
    return (struct pixels){
        clgli_layout_gl_format(layout), clgli_layout_gl_type(layout), {layout, UNPACKED}};
}

// Desktop GL takes luminance and intensity as red, and glReadPixels then sums no channels.
static GLenum transfer_format(const struct gl *gl, const struct format *format)
{
    const bool integer = is_integer(format->layout.component);
    if (is_depth(format))
        return format->class == FORMAT_DEPTH ? GL_DEPTH_COMPONENT : GL_DEPTH_STENCIL;
    if (format->packing == PACKED_BGRA)
        return GL_BGRA;
    if (format->base == GL_STENCIL_INDEX || (gl->es && format->base))
        return format->base;
    if (format->base == GL_ALPHA)
        return integer ? GL_ALPHA_INTEGER_EXT : GL_ALPHA;
    if (format->base == GL_LUMINANCE_ALPHA)
        return integer ? GL_LUMINANCE_ALPHA_INTEGER_EXT : GL_LUMINANCE_ALPHA;
    return clgli_layout_gl_format(format->layout);
}

struct pixels clgli_stored_pixels(const struct gl *gl, const struct format *format)
{
    static const GLenum types[] = {
        [PACKED_BGRA] = GL_UNSIGNED_BYTE,
        [PACKED_RGB10_A2] = GL_UNSIGNED_INT_2_10_10_10_REV,
        [PACKED_R11F_G11F_B10F] = GL_UNSIGNED_INT_10F_11F_11F_REV,
        [PACKED_RGB9_E5] = GL_UNSIGNED_INT_5_9_9_9_REV,
        [PACKED_DEPTH24] = GL_UNSIGNED_INT,
        [PACKED_DEPTH32] = GL_UNSIGNED_INT,
        [PACKED_DEPTH24_STENCIL8] = GL_UNSIGNED_INT_24_8,
        [PACKED_DEPTH32F_STENCIL8] = GL_FLOAT_32_UNSIGNED_INT_24_8_REV,
    };
    GLenum type = format->packing ? types[format->packing] : clgli_layout_gl_type(format->layout);
    if (gl->es && is_legacy(format) && type == GL_HALF_FLOAT)
        type = GL_HALF_FLOAT_OES;
    return (struct pixels){transfer_format(gl, format), type, {format->layout, format->packing}};
}

struct pixels clgli_readable_pixels(const struct gl *gl, const struct format *format)
{
    const enum component own = format->layout.component;
    if (!gl->es || format->gl == GL_RGB10_A2)
        return clgli_stored_pixels(gl, format);
    const bool normalised = own == UNORM8 || own == UNORM16;
    return clgli_plain_pixels((struct layout){4, normalised ? own : clgli_widest_component(own)});
}
