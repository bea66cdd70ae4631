// A banded sparse matrix times a vector. Rows have 8 to 16 entries, stored by column.

kernel void multiply(global float *out, global const float *values, global const uint *columns,
                     global const uint *lengths, global const float *vector, uint rows)
{
    uint row = get_global_id(0), length = 8 + lengths[row];
    float sum = 0;
    for (uint i = 0; i < length; i++)
        sum += values[i * rows + row] * vector[min(row + columns[i * rows + row], rows - 1)];
    out[row] = sum;
}
