#ifndef SAMPLES_PARTICLES_H
#define SAMPLES_PARTICLES_H

#include "harness.h"
#include "image.h"

struct particle {
    float x, y; // from home
    float vx, vy;
};

// From one home to the next. The picture's longer side runs from -1 to 1.
static inline float spacing_of(const struct image *image)
{
    return 2 / (float)(image->width > image->height ? image->width : image->height);
}

// The row that --verify follows through every frame.
static inline int witnessed_row(const struct image *image)
{
    return image->height / 2;
}

struct image paint_sunset(void);

// Replays the run on the CPU, and compares every particle.
void verify_particles(const struct image *image, const struct particle *seen);

#endif
