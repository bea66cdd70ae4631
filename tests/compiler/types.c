#include "types.h"

#include "runner.h"

#include <float.h>
#include <math.h>
#include <string.h>

const char *const type_names[TYPE_COUNT] = {"char", "uchar", "short", "ushort", "int",
                                            "uint", "long",  "ulong", "float",  "double"};
const char *const width_names[17] = {[1] = "", "2", "3", "4", [8] = "8", [16] = "16"};

size_t size_of(enum type type)
{
    return type == FLOAT ? 4 : type == DOUBLE ? 8 : (size_t)1 << type / 2;
}

bool is_signed(enum type type)
{
    return type >= FLOAT || type % 2 == 0;
}

enum type signed_of(enum type type)
{
    return type == FLOAT ? INT : type == DOUBLE ? LONG : type - type % 2;
}

enum type unsigned_of(enum type type)
{
    return signed_of(type) + 1;
}

long double most_of(enum type integer)
{
    return ldexpl(1, 8 * (int)size_of(integer) - is_signed(integer)) - 1;
}

long double least_of(enum type integer)
{
    return is_signed(integer) ? -most_of(integer) - 1 : 0;
}

long double get_value(enum type type, const void *array, size_t index)
{
    union {
        uint64_t bits;
        float f;
        double d;
    } value = {0};
    memcpy(&value, (const char *)array + index * size_of(type), size_of(type));
    if (type >= FLOAT)
        return type == FLOAT ? value.f : value.d;
    long double whole = value.bits;
    return whole > most_of(type) ? whole + 2 * least_of(type) : whole;
}

void set_value(enum type type, void *array, size_t index, long double value)
{
    if (type == FLOAT) {
        ((float *)array)[index] = (float)value;
    } else if (type == DOUBLE) {
        ((double *)array)[index] = (double)value;
    } else {
        uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
        memcpy((char *)array + index * size_of(type), &bits, size_of(type));
    }
}

long double half_value(unsigned bits)
{
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    long double size = exponent == 31 ? fraction ? NAN : INFINITY
                       : exponent     ? ldexpl(1024 + fraction, exponent - 25)
                                      : ldexpl(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

#define EDGES(T)                                                                                   \
    {                                                                                              \
        0, INFINITY, NAN, T##_TRUE_MIN, T##_MIN - T##_TRUE_MIN, T##_MIN, T##_MAX, T##_MAX / 2,     \
            T##_EPSILON, 0.25, 0.5 - T##_EPSILON / 4, 0.5, 1 - T##_EPSILON / 2, 1,                 \
            1 + T##_EPSILON, 1.5, 2, 2.5, 3, 10, M_PI_2, M_PI, 100, 65504, 65520,                  \
            0.5 / T##_EPSILON + 0.5, 1 / T##_EPSILON + 1, 0x1p31, 0x1p32, 0x1p63, 0x1p64,          \
            (T##_MAX_EXP * M_LN2)                                                                  \
    }
static const double float_edges[] = EDGES(FLT), double_edges[] = EDGES(DBL);

size_t edge_count(void)
{
    return 2 * COUNT(float_edges);
}

long double edge_value(enum type real, size_t index)
{
    long double size = real == FLOAT ? (float)float_edges[index / 2] : double_edges[index / 2];
    return index % 2 ? -size : size;
}

static long double random_integer(enum type type, unsigned kind, uint64_t bits, unsigned place)
{
    unsigned width = 8 * (unsigned)size_of(type);
    const uint64_t near_zero = bits % 3 - 1, choices[] = {
                                                 near_zero,
                                                 ((uint64_t)1 << (width - 1)) + near_zero,
                                                 ((uint64_t)1 << place % width) + near_zero,
                                                 bits >> place % 64,
                                                 // A tie between two floats, or nearly.
                                                 ((bits >> 39 | 1) << place % 40) + near_zero,
                                                 bits,
                                             };
    return get_value(type, &choices[kind % COUNT(choices)], 0);
}

static long double random_real(enum type type, unsigned kind, uint64_t bits, unsigned place)
{
    long double unit = ldexpl((int64_t)bits, -63); // between -1 and 1
    switch (kind % 8) {
    case 0:
        return edge_value(type, place % edge_count());
    case 1:
        return get_value(type, &bits, 0);
    case 2:
        return unit;
    case 3:
        return unit * 12;
    case 4:
        return unit * (type == FLOAT ? 160 : 1100);
    case 5:
        return ldexpl(unit, (int)(place % 96) - 30);
    case 6:
        return 1 + ldexpl(unit, -(int)(place % 50));
    default:
        return roundl(unit * 600) / 2;
    }
}

long double random_value(enum type type, uint64_t *state)
{
    uint64_t bits = next_random(state), choice = next_random(state);
    unsigned kind = choice & 0xffff, place = choice >> 16 & 0xffff;
    if (type < FLOAT)
        return random_integer(type, kind, bits, place);
    long double value = random_real(type, kind, bits, place);
    return type == FLOAT ? (float)value : (double)value;
}

bool is_denormal(enum type type, long double value)
{
    return type >= FLOAT && value != 0 && fabsl(value) < (type == FLOAT ? FLT_MIN : DBL_MIN);
}

bool may_flush(enum type type)
{
    cl_device_fp_config config = 0;
    CL(clGetDeviceInfo(tested.id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof config, &config, NULL));
    return type == FLOAT && !(config & CL_FP_DENORM);
}
