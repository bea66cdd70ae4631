// Rays bounce among spheres until they miss, or meet a matt one.

#define BOUNCES 4

typedef struct {
    float4 shape;  // a centre and a radius, each from 0 to 1
    float4 finish; // a colour, and how well it mirrors
} sphere;

float3 centre_of(sphere ball)
{
    return (ball.shape.xyz - 0.5f) * 8 + (float3)(0, 0, 9);
}

// The index of the nearest sphere that the ray meets, or -1.
int trace(global const sphere *spheres, int count, float3 from, float3 along, float *nearest)
{
    int hit = -1;
    *nearest = INFINITY;
    for (int i = 0; i < count; i++) {
        float3 to_centre = centre_of(spheres[i]) - from;
        float radius = 0.4f + spheres[i].shape.w, ahead = dot(to_centre, along);
        float inside = radius * radius - dot(to_centre, to_centre) + ahead * ahead;
        if (inside < 0)
            continue;
        float distance = ahead - sqrt(inside);
        if (distance > 0.01f && distance < *nearest) {
            *nearest = distance;
            hit = i;
        }
    }
    return hit;
}

kernel void render(global float4 *pixels, global const sphere *spheres, int count, int side)
{
    int x = get_global_id(0), y = get_global_id(1);
    const float3 sun = (float3)(0.48f, 0.8f, -0.36f);
    float3 from = 0, along = normalize((float3)((float)x / side - 0.5f, (float)y / side - 0.5f, 1));
    float3 colour = 0, share = 1;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        float distance;
        int hit = trace(spheres, count, from, along, &distance);
        if (hit < 0) {
            colour += share * (0.5f + 0.4f * along.y);
            break;
        }
        from += distance * along;
        float3 normal = normalize(from - centre_of(spheres[hit]));
        float4 finish = spheres[hit].finish;
        if (dot(normal, sun) > 0 && trace(spheres, count, from, sun, &distance) < 0)
            colour += share * finish.xyz * dot(normal, sun);
        if (finish.w < 0.3f)
            break;
        share *= finish.xyz * finish.w;
        along -= 2 * dot(along, normal) * normal;
    }
    pixels[y * side + x] = (float4)(colour, 1);
}
