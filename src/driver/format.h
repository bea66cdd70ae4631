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

// How a transfer that changes no bit holds a texel, where that is not the format's layout.
enum packing {
    UNPACKED,
    PACKED_BGRA,
    PACKED_RGB10_A2,
    PACKED_R11F_G11F_B10F,
    PACKED_RGB9_E5,
    PACKED_DEPTH24,
    PACKED_DEPTH32,
    PACKED_DEPTH24_STENCIL8,
    PACKED_DEPTH32F_STENCIL8,
};

enum format_class {
    FORMAT_PLAIN,  // stored just as its layout says
    FORMAT_PACKED, // its layout is wider than what is stored, or in another order
    FORMAT_DEPTH,
    FORMAT_DEPTH_STENCIL,
};

struct format {
    const char *name;
    GLenum gl;
    enum format_class class;
    struct layout layout; // luminance, intensity, alpha and stencil are the first channels too
    uint32_t vulkan;      // the VkFormat, for formats that CL has too; otherwise 0
    enum packing packing;
    GLenum base; // GL_LUMINANCE, GL_ALPHA, GL_STENCIL_INDEX and so on; 0 for RGBA and for depth
    bool srgb;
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
    uint32_t samples; // of a multisample texture; otherwise 0

    GLuint store; // the buffer under a buffer texture
    size_t store_offset;
};

// NULL past the last.
const struct format *clgli_format_at(size_t index);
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
// As cl_khr_gl_sharing and cl_khr_gl_depth_images name it.
cl_image_format clgli_format_to_cl(const struct format *format);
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

// Whether only a compatibility context has it, and in part ES.
static inline bool is_legacy(const struct format *format)
{
    return format->base && format->base != GL_STENCIL_INDEX;
}

// Whether CL can use GL's own bytes under this layout.
static inline bool is_verbatim(const struct format *format, struct layout layout)
{
    return format->vulkan && same_layout(format->layout, layout);
}

// Whether a texel's value tells its bits. Signed normalised formats have two codes for -1, floats
// have NaNs, and no float holds every depth.
static inline bool is_lossless(const struct format *format)
{
    const enum component component = format->layout.component;
    return !is_depth(format) &&
           (component == UNORM8 || component == UNORM16 || is_integer(component));
}

// Whether some of its codes become others on the way through a 32-bit float.
static inline bool is_changed_by_floats(const struct format *format)
{
    const enum component component = format->layout.component;
    return component == FLOAT16 || component == SNORM8 || component == SNORM16;
}

static inline bool is_array(const struct shape *shape)
{
    return shape->target == GL_TEXTURE_1D_ARRAY || shape->target == GL_TEXTURE_2D_ARRAY;
}

static inline bool is_multisample(GLenum target)
{
    return target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

static inline bool is_face(const struct shape *shape)
{
    return shape->target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X &&
           shape->target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

static inline size_t texel_count(const struct shape *shape)
{
    return (size_t)shape->width * shape->height * shape->depth;
}

#endif
