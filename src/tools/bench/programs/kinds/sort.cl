// Bitonic sort. A work-item orders one pair, and short strides stay in local memory.

#define GROUP 256
#define BLOCK (2 * GROUP)

uint first_of_pair(uint item, uint stride)
{
    return 2 * item - (item & (stride - 1));
}

// Runs of `size` keys rise and fall in turn.
bool rises(uint size)
{
    return (get_global_id(0) & size / 2) == 0;
}

// Does the merges from `first_size` to `last_size`, as far as they lie within a block.
kernel void merge_blocks(global uint *out, global const uint *in, uint first_size, uint last_size)
{
    local uint keys[BLOCK];
    uint id = get_local_id(0), at = get_group_id(0) * BLOCK + id;
    keys[id] = in[at];
    keys[id + GROUP] = in[at + GROUP];
    for (uint size = first_size; size <= last_size; size *= 2) {
        for (uint stride = min(size / 2, (uint)GROUP); stride > 0; stride /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint i = first_of_pair(id, stride), a = keys[i], b = keys[i + stride];
            if ((a > b) == rises(size)) {
                keys[i] = b;
                keys[i + stride] = a;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = keys[id];
    out[at + GROUP] = keys[id + GROUP];
}

kernel void merge_far(global uint *keys, uint size, uint stride)
{
    uint i = first_of_pair(get_global_id(0), stride), a = keys[i], b = keys[i + stride];
    if ((a > b) == rises(size)) {
        keys[i] = b;
        keys[i + stride] = a;
    }
}
