// One step of the wave equation. wave.comp and reference.c do the same.

#ifndef SIDE
#define SIDE 256
#endif
#define TENSION 0.25f     // the square of the waves' speed, in cells a step
#define FREQUENCY 0.22f   // of the drips, in radians a step
#define DRIP_RADIUS 7.0f

// A cell is a height and a velocity. `shown` gets the height, and the amplitude: the height that
// the wave there swings to. `drip` is a place and a force.
kernel void wave(global const float2 *before, global float2 *after, global float2 *shown,
                 float4 drip)
{
    int x = get_global_id(0), y = get_global_id(1), index = y * SIDE + x;
    float height = before[index].x, velocity = before[index].y;
    float around = before[y * SIDE + max(x - 1, 0)].x + before[y * SIDE + min(x + 1, SIDE - 1)].x +
                   before[max(y - 1, 0) * SIDE + x].x + before[min(y + 1, SIDE - 1) * SIDE + x].x;

    float2 from_drip = (float2)((float)x, (float)y) - drip.xy;
    float closeness = fmax(1 - dot(from_drip, from_drip) / (DRIP_RADIUS * DRIP_RADIUS), 0.0f);

    // A beach round the pool swallows the waves.
    float2 from_centre = (float2)((float)x, (float)y) * (2.0f / SIDE) - 1;
    float beach = fmax(dot(from_centre, from_centre) - 0.7f, 0.0f);
    float damping = 0.002f + 0.5f * beach * beach;

    velocity += TENSION * (around - 4 * height) - damping * velocity - 1e-4f * height +
                drip.z * closeness * closeness;
    height += velocity;
    after[index] = (float2)(height, velocity);
    shown[index] = (float2)(height, length((float2)(height, velocity / FREQUENCY)));
}
