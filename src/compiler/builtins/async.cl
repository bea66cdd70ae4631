// What libclc lacks of the asynchronous copies. The work-items make a copy together and at once, so
// waiting for one is a barrier.

// A vector of three is copied as one of four.
#define COPY_THREES(type, to, from)                                                              \
    BUILTIN event_t async_work_group_copy(to type##3 *dst, const from type##3 *src,              \
                                          size_t count, event_t event)                           \
    {                                                                                            \
        return async_work_group_copy((to type##4 *)dst, (const from type##4 *)src, count, event); \
    }                                                                                            \
    BUILTIN event_t async_work_group_strided_copy(to type##3 *dst, const from type##3 *src,      \
                                                  size_t count, size_t stride, event_t event)    \
    {                                                                                            \
        return async_work_group_strided_copy((to type##4 *)dst, (const from type##4 *)src,       \
                                             count, stride, event);                              \
    }
#define THREES(type)                  \
    COPY_THREES(type, local, global)  \
    COPY_THREES(type, global, local)  \
    BUILTIN void prefetch(const global type##3 *p, size_t count) {}

FOR_TYPES(THREES)

// Without opencl-c.h, clang declares wait_group_events with a pointer to the generic space, which
// OpenCL C 1.2 has no word for.
typedef __attribute__((address_space(4))) void generic_void;
void wait_generic(int, generic_void *) __asm__("_Z17wait_group_eventsiPU3AS49ocl_event");

void wait_generic(int count, generic_void *events)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
