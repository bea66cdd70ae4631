// Draws one instance for each tower in the list, into the G-buffer.
#ifdef VERTEX

layout(location = 0) in uint tower;
uniform samplerBuffer tiers;
flat out uint seed;
flat out vec3 facing;
flat out vec4 tier;
out vec3 place; // from the middle of the plot

void main()
{
    const vec3 faces[] = vec3[](vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1),
                                vec3(0, 1, 0));
    const vec2 corners[] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1),
                                  vec2(-1, 1));
    int index = 3 * int(tower) + gl_VertexID / 30;
    float bottom = gl_VertexID < 30 ? 0.0 : texelFetch(tiers, index - 1).z;
    seed = tower * 4096u;
    tier = texelFetch(tiers, index);
    facing = faces[gl_VertexID / 6 % 5];
    vec3 up = facing.y > 0.0 ? vec3(0, 0, 1) : vec3(0, 1, 0);
    vec2 corner = corners[gl_VertexID % 6];
    vec3 unit = facing + corner.x * cross(up, facing) + corner.y * up;
    place = vec3(unit.x * tier.x, unit.y > 0.0 ? tier.z : bottom, unit.z * tier.y);
    gl_Position = project(place + vec3(tower % 64u, 0, tower / 64u) - vec3(31.5, 0, 31.5));
}

#else

flat in uint seed;
flat in vec3 facing;
flat in vec4 tier;
in vec3 place;
layout(location = 0) out vec3 glow;
layout(location = 1) out vec4 albedo; // and how much it mirrors
layout(location = 2) out vec4 normal; // and the material: 0 for sky, 1 for street, 3 for tower

float dice(uint which)
{
    return random_unit(seed + which);
}

// How much of a pixel lies in the middle `share` of each unit.
vec2 stripes(vec2 at, vec2 share, vec2 pixel)
{
    vec2 edge = clamp((share / 2.0 - abs(fract(at) - 0.5)) / pixel + 0.5, 0.0, 1.0);
    return mix(edge, share, smoothstep(0.3, 0.8, pixel));
}

void main()
{
    bool glassy = dice(1u) < 0.4;
    float half_width = facing.x != 0.0 ? tier.y : tier.x;
    float bays = max(floor(half_width * (22.0 + 12.0 * dice(2u))), 1.0);
    vec2 at = vec2(((facing.x != 0.0 ? place.z : place.x) / half_width + 1.0) / 2.0 * bays,
                   place.y * 13.0);
    vec2 pixel = max(fwidth(at), 1e-4);
    vec2 pane = stripes(at, glassy ? vec2(0.88, 0.7) : vec2(0.55, 0.55), pixel);
    bool wall = facing.y == 0.0 && half_width > 0.06;
    float window = wall && place.y < tier.z - 0.04 ? pane.x * pane.y : 0.0;

    // Some floors are busier than others.
    uint storey = 16u + 32u * uint(at.y);
    uint room = storey + 1u + uint(at.x) + (facing.x != 0.0 ? 15u : 0u);
    float busy = (0.04 + 0.4 * dice(3u) * dice(3u)) * (dice(storey) < 0.12 ? 3.0 : 0.8);
    float lit = dice(room) < busy ? 0.3 + dice(room + 2048u) : 0.0;
    lit = mix(lit, 0.8 * min(busy, 1.0), smoothstep(0.6, 1.5, max(pixel.x, pixel.y)));
    vec3 lamp = dice(4u) < 0.78 ? vec3(1.0, 0.52, 0.18) : vec3(0.55, 0.8, 1.0);
    glow = 1.5 * window * lit * lamp;
    if (tier.x < 0.02 && place.y > tier.z - 0.05)
        glow = vec3(14.0, 0.4, 0.2); // a mast's beacon
    if (wall && tier.z > 3.0 && dice(5u) < 0.3 && place.y > tier.z - 0.03)
        glow = dice(6u) < 0.5 ? vec3(0.3, 2.0, 3.0) : vec3(3.5, 1.8, 0.6);

    vec3 stone = mix(vec3(0.5, 0.36, 0.27), vec3(0.42, 0.45, 0.5), dice(7u)) * (0.5 + dice(8u));
    vec3 surface = facing.y > 0.0 ? 0.5 * stone : glassy ? 0.3 * stone : stone;
    albedo = vec4(mix(surface, vec3(0.02, 0.035, 0.05), window), window);
    normal = vec4(facing * 0.5 + 0.5, 1.0);
}

#endif
