// Fills the G-buffer where no tower is: with the ground, its lamps and traffic, or with nothing.
#ifdef VERTEX

void main()
{
    gl_Position = whole_screen();
}

#else

layout(location = 0) out vec3 glow;
layout(location = 1) out vec4 albedo;
layout(location = 2) out vec4 normal;

// Headlights on one side of a street and tail lights on the other, as in a long exposure.
vec3 traffic(float across, float pixel)
{
    float from_middle = fract(across + 0.5) - 0.5, width = 0.012 + pixel;
    vec2 lanes = (vec2(from_middle) - vec2(-0.04, 0.04)) / width;
    vec2 light = exp(-lanes * lanes) * 0.012 / width;
    return light.x * vec3(3.0, 2.2, 1.2) + light.y * vec3(2.5, 0.2, 0.08);
}

void main()
{
    vec3 ray = view_ray();
    vec2 place = eye.xz - ray.xz * eye.y / min(ray.y, -1e-4);
    vec2 pixel = fwidth(place);
    bool in_town = ray.y < 0.0 && max(abs(place.x), abs(place.y)) < 32.2;
    vec3 lamps = vec3(0.3, 0.11, 0.02) + traffic(place.x, pixel.x) + traffic(place.y, pixel.y);
    glow = in_town ? lamps : vec3(0.0);
    albedo = vec4(0.06, 0.06, 0.07, 0.0);
    normal = vec4(0.5, 1.0, 0.5, ray.y < 0.0 ? 1.0 / 3.0 : 0.0);
}

#endif
