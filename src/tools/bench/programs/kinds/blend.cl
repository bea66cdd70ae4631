// Lays one RGBA picture over another, and raises the contrast.

kernel void blend(global uchar4 *out, global const uchar4 *over, global const uchar4 *under,
                  float contrast)
{
    size_t i = get_global_id(0);
    float4 top = convert_float4(over[i]), bottom = convert_float4(under[i]);
    float4 colour = mix(bottom, top, top.w / 255);
    out[i] = convert_uchar4_sat_rte((colour - 128) * contrast + 128);
}
