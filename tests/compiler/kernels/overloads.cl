// The operands of one call. Before this, the test defines these types: S, a scalar; T, its vector;
// U and I, the unsigned and signed vectors of that size, of which US is a lane; and N, a vector of
// ints. It defines AS, TO and TO_N to make a T or an N, LOAD and STORE for a vector, and W, which
// appends the width to a name.
#define WORDS(type, word) LOAD((global const type *)(in + word) + id * 4 / sizeof(type))

#define OPERANDS(make)                                                           \
    U u = WORDS(US, 1024), v = WORDS(US, 1500), w = WORDS(US, 0);                \
    T x = make(u), y = make(v), z = make(w), r;                                  \
    I i = *(I *)&v;                                                              \
    N n = TO_N(w & (US)7) - 3, e;                                                \
    S s = *(S *)&y, t = *(S *)&z;                                                \
    T private_spare[4];                                                          \
    T private *private_p = private_spare;                                        \
    T local *local_p = (local T *)shared[lane], *tile = (local T *)shared;       \
    T global *global_p = (global T *)own;                                        \
    T constant *constant_p = (constant T *)fixed + id % 16;                      \
    T global const *source = (global const T *)in + group;                       \
    T global *target = (global T *)(spare + group * GROUP * ROW)

// Any value but a float's denormal.
#define WILD(bits) \
    AS((U)(sizeof(S) == 4 && (S)0.5 ? (bits & (US)0x7f800000) == (US)0 ? (U)0 : bits : bits))
// Between 1/8 and 7/8, exactly, where every function is defined and smooth.
#define TAME(bits) (TO(bits % (US)1021) * (S)0x1.8p-11 + (S)0.125)

#define PUT_NEAR(value)                              \
    {                                                \
        S lanes[16];                                 \
        float sum = 0;                               \
        STORE((T)(value), lanes);                    \
        for (int k = 0; k < WIDTH; k++)              \
            sum += (k + 1) * (float)lanes[k];        \
        put(sum / WIDTH);                            \
    }

#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define WAIT(copy) (event = copy, wait_group_events(1, &event))
#define SCALARS ((SPACE S *)p)
#define HALVES ((SPACE half *)p)
#define INTS ((SPACE N *)p)
#define CAT(a, b) PASTE(a, b)
#define PASTE(a, b) a##b
