// A tube round a trefoil knot.
#include "mesh.h"
#include "util.h"

enum {
    RINGS = 240,
    ROUND = 32
};

static vec3 spine(float t)
{
    vec3 upright = {sinf(t) + 2 * sinf(2 * t), 2 * cosf(2 * t) - cosf(t), -1.5f * sinf(3 * t)};
    return scale(add(upright, (vec3){0, -0.47f, 0}), 0.144f);
}

struct mesh tie_knot(void)
{
    struct mesh mesh = {0};
    for (uint32_t ring = 0; ring < RINGS; ring++) {
        float t = 2 * PI * (float)ring / RINGS;
        vec3 forward = normalize(sub(spine(t + 0.01f), spine(t - 0.01f)));
        vec3 side = normalize(cross(forward, (vec3){0, 0, 1})), up = cross(forward, side);
        for (uint32_t i = 0; i < ROUND; i++) {
            float angle = 2 * PI * (float)i / ROUND;
            vec3 normal = add(scale(side, cosf(angle)), scale(up, sinf(angle)));
            add_vertex(&mesh, (struct vertex){add(spine(t), scale(normal, 0.1f)), normal});

            uint32_t here = ring * ROUND, next = (ring + 1) % RINGS * ROUND, j = (i + 1) % ROUND;
            add_triangle(&mesh, here + i, here + j, next + j);
            add_triangle(&mesh, here + i, next + j, next + i);
        }
    }
    return mesh;
}
