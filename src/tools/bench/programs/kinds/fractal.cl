// Mandelbrot's set: a loop that neighbours leave at different times.

kernel void escape(global uint *out, int side, int limit)
{
    int x = get_global_id(0), y = get_global_id(1), turns = 0;
    float2 c = (float2)(x, y) * (2.5f / side) - (float2)(2, 1.25f), z = 0;
    while (turns < limit && dot(z, z) < 4) {
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        turns++;
    }
    out[y * side + x] = turns;
}
