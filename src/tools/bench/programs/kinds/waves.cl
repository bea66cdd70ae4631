// The light of several spiral sources: sin, cos, atan2, pow and hypot.

kernel void shine(global float *out, global const float4 *sources, int count, int side)
{
    int x = get_global_id(0), y = get_global_id(1);
    float2 sum = 0;
    for (int i = 0; i < count; i++) {
        float2 apart = (float2)(x, y) / side - sources[i].xy;
        float distance = hypot(apart.x, apart.y);
        float phase = 40 * sources[i].z * distance + 2 * atan2(apart.y, apart.x);
        sum += (float2)(cos(phase), sin(phase)) * pow(1 + distance, -1 - sources[i].w);
    }
    out[y * side + x] = length(sum);
}
