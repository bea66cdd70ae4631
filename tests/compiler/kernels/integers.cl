// Negative operands of / and %, and shifts by the width or more, are undefined in GLSL.
#define OPERATORS(T, U, first, second, least)                                              \
    {                                                                                      \
        T x = first, y = second, divisor = y == 0 || (y == (T)-1 && x == least) ? 3 : y;   \
        put((T)((U)x + (U)y) ^ (T)((U)x - (U)y * 3));                                      \
        put((T)((ulong)x * (ulong)y));                                                     \
        put((T)(x / divisor));                                                             \
        put((T)(x % divisor));                                                             \
        put((T)(x / 7) ^ (T)(x % -5) ^ (T)(x / 4) ^ (T)(x % 8));                           \
        put((T)(x << y));                                                                  \
        put((T)(x >> y));                                                                  \
        put((T)(~x & y | x ^ -(U)y));                                                      \
        put((x < y) | (x <= y) << 1 | (x == y) << 2 | (x > 100) << 3 | !x << 4 | (x && y) << 5); \
        put((long)x);                                                                      \
    }

TEST(narrow_operators)
{
    START;
    OPERATORS(char, uchar, a, b, CHAR_MIN)
    OPERATORS(uchar, uchar, a, b, 0)
    OPERATORS(short, ushort, a, b, SHRT_MIN)
    OPERATORS(ushort, ushort, a, b, 0)
    OPERATORS(int, uint, a, b, INT_MIN)
    OPERATORS(uint, uint, a, b, 0)
}

TEST(wide_operators)
{
    START;
    OPERATORS(long, ulong, upsample(a, c), (int)b, LONG_MIN)
    OPERATORS(ulong, ulong, upsample(c, a), upsample(d, b), 0)

    // One operand is a widened int, and the other is not.
    put((long)(int)a % (long)(upsample(c, b) >> 1 | 1));
    put((long)(int)a / (long)((upsample(c, b) >> 1 >> d) | 1));
    put(add_sat((long)(int)a, as_long(upsample(b, c))));
    put(sub_sat((long)(int)a, as_long(upsample(b, d))));
    put(sub_sat((int)a, (int)b));
    put(mad_sat((long)(int)a, as_long(upsample(b, c)), as_long(upsample(d, c))));

    // LLVM sums a series in closed form, with integers of 33 bits.
    uint sum = 0;
    for (uint i = 0; i < (a & 63); i++)
        sum += i;
    put(sum);
    put(b != 0 && a * b / b != a);
    put(a >> 24 | a >> 8 & 0xff00 | a << 8 & 0xff0000 | a << 24);
    put(a << (b & 31) | c >> 1 >> (~b & 31));
}

// Unlike scalars, the lanes of a vector are not promoted to int.
TEST(integer_vectors)
{
    START;
    char4 x = as_char4(a), y = as_char4(b);
    put(x << y);
    put(x >> y);
    put(x / select(y, (char4)5, (y == (char)0) | (y == (char)-1)));
    put(x < y ? x : ~y);
    put(as_uchar4(x) * as_uchar4(y) % (uchar)11);
    put(!x || (x && y));

    ushort8 eight = as_ushort8((uint4)(a, b, c, d));
    eight.odd += eight.s7520 >> eight.even;
    eight.s16 = eight.hi.lo;
    put(eight);
    put(as_ulong2(eight) << (ulong2)(b, c));
    put(as_char16(eight).sfa3);
    put(convert_long16(as_char16(eight)) * 0x100000001);

    int3 three = as_int3((uint3)(a, b, c)) % (int3)(3, -7, 1000);
    three.zx = -three.xy;
    put(three++);
    put(three);
    put(any(three < 0) + 2 * all(three > 0) + 4 * (int)sizeof three + 256 * vec_step(three));
    put(shuffle(eight, as_ushort4((uint2)(c, d))));
}
