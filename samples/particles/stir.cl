// One step of one particle. stir.comp and reference.c do the same.

#define DT (1.0f / 60)
#define DRAG 4.0f   // how fast a particle takes the wind's speed
#define SPRING 9.0f // how hard it is pulled home
#define REACH 0.16f // of the pointer

// Much like sin(2 pi x), but as exact on every device as multiplying is.
float wave(float x)
{
    float t = x - rint(x);
    return 8 * t * (1 - 2 * fabs(t));
}

float random_unit(uint seed)
{
    seed = (seed ^ seed >> 15) * 0x9e3779b1u;
    seed = (seed ^ seed >> 13) * 0x85ebca77u;
    return (float)((seed ^ seed >> 16) & 0xffffffu) / 0x1000000;
}

// Each wave blows along its own crests, so the air swirls and never piles up.
float2 wind(float2 p, float phase)
{
    return (float2)(0.06f, 0.02f) +
           (float2)(-0.06f, 0.15f) * wave(1.0f * p.x + 0.4f * p.y + phase) +
           (float2)(0.15f, 0.06f) * wave(-0.6f * p.x + 1.5f * p.y - 2 * phase) +
           (float2)(0.05f, -0.05f) * wave(2.3f * p.x + 2.3f * p.y + 3 * phase) +
           (float2)(0.015f, 0.025f) * wave(5.0f * p.x - 3.0f * p.y - phase);
}

// A particle is its offset from home and its velocity. `now` is the pointer's place, its strength,
// and the phase of the weather.
kernel void stir(global float4 *particles, int2 size, float spacing, float4 now)
{
    int2 pixel = (int2)((int)get_global_id(0), (int)get_global_id(1));
    if (pixel.x >= size.x)
        return;
    int index = pixel.y * size.x + pixel.x;
    float2 home = convert_float2(2 * pixel + 1 - size) * (float2)(0.5f, -0.5f) * spacing;
    float2 offset = particles[index].xy, velocity = particles[index].zw;

    // A gust crosses the picture, and lifts the lightest particles first.
    float gust = wave(0.27f * home.x + 0.09f * home.y + 2 * now.w);
    float weight = random_unit(index);
    float lift = clamp(2.2f * gust - 1.3f * weight, 0.0f, 1.0f);
    float2 air = lift * (1.25f - 0.7f * weight) * wind(home + offset, now.w);

    float2 away = home + offset - now.xy;
    float closeness = fmax(1 - dot(away, away) / (REACH * REACH), 0.0f);
    float2 force = DRAG * (air - velocity) - SPRING * (1 - 0.97f * lift) * offset +
                   now.z * closeness * closeness * away;

    velocity += DT * force;
    particles[index] = (float4)(offset + DT * velocity, velocity);
}
