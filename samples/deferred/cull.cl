// Lists the towers that may show: those whose nearest corner is no farther than all that the
// pyramid has where they would be drawn. A tower is tested at the first level where it spans at
// most nine texels a side. A level is an image of its own to CL, so this runs once for each, and
// takes only that level's towers. cull.comp and reference.c do the same.

#define SIDE 64
#define NEAREST 0.05f // as in common.glsl
#define INSTANCES 1   // words of struct results
#define VISIBLE 8

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void cull(read_only image2d_t depths, int level, int2 size, float4 to_x, float4 to_y,
                 float4 to_w, global const float4 *tiers, global uint *results)
{
    int tower = get_global_id(0);
    float2 middle = (float2)((float)(tower % SIDE), (float)(tower / SIDE)) - (SIDE - 1) / 2.0f;
    float4 base = tiers[3 * tower];
    float2 low = INFINITY, high = -INFINITY;
    float closest = INFINITY, furthest = -INFINITY;
    for (int i = 0; i < 8; i++) {
        float4 corner = (float4)(middle.x + (i & 1 ? base.x : -base.x),
                                 i & 2 ? tiers[3 * tower + 2].z : 0.0f,
                                 middle.y + (i & 4 ? base.y : -base.y), 1.0f);
        float w = dot(to_w, corner);
        float2 seen = (float2)(dot(to_x, corner), dot(to_y, corner)) / fmax(w, NEAREST);
        low = fmin(low, seen);
        high = fmax(high, seen);
        closest = fmin(closest, w);
        furthest = fmax(furthest, w);
    }
    if (furthest < NEAREST || any(high < -1.0f) || any(low > 1.0f))
        return;

    float2 pixels = convert_float2(size);
    int2 first = convert_int2(clamp((low + 1) / 2 * pixels, (float2)(0), pixels - 1));
    int2 last = convert_int2(clamp((high + 1) / 2 * pixels, (float2)(0), pixels - 1));
    if (level != 32 - clz(max(last.x - first.x, last.y - first.y) >> 4))
        return;
    first = min(first >> (level + 1), get_image_dim(depths) - 1);
    last = min(last >> (level + 1), get_image_dim(depths) - 1);
    float farthest = 0;
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++)
            farthest = fmax(farthest, read_imagef(depths, nearest, (int2)(x, y)).x);
    // The margin keeps a tower from hiding itself.
    if (1 - NEAREST / fmax(closest, NEAREST) <= farthest + 1e-6f)
        results[VISIBLE + atomic_inc(results + INSTANCES)] = tower;
}
