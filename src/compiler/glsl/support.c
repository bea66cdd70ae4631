//     v2 = clgl_round32(v1);    ->    #define clgl_copysign32 ...    float clgl_round32 ...
//
// A shader gets only those that it calls, as many need 64-bit types, which a driver may lack.
#include "compiler/glsl/support.h"

#include <string.h>

// GLSL leaves these undefined for negative numbers.
#define DIVIDE(bits, S, U)                                                                         \
    S " clgl_quotient" bits "(" S " a, " S " b)\n{\n"                                              \
      "    " S " size = " S "(" U "(abs(a)) / " U "(abs(b)));\n"                                   \
      "    return (a ^ b) < " S "(0) ? -size : size;\n}\n"                                         \
      "#define clgl_divide_int" bits "(a, b) " U "(clgl_quotient" bits "(a, b))\n"
#define REMAINDER(bits, S, U)                                                                      \
    U " clgl_remainder" bits "(" S " a, " S " b)\n{\n"                                             \
      "    " S " size = " S "(" U "(abs(a)) % " U "(abs(b)));\n"                                   \
      "    return " U "(a < " S "(0) ? -size : size);\n}\n"
#define ROUND(bits, T)                                                                             \
    T " clgl_round" bits "(" T " x)\n{\n"                                                          \
      "    precise " T " whole = trunc(x), rest = abs(x - whole);\n"                               \
      "    precise " T " size = abs(whole) + " T "(rest >= " T "(0.5));\n"                         \
      "    return clgl_copysign" bits "(size, x);\n}\n"
// In halves, as NVIDIA clamps int64_t(float) to 32 bits, and rounds twice on the way back.
#define TO_ULONG(T)                                                                                \
    "uint64_t clgl_" T "_to_ulong(" T " x)\n{\n"                                                   \
    "    precise " T " unit = " T "(65536) * " T "(65536), high = trunc(x * (" T "(1) / unit));\n" \
    "    precise " T " low = x - high * unit;\n"                                                   \
    "    return packUint2x32(uvec2(uint(low), uint(high)));\n}\n"
#define TO_LONG(T)                                                                                 \
    "uint64_t clgl_" T "_to_long(" T " x)\n{\n"                                                    \
    "    uint64_t size = clgl_" T "_to_ulong(abs(x));\n"                                           \
    "    return x < " T "(0) ? uint64_t(0) - size : size;\n}\n"
#define FROM_LONG(T)                                                                               \
    T " clgl_long_to_" T "(int64_t x)\n{\n"                                                        \
      "    " T " size = clgl_ulong_to_" T "(uint64_t(abs(x)));\n"                                  \
      "    return int(unpackUint2x32(uint64_t(x)).y) < 0 ? -size : size;\n}\n"
#define HIGH_PRODUCT(T, multiply)                                                                  \
    "uint clgl_high_" T "(uint a, uint b)\n{\n"                                                    \
    "    " T " high, low;\n"                                                                       \
    "    " multiply "(" T "(a), " T "(b), high, low);\n"                                           \
    "    return uint(high);\n}\n"

// Between a texel as it is stored and the colour that a kernel sees. The order is CL_R (0x10b0) and
// so on. It is a constant only to GLSL's compiler, so LLVM would copy all this into each read.
static const char colour_of[] =
    "uvec4 clgl_colour_of(uvec4 t, uint order, uint one)\n{\n"
    "    return order == 0x10b5u ? t\n"                                           // RGBA
    "         : order == 0x10b6u ? t.zyxw\n"                                      // BGRA
    "         : order == 0x10b7u ? t.yzwx\n"                                      // ARGB
    "         : order == 0x10b1u ? uvec4(0u, 0u, 0u, t.x)\n"                      // A
    "         : order == 0x10b3u ? uvec4(t.x, 0u, 0u, t.y)\n"                     // RA
    "         : order == 0x10b8u ? t.xxxx\n"                                      // INTENSITY
    "         : order == 0x10b9u ? uvec4(t.xxx, one)\n"                           // LUMINANCE
    "         : order == 0x10b0u || order == 0x10bau ? uvec4(t.x, 0u, 0u, one)\n" // R, Rx
    "         : order == 0x10b2u || order == 0x10bbu ? uvec4(t.xy, 0u, one)\n"    // RG, RGx
    "         : uvec4(t.xyz, one);\n}\n";
static const char texel_of[] = "uvec4 clgl_texel_of(uvec4 c, uint order)\n{\n"
                               "    return order == 0x10b6u ? c.zyxw\n" // BGRA
                               "         : order == 0x10b7u ? c.wxyz\n" // ARGB
                               "         : order == 0x10b1u ? c.wwww\n" // A
                               "         : order == 0x10b3u ? c.xwww\n" // RA
                               "         : c;\n}\n";

// Each may use only those above it.
static const struct {
    const char *name, *source;
} functions[] = {
    {"flagged_uint ", "struct flagged_uint { uint value; bool flag; };\n"},
    {"flagged_uint64_t ", "struct flagged_uint64_t { uint64_t value; bool flag; };\n"},
    {"clgl_is_nan32", "#define clgl_is_nan32(x) (floatBitsToUint(x) << 1 > 0xff000000u)\n"},
    {"clgl_is_nan64", "bool clgl_is_nan64(double x)\n{\n"
                      "    uvec2 bits = unpackDouble2x32(x);\n"
                      "    return (bits.y << 1 | min(bits.x, 1u)) > 0xffe00000u;\n}\n"},
    {"clgl_zero32", "#define clgl_zero32(sign) uintBitsToFloat(WORK_DIM >> 2 | sign)\n"},
    // NVIDIA cuts a double's decimal towards zero. A folded constant may become text again, so
    // the bits hold a zero that it cannot fold.
    {"clgl_double(",
     "#define clgl_double(low, high) packDouble2x32(uvec2(WORK_DIM >> 2 | (low), high))\n"},
    {"clgl_zero64", "#define clgl_zero64(sign) clgl_double(0u, sign)\n"},
    {"clgl_copysign32",
     "float clgl_copysign32(float x, float s)\n{\n"
     "    return uintBitsToFloat(bitfieldInsert(floatBitsToUint(s), floatBitsToUint(x), 0, 31));\n"
     "}\n"},
    {"clgl_copysign64", "double clgl_copysign64(double x, double s)\n{\n"
                        "    uvec2 bits = unpackDouble2x32(x);\n"
                        "    bits.y = bitfieldInsert(unpackDouble2x32(s).y, bits.y, 0, 31);\n"
                        "    return packDouble2x32(bits);\n}\n"},
    {"clgl_round32", ROUND("32", "float")},
    {"clgl_round64", ROUND("64", "double")},
    {"clgl_round_even64", "double clgl_round_even64(double x)\n{\n"
                          "    const double all_whole = 4503599627370496.0lf;\n"
                          "    precise double sum = abs(x) + all_whole;\n"
                          "    precise double size = sum - all_whole;\n"
                          "    return abs(x) < all_whole ? clgl_copysign64(size, x) : x;\n}\n"},
    // NVIDIA's root may be a step out. The right one has x between its products with its
    // neighbours, which a fused fma can tell. The scale keeps the remainders from underflowing.
    {"clgl_sqrt64",
     "double clgl_sqrt64(double x)\n{\n"
     "    if (FUSED_FMA == 0 || !(x > 0.0lf) || unpackDouble2x32(x).y >= 0x7ff00000u)\n"
     "        return sqrt(x);\n"
     "    double scale = clgl_double(0u, x < 1.0lf ? 0x47f00000u : 0x3ff00000u);\n"
     "    precise double square = x * scale * scale, root = sqrt(square);\n"
     "    root = fma(fma(-root, root, square), 0.5lf / root, root);\n"
     "    uvec2 bits = unpackDouble2x32(root);\n"
     "    double up = packDouble2x32(bits + uvec2(1u, uint(bits.x == 0xffffffffu)));\n"
     "    double down = packDouble2x32(bits - uvec2(1u, uint(bits.x == 0u)));\n"
     "    precise double over = fma(-root, up, square), under = fma(-root, down, square);\n"
     "    root = over > 0.0lf ? up : under <= 0.0lf ? down : root;\n"
     "    root *= clgl_double(0u, x < 1.0lf ? 0x37f00000u : 0x3ff00000u);\n"
     "    return root;\n}\n"},
    {"clgl_divide_float", "float clgl_divide_float(float a, float b)\n{\n"
                          "    float scale = abs(b) > 8.50705917e37 ? 0.25 : 1.0;\n"
                          "    precise float quotient = (a * scale) / (b * scale);\n"
                          "    return quotient;\n}\n"},
    {"clgl_divide_int32", DIVIDE("32", "int", "uint")},
    {"clgl_divide_int64", DIVIDE("64", "int64_t", "uint64_t")},
    {"clgl_remainder32", REMAINDER("32", "int", "uint")},
    {"clgl_remainder64", REMAINDER("64", "int64_t", "uint64_t")},
    {"clgl_float_to_ulong", TO_ULONG("float")},
    {"clgl_double_to_ulong", TO_ULONG("double")},
    {"clgl_float_to_long", TO_LONG("float")},
    {"clgl_double_to_long", TO_LONG("double")},
    // The lowest bit that is kept stands for all that are shifted out.
    {"clgl_ulong_to_float",
     "float clgl_ulong_to_float(uint64_t x)\n{\n"
     "    uvec2 bits = unpackUint2x32(x);\n"
     "    int shift = findMSB(bits.y) + 1;\n"
     "    uint kept = uint(x >> shift) | min(bitfieldExtract(bits.x, 0, shift), 1u);\n"
     "    return float(kept) * intBitsToFloat(127 + shift << 23);\n}\n"},
    {"clgl_ulong_to_double",
     "double clgl_ulong_to_double(uint64_t x)\n{\n"
     "    uvec2 bits = unpackUint2x32(x);\n"
     "    precise double sum = double(bits.y) * 4294967296.0lf + double(bits.x);\n"
     "    return sum;\n}\n"},
    {"clgl_long_to_float", FROM_LONG("float")},
    {"clgl_long_to_double", FROM_LONG("double")},
    {"clgl_high_uint", HIGH_PRODUCT("uint", "umulExtended")},
    {"clgl_high_int", HIGH_PRODUCT("int", "imulExtended")},
    {"clgl_colour_of", colour_of},
    {"clgl_texel_of", texel_of},
    {"clgl_count_bits32", "#define clgl_count_bits32 bitCount\n"},
    {"clgl_count_bits64",
     "#define clgl_count_bits64(x) (bitCount(uint(x)) + bitCount(uint((x) >> 32)))\n"},
    {"clgl_highest_bit32", "#define clgl_highest_bit32 findMSB\n"},
    {"clgl_highest_bit64",
     "#define clgl_highest_bit64(x) "
     "(uint(x >> 32) != 0u ? 32 + findMSB(uint(x >> 32)) : findMSB(uint(x)))\n"},
    {"clgl_swap_bytes32",
     "uint clgl_swap_bytes32(uint x)\n{\n"
     "    return x << 24 | (x & 0xff00u) << 8 | x >> 8 & 0xff00u | x >> 24;\n}\n"},
    {"clgl_swap_bytes64",
     "#define clgl_swap_bytes64(x) "
     "packUint2x32(uvec2(clgl_swap_bytes32(uint(x >> 32)), clgl_swap_bytes32(uint(x))))\n"},
    {"clgl_reverse_bits32", "#define clgl_reverse_bits32 bitfieldReverse\n"},
    {"clgl_reverse_bits64",
     "#define clgl_reverse_bits64(x) packUint2x32(bitfieldReverse(unpackUint2x32(x).yx))\n"},
};

const char *support_for(struct compiler *c, const char *code)
{
    const char *support = "";
    for (size_t i = COUNT(functions); i-- > 0;)
        if (strstr(code, functions[i].name) || strstr(support, functions[i].name))
            support = format(c, "%s%s", functions[i].source, support);
    return support;
}
