// Lights the G-buffer by a low sun, the sky and the streets, behind haze. Alpha is the share that
// the haze leaves of what is already in the target.
#ifdef VERTEX

void main()
{
    gl_Position = whole_screen();
}

#else

uniform samplerBuffer tiers;
uniform sampler2D albedos, normals, depths;
out vec4 colour;

const vec3 to_sun = vec3(-0.1498, 0.045, -0.9877);
const vec3 sunlight = vec3(5.0, 1.9, 0.6);

vec3 clear_sky(vec3 ray)
{
    float up = max(ray.y, 0.0), facing = max(0.5 + 0.5 * dot(ray, to_sun), 0.0);
    vec3 low = mix(vec3(0.16, 0.13, 0.24), vec3(0.85, 0.27, 0.13), pow(facing, 9.0));
    vec3 sky = mix(vec3(0.035, 0.085, 0.24), low, exp(-9.0 * up));
    vec3 halo = 0.7 * sunlight * exp(-28.0 * distance(ray, to_sun));
    return sky + halo + vec3(1.2, 0.42, 0.08) * pow(facing, 110.0) * exp(-9.0 * up);
}

float noise(vec2 at)
{
    uint cell = uint(int(floor(at.x)) + 4099 * int(floor(at.y)));
    vec2 share = smoothstep(0.0, 1.0, fract(at));
    return mix(mix(random_unit(cell), random_unit(cell + 1u), share.x),
               mix(random_unit(cell + 4099u), random_unit(cell + 4100u), share.x), share.y);
}

vec3 sky(vec3 ray)
{
    vec2 at = ray.xz / (ray.y + 0.06) * vec2(0.7, 1.1);
    float cloud = 0.0, facing = max(0.5 + 0.5 * dot(ray, to_sun), 0.0);
    for (float size = 0.5; size > 0.02; size *= 0.5, at = mat2(1.7, 1.1, -1.1, 1.7) * at)
        cloud += size * noise(at);
    vec3 edge = vec3(0.42, 0.17, 0.2) + vec3(1.6, 0.55, 0.08) * pow(facing, 24.0);
    vec3 shade = mix(edge, vec3(0.09, 0.07, 0.14) + 0.12 * edge, smoothstep(0.52, 0.75, cloud));
    float cover = smoothstep(0.45, 0.62, cloud) * smoothstep(0.02, 0.1, ray.y);
    return mix(clear_sky(ray), shade, 0.85 * cover) +
           4.0 * sunlight * (1.0 - smoothstep(0.012, 0.015, distance(ray, to_sun)));
}

// Walks the plots that a rising ray crosses, and returns 0 if it meets a tower.
float is_open(vec3 from, vec3 ray)
{
    vec3 pace = 1.0 / (ray + 1e-6);
    vec2 plot = floor(from.xz), turn = sign(pace.xz);
    vec2 next = (plot + max(turn, 0.0) - from.xz) * pace.xz;
    for (int i = 0; i < 24 && max(abs(plot.x + 0.5), abs(plot.y + 0.5)) < 32.0; i++) {
        vec3 start = from - vec3(plot.x + 0.5, 0.0, plot.y + 0.5);
        for (int j = 0; j < 2; j++) {
            vec4 tier = texelFetch(tiers, 3 * int(plot.x + 32.0 + 64.0 * (plot.y + 32.0)) + j);
            vec3 a = (vec3(-tier.x, 0.0, -tier.y) - start) * pace, b = (tier.xzy - start) * pace;
            vec3 enter = min(a, b), leave = max(a, b);
            if (max(max(enter.x, enter.y), max(enter.z, 0.0)) < min(min(leave.x, leave.y), leave.z))
                return 0.0;
        }
        vec2 axis = next.x < next.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
        plot += axis * turn;
        next += axis * abs(pace.xz);
    }
    return 1.0;
}

vec3 shade(vec3 place, vec3 ray, vec3 normal, vec4 albedo)
{
    float facing = dot(normal, to_sun);
    float sun = facing > 0.0 ? is_open(place + 0.01 * normal, to_sun) : 0.0;
    float high = 1.0 - 0.85 * exp(-0.8 * place.y);
    vec3 ambient = high * (vec3(0.07, 0.11, 0.22) * (1.0 + normal.y) + 0.3 * clear_sky(normal));
    vec3 streets = vec3(2.2, 0.75, 0.16) * exp(-5.0 * place.y) * (1.0 - normal.y);
    vec3 mirrored = reflect(ray, normal);
    float mirror = albedo.a * (0.2 + 0.8 * pow(clamp(1.0 + dot(ray, normal), 0.0, 1.0), 4.0));
    float glint = sun * pow(max(dot(mirrored, to_sun), 0.0), 40.0);
    return albedo.rgb * (sun * facing * sunlight + ambient + streets) +
           mirror * (high * clear_sky(mirrored) + glint * sunlight);
}

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 normal = texelFetch(normals, at, 0);
    vec3 ray = view_ray();
    if (normal.a == 0.0) {
        colour = vec4(sky(ray), 0.0);
        return;
    }
    float depth = 0.05 / max(1.0 - texelFetch(depths, at, 0).r, 1e-6);
    float away = normal.a < 0.5 ? eye.y / max(-ray.y, 1e-4) : depth / -dot(ray, camera_axes[2]);
    vec3 place = eye + away * ray;
    vec3 light = shade(place, ray, round(normal.xyz * 2.0 - 1.0), texelFetch(albedos, at, 0));
    float clear = exp(-pow(away / 46.0, 2.6) * (0.55 + exp(-0.6 * place.y)));
    colour = vec4(mix(clear_sky(ray), light, clear), clear);
}

#endif
