// Of these constants and exp's, only the first has a short decimal that is exact.
kernel void scale(global double *x)
{
    x[0] = exp(x[1] * 0.375) * 0.1 + 0x1p-60 * x[2] + 1e30;
}
