// meter.cl as a compute shader. The comments are there.
layout(local_size_x = GROUP_X, local_size_y = GROUP_Y) in;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 0, rg32f) uniform writeonly image2D readings;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    ivec2 pixel = (2 * at + 1) * textureSize(picture, 0) / (2 * imageSize(readings));
    float light = dot(texelFetch(picture, pixel, 0).rgb, vec3(0.21, 0.72, 0.07));
    float weight = texelFetch(normals, pixel, 0).a > 0.0 ? 1.0 : 0.5;
    imageStore(readings, at, vec4(weight * log2(light + 0.001), weight, 0.0, 1.0));
}
