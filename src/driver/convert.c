#include "driver/convert.h"

#include <CL/cl_half.h>
#include <string.h>

union value {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    int8_t s8;
    int16_t s16;
    int32_t s32;
    float f32;
};

static double clamp(double value, double low, double high)
{
    if (value >= high)
        return high;
    return value > low ? value : low;
}

static int64_t nearest(double value, double low, double high)
{
    value = clamp(value, low, high);
    return (int64_t)(value < 0 ? value - 0.5 : value + 0.5);
}

// A double holds every component exactly.
static double load(const uint8_t *bytes, enum component component)
{
    union value value;
    memcpy(&value, bytes, clgli_texel_size((struct layout){1, component}));
    switch (component) {
    case UNORM8:
        return value.u8 / (double)UINT8_MAX;
    case UNORM16:
        return value.u16 / (double)UINT16_MAX;
    case SNORM8:
        return clamp(value.s8 / (double)INT8_MAX, -1, 1);
    case SNORM16:
        return clamp(value.s16 / (double)INT16_MAX, -1, 1);
    case FLOAT16:
        return cl_half_to_float(value.u16);
    case SINT8:
        return value.s8;
    case SINT16:
        return value.s16;
    case SINT32:
        return value.s32;
    case UINT8:
        return value.u8;
    case UINT16:
        return value.u16;
    case UINT32:
        return value.u32;
    default:
        return value.f32;
    }
}

static void store(uint8_t *bytes, enum component component, double number)
{
    union value value;
    switch (component) {
    case UNORM8:
    case UINT8:
        value.u8 =
            (uint8_t)nearest(component == UNORM8 ? number * UINT8_MAX : number, 0, UINT8_MAX);
        break;
    case UNORM16:
    case UINT16:
        value.u16 =
            (uint16_t)nearest(component == UNORM16 ? number * UINT16_MAX : number, 0, UINT16_MAX);
        break;
    case SNORM8:
        value.s8 = (int8_t)nearest(number * INT8_MAX, -INT8_MAX, INT8_MAX);
        break;
    case SNORM16:
        value.s16 = (int16_t)nearest(number * INT16_MAX, -INT16_MAX, INT16_MAX);
        break;
    case FLOAT16:
        value.u16 = cl_half_from_float((float)number, CL_HALF_RTE);
        break;
    case SINT8:
        value.s8 = (int8_t)nearest(number, INT8_MIN, INT8_MAX);
        break;
    case SINT16:
        value.s16 = (int16_t)nearest(number, INT16_MIN, INT16_MAX);
        break;
    case SINT32:
        value.s32 = (int32_t)nearest(number, INT32_MIN, INT32_MAX);
        break;
    case UINT32:
        value.u32 = (uint32_t)nearest(number, 0, UINT32_MAX);
        break;
    default:
        value.f32 = (float)number;
    }
    memcpy(bytes, &value, clgli_texel_size((struct layout){1, component}));
}

void clgli_convert(const void *source, struct layout from, void *target, struct layout to,
                   size_t count)
{
    const size_t in_size = clgli_texel_size(from);
    const size_t out_size = clgli_texel_size(to);
    const size_t in_step = in_size / from.channels;
    const size_t out_step = out_size / to.channels;
    const size_t common = min_size(from.channels, to.channels);

    uint8_t blank[4 * sizeof(union value)] = {0};
    store(blank + 3 * out_step, to.component, 1);

    const uint8_t *in = source;
    uint8_t *out = target;
    for (size_t i = 0; i < count; i++, in += in_size, out += out_size) {
        memcpy(out, blank, out_size);
        if (from.component == to.component) {
            memcpy(out, in, common * in_step);
            continue;
        }
        for (size_t c = 0; c < common; c++)
            store(out + c * out_step, to.component, load(in + c * in_step, from.component));
    }
}

enum {
    MAX_24 = 0xFFFFFF,
};

void clgli_unpack_depth(void *texels, GLenum type, size_t count)
{
    uint32_t *words = texels;
    for (size_t i = 0; i < count; i++)
        if (type == GL_UNSIGNED_INT)
            store((uint8_t *)&words[i], FLOAT32, (double)(words[i] >> 8) / MAX_24);
        else
            words[i] = words[2 * i];
}

void clgli_merge_depth(const void *source, struct layout from, void *target, GLenum packed_type,
                       size_t count)
{
    const size_t in_size = clgli_texel_size(from);
    const uint8_t *in = source;
    uint32_t *out = target;
    for (size_t i = 0; i < count; i++, in += in_size) {
        const double depth = load(in, from.component);
        if (packed_type == GL_UNSIGNED_INT_24_8)
            out[i] = (uint32_t)nearest(depth * MAX_24, 0, MAX_24) << 8 | (out[i] & UINT8_MAX);
        else
            store((uint8_t *)&out[2 * i], FLOAT32, depth);
    }
}

static const uint32_t rgb10_a2_most[4] = {1023, 1023, 1023, 3};

void clgli_unpack_rgb10_a2(void *texels, size_t count)
{
    uint8_t *bytes = texels;
    for (size_t i = count; i-- > 0;) {
        uint32_t word;
        uint16_t channels[4];
        memcpy(&word, bytes + i * sizeof word, sizeof word);
        for (unsigned c = 0; c < 4; c++) {
            const uint32_t most = rgb10_a2_most[c];
            channels[c] = (uint16_t)(((word >> 10 * c & most) * UINT16_MAX + most / 2) / most);
        }
        memcpy(bytes + i * sizeof channels, channels, sizeof channels);
    }
}

void clgli_pack_rgb10_a2(void *texels, enum component from, size_t count)
{
    uint8_t *bytes = texels;
    for (size_t i = 0; i < count; i++) {
        uint32_t word = 0;
        uint16_t channels[4];
        memcpy(channels, bytes + i * sizeof channels, sizeof channels);
        for (unsigned c = 0; c < 4; c++) {
            const uint32_t most = rgb10_a2_most[c];
            const uint32_t value =
                from == UNORM16 ? (channels[c] * most + UINT16_MAX / 2) / UINT16_MAX : channels[c];
            word |= (value < most ? value : most) << 10 * c;
        }
        memcpy(bytes + i * sizeof word, &word, sizeof word);
    }
}
