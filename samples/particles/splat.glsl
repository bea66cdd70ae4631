// Adds up the particles' light, and in alpha how much of each pixel they cover. A sum needs no
// sorting, and filters a photograph that has many particles to a pixel.
#ifdef VERTEX

layout(location = 0) in vec4 particle;
layout(location = 1) in vec4 colour;
uniform ivec2 size;
uniform float spacing;
flat out vec4 light;
flat out vec3 spot; // its centre in pixels, and the inverse of its radius

void main()
{
    ivec2 pixel = ivec2(gl_VertexID % size.x, gl_VertexID / size.x);
    vec2 home = vec2(2 * pixel + 1 - size) * vec2(0.5, -0.5) * spacing;
    float strayed = length(particle.xy), loose = smoothstep(0.0, 0.08, strayed);
    gl_Position = project(vec3(home + particle.xy, 0.1 * strayed));

    // A few loose particles glint, as many in a large picture as in a small one.
    float per_spark = max(float(size.x * size.y) / 12000.0, 60.0);
    float spark = random_unit(~uint(gl_VertexID)) * per_spark < 1.0 ? loose : 0.0;
    spark *= 0.3 + 0.7 * pow(random_unit(uint(gl_VertexID) * 7u), 3.0);
    vec3 tint = to_linear(colour.rgb);
    tint *= 1.0 + 2.0 * loose * length(particle.zw);

    float pixels_per_unit = 0.5 * viewport.y * focal.y / gl_Position.w;
    float width = spacing * pixels_per_unit;
    float glint = 0.0042 * spark * spark * pixels_per_unit;
    float radius = clamp(max(width * (1.0 + 0.25 * loose), glint), 1.0, 127.0);
    float share = min(width * width / (radius * radius), 1.0);
    light = colour.a * vec4(tint * share + spark * (2.0 * tint + 1.2 * sqrt(tint)), share);
    spot = vec3((gl_Position.xy / gl_Position.w * 0.5 + 0.5) * viewport, 1.0 / radius);
    gl_PointSize = ceil(2.0 * radius);
}

#else

flat in vec4 light;
flat in vec3 spot;
out vec4 sum;

void main()
{
    // Tents as wide as this add up to one, so that particles at home join into the picture.
    vec2 tent = max(1.0 - abs(gl_FragCoord.xy - spot.xy) * spot.z, 0.0);
    sum = light * tent.x * tent.y;
}

#endif
