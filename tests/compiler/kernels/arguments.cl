#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void aliased(global int *to, global int *other, global const uchar *bytes)
{
    size_t i = 2 * get_global_id(0);
    int before = other[i] + bytes[4 * i];
    to[i] = 5;
    other[i] += 2;
    to[i + 1] = to[i] + 100 * bytes[4 * i] + 10000 * before + 1000000 * (to == other);
}

kernel void either(global int4 *out, global const int4 *start, global const int4 *whole, int first)
{
    *out = *(first ? start : whole);
}

kernel void optional(global int *out, global const int *maybe, constant int *or_else)
{
    size_t i = get_global_id(0);
    out[i] = maybe ? maybe[i] : or_else != 0 ? or_else[i] : -1;
}

struct mixed {
    char tag;
    short list[3];
    double real;
    uchar last;
};

kernel void values(global double *out, char c, ushort s, long l, uchar3 bytes, float3 floats,
                   struct mixed m, double d, short16 shorts, uchar u)
{
    size_t i = get_global_id(0);
    m.list[i] += 1;
    double all[] = {c, s, l, bytes.z, floats.z, m.tag, m.list[2 - i], m.real, m.last, d,
                    shorts.sf, u};
    for (int k = 0; k < 12; k++)
        out[12 * i + k] = all[k];
}

kernel void locals(global long *out, local uchar *bytes, local long2 *pairs)
{
    local int fixed[64];
    size_t i = get_local_id(0), mirror = get_local_size(0) - 1 - i;
    bytes[i] = i;
    pairs[i] = (long2)(-1, (long)i << 32);
    fixed[i] = 256 * i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = bytes[mirror] + fixed[mirror] + pairs[mirror].y;
}

kernel void bytes(global uchar *bytes)
{
    bytes[get_global_id(0)] += get_global_id(0);
}

// The dimension is not a constant, and goes past the last.
kernel void places(global uint8 *out, uint dimensions)
{
    size_t item = 0;
    for (int d = 2; d >= 0; d--)
        item = item * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    for (uint d = 0; d < dimensions; d++)
        out[item * dimensions + d] =
            (uint8)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_offset(d),
                    get_global_size(d), get_local_size(d), get_num_groups(d), get_work_dim());
}

// These names mean something else in GLSL.
kernel void main_(global int *uniform, int in, int gl_Position, int __x)
{
    *uniform = in + gl_Position * __x;
}

kernel void nothing(global int *unused)
{
}
