#include "driver/convert.h"

#include <CL/cl_half.h>
#include <float.h>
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
    case FLOAT16: // cl_half_to_float overflows an int in shifting the sign
        return value.u16 >> 15 ? -cl_half_to_float(value.u16 & 0x7FFF)
                               : cl_half_to_float(value.u16);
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

size_t clgli_coded_size(struct coding coding)
{
    if (coding.packing == UNPACKED)
        return clgli_texel_size(coding.layout);
    return coding.packing == PACKED_DEPTH32F_STENCIL8 ? 2 * sizeof(uint32_t) : sizeof(uint32_t);
}

enum {
    MAX_24 = 0xFFFFFF,
    HALF_INFINITY = 0x7C00,
    HALF_SIGN = 0x8000,
};

// The fields of the packed colours.
static const unsigned bgra_place[4] = {2, 1, 0, 3};
static const uint32_t rgb10_a2_most[4] = {1023, 1023, 1023, 3};
// Each of R11F_G11F_B10F's is a half float without its sign and its last few bits.
static const unsigned half_bits_dropped[3] = {4, 4, 5};

static uint32_t to_small_float(double number, unsigned dropped)
{
    const uint32_t half = cl_half_from_float((float)number, CL_HALF_RTE);
    const uint32_t infinity = (uint32_t)HALF_INFINITY >> dropped;
    if ((half & ~(uint32_t)HALF_SIGN) > HALF_INFINITY)
        return infinity | 1;
    if (half & HALF_SIGN)
        return 0;
    if (number > FLT_MAX)
        return infinity;
    return (uint32_t)min_size((half + (1U << dropped) / 2) >> dropped, infinity - 1);
}

static double rgb9_e5_step(uint32_t exponent)
{
    return (double)(UINT32_C(1) << exponent) / (1 << 24);
}

static uint32_t to_rgb9_e5(const double *value)
{
    double largest = 0;
    for (unsigned c = 0; c < 3; c++)
        largest = value[c] > largest ? value[c] : largest;
    uint32_t exponent = 0;
    while (exponent < 31 && largest >= 511.5 * rgb9_e5_step(exponent))
        exponent++;
    uint32_t word = exponent << 27;
    for (unsigned c = 0; c < 3; c++)
        word |= (uint32_t)nearest(value[c] / rgb9_e5_step(exponent), 0, 511) << 9 * c;
    return word;
}

static double load_packed(const uint8_t *bytes, struct coding coding, unsigned c)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    switch (coding.packing) {
    case PACKED_BGRA:
        return bytes[bgra_place[c]] / (double)UINT8_MAX;
    case PACKED_RGB10_A2:
        return (double)(word >> 10 * c & rgb10_a2_most[c]) /
               (is_integer(coding.layout.component) ? 1 : rgb10_a2_most[c]);
    case PACKED_R11F_G11F_B10F:
        return cl_half_to_float((cl_half)((word >> 11 * c & 0x7FF) << half_bits_dropped[c]));
    case PACKED_RGB9_E5:
        return (word >> 9 * c & 511) * rgb9_e5_step(word >> 27);
    case PACKED_DEPTH24:
    case PACKED_DEPTH24_STENCIL8:
        return (double)(word >> 8) / MAX_24;
    case PACKED_DEPTH32:
        return (double)word / UINT32_MAX;
    default:
        return load(bytes, FLOAT32);
    }
}

// Leaves stencil as it is.
static void store_packed(uint8_t *bytes, struct coding coding, const double *value)
{
    uint32_t word = 0;
    switch (coding.packing) {
    case PACKED_BGRA:
        for (unsigned c = 0; c < 4; c++)
            store(bytes + bgra_place[c], UNORM8, value[c]);
        return;
    case PACKED_RGB10_A2:
        for (unsigned c = 0; c < 4; c++) {
            const double scale = is_integer(coding.layout.component) ? 1 : rgb10_a2_most[c];
            word |= (uint32_t)nearest(value[c] * scale, 0, rgb10_a2_most[c]) << 10 * c;
        }
        break;
    case PACKED_R11F_G11F_B10F:
        for (unsigned c = 0; c < 3; c++)
            word |= to_small_float(value[c], half_bits_dropped[c]) << 11 * c;
        break;
    case PACKED_RGB9_E5:
        word = to_rgb9_e5(value);
        break;
    case PACKED_DEPTH24:
        word = (uint32_t)nearest(value[0] * MAX_24, 0, MAX_24);
        word = word << 8 | word >> 16;
        break;
    case PACKED_DEPTH24_STENCIL8:
        memcpy(&word, bytes, sizeof word);
        word = (uint32_t)nearest(value[0] * MAX_24, 0, MAX_24) << 8 | (word & UINT8_MAX);
        break;
    case PACKED_DEPTH32:
        word = (uint32_t)nearest(value[0] * UINT32_MAX, 0, UINT32_MAX);
        break;
    default:
        store(bytes, FLOAT32, value[0]);
        return;
    }
    memcpy(bytes, &word, sizeof word);
}

void clgli_convert(const void *source, struct coding from, void *target, struct coding to,
                   size_t count, const bool *chosen)
{
    const size_t in_size = clgli_coded_size(from);
    const size_t out_size = clgli_coded_size(to);
    const size_t in_step = clgli_texel_size((struct layout){1, from.layout.component});
    const size_t out_step = clgli_texel_size((struct layout){1, to.layout.component});
    const unsigned common = (unsigned)min_size(from.layout.channels, to.layout.channels);
    const bool alike = !from.packing && !to.packing && from.layout.component == to.layout.component;

    uint8_t blank[4 * sizeof(union value)] = {0};
    store(blank + 3 * out_step, to.layout.component, 1);

    const uint8_t *in = source;
    uint8_t *out = target;
    for (size_t i = 0; i < count; i++, in += in_size, out += out_size) {
        if (chosen && !chosen[i])
            continue;
        if (!to.packing)
            memcpy(out, blank, out_size);
        if (alike) {
            memcpy(out, in, common * in_step);
            continue;
        }
        double value[4] = {0, 0, 0, 1};
        for (unsigned c = 0; c < common; c++)
            value[c] = from.packing ? load_packed(in, from, c)
                                    : load(in + c * in_step, from.layout.component);
        if (to.packing)
            store_packed(out, to, value);
        for (unsigned c = 0; !to.packing && c < common; c++)
            store(out + c * out_step, to.layout.component, value[c]);
    }
}
