// The same test on both sides of a barrier tempts LLVM to copy it into each branch.
kernel void shift(global uint *out, local uint *shared, uint step)
{
    uint lane = get_local_id(0);
    shared[lane] = lane >= step ? out[lane - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane >= step)
        out[lane] = shared[lane - step];
}
