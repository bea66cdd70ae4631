#ifndef SAMPLES_DILATE_H
#define SAMPLES_DILATE_H

#include "harness.h"
#include "image.h"

struct image scatter_seeds(void);

// Replays the run on the CPU from `start`, and compares every pixel, and in each frame the middle
// row.
void verify_dilation(const struct image *start, unsigned steps_per_frame, const struct pixel *seen);

#endif
