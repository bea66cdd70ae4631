// Between a texel as it is stored and the colour that a kernel sees. Both are bits, of floats or of
// integers.

// `one` is the alpha of an order that has none. The border is a stored zero.
HELPER uint4 colour_of(uint4 texel, uint order, uint one, bool is_border)
{
    bool is_padded = (order == CLK_Rx) | (order == CLK_RGx) | (order == CLK_RGBx);
    return __glsl_clgl_colour_of(texel, order, (is_border & is_padded) ? 0 : one);
}

HELPER uint4 texel_of(uint4 colour, uint order)
{
    return __glsl_clgl_texel_of(colour, order);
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
