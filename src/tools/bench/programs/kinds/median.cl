// A 5x5 median, by insertion into a private array.

kernel void median(global float *out, global const float *in, int side)
{
    int x = get_global_id(0), y = get_global_id(1), count = 0;
    float sorted[25];
    for (int row = max(y - 2, 0); row <= min(y + 2, side - 1); row++) {
        for (int column = max(x - 2, 0); column <= min(x + 2, side - 1); column++) {
            float value = in[row * side + column];
            int i = count++;
            for (; i > 0 && sorted[i - 1] > value; i--)
                sorted[i] = sorted[i - 1];
            sorted[i] = value;
        }
    }
    out[y * side + x] = sorted[count / 2];
}
