// The body as the lamp sees it, the body, or the floor.
const int SHADOW = 0, BODY = 1, FLOOR = 2;
uniform int part;

// Its axes: two across the beam, and one towards the lamp.
const mat3 LAMP = mat3(0.6, 0.0, 0.8, 0.68, 0.5268, -0.51, -0.4214, 0.85, 0.3161);

vec3 from_lamp(vec3 point)
{
    return (point - vec3(0.0, 0.5, 0.0)) * LAMP * vec3(0.4, 0.4, -0.2);
}

#ifdef VERTEX

layout(location = 0) in ivec4 back_masses;
layout(location = 1) in ivec4 front_masses;
layout(location = 2) in vec3 within;
layout(location = 3) in vec4 at_rest; // the normal and the height
uniform samplerBuffer masses;
out vec3 world, normal;
out float height;

mat4x3 corners(ivec4 four)
{
    return mat4x3(texelFetch(masses, 2 * four.x).xyz, texelFetch(masses, 2 * four.y).xyz,
                  texelFetch(masses, 2 * four.z).xyz, texelFetch(masses, 2 * four.w).xyz);
}

// The vertex follows the eight corners of its cell, and its normal follows the cell's axes.
void follow_cell()
{
    mat4x3 back = corners(back_masses), front = corners(front_masses);
    mat4x3 slice = back + (front - back) * within.z;
    vec2 t = within.xy, s = 1.0 - t;
    vec4 weights = vec4(s.x * s.y, t.x * s.y, s.x * t.y, t.x * t.y);
    vec3 x = slice * vec4(-s.y, s.y, -t.y, t.y), y = slice * vec4(-s.x, -t.x, s.x, t.x);
    vec3 z = (front - back) * weights;
    world = slice * weights;
    normal = mat3(cross(y, z), cross(z, x), cross(x, y)) * at_rest.xyz * 400.0;
}

void main()
{
    follow_cell();
    height = at_rest.w;
    if (part == FLOOR) {
        float angle = 2.0944 * float(gl_VertexID);
        world = 9.0 * vec3(cos(angle), 0.0, sin(angle));
        normal = vec3(0.0, 1.0, 0.0);
    }
    gl_Position = part == SHADOW ? vec4(from_lamp(world), 1.0) : project(world);
}

#else

uniform sampler2DShadow shadow;
in vec3 world, normal;
in float height;
out vec4 colour;

float lit_share(vec3 point, float blur)
{
    const int TAPS = 12;
    vec3 at = from_lamp(point) * 0.5 + 0.5;
    float sum = 0.0, turn = 6.283 * fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698)));
    vec2 spoke = vec2(cos(turn), sin(turn));
    for (int i = 0; i < TAPS; i++) {
        spoke = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * spoke; // by the golden angle
        vec2 offset = spoke * blur * sqrt((float(i) + 0.5) / float(TAPS));
        sum += textureLod(shadow, vec3(at.xy + offset, min(at.z, 0.999)), 0.0);
    }
    return sum / float(TAPS);
}

vec3 shade_floor(float lit)
{
    vec2 to_line = abs(fract(world.xz * 4.0 + 0.5) - 0.5) / (fwidth(world.xz) * 4.0);
    float line = 1.0 - min(min(to_line.x, to_line.y), 1.0);
    float pool = exp(-0.55 * dot(world.xz, world.xz));
    vec3 light = vec3(0.012, 0.02, 0.04) + lit * vec3(0.07, 0.10, 0.15);
    return mix(backdrop(), light * (1.0 + 0.45 * line), pool);
}

vec3 shade_body(vec3 n, float lit)
{
    vec3 tint = mix(vec3(0.80, 0.05, 0.14), vec3(1.0, 0.42, 0.07), smoothstep(-0.5, 0.45, height));
    vec3 ray = normalize(world - eye), mirrored = reflect(ray, n);
    float facing = dot(n, LAMP[2]), grazing = 1.0 - clamp(-dot(n, ray), 0.0, 1.0);
    float open_sky = (0.55 + 0.45 * n.y) * (0.5 + 0.5 * smoothstep(0.0, 0.25, world.y));

    // Light that has passed through the body reddens its shadows.
    vec3 light = tint * (lit * max(facing, 0.0) * vec3(0.95, 0.9, 0.8) +
                         open_sky * vec3(0.16, 0.17, 0.3) + tint * (0.09 + 0.06 * facing));
    float glare = max(dot(mirrored, LAMP[2]), 0.0);
    light += lit * (0.7 * smoothstep(0.95, 0.985, glare) + 0.06 * pow(glare, 8.0));
    float rim = smoothstep(0.2, 0.9, dot(mirrored, vec3(0.7, 0.35, -0.62)));
    return light + vec3(0.2, 0.4, 0.8) * (0.02 + pow(grazing, 4.0)) * (0.1 + rim);
}

void main()
{
    colour = vec4(0.0);
    if (part == SHADOW)
        return;
    // Files wind their faces either way, and some vertices have no normal.
    vec3 face = normalize(cross(dFdx(world), dFdy(world)));
    vec3 n = normalize(normal * (dot(normal, face) < 0.0 ? -1.0 : 1.0) + 0.001 * face);
    float lit = part == FLOOR ? lit_share(world, 0.009) : lit_share(world + 0.025 * n, 0.003);
    colour = to_screen(part == FLOOR ? shade_floor(lit) : shade_body(n, lit));
}

#endif
