// What comes before each kernel whose results are compared with the reference's.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

enum { ITEMS = 512, GROUP = 32, ROW = 128 };

// `out` is compared and `spare` is not. Both start as zeros, with a row for each work-item. `in`
// and `fixed` hold the same four words for each.
#define TEST(name)                                                                              \
    kernel void name(global uint *out, global uint *spare, global const uint *in,               \
                     constant uint *fixed)
#define START                                                                                   \
    uint id = get_global_id(0), lane = get_local_id(0), group = get_group_id(0);                \
    uint a = in[id], b = in[ITEMS + id], c = in[2 * ITEMS + id], d = in[3 * ITEMS + id];        \
    global uint *row = out + id * ROW, *own = spare + id * ROW

// Fills the next word of the row.
#define put(x) (*row++ = fold(x))

#define FOLD static __attribute__((overloadable)) uint fold
FOLD(uint x) { return x; }
FOLD(int x) { return x; }
FOLD(ulong x) { return (uint)x + (uint)(x >> 32) * 0x9e3779b1u; }
FOLD(long x) { return fold((ulong)x); }
// Devices differ in a NaN's bits, and in whether floats have denormals.
FOLD(float x)
{
    uint size = as_uint(x) & 0x7fffffff;
    return size > 0x7f800000 ? 0x7fc00000 : size < 0x800000 ? as_uint(x) - size : as_uint(x);
}
FOLD(double x) { return as_ulong(x) << 1 > 0xffe0000000000000 ? 0x7fc00000 : fold(as_ulong(x)); }

#define FOLD_VECTORS(T)                                            \
    FOLD(T##2 x) { return fold(x.lo) * 31 + fold(x.hi); }          \
    FOLD(T##3 x) { return fold(x.xy) * 37 + fold(x.z); }           \
    FOLD(T##4 x) { return fold(x.lo) * 41 + fold(x.hi); }          \
    FOLD(T##8 x) { return fold(x.lo) * 43 + fold(x.hi); }          \
    FOLD(T##16 x) { return fold(x.lo) * 47 + fold(x.hi); }
FOLD_VECTORS(char) FOLD_VECTORS(uchar) FOLD_VECTORS(short) FOLD_VECTORS(ushort) FOLD_VECTORS(int)
FOLD_VECTORS(uint) FOLD_VECTORS(long) FOLD_VECTORS(ulong) FOLD_VECTORS(float) FOLD_VECTORS(double)

// Any float but a denormal.
static float real(uint bits)
{
    return as_float(fold(as_float(bits)));
}
