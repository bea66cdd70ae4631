// springs.cl as a compute shader. The comments are there.
struct Mass {
    vec4 position;
    vec4 velocity;
};

layout(local_size_x = GROUP_X) in;
layout(std430, binding = 0) readonly buffer Before { Mass before[]; };
layout(std430, binding = 1) writeonly buffer After { Mass after[]; };
layout(std430, binding = 2) readonly buffer Links { int links[]; };
uniform int count;
uniform vec4 hand;

const float DT = 1.0 / 60.0 / 24.0, CELL = 0.05, STIFFNESS = 75000.0, DAMPING = 130.0;
const float GRAVITY = 6.0, AIR_DRAG = 0.7, FRICTION = 0.6;

vec3 pull(vec3 position, vec3 velocity, vec3 held)
{
    vec3 reach = hand.xyz - held, apart = position - held;
    float closeness = max(1.0 - dot(apart, apart) / 0.09, 0.0);
    return reach * (0.25 + 3.0 * closeness * closeness) * 45.0 / (length(reach) + 0.5) -
           4.0 * velocity;
}

void main()
{
    int index = int(gl_GlobalInvocationID.x);
    if (index >= count)
        return;
    vec4 self = before[index].position;
    vec3 position = self.xyz, velocity = before[index].velocity.xyz;

    vec3 force = vec3(0.0, -GRAVITY, 0.0) - AIR_DRAG * velocity;
    for (int direction = 0; direction < 26; direction++) {
        int other = links[direction * count + index];
        if (other < 0)
            continue;
        float rest = CELL * (direction < 6 ? 1.0 : direction < 18 ? 1.4142135 : 1.7320508);
        vec3 span = before[other].position.xyz - position;
        float extent = sqrt(dot(span, span) + 1e-12);
        vec3 along = span / extent;
        float parting = dot(before[other].velocity.xyz - velocity, along);
        force += along * (STIFFNESS * (extent - rest) + DAMPING * parting);
    }
    if (hand.w >= 0.0)
        force += pull(position, velocity, before[int(hand.w)].position.xyz);

    force.xz -= 60.0 * (position.xz - clamp(position.xz, -1.3, 1.3));

    float support = STIFFNESS * max(-position.y - self.w, 0.0);
    force.y += support;
    velocity += DT * force;
    float grip = FRICTION * support * DT;
    velocity.xz *= 1.0 - grip / (grip + length(velocity.xz) + 0.01);

    after[index] = Mass(vec4(position + DT * velocity, self.w), vec4(velocity, 0.0));
}
