// Throws points at a circle with Philox, a generator that is made of 64-bit products.

uint2 philox(uint2 counter, uint key)
{
    for (int round = 0; round < 10; round++) {
        ulong product = (ulong)counter.x * 0xd256d193u;
        counter = (uint2)((uint)(product >> 32) ^ key ^ counter.y, (uint)product);
        key += 0x9e3779b9u;
    }
    return counter;
}

kernel void darts(global uint *hits, uint throws, uint key)
{
    uint inside = 0;
    for (uint i = 0; i < throws; i++) {
        uint2 point = philox((uint2)((uint)get_global_id(0), i), key) >> 1;
        inside += mul_hi(point.x, point.x) + mul_hi(point.y, point.y) < 1u << 30;
    }
    hits[get_global_id(0)] = inside;
}
