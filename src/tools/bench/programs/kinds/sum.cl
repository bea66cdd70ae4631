// Each work-group sums its share of the squares, by a tree in local memory.

kernel void sum_squares(global float *sums, global const float4 *values, uint length,
                        local float *partial)
{
    uint id = get_local_id(0);
    float sum = 0;
    for (uint i = get_global_id(0); i < length; i += get_global_size(0))
        sum += dot(values[i], values[i]);
    partial[id] = sum;
    for (uint half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < half_size)
            partial[id] += partial[id + half_size];
    }
    if (id == 0)
        sums[get_group_id(0)] = partial[0];
}
