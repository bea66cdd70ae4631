// grow.cl as a compute shader. The comments are there.
layout(local_size_x = GROUP_X, local_size_y = GROUP_Y) in;
layout(binding = 0) uniform sampler2D before;
layout(binding = 0, rgba8) uniform writeonly image2D after;

ivec4 load(ivec2 at, ivec2 size)
{
    return ivec4(texelFetch(before, clamp(at, ivec2(0), size - 1), 0) * 255.0 + 0.5);
}

int brightness(ivec4 pixel)
{
    return 54 * pixel.r + 183 * pixel.g + 19 * pixel.b;
}

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), size = textureSize(before, 0);
    if (at.x >= size.x || at.y >= size.y)
        return;
    ivec4 darkest = load(at, size);
    darkest.a = min(darkest.a + 1, 255);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            ivec4 neighbour = load(at + ivec2(x, y), size);
            if (brightness(neighbour) < brightness(darkest))
                darkest = ivec4(neighbour.rgb, 0);
        }
    }
    imageStore(after, at, vec4(darkest) / 255.0);
}
