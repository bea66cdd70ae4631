// One substep of one mass. springs.comp and reference.c do the same.
//
// Each mass gathers the forces of its own springs and writes only itself. Every spring is thus
// worked out twice, and in return there are no atomics and the result is the same on every run.

#define DT (1.0f / 60 / 24)
#define CELL 0.05f
#define STIFFNESS 75000.0f
#define DAMPING 130.0f
#define GRAVITY 6.0f
#define AIR_DRAG 0.7f
#define FRICTION 0.6f

struct mass {
    float4 position; // w is how far the mass is from the skin, and so may sink into the floor
    float4 velocity;
};

// The hand pulls on the whole body a little, and hardest near the mass that it holds.
float3 pull(float3 position, float3 velocity, float3 held, float3 hand)
{
    float3 reach = hand - held, apart = position - held;
    float closeness = fmax(1 - dot(apart, apart) / 0.09f, 0.0f);
    return reach * (0.25f + 3 * closeness * closeness) * 45 / (length(reach) + 0.5f) - 4 * velocity;
}

// `links` has a row for each of the 26 directions: 6 along edges, 12 across faces, 8 across the
// cell. A missing neighbour is -1. `hand` is a place and the mass that it holds, or -1.
kernel void springs(global const struct mass *before, global struct mass *after,
                    global const int *links, int count, float4 hand)
{
    int index = get_global_id(0);
    if (index >= count)
        return;
    float4 self = before[index].position;
    float3 position = self.xyz, velocity = before[index].velocity.xyz;

    float3 force = (float3)(0.0f, -GRAVITY, 0.0f) - AIR_DRAG * velocity;
    for (int direction = 0; direction < 26; direction++) {
        int other = links[direction * count + index];
        if (other < 0)
            continue;
        float rest = CELL * (direction < 6 ? 1.0f : direction < 18 ? 1.4142135f : 1.7320508f);
        float3 span = before[other].position.xyz - position;
        float extent = sqrt(dot(span, span) + 1e-12f);
        float3 along = span / extent;
        float parting = dot(before[other].velocity.xyz - velocity, along);
        force += along * (STIFFNESS * (extent - rest) + DAMPING * parting);
    }
    if (hand.w >= 0)
        force += pull(position, velocity, before[(int)hand.w].position.xyz, hand.xyz);

    // A soft fence keeps the body in view.
    force.xz -= 60 * (position.xz - clamp(position.xz, -1.3f, 1.3f));

    float support = STIFFNESS * fmax(-position.y - self.w, 0.0f);
    force.y += support;
    velocity += DT * force;
    float grip = FRICTION * support * DT;
    velocity.xz *= 1 - grip / (grip + length(velocity.xz) + 0.01f);

    after[index].position = (float4)(position + DT * velocity, self.w);
    after[index].velocity = (float4)(velocity, 0.0f);
}
