// Draws a texture texel for pixel, as one triangle. With COMPUTE, does the same without the
// rasteriser, down to the exclusive or with the canvas. With PAINT, is bench_paint as a shader.
// INT and UINT are for integer formats. formats.h says how a texel holds a word.

#if defined(INT)
#define TYPED(name) i##name
#elif defined(UINT)
#define TYPED(name) u##name
#else
#define TYPED(name) name
#define FLOAT
#endif

#if defined(PAINT) || defined(COMPUTE) || defined(FRAGMENT)
layout(location = 0) uniform uvec4 top;
layout(location = 1) uniform uint stamp;
const uvec4 shifts = uvec4(0u, 8u, 16u, 24u);
#endif

#if defined(COMPUTE) || defined(FRAGMENT)
layout(binding = 0) uniform TYPED(sampler2D) picture;
#ifdef FLOAT
layout(location = 2) uniform bool is_srgb;
#endif

uint word_at(ivec2 at)
{
    TYPED(vec4) texel = texelFetch(picture, at, 0);
#ifdef FLOAT
    // GL has decoded the stored bytes, which are what the kernel wrote.
    if (is_srgb)
        texel.rgb = mix(1.055 * pow(texel.rgb, vec3(1.0 / 2.4)) - 0.055, 12.92 * texel.rgb,
                        lessThan(texel.rgb, vec3(0.0031308)));
    texel = texel * vec4(top) + 0.5;
#endif
    uvec4 parts = ((uvec4(texel) ^ (uvec4(stamp) >> shifts)) & top) << shifts;
    return parts.r | parts.g | parts.b | parts.a;
}
#endif

#if defined(PAINT)
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform writeonly TYPED(image2D) picture;

void main()
{
    uvec2 at = gl_GlobalInvocationID.xy, size = uvec2(imageSize(picture));
    uint word = ((at.y * size.x + at.x) * 0x9e3779b1u) ^ stamp;
    TYPED(vec4) texel = TYPED(vec4)((uvec4(word) >> shifts) & top);
#ifdef FLOAT
    texel /= vec4(max(top, 1u));
#endif
    if (all(lessThan(at, size)))
        imageStore(picture, ivec2(at), texel);
}
#elif defined(COMPUTE)
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba8) uniform image2D canvas;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(at, imageSize(canvas))))
        imageStore(canvas, at, unpackUnorm4x8(packUnorm4x8(imageLoad(canvas, at)) ^ word_at(at)));
}
#elif defined(FRAGMENT)
layout(location = 0) out vec4 colour;

void main()
{
    colour = unpackUnorm4x8(word_at(ivec2(gl_FragCoord.xy)));
}
#else
void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
#endif
