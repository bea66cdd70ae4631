// A square matrix is transposed through a tile, so that both the loads and the stores are in rows.

#define TILE 32
#define ROWS 8 // of a work-group

kernel void transpose(global float *out, global const float *in, int side)
{
    local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    for (int row = 0; row < TILE; row += ROWS)
        tile[y + row][x] = in[(top + y + row) * side + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < TILE; row += ROWS)
        out[(left + y + row) * side + top + x] = tile[x][y + row];
}
