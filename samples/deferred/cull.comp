// cull.cl as a compute shader, which can sample any level and so runs once. The comments are there.
layout(local_size_x = GROUP_X, local_size_y = GROUP_Y) in;
layout(binding = 0) uniform sampler2D depths;
layout(std430, binding = 0) readonly buffer Tiers { vec4 tiers[]; };
layout(std430, binding = 1) buffer Results { uint vertices, instances, rest[6], visible[]; };
uniform ivec2 size;
uniform vec4 rows[3];

const int side = 64;
const float nearest = 0.05;

void main()
{
    int tower = int(gl_GlobalInvocationID.x);
    vec2 middle = vec2(tower % side, tower / side) - float(side - 1) / 2.0;
    vec4 base = tiers[3 * tower];
    vec2 low = vec2(1e30), high = vec2(-1e30);
    float closest = 1e30, furthest = -1e30;
    for (int i = 0; i < 8; i++) {
        vec4 corner = vec4(middle.x + ((i & 1) != 0 ? base.x : -base.x),
                           (i & 2) != 0 ? tiers[3 * tower + 2].z : 0.0,
                           middle.y + ((i & 4) != 0 ? base.y : -base.y), 1.0);
        float w = dot(rows[2], corner);
        vec2 seen = vec2(dot(rows[0], corner), dot(rows[1], corner)) / max(w, nearest);
        low = min(low, seen);
        high = max(high, seen);
        closest = min(closest, w);
        furthest = max(furthest, w);
    }
    if (furthest < nearest || min(high.x, high.y) < -1.0 || max(low.x, low.y) > 1.0)
        return;

    vec2 pixels = vec2(size);
    ivec2 first = ivec2(clamp((low + 1.0) / 2.0 * pixels, vec2(0.0), pixels - 1.0));
    ivec2 last = ivec2(clamp((high + 1.0) / 2.0 * pixels, vec2(0.0), pixels - 1.0));
    int level = findMSB(max(last.x - first.x, last.y - first.y) >> 4) + 1;
    ivec2 edge = max(size >> (level + 1), 1) - 1;
    first = min(first >> (level + 1), edge);
    last = min(last >> (level + 1), edge);
    float farthest = 0.0;
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++)
            farthest = max(farthest, texelFetch(depths, ivec2(x, y), level).r);
    if (1.0 - nearest / max(closest, nearest) <= farthest + 1e-6)
        visible[atomicAdd(instances, 1u)] = uint(tower);
}
