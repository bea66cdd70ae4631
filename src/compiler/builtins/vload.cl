// Vector loads from constant memory. NVPTX gives that space another number than SPIR does, so
// libclc's have other names.

#define LOAD_CONSTANT(n, type)                                       \
    BUILTIN type##n vload##n(size_t offset, const constant type *p)  \
    {                                                                \
        type##n r;                                                   \
        EACH_LANE(n) r[i] = p[offset * n + i];                       \
        return r;                                                    \
    }
#define LOADS_CONSTANT(type) FOR_WIDTHS(LOAD_CONSTANT, type)

FOR_TYPES(LOADS_CONSTANT)
