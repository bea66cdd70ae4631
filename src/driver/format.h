// Texel formats, and the shape of a GL object's storage.
#ifndef CLGL_FORMAT_H
#define CLGL_FORMAT_H

#include "base/util.h"

#include <clgl/object.h>
#include <glad/gl.h>

enum component {
    UNORM8,
    UNORM16,
    SNORM8,
    SNORM16,
    FLOAT16,
    FLOAT32,
    SINT8,
    SINT16,
    SINT32,
    UINT8,
    UINT16,
    UINT32,
    COMPONENT_COUNT,
};

// A texel in memory: channels in the order RGBA, all alike.
struct layout {
    unsigned channels;
    enum component component;
};

enum format_class {
    FORMAT_PLAIN,  // stored just as its layout says
    FORMAT_PACKED, // its layout is wider than what is stored
    FORMAT_DEPTH,
    FORMAT_DEPTH_STENCIL,
};

struct format {
    const char *name;
    GLenum gl;
    enum format_class class;
    struct layout layout;
    uint32_t vulkan; // the VkFormat, for formats that CL has too; otherwise 0
};

// What GL says of an object. A change in any field means that it was re-specified.
struct shape {
    clgl_kind kind;
    size_t size; // of a buffer

    GLenum target; // GL_RENDERBUFFER for a renderbuffer
    GLint level;
    GLenum given_format; // as the application gave it, perhaps unsized
    const struct format *format;
    uint32_t width, height, depth;

    GLuint store; // the buffer under a buffer texture
    size_t store_offset;
};

// NULL for an unknown or unsized format.
const struct format *clgli_format_find(GLenum gl);

// Also takes unsized formats, given the bits and type of the first channel.
const struct format *clgli_format_resolve(GLenum gl, GLint bits, GLenum type);

// Says why there is no such format: CLGL_ERROR_UNSUPPORTED_FORMAT.
void clgli_format_explain(GLenum gl, bool compressed);

// The layout that CL gets if the device has it.
struct layout clgli_natural_layout(const struct format *format);

enum component clgli_widest_component(enum component component);
size_t clgli_texel_size(struct layout layout);
GLenum clgli_layout_gl_format(struct layout layout);
GLenum clgli_layout_gl_type(struct layout layout);
cl_image_format clgli_layout_to_cl(struct layout layout);
bool clgli_layout_of_cl(cl_image_format format, struct layout *layout);

static inline bool is_integer(enum component component)
{
    return component >= SINT8;
}

static inline bool is_depth(const struct format *format)
{
    return format->class == FORMAT_DEPTH || format->class == FORMAT_DEPTH_STENCIL;
}

static inline bool same_layout(struct layout a, struct layout b)
{
    return a.channels == b.channels && a.component == b.component;
}

// Whether CL can use GL's own bytes under this layout.
static inline bool is_verbatim(const struct format *format, struct layout layout)
{
    return format->class == FORMAT_PLAIN && same_layout(format->layout, layout);
}

static inline bool is_array(const struct shape *shape)
{
    return shape->target == GL_TEXTURE_1D_ARRAY || shape->target == GL_TEXTURE_2D_ARRAY;
}

static inline size_t texel_count(const struct shape *shape)
{
    return (size_t)shape->width * shape->height * shape->depth;
}

#endif
