// Inclusive prefix sums: of each block, then of the blocks' totals, which are then added back.

#define GROUP 256

uint scan_group(uint value, local uint *sums)
{
    uint id = get_local_id(0);
    sums[id] = value;
    for (uint step = 1; step < GROUP; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id >= step)
            value += sums[id - step];
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[id] = value;
    }
    return value;
}

kernel void scan_blocks(global uint4 *out, global const uint4 *in, global uint *totals)
{
    local uint sums[GROUP];
    uint4 own = in[get_global_id(0)];
    own.y += own.x;
    own.z += own.y;
    own.w += own.z;
    uint end = scan_group(own.w, sums);
    out[get_global_id(0)] = own + (end - own.w);
    if (get_local_id(0) == GROUP - 1)
        totals[get_group_id(0)] = end;
}

// One work-group, which leaves the sum before each block.
kernel void scan_totals(global uint *totals, uint count)
{
    local uint sums[GROUP];
    uint carry = 0;
    for (uint first = 0; first < count; first += GROUP) {
        uint i = first + get_local_id(0), own = i < count ? totals[i] : 0;
        uint end = scan_group(own, sums);
        if (i < count)
            totals[i] = carry + end - own;
        barrier(CLK_LOCAL_MEM_FENCE);
        carry += sums[GROUP - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void add_totals(global uint4 *out, global const uint *totals)
{
    out[get_global_id(0)] += totals[get_group_id(0)];
}
