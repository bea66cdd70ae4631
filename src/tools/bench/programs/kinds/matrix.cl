// The product of two square matrices, a tile at a time.

#define TILE 16

kernel void multiply(global float *c, global const float *a, global const float *b, int side)
{
    local float from_a[TILE][TILE], from_b[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < side; first += TILE) {
        from_a[y][x] = a[row * side + first + x];
        from_b[y][x] = b[(first + y) * side + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += from_a[y][k] * from_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * side + column] = sum;
}
