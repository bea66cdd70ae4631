// Copies a range between two buffers, two vectors to an invocation. The library adds #version.
layout(local_size_x = 128) in;

layout(std430, binding = 0) restrict readonly buffer Source { uvec4 source[]; };
layout(std430, binding = 1) restrict writeonly buffer Target { uvec4 target[]; };

layout(location = 0) uniform uint count;

void main()
{
    uint first = gl_WorkGroupID.x * 256u + gl_LocalInvocationID.x;
    uint second = first + 128u;
    if (second < count) {
        // Both loads are in flight before the first store.
        uvec4 a = source[first];
        uvec4 b = source[second];
        target[first] = a;
        target[second] = b;
    } else if (first < count) {
        target[first] = source[first];
    }
}
