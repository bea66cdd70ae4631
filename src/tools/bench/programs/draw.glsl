// Draws a texture texel for pixel, as one triangle. With COMPUTE, does the same without the
// rasteriser, down to the exclusive or with the canvas.

#if defined(COMPUTE)
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 0, rgba8) uniform image2D canvas;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(at, imageSize(canvas)))) {
        uint mixed = packUnorm4x8(imageLoad(canvas, at)) ^ packUnorm4x8(texelFetch(picture, at, 0));
        imageStore(canvas, at, unpackUnorm4x8(mixed));
    }
}
#elif defined(FRAGMENT)
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 colour;

void main()
{
    colour = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
}
#else
void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
#endif
