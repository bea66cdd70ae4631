struct inner {
    char tag;
    short3 shorts;
    long wide;
};

struct outer {
    uchar bytes[3];
    struct inner inners[2];
    float real;
    double precise;
};

struct __attribute__((packed)) tight {
    uchar first;
    uint word;
    short half_word;
    ulong wide;
};

union pun {
    ulong wide;
    uint2 words;
    ushort halves[4];
    char bytes[8];
};

constant struct outer preset = {
    {1, 2, 3}, {{-4, (short3)(5, -6, 7), -8}, {9, 10, 1L << 40}}, 1.5f, 2.5};
constant short table[3][5] = {{1, -2, 3, -4, 5}, {600}, {7, 8, 9, 10, -11000}};
constant char greeting[] = "hello, world";
constant float4 corners[] = {(float4)(1, 2, 3, 4), (float4)(-1)};

static struct outer changed(struct outer s, uint a, uint b)
{
    s.bytes[a % 3] = b;
    s.inners[a & 1].shorts.y += (short)b;
    s.inners[b & 1].wide ^= (long)a << 20;
    s.real += a & 255;
    return s;
}

#define PUT_OUTER(s)                                              \
    put((s).bytes[b % 3] + (s).inners[c & 1].tag);                \
    put((s).inners[d & 1].shorts);                                \
    put((s).inners[0].wide + (s).inners[1].wide);                 \
    put((s).real + (s).precise)

TEST(structs)
{
    START;
    local struct outer shared[GROUP];
    struct outer pair[2] = {changed(preset, a, b)};
    shared[lane] = changed(pair[c & 1], c, d);
    global struct outer *stored = (global struct outer *)own;
    stored[a & 1] = shared[lane];
    stored[~a & 1] = preset;
    pair[1] = stored[b & 1];
    PUT_OUTER(pair[d >> 1 & 1]);
    PUT_OUTER(stored[c & 1]);
    put((uint)sizeof(struct outer));

    global struct tight *packed = (global struct tight *)(out + id * ROW + 64);
    packed[a & 3] = (struct tight){a, b, c, upsample(d, a)};
    packed[b & 3].word += 0x01020304;
    put(packed[c & 3].wide + packed[c & 3].half_word);

    union pun pun = {upsample(a, b)};
    pun.bytes[c & 7] = d;
    pun.halves[d & 3] ^= 0x8001;
    put(pun.words);
}

TEST(constants_and_arrays)
{
    START;
    constant int in_kernel[] = {3, 1, 4, 1, 5};
    put(table[a % 3][b % 5] + greeting[c % 13] + "abc"[d & 3] + in_kernel[a % 5]);
    put(corners[a & 1].wzyx);
    put(vload4(b % 3, &table[0][0] + 1));
    put(vload_half(a & 7, (constant half *)fixed + 600));
    constant uchar *bytes = a & 1 ? (constant uchar *)fixed : (constant uchar *)greeting;
    put(bytes[b % 12]);

    int grid[4][5] = {{1, 2}, {3}}, primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
    uchar stack[19] = {0};
    float3 points[3] = {1, 2, 3};
    for (uint i = 0; i < (a & 15); i++) {
        grid[(b + i) % 4][(c + i) % 5] += primes[i & 7]++;
        stack[(d + i * i) % 19] += i;
        points[(b + i) % 3].zx += i;
    }
    put(vload4(c % 5, &grid[0][0]));
    put(vload16(0, stack + (b & 3)));
    put(points[d % 3]);

    // LLVM makes memset, memcpy and memmove of such loops.
    global uchar *text = (global uchar *)(out + id * ROW + 64);
    for (uint i = 0; i < (a & 31); i++)
        text[i + (b & 3)] = c;
    for (uint i = 0; i < (c & 15); i++)
        text[40 + i] = stack[i];
    for (uint i = 0; i < (d & 63); i++)
        text[i] = text[i + 3];
}

static global uint *either(global uint *p, global uint *q, uint first)
{
    if (first)
        return p;
    q[7]++;
    return q + 1;
}

struct span {
    global uint *start;
    private int *counter;
};

struct node {
    struct node *next;
    uint value;
};

TEST(pointers)
{
    START;
    global uint *tail = row + 64, *p = either(tail, own, a & 1), *q = b & 1 ? own : tail + 8;
    for (uint i = 0; i < (c & 7); i++) {
        global uint *swap = p;
        *p++ += i + d;
        p = q;
        q = swap + 1;
    }
    put(vload16(0, own));
    put(p == q);
    global const uint *maybe = a & 2 ? in + id : 0;
    put(maybe ? *maybe : 5);

    global uint *end = own + (b & 15);
    put((int)(end - own) + (end > own + 4));
    for (global uint *walk = end; walk != own;)
        *--walk = a++;
    put(end[-(int)(b & 3)]);
    put(*(global uint *)((uintptr_t)own + 4 * (c & 7)));
    put((uint)((uintptr_t)end & 15));

    int first = 1, second[3] = {2, 3, 4};
    struct span spans[2] = {{tail + 20, &first}, {own + 20, second + c % 3}};
    spans[d & 1].start[1] = ++*spans[a & 1].counter;
    put(first + 10 * second[b % 3] + 100 * own[21]);

    struct node nodes[4];
    for (uint i = 0; i < 4; i++)
        nodes[i] = (struct node){i + (b >> i & 1) < 3 ? &nodes[i + 1 + (b >> i & 1)] : 0, c + i};
    uint sum = 0;
    for (struct node *n = nodes; n; n = n->next)
        sum = sum * 3 + n->value;
    put(sum);
}

// A store through one type, and then a load through another.
#define CASTS(space, memory)                                             \
    vstore4((uint4)(a, b, c, d), 0, (space uint *)memory);               \
    ((space uint4 *)memory)[1] = (uint4)(d, c, b, a);                    \
    ((space uchar *)memory)[a & 31] = b;                                 \
    ((space short2 *)memory)[b & 7].y = c;                               \
    vstore3(as_uchar4(d).xyz, c & 7, (space uchar *)memory + 1);         \
    vstore_half2((float2)((short)a, 0.1f), d & 3, (space half *)memory + 1); \
    put(((space long2 *)memory)[c & 1]);                                 \
    put(((space char *)memory)[d & 31]);                                 \
    put(vload8(a & 1, (space char *)memory + (b & 7)));                  \
    put(((space ushort4 *)memory)[b & 3]);                               \
    put(as_uint3(((space float3 *)memory)[a & 1]))

TEST(casts)
{
    START;
    local uint4 shared[GROUP][2];
    uint4 mine[2];
    CASTS(global, own);
    CASTS(local, shared[lane]);
    CASTS(private, mine);

    // A load that is used once must still come before a later store of another width.
    uint early = own[d & 3];
    *(global uint4 *)own = (uint4)(a, d, a, d);
    put(early * 3);

    // A constant index into an array's last word, which is only partly its own.
    uchar odd[7] = {1, 2, 3, 4, 5, 6, 7};
    odd[a % 7] = b;
    put(odd[5] + 256 * odd[6]);
}

TEST(volatile_widths)
{
    START;
    volatile global uint *words = own;
    for (int i = 0; i < 8; i++)
        words[i] = a * i + b;
    ((volatile global uchar *)own)[c % 32] = d;
    ((volatile global ushort *)own)[d % 16] = c;
    put((int)((volatile global char *)own)[a % 32]);
    put((int)((volatile global short *)own)[b % 16]);
    put(words[c % 8]);
    put(((volatile global ulong *)own)[d % 4]);
    put(((volatile global uint4 *)own)[a % 2]);
}
