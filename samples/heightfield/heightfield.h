#ifndef SAMPLES_HEIGHTFIELD_H
#define SAMPLES_HEIGHTFIELD_H

#include "harness.h"

// The kernel and the shaders have their own SIDE and FREQUENCY.
enum {
    SIDE = 256,
    CELLS = SIDE * SIDE,
    SUBSTEPS = 2
};
#define FREQUENCY 0.22f

struct cell {
    float height, velocity;
};

// What GL draws.
struct surface {
    struct {
        float height, amplitude;
    } cells[CELLS];
    float peak; // the largest amplitude
};

// Fills in CELLS cells, with some rings already spreading.
void first_ripples(struct cell *cells);

// The place and force of the drip in a step: under the pointer while it is down, or else rain.
struct input drip_at(unsigned step);

// Keeps a peak that was read back, to be verified too.
void note_peak(unsigned frame, float peak);

// Replays the run on the CPU, and compares each frame's surface and peak.
void verify_waves(void);

#endif
