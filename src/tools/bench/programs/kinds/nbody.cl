// Every body pulls on every other. A body is a place and a mass.

kernel void attract(global float4 *pulls, global const float4 *bodies, int count,
                    local float4 *tile)
{
    int id = get_local_id(0), size = get_local_size(0);
    float3 self = bodies[get_global_id(0)].xyz, pull = 0;
    for (int first = 0; first < count; first += size) {
        tile[id] = bodies[first + id];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < size; j++) {
            float3 apart = tile[j].xyz - self;
            float inverse = rsqrt(dot(apart, apart) + 0.01f);
            pull += apart * (tile[j].w * inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    pulls[get_global_id(0)] = (float4)(pull / count, 0);
}
