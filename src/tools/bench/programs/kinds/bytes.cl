// Sobel's edges in a grey picture, which has a byte for each pixel.

kernel void edges(global uchar *out, global const uchar *in, int side)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x == 0 || y == 0 || x == side - 1 || y == side - 1) {
        out[y * side + x] = 0;
        return;
    }
    global const uchar *row = in + y * side + x, *above = row - side, *below = row + side;
    int across = above[1] + 2 * row[1] + below[1] - above[-1] - 2 * row[-1] - below[-1];
    int down = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
    out[y * side + x] = convert_uchar_sat((abs(across) + abs(down)) / 4);
}
