static uint group_sum(local uint *sums, uint value)
{
    uint lane = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[lane] = value;
    for (uint step = GROUP / 2; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step)
            sums[lane] += sums[lane + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return sums[0];
}

TEST(barriers_in_loops)
{
    START;
    local uint one[GROUP], other[GROUP], sums[GROUP];
    local uint *from = one, *to = other;
    from[lane] = a;
    for (uint step = 1; step < GROUP; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        // The same test on both sides of a barrier tempts LLVM to make two of it.
        to[lane] = from[lane] + (lane >= step ? from[lane - step] : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane >= step)
            b += to[lane - step];
        local uint *swap = from;
        from = to;
        to = swap;
    }
    put(from[lane]);
    put(b);

    for (uint turn = 0; turn < 6; turn++) {
        for (uint i = 0; i < (lane & 3); i++)
            c = c * 5 + i;
        uint sum = group_sum(sums, c);
        c ^= sum;
        if (sum % 4 == 0)
            break;
    }
    put(c);

    // A load that is used once must still come before the next barrier.
    local uchar mail[GROUP];
    for (uint turn = 0; turn < 1 + group % 3; turn++) {
        mail[lane] = d ^ c;
        barrier(CLK_LOCAL_MEM_FENCE);
        d += mail[4];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < 1 + (in[8] + group) % 3; i++)
            d = d * 31 + a;
    }
    put(d);
}

// Neighbours store parts of one word, and then read each other's.
TEST(neighbours)
{
    START;
    local uchar bytes[GROUP + 1];
    local short halves[GROUP];
    local char3 threes[GROUP];
    global uchar *far_bytes = (global uchar *)(spare + group * GROUP * ROW);
    global short *far_halves = (global short *)(far_bytes + 2 * GROUP);
    for (uint turn = 0; turn < 3; turn++) {
        bytes[lane + 1] = a;
        halves[lane] = b;
        threes[lane] = as_char4(c).xyz;
        far_bytes[lane] += c;
        far_halves[lane] = d;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        uint next = (lane + 1 + turn * 9) % GROUP;
        a += halves[next] + far_bytes[next];
        b += bytes[next + 1] + far_halves[next] + threes[next].z;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    put(a);
    put(b);
}

// Only what does not depend on the order of the work-items is kept.
#define ATOMICS(space, words)                                                        \
    {                                                                                \
        volatile space uint *u = words;                                              \
        volatile space int *s = (volatile space int *)words;                         \
        if (lane < 16)                                                               \
            u[lane] = 0x40000000;                                                    \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                         \
        atomic_add(u, a);                                                            \
        atomic_sub(s + 1, (int)b);                                                   \
        atomic_or(u + 2, 1u << (atomic_inc(u + 3) & 31));                            \
        atomic_dec(s + 4);                                                           \
        atomic_min(s + 5, (int)c);                                                   \
        atomic_max(s + 6, (int)c);                                                   \
        atomic_min(u + 7, c);                                                        \
        atom_max(u + 8, c);                                                          \
        atomic_and(u + 9, d | 1 << lane);                                            \
        atom_xor(u + 10, d);                                                         \
        for (uint seen = u[11], was; (was = atomic_cmpxchg(u + 11, seen, seen + a)) != seen;) \
            seen = was;                                                              \
        float before = atomic_xchg((volatile space float *)u + 12, 3.0f);            \
        atomic_add(u + 13, (uint)before);                                            \
        atomic_add(u + 14, atomic_xchg(u + 15, 7) == 7);                             \
        mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                       \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                         \
        put(u[lane % 16]);                                                           \
    }

TEST(atomics)
{
    START;
    local uint shared[16];
    ATOMICS(local, shared)
    ATOMICS(global, (spare + group * 16))
    atomic_add(out + ROW - 1, a);
}

TEST(async_copies)
{
    START;
    local uint3 threes[40];
    local uchar bytes[50];
    prefetch(in + id, 1);
    event_t events[2];
    events[0] = async_work_group_copy(threes, (global const uint3 *)in + group * 8, 40, 0);
    events[1] = async_work_group_strided_copy(bytes, (global const uchar *)in + group, 50, 37, 0);
    wait_group_events(2, events);
    put(threes[a % 40]);
    put(bytes[b % 50]);
    global uchar *tail = (global uchar *)(out + group * GROUP * ROW + 16);
    events[0] = async_work_group_strided_copy(tail, bytes, 50, 3, 0);
    wait_group_events(1, events);
}
