#include "driver/format.h"

#include "driver/gl/context.h"

#include <glad/vulkan.h>

// clang-format off
#define ROW(gl, kind, channels, component, ...) \
    {.name = "GL_" #gl, GL_##gl, FORMAT_##kind, {channels, component}, __VA_ARGS__}

// The four formats of one component, from GL_R8 to GL_RGBA8.
#define FAMILY(suffix, component, bits, type) \
    ROW(R##suffix, PLAIN, 1, component, VK_FORMAT_R##bits##_##type), \
    ROW(RG##suffix, PLAIN, 2, component, VK_FORMAT_R##bits##G##bits##_##type), \
    ROW(RGB##suffix, PLAIN, 3, component, 0), \
    ROW(RGBA##suffix, PLAIN, 4, component, VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##type)

// Likewise from GL_LUMINANCE8 to GL_LUMINANCE8_ALPHA8.
#define LEGACY(suffix, pair, kind, component) \
    ROW(LUMINANCE##suffix, kind, 1, component, .base = GL_LUMINANCE), \
    ROW(INTENSITY##suffix, kind, 1, component, .base = GL_INTENSITY), \
    ROW(ALPHA##suffix, kind, 1, component, .base = GL_ALPHA), \
    ROW(LUMINANCE##pair##_ALPHA##suffix, kind, 2, component, .base = GL_LUMINANCE_ALPHA)
// clang-format on

// The first row with a layout stands for the unsized format.
static const struct format formats[] = {
    FAMILY(8, UNORM8, 8, UNORM),
    FAMILY(16, UNORM16, 16, UNORM),
    FAMILY(8_SNORM, SNORM8, 8, SNORM),
    FAMILY(16_SNORM, SNORM16, 16, SNORM),
    FAMILY(16F, FLOAT16, 16, SFLOAT),
    FAMILY(32F, FLOAT32, 32, SFLOAT),
    FAMILY(8I, SINT8, 8, SINT),
    FAMILY(16I, SINT16, 16, SINT),
    FAMILY(32I, SINT32, 32, SINT),
    FAMILY(8UI, UINT8, 8, UINT),
    FAMILY(16UI, UINT16, 16, UINT),
    FAMILY(32UI, UINT32, 32, UINT),
    ROW(SR8_EXT, PLAIN, 1, UNORM8, .srgb = true),
    ROW(SRG8_EXT, PLAIN, 2, UNORM8, .srgb = true),
    ROW(SRGB8, PLAIN, 3, UNORM8, .srgb = true),
    ROW(SRGB8_ALPHA8, PLAIN, 4, UNORM8, VK_FORMAT_R8G8B8A8_SRGB, .srgb = true),
    ROW(BGRA8_EXT, PACKED, 4, UNORM8, .packing = PACKED_BGRA),
    ROW(R3_G3_B2, PACKED, 3, UNORM8, 0),
    ROW(RGB4, PACKED, 3, UNORM8, 0),
    ROW(RGB5, PACKED, 3, UNORM8, 0),
    ROW(RGB565, PACKED, 3, UNORM8, 0),
    ROW(RGB10, PACKED, 3, UNORM16, 0),
    ROW(RGB12, PACKED, 3, UNORM16, 0),
    ROW(RGBA2, PACKED, 4, UNORM8, 0),
    ROW(RGBA4, PACKED, 4, UNORM8, 0),
    ROW(RGB5_A1, PACKED, 4, UNORM8, 0),
    ROW(RGB10_A2, PACKED, 4, UNORM16, .packing = PACKED_RGB10_A2),
    ROW(RGB10_A2UI, PACKED, 4, UINT16, .packing = PACKED_RGB10_A2),
    ROW(RGBA12, PACKED, 4, UNORM16, 0),
    ROW(R11F_G11F_B10F, PACKED, 3, FLOAT16, .packing = PACKED_R11F_G11F_B10F),
    ROW(RGB9_E5, PACKED, 3, FLOAT32, .packing = PACKED_RGB9_E5),
    ROW(DEPTH_COMPONENT16, DEPTH, 1, UNORM16, 0),
    ROW(DEPTH_COMPONENT24, DEPTH, 1, FLOAT32, .packing = PACKED_DEPTH24),
    ROW(DEPTH_COMPONENT32, DEPTH, 1, FLOAT32, .packing = PACKED_DEPTH32),
    ROW(DEPTH_COMPONENT32F, DEPTH, 1, FLOAT32, 0),
    ROW(DEPTH24_STENCIL8, DEPTH_STENCIL, 1, FLOAT32, .packing = PACKED_DEPTH24_STENCIL8),
    ROW(DEPTH32F_STENCIL8, DEPTH_STENCIL, 1, FLOAT32, .packing = PACKED_DEPTH32F_STENCIL8),
    ROW(STENCIL_INDEX8, PLAIN, 1, UINT8, .base = GL_STENCIL_INDEX),
    LEGACY(8, 8, PLAIN, UNORM8),
    LEGACY(16, 16, PLAIN, UNORM16),
    LEGACY(4, 4, PACKED, UNORM8),
    LEGACY(12, 12, PACKED, UNORM16),
    ROW(LUMINANCE6_ALPHA2, PACKED, 2, UNORM8, .base = GL_LUMINANCE_ALPHA),
    ROW(LUMINANCE12_ALPHA4, PACKED, 2, UNORM16, .base = GL_LUMINANCE_ALPHA),
    ROW(SLUMINANCE8, PLAIN, 1, UNORM8, .base = GL_LUMINANCE, .srgb = true),
    ROW(SLUMINANCE8_ALPHA8, PLAIN, 2, UNORM8, .base = GL_LUMINANCE_ALPHA, .srgb = true),
    LEGACY(8_SNORM, 8, PLAIN, SNORM8),
    LEGACY(16_SNORM, 16, PLAIN, SNORM16),
    LEGACY(16F_ARB, , PLAIN, FLOAT16),
    LEGACY(32F_ARB, , PLAIN, FLOAT32),
    LEGACY(8I_EXT, , PLAIN, SINT8),
    LEGACY(16I_EXT, , PLAIN, SINT16),
    LEGACY(32I_EXT, , PLAIN, SINT32),
    LEGACY(8UI_EXT, , PLAIN, UINT8),
    LEGACY(16UI_EXT, , PLAIN, UINT16),
    LEGACY(32UI_EXT, , PLAIN, UINT32),
};

// Other names of those formats. GL 1.0 took a number of channels, and old programs still pass it.
static const struct {
    GLenum name, sized;
} aliases[] = {
    {GL_SRGB, GL_SRGB8},
    {GL_SRGB_ALPHA, GL_SRGB8_ALPHA8},
    {GL_BGRA, GL_BGRA8_EXT},
    {GL_RED_SNORM, GL_R8_SNORM},
    {GL_RG_SNORM, GL_RG8_SNORM},
    {GL_RGB_SNORM, GL_RGB8_SNORM},
    {GL_RGBA_SNORM, GL_RGBA8_SNORM},
    {1, GL_LUMINANCE8},
    {2, GL_LUMINANCE8_ALPHA8},
    {GL_LUMINANCE, GL_LUMINANCE8},
    {GL_INTENSITY, GL_INTENSITY8},
    {GL_ALPHA, GL_ALPHA8},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE8_ALPHA8},
    {GL_SLUMINANCE, GL_SLUMINANCE8},
    {GL_SLUMINANCE_ALPHA, GL_SLUMINANCE8_ALPHA8},
    {GL_LUMINANCE_SNORM, GL_LUMINANCE8_SNORM},
    {GL_INTENSITY_SNORM, GL_INTENSITY8_SNORM},
    {GL_ALPHA_SNORM, GL_ALPHA8_SNORM},
    {GL_LUMINANCE_ALPHA_SNORM, GL_LUMINANCE8_ALPHA8_SNORM},
    {GL_DEPTH_COMPONENT32F_NV, GL_DEPTH_COMPONENT32F},
    {GL_DEPTH32F_STENCIL8_NV, GL_DEPTH32F_STENCIL8},
    {GL_STENCIL_INDEX, GL_STENCIL_INDEX8},
    {GL_STENCIL_INDEX1, GL_STENCIL_INDEX8},
    {GL_STENCIL_INDEX4, GL_STENCIL_INDEX8},
    {GL_STENCIL_INDEX16, GL_STENCIL_INDEX8},
};

static const struct {
    size_t size;
    GLenum gl;
    cl_channel_type cl;
} components[COMPONENT_COUNT] = {
    [UNORM8] = {1, GL_UNSIGNED_BYTE, CL_UNORM_INT8},
    [UNORM16] = {2, GL_UNSIGNED_SHORT, CL_UNORM_INT16},
    [SNORM8] = {1, GL_BYTE, CL_SNORM_INT8},
    [SNORM16] = {2, GL_SHORT, CL_SNORM_INT16},
    [FLOAT16] = {2, GL_HALF_FLOAT, CL_HALF_FLOAT},
    [FLOAT32] = {4, GL_FLOAT, CL_FLOAT},
    [SINT8] = {1, GL_BYTE, CL_SIGNED_INT8},
    [SINT16] = {2, GL_SHORT, CL_SIGNED_INT16},
    [SINT32] = {4, GL_INT, CL_SIGNED_INT32},
    [UINT8] = {1, GL_UNSIGNED_BYTE, CL_UNSIGNED_INT8},
    [UINT16] = {2, GL_UNSIGNED_SHORT, CL_UNSIGNED_INT16},
    [UINT32] = {4, GL_UNSIGNED_INT, CL_UNSIGNED_INT32},
};

// By the number of channels. CL has no three.
static const struct {
    GLenum gl, gl_integer;
    cl_channel_order cl;
} orders[5] = {
    [1] = {GL_RED, GL_RED_INTEGER, CL_R},
    [2] = {GL_RG, GL_RG_INTEGER, CL_RG},
    [3] = {GL_RGB, GL_RGB_INTEGER, 0},
    [4] = {GL_RGBA, GL_RGBA_INTEGER, CL_RGBA},
};

const struct format *clgli_format_at(size_t index)
{
    return index < COUNT(formats) ? &formats[index] : NULL;
}

const struct format *clgli_format_find(GLenum gl)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        if (formats[i].gl == gl)
            return &formats[i];
    return NULL;
}

static const struct format *find_colour(unsigned channels, GLint bits, GLenum type)
{
    struct layout layout = {channels, bits > 8 ? UNORM16 : UNORM8};
    if (type == GL_FLOAT)
        layout.component = bits > 16 ? FLOAT32 : FLOAT16;
    for (size_t i = 0; i < COUNT(formats); i++)
        if (same_layout(formats[i].layout, layout))
            return &formats[i];
    return NULL;
}

const struct format *clgli_format_resolve(GLenum gl, GLint bits, GLenum type)
{
    for (unsigned channels = 1; channels <= 4; channels++)
        if (gl == orders[channels].gl)
            return find_colour(channels, bits, type);

    for (size_t i = 0; i < COUNT(aliases); i++)
        if (gl == aliases[i].name)
            return clgli_format_find(aliases[i].sized);

    switch (gl) {
    case 3:
    case 4:
        return find_colour(gl, bits, type);
    case GL_DEPTH_COMPONENT:
        if (type == GL_FLOAT)
            return clgli_format_find(GL_DEPTH_COMPONENT32F);
        if (bits == 32)
            return clgli_format_find(GL_DEPTH_COMPONENT32);
        return clgli_format_find(bits == 16 ? GL_DEPTH_COMPONENT16 : GL_DEPTH_COMPONENT24);
    case GL_DEPTH_STENCIL:
        return clgli_format_find(type == GL_FLOAT ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8);
    default:
        return clgli_format_find(gl);
    }
}

void clgli_format_explain(GLenum gl, bool compressed)
{
    static const struct {
        GLenum first, last;
        const char *name;
    } families[] = {
        {0x83F0, 0x83F3, "S3TC"}, {0x8C4C, 0x8C4F, "S3TC"}, {0x8DBB, 0x8DBE, "RGTC"},
        {0x8E8C, 0x8E8F, "BPTC"}, {0x9270, 0x9279, "ETC2"}, {0x93B0, 0x93DD, "ASTC"},
    };
    const char *family = compressed ? "format" : NULL;
    for (size_t i = 0; i < COUNT(families); i++)
        if (gl >= families[i].first && gl <= families[i].last)
            family = families[i].name;

    if (family)
        clgli_set_cause("the format is compressed (%s 0x%04X), which CL cannot address; use an "
                        "uncompressed one such as GL_RGBA8",
                        family, gl);
    else
        clgli_set_cause(
            "0x%04X is no internal format that clgl knows; use one that clgl-info lists, "
            "such as GL_RGBA8",
            gl);
}

struct layout clgli_natural_layout(const struct format *format)
{
    struct layout layout = format->layout;
    if (layout.channels == 3)
        layout.channels = 4;
    return layout;
}

enum component clgli_widest_component(enum component component)
{
    if (!is_integer(component))
        return FLOAT32;
    return component <= SINT32 ? SINT32 : UINT32;
}

size_t clgli_texel_size(struct layout layout)
{
    return layout.channels * components[layout.component].size;
}

GLenum clgli_layout_gl_format(struct layout layout)
{
    return is_integer(layout.component) ? orders[layout.channels].gl_integer
                                        : orders[layout.channels].gl;
}

GLenum clgli_layout_gl_type(struct layout layout)
{
    return components[layout.component].gl;
}

cl_image_format clgli_layout_to_cl(struct layout layout)
{
    return (cl_image_format){orders[layout.channels].cl, components[layout.component].cl};
}

cl_image_format clgli_format_to_cl(const struct format *format)
{
    cl_image_format named = clgli_layout_to_cl(clgli_natural_layout(format));
    if (is_depth(format))
        named.image_channel_order = format->class == FORMAT_DEPTH ? CL_DEPTH : CL_DEPTH_STENCIL;
    if (format->gl == GL_DEPTH24_STENCIL8)
        named.image_channel_data_type = CL_UNORM_INT24;
    if (format->gl == GL_SRGB8_ALPHA8)
        named.image_channel_order = CL_sRGBA;
    return named;
}

bool clgli_layout_of_cl(cl_image_format format, struct layout *layout)
{
    for (unsigned channels = 1; channels <= 4; channels++) {
        for (enum component component = 0; component < COMPONENT_COUNT; component++) {
            *layout = (struct layout){channels, component};
            const cl_image_format own = clgli_layout_to_cl(*layout);
            if (own.image_channel_order == format.image_channel_order &&
                own.image_channel_data_type == format.image_channel_data_type)
                return true;
        }
    }
    return false;
}
