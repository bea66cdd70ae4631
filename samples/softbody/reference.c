// springs.cl on the CPU, for --verify.
//
// A bouncing body is chaotic: over a whole run, two correct devices drift apart. So each frame is
// checked by itself, starting from what GL saw in the frame before.
#include "softbody.h"

#include <stdlib.h>
#include <string.h>

#define STIFFNESS 75000.0f
#define DAMPING 130.0f
#define FRICTION 0.6f

// Stiff springs turn a position's last bit into up to 2e-4 of velocity. A missed substep in free
// fall is 4e-3.
#define TOLERANCE 2e-3f

static vec3 spring_forces(const struct lattice *lattice, const struct mass *masses, int index)
{
    vec3 force = sub((vec3){0, -GRAVITY, 0}, scale(masses[index].velocity, AIR_DRAG));
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int other = lattice->links[direction * lattice->count + index];
        if (other < 0)
            continue;
        float rest = CELL * (direction < 6 ? 1.0f : direction < 18 ? 1.4142135f : 1.7320508f);
        vec3 span = sub(masses[other].position, masses[index].position);
        float extent = sqrtf(dot(span, span) + 1e-12f);
        vec3 along = scale(span, 1 / extent);
        float parting = dot(sub(masses[other].velocity, masses[index].velocity), along);
        force = add(force, scale(along, STIFFNESS * (extent - rest) + DAMPING * parting));
    }
    return force;
}

static vec3 pull(struct mass mass, vec3 held, vec3 hand)
{
    vec3 reach = sub(hand, held), apart = sub(mass.position, held);
    float closeness = fmaxf(1 - dot(apart, apart) / 0.09f, 0);
    float strength = (0.25f + 3 * closeness * closeness) * 45 / (length(reach) + 0.5f);
    return sub(scale(reach, strength), scale(mass.velocity, 4));
}

static struct mass next_mass(const struct lattice *lattice, const struct mass *masses, int index,
                             struct input hand)
{
    struct mass mass = masses[index];
    vec3 force = spring_forces(lattice, masses, index), p = mass.position;
    if (hand.w >= 0)
        force =
            add(force, pull(mass, masses[(int)hand.w].position, (vec3){hand.x, hand.y, hand.z}));
    float support = STIFFNESS * fmaxf(-p.y - mass.clearance, 0);
    force = add(force, (vec3){-60 * (p.x - clamp(p.x, -1.3f, 1.3f)), support,
                              -60 * (p.z - clamp(p.z, -1.3f, 1.3f))});

    vec3 v = add(mass.velocity, scale(force, DT));
    float grip = FRICTION * support * DT;
    float slip = 1 - grip / (grip + sqrtf(v.x * v.x + v.z * v.z) + 0.01f);
    mass.velocity = (vec3){v.x * slip, v.y, v.z * slip};
    mass.position = add(p, scale(mass.velocity, DT));
    return mass;
}

void step_on_cpu(const struct lattice *lattice, struct mass *masses, struct input hand)
{
    struct mass *both[] = {masses, allocate((size_t)lattice->count, sizeof *masses)};
    for (int substep = 0; substep < SUBSTEPS; substep++)
        for (int i = 0; i < lattice->count; i++)
            both[!(substep % 2)][i] = next_mass(lattice, both[substep % 2], i, hand);
    free(both[1]);
}

static void verify_frame(size_t index, void *data)
{
    const struct lattice *lattice = data;
    unsigned frame = (unsigned)index;
    const struct mass *start = frame ? witnessed(frame - 1) : lattice->masses;
    if (!start || !witnessed(frame))
        return;
    size_t size = (size_t)lattice->count * sizeof *start;
    struct mass *masses = memcpy(allocate(size, 1), start, size);
    step_on_cpu(lattice, masses, recorded_input(frame));
    compare("a mass's motion", frame, witnessed(frame), (const float *)masses, size / sizeof(float),
            TOLERANCE);
    free(masses);
}

void verify_springs(const struct lattice *lattice)
{
    parallel_for(app.frame, verify_frame, (void *)lattice);
}
