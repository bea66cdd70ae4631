// The kernels of version_3.c.
#if __OPENCL_C_VERSION__ != 300 || !__opencl_c_images || !__opencl_c_fp64 || !__opencl_c_int64 || \
    !__opencl_c_3d_image_writes
#error a feature of the device is missing
#endif
#if defined __opencl_c_generic_address_space || defined __opencl_c_read_write_images ||   \
    defined __opencl_c_atomic_scope_device || defined __opencl_c_atomic_order_seq_cst ||  \
    defined __opencl_c_work_group_collective_functions || defined cl_khr_subgroup_ballot
#error the device lacks a feature
#endif

#define RELAXED memory_order_relaxed, memory_scope_work_group

// Each work-item gives the place of the next in its group.
kernel void places(global uint4 *out)
{
    local uint ids[12];
    ids[get_local_linear_id()] = get_local_id(0) + 10 * get_local_id(1) + 100 * get_local_id(2);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    const uint next = ids[(get_local_linear_id() + 1) % 12];
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
    out[get_global_linear_id()] =
        (uint4)(get_global_id(0), get_global_id(2), next, get_enqueued_local_size(1));
}

kernel void zeros(global long *values)
{
    const long x = values[get_global_id(0) * 4];
    vstore4((long4)(ctz(x), ctz((uint2)x).y, ctz((short)x), ctz((uchar3)x).z), get_global_id(0),
            values);
}

kernel void atomics(global atomic_int *ints, global atomic_float *sum)
{
    local atomic_uint count;
    local atomic_flag flag;
    const int id = get_local_id(0);
    if (id == 0) {
        atomic_init(&count, 5);
        atomic_flag_clear_explicit(&flag, RELAXED);
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&count, 2u, RELAXED);
    if (!atomic_flag_test_and_set_explicit(&flag, RELAXED))
        atomic_fetch_sub_explicit(&ints[0], 1, RELAXED);
    atomic_fetch_min_explicit(&ints[1], -id, RELAXED);
    atomic_fetch_max_explicit(&ints[2], id - 3, memory_order_acq_rel, memory_scope_work_group);
    atomic_fetch_or_explicit(&ints[3], 1 << id, RELAXED);
    atomic_fetch_xor_explicit(&ints[4], 3 << id, RELAXED);
    atomic_fetch_and_explicit(&ints[5], ~(2 << id), RELAXED);
    float seen = -1;
    while (!atomic_compare_exchange_weak_explicit(sum, &seen, seen + 0.5f, memory_order_relaxed,
                                                  RELAXED))
        continue;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        atomic_store_explicit(&ints[6], atomic_load_explicit(&count, RELAXED), RELAXED);
}
