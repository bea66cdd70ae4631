// What the parts of clgl-deferred share. The kernels and shaders repeat the sizes that they need.
#ifndef SAMPLES_DEFERRED_H
#define SAMPLES_DEFERRED_H

#include "harness.h"

enum {
    SIDE = 64, // of the city, in plots of one unit with a tower on each
    TOWERS = SIDE * SIDE,
    TIERS = 3,
    TOWER_VERTICES = TIERS * 5 * 6,
    METER_WIDTH = 64,
    METER_HEIGHT = 36,
};

// Boxes that stand on each other at the middle of a plot, the widest first.
struct tower {
    struct tier {
        float half_x, half_z, top, unused;
    } tiers[TIERS];
};

// What the host reads back.
struct summary {
    uint32_t vertices, instances, first_vertex, first_instance; // for glDrawArraysIndirect
    float light, weight; // the sums of the meter's two channels
    uint32_t padding[2];
};

// What a step leaves for the draw.
struct results {
    struct summary summary;
    uint32_t visible[TOWERS]; // the first `instances` count, in any order
};

// The rows that take a point to its clip coordinates x, y and w.
struct projection {
    struct input rows[3];
};

// The renderer's textures, which have the size of the window.
struct targets {
    GLuint hdr, albedo, normals, depth;
    int width, height;
};

// city.c
const struct tower *city(void);

// render.c, which knows nothing of clgl. `results` is the GL buffer of a struct results.
void start_renderer(GLuint results);
GLuint tower_buffer(void);
struct targets create_targets(void); // and draws to them from now on
void delete_targets(struct targets old);
void draw_occluders(void);
void draw_scene(void);
void develop(float exposure, GLuint pyramid);

// reference.c, for --verify
void start_record(struct targets of);
void restart_record(void);
void record_step(struct projection projection, GLuint pyramid, GLuint results);
void record_summary(unsigned frame, struct summary summary);
void verify_steps(void);

// The size of a level of the pyramid, where level 0 is half that of the picture.
static inline int level_size(int size, unsigned level)
{
    return size >> (level + 1) ? size >> (level + 1) : 1;
}

#endif
