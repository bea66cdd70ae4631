// pyramid.cl as a compute shader. The comments are there.
layout(local_size_x = GROUP_X, local_size_y = GROUP_Y) in;
layout(binding = 0) uniform sampler2D finer;
layout(binding = 0, r32f) uniform writeonly image2D coarser;
uniform int level; // of `finer`

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), size = imageSize(coarser);
    if (any(greaterThanEqual(at, size)))
        return;
    ivec2 edge = textureSize(finer, level) - 1;
    ivec2 last = ivec2(at.x == size.x - 1 ? edge.x : 2 * at.x + 1,
                       at.y == size.y - 1 ? edge.y : 2 * at.y + 1);
    float farthest = 0.0;
    for (int y = 2 * at.y; y <= last.y; y++)
        for (int x = 2 * at.x; x <= last.x; x++)
            farthest = max(farthest, texelFetch(finer, ivec2(x, y), level).r);
    imageStore(coarser, at, vec4(farthest));
}
