// wave.cl as a compute shader. The comments are there.
layout(local_size_x = GROUP_X, local_size_y = GROUP_Y) in;
layout(std430, binding = 0) readonly buffer Before { vec2 before[]; };
layout(std430, binding = 1) writeonly buffer After { vec2 after[]; };
layout(std430, binding = 2) writeonly buffer Shown { vec2 shown[]; };
uniform vec4 drip;

const int SIDE = 256;
const float TENSION = 0.25, FREQUENCY = 0.22, DRIP_RADIUS = 7.0;

void main()
{
    int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y), index = y * SIDE + x;
    float height = before[index].x, velocity = before[index].y;
    float around = before[y * SIDE + max(x - 1, 0)].x + before[y * SIDE + min(x + 1, SIDE - 1)].x +
                   before[max(y - 1, 0) * SIDE + x].x + before[min(y + 1, SIDE - 1) * SIDE + x].x;

    vec2 from_drip = vec2(x, y) - drip.xy;
    float closeness = max(1.0 - dot(from_drip, from_drip) / (DRIP_RADIUS * DRIP_RADIUS), 0.0);

    vec2 from_centre = vec2(x, y) * (2.0 / float(SIDE)) - 1.0;
    float beach = max(dot(from_centre, from_centre) - 0.7, 0.0);
    float damping = 0.002 + 0.5 * beach * beach;

    velocity += TENSION * (around - 4.0 * height) - damping * velocity - 1e-4 * height +
                drip.z * closeness * closeness;
    height += velocity;
    after[index] = vec2(height, velocity);
    shown[index] = vec2(height, length(vec2(height, velocity / FREQUENCY)));
}
