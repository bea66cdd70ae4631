// Turns the sums of splat.glsl into the picture.
#ifdef VERTEX

void main()
{
    gl_Position = whole_screen();
}

#else

uniform sampler2D sums;
out vec4 colour;

void main()
{
    vec4 sum = texelFetch(sums, ivec2(gl_FragCoord.xy), 0);
    // A cover near one counts as one, or the grid of particles would beat against the pixels.
    float cover = min(sum.a / 0.85, 1.0), crowding = max(sum.a - 1.2, 0.0);
    vec3 light = sum.rgb / max(sum.a, 0.85) * (1.0 + 0.6 * sqrt(crowding + 0.25) - 0.3);
    colour = to_screen(light + backdrop() * (1.0 - cover));
}

#endif
