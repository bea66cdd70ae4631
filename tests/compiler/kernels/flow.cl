static uint search(uint a, uint b, uint *turns)
{
    for (uint i = 0; i < 5; i++) {
        for (uint j = 0; j < 5; j++) {
            ++*turns;
            if ((a >> i ^ b >> j) % 7 == 3)
                return i * 8 + j;
        }
    }
    return 99;
}

TEST(far_exits)
{
    START;
    uint h = 0, i, j = 0, k = 0;
    for (i = 0; i < 4; i++) {
        for (j = 0; j < (a & 7); j++) {
            k = 0;
            do {
                h = h * 33 + (b >> k) + j;
                if (h % 41 == 0)
                    goto done;
                if (h % 23 == 0)
                    goto next_i;
                if (h % 13 == 0)
                    goto next_j;
                if (h % 11 == 0)
                    break;
                if (h & 4)
                    continue;
                h ^= c;
            } while (++k < (d & 3));
            h += 5;
        next_j:;
        }
        h = ~h;
    next_i:;
    }
    h += 1000;
done:
    put(h);
    put(i | j << 8 | k << 16);

    uint turns = 0;
    put(search(a, b, &turns) + search(c, d, &turns));
    put(turns);

    // Values that change places on each turn, and are read after the loop.
    uint x = a, y = b, z = c, old = 0;
    for (uint n = d & 7; n; n--) {
        old = x;
        x = y;
        y = z;
        z = old;
    }
    put((uint4)(x, y, z, old));

    // What a work-item loaded on its last turn, while its neighbours go on.
    uint last = 0;
    #pragma unroll 1
    for (uint outer = 0; outer <= group % 2; outer++) {
        uint n = 0, loaded;
        #pragma unroll 1
        do {
            own[n] = n;
            loaded = ((global volatile const uint *)in)[(b + n) % ITEMS];
        } while (++n <= (c & 7));
        last = last * 3 + loaded;
    }
    put(last);
    if (a & 1)
        return;
    put(1);
}

TEST(switches)
{
    START;
    uint h = b;
    for (uint i = 0; i < 8; i++) {
        switch (a >> 3 * i & 7) {
        case 0:
            h += 3;
        case 1:
            h *= 5;
            break;
        case 2:
            continue;
        default:
            h ^= c;
        case 5:
            switch ((char)h) {
            case -1:
            case 7:
                goto out;
            case 0:
                continue;
            }
            while (h % 3)
                h /= 2;
            break;
        }
        h++;
    }
out:
    put(h);

    // LLVM may make a table or a mask of these.
    switch (c & 7) {
    case 0: h = 17; break;
    case 1: h = 4; break;
    case 2: h = 900; break;
    case 3: h = 31; break;
    case 5: h = 2; break;
    default: h = 0;
    }
    put(h);
    put(b == 1 || b == 7 || b == 33 || b == 2 || b == 40);
    switch (upsample(a & 1, b & 1)) {
    case 1: put(10); break;
    case 0x100000000: put(20); break;
    case 0x100000001: put(30);
    }

    uint calls = 0;
    if ((a & 1 && ++calls && b & 1) || (++calls, c & 1) || (d & 1 ? calls++ : !++calls))
        calls += 16;
    put(calls);

again:
    calls += d & 3;
    if (++calls < 30)
        goto again;
    put(calls);
}

TEST(callee)
{
    out[get_global_id(0) * ROW + 9] += in[get_global_id(0)];
}

TEST(caller)
{
    START;
    for (uint i = 0; i < (b & 3); i++)
        callee(out, spare, in, fixed);

    // Long, but within what llvmpipe allows.
    for (uint i = 0; i < 3000 + (c & 7); i++)
        a = a * 1664525 + i;
    put(a);
}
