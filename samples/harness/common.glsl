// Comes before every .glsl file of the samples.
uniform vec3 eye;
uniform mat3 camera_axes; // right, up and back
uniform vec2 focal;
uniform vec2 viewport; // in pixels

vec4 project(vec3 world)
{
    const float nearest = 0.05;
    vec3 seen = (world - eye) * camera_axes;
    return vec4(seen.xy * focal, -seen.z - 2.0 * nearest, -seen.z);
}

// From 0 up to 1.
float random_unit(uint seed)
{
    seed = (seed ^ seed >> 15) * 0x9e3779b1u;
    seed = (seed ^ seed >> 13) * 0x85ebca77u;
    return float((seed ^ seed >> 16) & 0xffffffu) / 16777216.0;
}

vec3 to_linear(vec3 colour)
{
    return pow(colour, vec3(2.2));
}

#ifdef VERTEX

// One triangle that covers the screen.
vec4 whole_screen()
{
    return vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}

#else

// From -1 to 1.
vec2 screen_position()
{
    return gl_FragCoord.xy / viewport * 2.0 - 1.0;
}

vec3 view_ray()
{
    return normalize(camera_axes * vec3(screen_position() / focal, -1.0));
}

vec3 backdrop()
{
    vec2 from_glow = screen_position() - vec2(0.0, 0.2);
    return vec3(0.002, 0.0025, 0.005) + vec3(0.006, 0.009, 0.02) * exp(-dot(from_glow, from_glow));
}

// From linear light to the screen. Highlights roll off, and noise hides the bands in gradients.
vec4 to_screen(vec3 light)
{
    const float knee = 0.8;
    vec3 over = max(light - knee, 0.0);
    light = clamp(light, 0.0, knee) + (1.0 - knee) * over / (over + 1.0 - knee);
    float noise = random_unit(uint(gl_FragCoord.y) * 8192u + uint(gl_FragCoord.x)) - 0.5;
    return vec4(pow(light, vec3(1.0 / 2.2)) + noise / 255.0, 1.0);
}

#endif
