// Exposes the HDR target, with bloom from its mipmaps. A corner shows levels of the depth pyramid.
#ifdef VERTEX

void main()
{
    gl_Position = whole_screen();
}

#else

uniform sampler2D picture, pyramid;
uniform float exposure;
out vec4 colour;

vec3 bloom(vec2 at)
{
    vec3 sum = vec3(0.0);
    for (float level = 2.0; level <= 6.0; level++) {
        vec2 reach = 0.6 * exp2(level) / viewport;
        for (int i = 0; i < 4; i++)
            sum += textureLod(picture, at + reach * (vec2(i & 1, i >> 1) * 2.0 - 1.0), level).rgb;
    }
    return sum / 20.0;
}

// Each panel has a coarser level, the first about 128 texels wide. What is near is bright.
vec3 pyramid_at(vec2 at, int panel)
{
    ivec2 size = textureSize(pyramid, 0);
    int level = max(int(log2(float(max(size.x, size.y)))) - 7 + panel * (5 - panel) / 2, 0);
    float depth = texelFetch(pyramid, ivec2(at * vec2(max(size >> level, 1))), level).r;
    return mix(vec3(0.05, 0.06, 0.12), vec3(1.0, 0.85, 0.7), min(180.0 * (1.0 - depth), 1.0));
}

void main()
{
    vec2 at = gl_FragCoord.xy / viewport, centred = screen_position();
    vec3 light = mix(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, bloom(at), 0.16);
    light *= 0.115 * exposure * (1.0 - 0.15 * dot(centred, centred));
    colour = to_screen(1.0 - exp(-light * (1.0 + 1.5 * light / (light + 0.15)) * 0.62));

    vec2 inset = (at - vec2(0.675, 0.02)) / 0.105;
    if (all(lessThan(abs(inset - vec2(1.5, 0.5)), vec2(1.5, 0.5))))
        colour = vec4(pyramid_at(vec2(fract(inset.x), inset.y), int(inset.x)), 1.0);
}

#endif
