// Shows the texture as a relief, in which a pixel stands higher the longer it has had its colour.
#ifdef VERTEX

void main()
{
    gl_Position = whole_screen();
}

#else

uniform sampler2D picture;
uniform vec2 half_size;
uniform float steps; // so far, up to 255: the age of what has never changed
out vec4 colour;

vec4 texel(vec2 at)
{
    return texelFetch(picture, clamp(ivec2(at), ivec2(0), textureSize(picture, 0) - 1), 0);
}

// How far the ground rises towards a neighbour of the same colour. A darker one stands on top.
float rise(vec4 here, vec4 there)
{
    float darker = dot(here.rgb - there.rgb, vec3(0.21, 0.72, 0.07));
    return here.rgb == there.rgb ? clamp((there.a - here.a) * 255.0, -1.0, 1.0)
                                 : clamp(30.0 * darker, -1.0, 1.0);
}

vec3 shade(vec2 place)
{
    if (any(greaterThan(abs(place), half_size)))
        return backdrop();
    vec2 at = (place / half_size * vec2(0.5, -0.5) + 0.5) * vec2(textureSize(picture, 0));
    vec4 here = texel(at);
    vec2 x = vec2(1.0, 0.0), y = vec2(0.0, 1.0);
    vec2 slope = 0.5 * vec2(rise(here, texel(at + x)) - rise(here, texel(at - x)),
                            rise(here, texel(at + y)) - rise(here, texel(at - y)));
    float age = here.a * 255.0;
    float grown = age < steps - 0.5 ? 1.0 : 0.0;
    float ledge = mod(age + 0.5, 6.0) < 1.0 ? 0.25 : 0.0;
    float terrace = 1.0 + grown * (0.35 * age / steps - 0.15 + ledge);
    return to_linear(here.rgb) * terrace * exp(dot(slope, vec2(0.25, 0.55)));
}

void main()
{
    vec3 ray = view_ray();
    float away = -eye.z / ray.z;
    vec2 place = eye.xy + away * ray.xy, across = dFdx(place) / 8.0, down = dFdy(place) / 8.0;
    vec3 light = shade(place + across + 3.0 * down) + shade(place + 3.0 * across - down) +
                 shade(place - across - 3.0 * down) + shade(place - 3.0 * across + down);
    colour = to_screen(away > 0.0 ? light / 4.0 : backdrop());
}

#endif
