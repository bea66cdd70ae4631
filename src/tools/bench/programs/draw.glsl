// Draws a texture texel for pixel, as one triangle.

#ifdef FRAGMENT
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
