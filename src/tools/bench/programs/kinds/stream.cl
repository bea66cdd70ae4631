// Streaming: two loads and a store for each multiply-add.

kernel void triad(global float *out, global const float *a, global const float *b, float scale,
                  int count)
{
    int i = get_global_id(0);
    if (i < count)
        out[i] = a[i] + scale * b[i];
}
