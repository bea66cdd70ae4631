// The atomics of 64 bits, which libclc lacks.

#define ATOM(name, space, type, result)                                 \
    BUILTIN type atom_##name(volatile space type *p, type v)            \
    {                                                                   \
        return result;                                                  \
    }

// clang has no such builtin of 64 bits, so these swap until the value holds.
#define ATOM_EXTREME(name, space, type, beats)                          \
    BUILTIN type atom_##name(volatile space type *p, type v)            \
    {                                                                   \
        type old = __sync_val_compare_and_swap(p, v, v), seen;          \
        while (v beats old && (seen = __sync_val_compare_and_swap(p, old, v)) != old) \
            old = seen;                                                 \
        return old;                                                     \
    }

#define ATOMS(space, type)                                                                \
    ATOM(add, space, type, __sync_fetch_and_add(p, v))                                    \
    ATOM(sub, space, type, __sync_fetch_and_sub(p, v))                                    \
    ATOM(and, space, type, __sync_fetch_and_and(p, v))                                    \
    ATOM(or, space, type, __sync_fetch_and_or(p, v))                                      \
    ATOM(xor, space, type, __sync_fetch_and_xor(p, v))                                    \
    ATOM(xchg, space, type, __sync_swap(p, v))                                            \
    ATOM_EXTREME(min, space, type, <)                                                     \
    ATOM_EXTREME(max, space, type, >)                                                     \
    BUILTIN type atom_inc(volatile space type *p) { return __sync_fetch_and_add(p, 1); }  \
    BUILTIN type atom_dec(volatile space type *p) { return __sync_fetch_and_sub(p, 1); }  \
    BUILTIN type atom_cmpxchg(volatile space type *p, type expected, type v)              \
    {                                                                                     \
        return __sync_val_compare_and_swap(p, expected, v);                               \
    }

ATOMS(global, long)
ATOMS(global, ulong)
ATOMS(local, long)
ATOMS(local, ulong)
