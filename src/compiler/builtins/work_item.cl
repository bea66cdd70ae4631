// A work-item's place in the launch, and how it waits for the others.

HELPER uint along(uint3 values, uint dimension, uint beyond)
{
    return dimension == 0   ? values.x
           : dimension == 1 ? values.y
           : dimension == 2 ? values.z
                            : beyond;
}

#define PER_DIMENSION(name, values, beyond)       \
    BUILTIN size_t name(uint dimension)           \
    {                                             \
        return along(values, dimension, beyond);  \
    }

PER_DIMENSION(get_global_id, __clgl_global_id(), 0)
PER_DIMENSION(get_local_id, __clgl_local_id(), 0)
PER_DIMENSION(get_group_id, __clgl_group_id(), 0)
PER_DIMENSION(get_global_offset, __clgl_global_offset(), 0)
PER_DIMENSION(get_local_size, __clgl_local_size(), 1)
PER_DIMENSION(get_num_groups, __clgl_num_groups(), 1)
PER_DIMENSION(get_global_size, __clgl_num_groups() * __clgl_local_size(), 1)

BUILTIN uint get_work_dim(void)
{
    return __clgl_work_dim();
}

BUILTIN void barrier(cl_mem_fence_flags flags)
{
    __clgl_barrier(flags);
}

BUILTIN void mem_fence(cl_mem_fence_flags flags)
{
    __clgl_fence(flags);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags flags)
{
    __clgl_fence(flags);
}

BUILTIN void write_mem_fence(cl_mem_fence_flags flags)
{
    __clgl_fence(flags);
}
