// The surface as a grid of triangle strips, coloured by its height as a share of the peak.
const int SIDE = 256;

#ifdef VERTEX

uniform samplerBuffer surface;
out vec3 world, normal;
out float level;

const float TALL = 0.014;

float height(ivec2 at)
{
    at = clamp(at, 0, SIDE - 1);
    return texelFetch(surface, 2 * (at.y * SIDE + at.x)).x;
}

void main()
{
    ivec2 at = ivec2(gl_VertexID % SIDE, gl_VertexID / SIDE);
    vec2 place = vec2(at) * 2.0 / float(SIDE) - 1.0;
    vec2 fall = vec2(height(at - ivec2(1, 0)) - height(at + ivec2(1, 0)),
                     height(at - ivec2(0, 1)) - height(at + ivec2(0, 1)));

    // The peak comes straight from the reduction: the CPU has no part in it.
    float peak = max(texelFetch(surface, 2 * SIDE * SIDE).x, 1e-6);
    level = height(at) / peak;
    world = vec3(place.x, TALL * height(at), place.y);
    normal = vec3(TALL * fall.x, 4.0 / float(SIDE), TALL * fall.y);
    gl_Position = project(world);
}

#else

in vec3 world, normal;
in float level;
out vec4 colour;

vec3 scale(float t)
{
    vec3 tint = mix(vec3(0.002, 0.004, 0.03), vec3(0.003, 0.03, 0.11), smoothstep(-0.6, 0.05, t));
    tint = mix(tint, vec3(0.01, 0.42, 0.52), smoothstep(0.0, 0.25, t));
    tint = mix(tint, vec3(1.0, 0.62, 0.16), smoothstep(0.18, 0.5, t));
    return mix(tint, vec3(1.4, 1.1, 0.8), smoothstep(0.5, 1.0, t));
}

void main()
{
    vec3 n = normalize(normal), ray = normalize(world - eye), mirrored = reflect(ray, n);
    const vec3 sun = vec3(-0.45, 0.6, -0.66);
    float fresnel = 0.03 + 0.97 * pow(1.0 - min(abs(dot(n, ray)), 1.0), 5.0);
    float glare = max(dot(mirrored, sun), 0.0);
    vec3 light = scale(level) * (0.55 + 0.7 * max(dot(n, vec3(-0.6, 0.7, 0.39)), 0.0)) +
                 fresnel * vec3(0.12, 0.18, 0.5) +
                 vec3(1.0, 0.8, 0.7) * (0.5 * pow(glare, 200.0) + 0.02 * pow(glare, 10.0));
    float fade = smoothstep(0.6, 0.99, length(world.xz));
    colour = to_screen(mix(backdrop(), light, (1.0 - fade) * (1.0 - fade)));
}

#endif
