// What OpenCL C 3.0 adds to 1.2 on a device with none of its optional features.

BUILTIN size_t get_enqueued_local_size(uint dimension)
{
    return get_local_size(dimension);
}

HELPER uint linear(uint3 id, uint3 size)
{
    return (id.z * size.y + id.y) * size.x + id.x;
}

BUILTIN size_t get_global_linear_id(void)
{
    return linear(__clgl_global_id() - __clgl_global_offset(),
                  __clgl_num_groups() * __clgl_local_size());
}

BUILTIN size_t get_local_linear_id(void)
{
    return linear(__clgl_local_id(), __clgl_local_size());
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags)
{
    __clgl_barrier(flags);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (scope > memory_scope_work_group)
        __clgl_fence(flags);
    __clgl_barrier(flags);
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope)
{
    if (order != memory_order_relaxed)
        __clgl_fence(flags);
}

#define CTZ(type)                                                   \
    BUILTIN type ctz(type x)                                        \
    {                                                               \
        return popcount((type)(~x & (x - 1u)));               \
    }                                                               \
    VECTOR_FORMS(type, ctz, type)
FOR_INTEGERS(CTZ)

// GLSL's atomics have the device's scope, and order nothing. The device promises only the relaxed
// order, but clang accepts the others, so those get a fence on each side.
#define FENCE(order) \
    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, order, scope)
#define ORDER memory_order order, memory_scope scope

// `bits` is the integer type that the atom_ functions see.
#define FETCH(name, atom, space, type, bits, operand)                                      \
    BUILTIN type atomic_##name##_explicit(volatile space atomic_##type *p, operand v, ORDER) \
    {                                                                                      \
        FENCE(order);                                                                      \
        bits old = atom_##atom((volatile space bits *)p, as_##bits(v));                    \
        FENCE(order);                                                                      \
        return as_##type(old);                                                             \
    }

#define COMPARE_EXCHANGE(name, expected_space, space, type, bits)                          \
    BUILTIN bool atomic_compare_exchange_##name##_explicit(                                \
        volatile space atomic_##type *p, expected_space type *expected, type v,            \
        memory_order success, ORDER)                                                       \
    {                                                                                      \
        bits wanted = as_##bits(*expected);                                                \
        FENCE(success);                                                                    \
        bits old = atom_cmpxchg((volatile space bits *)p, wanted, as_##bits(v));           \
        FENCE(success);                                                                    \
        if (old != wanted)                                                                 \
            *expected = as_##type(old);                                                    \
        return old == wanted;                                                              \
    }
#define COMPARE_EXCHANGES(...) \
    COMPARE_EXCHANGE(strong, __VA_ARGS__) COMPARE_EXCHANGE(weak, __VA_ARGS__)

#define ATOMIC_VALUE(space, type, bits)                                                    \
    FETCH(exchange, xchg, space, type, bits, type)                                         \
    COMPARE_EXCHANGES(global, space, type, bits)                                           \
    COMPARE_EXCHANGES(local, space, type, bits)                                            \
    COMPARE_EXCHANGES(private, space, type, bits)                                          \
    BUILTIN void atomic_init(volatile space atomic_##type *p, type v)                      \
    {                                                                                      \
        *(space type *)p = v;                                                              \
    }                                                                                      \
    BUILTIN void atomic_store_explicit(volatile space atomic_##type *p, type v, ORDER)     \
    {                                                                                      \
        atomic_exchange_explicit(p, v, order, scope);                                      \
    }                                                                                      \
    BUILTIN type atomic_load_explicit(volatile space atomic_##type *p, ORDER)              \
    {                                                                                      \
        bits value = atom_cmpxchg((volatile space bits *)p, 0, 0);                         \
        FENCE(order);                                                                      \
        return as_##type(value);                                                           \
    }

#define ATOMIC_INTEGER(space, type)                  \
    ATOMIC_VALUE(space, type, type)                  \
    FETCH(fetch_add, add, space, type, type, type)   \
    FETCH(fetch_sub, sub, space, type, type, type)   \
    FETCH(fetch_or, or, space, type, type, type)     \
    FETCH(fetch_xor, xor, space, type, type, type)   \
    FETCH(fetch_and, and, space, type, type, type)   \
    FETCH(fetch_min, min, space, type, type, type)   \
    FETCH(fetch_max, max, space, type, type, type)

// An atomic_uintptr_t is an atomic_uint, to which a ptrdiff_t is added.
#define ATOMICS(space)                                                                     \
    ATOMIC_INTEGER(space, int)                                                             \
    ATOMIC_INTEGER(space, uint)                                                            \
    ATOMIC_INTEGER(space, long)                                                            \
    ATOMIC_INTEGER(space, ulong)                                                           \
    ATOMIC_VALUE(space, float, uint)                                                       \
    ATOMIC_VALUE(space, double, ulong)                                                     \
    FETCH(fetch_add, add, space, uint, uint, int)                                          \
    FETCH(fetch_sub, sub, space, uint, uint, int)                                          \
    BUILTIN bool atomic_flag_test_and_set_explicit(volatile space atomic_flag *p, ORDER)   \
    {                                                                                      \
        return atomic_exchange_explicit(p, 1, order, scope);                               \
    }                                                                                      \
    BUILTIN void atomic_flag_clear_explicit(volatile space atomic_flag *p, ORDER)          \
    {                                                                                      \
        atomic_store_explicit(p, 0, order, scope);                                         \
    }

ATOMICS(global)
ATOMICS(local)
