// Between a texel as it is stored and the colour that a kernel sees. Both are bits, of floats or of
// integers.

// `one` is the alpha of an order that has none. The border is a stored zero.
HELPER uint4 colour_of(uint4 texel, uint order, uint one, bool is_border)
{
    if (is_border && (order == CLK_Rx || order == CLK_RGx || order == CLK_RGBx))
        return 0;
    uint r = texel.x;
    return order == CLK_RGBA                       ? texel
           : order == CLK_BGRA                     ? texel.zyxw
           : order == CLK_ARGB                     ? texel.yzwx
           : order == CLK_A                        ? (uint4)(0, 0, 0, r)
           : order == CLK_RA                       ? (uint4)(r, 0, 0, texel.y)
           : order == CLK_INTENSITY                ? texel.xxxx
           : order == CLK_LUMINANCE                ? (uint4)(r, r, r, one)
           : order == CLK_R || order == CLK_Rx     ? (uint4)(r, 0, 0, one)
           : order == CLK_RG || order == CLK_RGx   ? (uint4)(texel.xy, 0, one)
                                                   : (uint4)(texel.xyz, one);
}

HELPER uint4 texel_of(uint4 colour, uint order)
{
    return order == CLK_BGRA   ? colour.zyxw
           : order == CLK_ARGB ? colour.wxyz
           : order == CLK_A    ? colour.wwww
           : order == CLK_RA   ? colour.xwww
                               : colour;
}

// OpenCL saturates what a channel cannot hold. GL leaves that undefined for integers and for NaN.
HELPER uint4 fit(float4 colour, uint type)
{
    bool is_float = type == CLK_FLOAT || type == CLK_HALF_FLOAT;
    return is_float ? as_uint4(colour) : as_uint4(colour) & as_uint4(colour == colour);
}

HELPER uint4 fit(int4 colour, uint type)
{
    int most = type == CLK_SIGNED_INT8 ? CHAR_MAX : type == CLK_SIGNED_INT16 ? SHRT_MAX : INT_MAX;
    return as_uint4(clamp(colour, ~most, most));
}

HELPER uint4 fit(uint4 colour, uint type)
{
    return min(colour, type == CLK_UNSIGNED_INT8    ? UCHAR_MAX
                       : type == CLK_UNSIGNED_INT16 ? USHRT_MAX
                                                    : UINT_MAX);
}
