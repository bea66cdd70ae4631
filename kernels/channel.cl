// Copies one channel of an image to a buffer. The library defines IMAGE, the image's type; AT, a
// texel's coordinates in x, y and z; and READ and SCALAR, which go with the format.

kernel void copy_channel(read_only IMAGE image, uint4 size, uint channel, global SCALAR *values)
{
    size_t i = get_global_id(0);
    int x = i % size.x, y = i / size.x % size.y, z = i / size.x / size.y;
    if (z >= size.z)
        return;
    SCALAR texel[4];
    vstore4(READ(image, AT), 0, texel);
    values[i] = texel[channel];
}
