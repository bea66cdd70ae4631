// format-1.bin is this file as the first clgl-cc compiled it. Every later release must run it.

constant int primes[4] = {2, 3, 5, 7};

kernel void reverse(global int *values, local int *tile, int scale)
{
    size_t own = get_local_id(0);
    tile[own] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = tile[get_local_size(0) - 1 - own] * scale + primes[own % 4];
}
