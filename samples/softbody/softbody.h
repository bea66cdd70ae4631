#ifndef SAMPLES_SOFTBODY_H
#define SAMPLES_SOFTBODY_H

#include "harness.h"
#include "mesh.h"

// The kernel and the compute shader have their own copies of these.
enum {
    SUBSTEPS = 24,
    DIRECTIONS = 26
};
#define CELL 0.05f
#define DT (1.0f / 60 / SUBSTEPS)
#define GRAVITY 6.0f
#define AIR_DRAG 0.7f

struct mass {
    vec3 position;
    float clearance; // from the skin
    vec3 velocity;
    float unused;
};

// Where a vertex of the skin sits in the lattice.
struct anchor {
    int32_t masses[8]; // the corners of its cell, with x changing fastest
    vec3 within;       // from 0 to 1
    vec3 normal;
    float height; // at rest, which picks the colour
};

struct lattice {
    int count;
    struct mass *masses;    // as they are dropped
    int32_t *links;         // DIRECTIONS rows of `count`
    struct anchor *anchors; // one for each vertex
};

struct lattice build_lattice(const struct mesh *mesh);
void free_lattice(struct lattice *lattice);

void start_scene(const struct mesh *mesh, const struct lattice *lattice);
void draw_scene(GLuint masses);

// The pointer's place, and in w the mass that it holds, or -1.
struct input follow_hand(GLuint masses, int count);

// Times `run`, which must leave its result in `masses`, with each work-group size, and keeps the
// fastest.
void tune(struct program *springs, void (*reset)(void), void (*run)(int substeps),
          clgl_object *masses);

// Advances the masses by one frame.
void step_on_cpu(const struct lattice *lattice, struct mass *masses, struct input hand);

// Steps from each frame that GL saw to the next on the CPU, and compares every mass.
void verify_springs(const struct lattice *lattice);

#endif
