// A 5x5 convolution, with the edges clamped.

#define RADIUS 2

kernel void convolve(global float *out, global const float *in, constant float *weights, int side)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        int row = clamp(y + dy, 0, side - 1) * side;
        for (int dx = -RADIUS; dx <= RADIUS; dx++)
            sum += weights[(dy + RADIUS) * (2 * RADIUS + 1) + dx + RADIUS] *
                   in[row + clamp(x + dx, 0, side - 1)];
    }
    out[y * side + x] = sum;
}
