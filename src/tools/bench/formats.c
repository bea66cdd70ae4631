#include "formats.h"

#include "cli.h"

#include <glad/gl.h>

#define ROW(id, size, kind, flags, ...)                                                            \
    {                                                                                              \
        .name = #id, .gl = GL_##id, .texel_size = (size), .type = TEXEL_##kind, .traits = (flags), \
        .top = {                                                                                   \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

#define PLAIN (FORMAT_IN_CL | FORMAT_STORABLE)
#define FAMILY(suffix, size, type, top)                                                            \
    ROW(RGBA##suffix, 4 * (size), type, PLAIN, top, top, top, top),                                \
        ROW(RGB##suffix, 3 * (size), type, 0, top, top, top),                                      \
        ROW(RG##suffix, 2 * (size), type, PLAIN, top, top), ROW(R##suffix, size, type, PLAIN, top)

const struct texture_format texture_formats[] = {
    FAMILY(8, 1, FLOAT, 255),
    FAMILY(16, 2, FLOAT, 255),
    FAMILY(8_SNORM, 1, FLOAT, 127),
    FAMILY(16_SNORM, 2, FLOAT, 255),
    FAMILY(16F, 2, FLOAT, 255),
    FAMILY(32F, 4, FLOAT, 255),
    FAMILY(8I, 1, INT, 127),
    FAMILY(16I, 2, INT, 255),
    FAMILY(32I, 4, INT, 255),
    FAMILY(8UI, 1, UINT, 255),
    FAMILY(16UI, 2, UINT, 255),
    FAMILY(32UI, 4, UINT, 255),
    ROW(SRGB8, 3, FLOAT, FORMAT_SRGB, 63, 63, 63),
    ROW(SRGB8_ALPHA8, 4, FLOAT, FORMAT_SRGB, 63, 63, 63, 255),
    ROW(R3_G3_B2, 1, FLOAT, 0, 7, 7, 3),
    ROW(RGB4, 2, FLOAT, 0, 15, 15, 15),
    ROW(RGB5, 2, FLOAT, 0, 31, 31, 31),
    ROW(RGB565, 2, FLOAT, 0, 31, 63, 31),
    ROW(RGB10, 4, FLOAT, 0, 255, 255, 255),
    ROW(RGB12, 6, FLOAT, 0, 255, 255, 255),
    ROW(RGBA2, 1, FLOAT, 0, 3, 3, 3, 3),
    ROW(RGBA4, 2, FLOAT, 0, 15, 15, 15, 15),
    ROW(RGB5_A1, 2, FLOAT, 0, 31, 31, 31, 1),
    ROW(RGB10_A2, 4, FLOAT, FORMAT_STORABLE, 255, 255, 255, 3),
    ROW(RGB10_A2UI, 4, UINT, FORMAT_STORABLE, 255, 255, 255, 3),
    ROW(RGBA12, 6, FLOAT, 0, 255, 255, 255, 255),
    ROW(R11F_G11F_B10F, 4, FLOAT, FORMAT_STORABLE, 31, 31, 15),
    ROW(RGB9_E5, 4, FLOAT, 0, 63, 63, 63),
    ROW(DEPTH_COMPONENT16, 2, FLOAT, 0, 65535),
    ROW(DEPTH_COMPONENT24, 3, FLOAT, 0, 65535),
    ROW(DEPTH_COMPONENT32, 4, FLOAT, 0, 65535),
    ROW(DEPTH_COMPONENT32F, 4, FLOAT, 0, 65535),
    ROW(DEPTH24_STENCIL8, 4, FLOAT, FORMAT_STENCIL, 65535),
    ROW(DEPTH32F_STENCIL8, 8, FLOAT, FORMAT_STENCIL, 65535),
};

_Static_assert(COUNT_OF(texture_formats) == FORMAT_COUNT, "FORMAT_COUNT is out of date");
