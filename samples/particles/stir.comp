// stir.cl as a compute shader. The comments are there.
layout(local_size_x = GROUP_X, local_size_y = GROUP_Y) in;
layout(std430, binding = 0) buffer Band { vec4 particles[]; }; // the rows from first_row on

uniform ivec2 size;
uniform int first_row;
uniform float spacing;
uniform vec4 now;

const float DT = 1.0 / 60.0, DRAG = 4.0, SPRING = 9.0, REACH = 0.16;

float wave(float x)
{
    float t = x - roundEven(x);
    return 8.0 * t * (1.0 - 2.0 * abs(t));
}

float random_unit(uint seed)
{
    seed = (seed ^ seed >> 15) * 0x9e3779b1u;
    seed = (seed ^ seed >> 13) * 0x85ebca77u;
    return float((seed ^ seed >> 16) & 0xffffffu) / 16777216.0;
}

vec2 wind(vec2 p, float phase)
{
    return vec2(0.06, 0.02) +
           vec2(-0.06, 0.15) * wave(1.0 * p.x + 0.4 * p.y + phase) +
           vec2(0.15, 0.06) * wave(-0.6 * p.x + 1.5 * p.y - 2.0 * phase) +
           vec2(0.05, -0.05) * wave(2.3 * p.x + 2.3 * p.y + 3.0 * phase) +
           vec2(0.015, 0.025) * wave(5.0 * p.x - 3.0 * p.y - phase);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, first_row);
    if (pixel.x >= size.x)
        return;
    int index = pixel.y * size.x + pixel.x, in_band = index - first_row * size.x;
    vec2 home = vec2(2 * pixel + 1 - size) * vec2(0.5, -0.5) * spacing;
    vec2 offset = particles[in_band].xy, velocity = particles[in_band].zw;

    float gust = wave(0.27 * home.x + 0.09 * home.y + 2.0 * now.w);
    float weight = random_unit(uint(index));
    float lift = clamp(2.2 * gust - 1.3 * weight, 0.0, 1.0);
    vec2 air = lift * (1.25 - 0.7 * weight) * wind(home + offset, now.w);

    vec2 away = home + offset - now.xy;
    float closeness = max(1.0 - dot(away, away) / (REACH * REACH), 0.0);
    vec2 force = DRAG * (air - velocity) - SPRING * (1.0 - 0.97 * lift) * offset +
                 now.z * closeness * closeness * away;

    velocity += DT * force;
    particles[in_band] = vec4(offset + DT * velocity, velocity);
}
