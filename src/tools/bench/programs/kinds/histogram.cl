// Counts bytes: each work-group in local memory, which it then adds to the whole.

#define BINS 256 // and the size of a work-group

kernel void clear(global uint *bins)
{
    bins[get_global_id(0)] = 0;
}

kernel void count(global uint *bins, global const uint *words, uint length)
{
    local uint own[BINS];
    own[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < length; i += get_global_size(0)) {
        uint word = words[i];
        for (int shift = 0; shift < 32; shift += 8)
            atomic_inc(&own[word >> shift & 255]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[get_local_id(0)], own[get_local_id(0)]);
}
