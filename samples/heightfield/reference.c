// wave.cl on the CPU, for --verify.
#include "heightfield.h"

#include <stdlib.h>

#define TENSION 0.25f
#define DRIP_RADIUS 7.0f

// The equation is linear and damped, so rounding errors stay small. One missed step moves the
// water by some 0.1.
#define TOLERANCE 2e-4f

static struct reading {
    unsigned frame;
    float peak;
} * readings;
static size_t reading_count, reading_room;

void note_peak(unsigned frame, float peak)
{
    if (frame == 0)
        reading_count = 0;
    readings = make_room(readings, &reading_room, reading_count, sizeof *readings);
    readings[reading_count++] = (struct reading){frame, peak};
}

static struct cell next_cell(const struct cell *cells, int x, int y, struct input drip)
{
    const struct cell *cell = &cells[y * SIDE + x];
    float around = cell[x > 0 ? -1 : 0].height + cell[x < SIDE - 1 ? 1 : 0].height +
                   cell[y > 0 ? -SIDE : 0].height + cell[y < SIDE - 1 ? SIDE : 0].height;
    vec3 from_drip = {(float)x - drip.x, (float)y - drip.y, 0};
    vec3 from_centre = {(float)x * (2.0f / SIDE) - 1, (float)y * (2.0f / SIDE) - 1, 0};
    float closeness = clamp(1 - dot(from_drip, from_drip) / (DRIP_RADIUS * DRIP_RADIUS), 0, 1);
    float beach = clamp(dot(from_centre, from_centre) - 0.7f, 0, 2);
    float damping = 0.002f + 0.5f * beach * beach;
    float change = TENSION * (around - 4 * cell->height) - damping * cell->velocity -
                   1e-4f * cell->height + drip.z * closeness * closeness;
    float velocity = cell->velocity + change;
    return (struct cell){cell->height + velocity, velocity};
}

static void show(const struct cell *cells, struct surface *surface)
{
    surface->peak = 0;
    for (int i = 0; i < CELLS; i++) {
        float amplitude = length((vec3){cells[i].height, cells[i].velocity / FREQUENCY, 0});
        surface->cells[i].height = cells[i].height;
        surface->cells[i].amplitude = amplitude;
        surface->peak = amplitude > surface->peak ? amplitude : surface->peak;
    }
}

void verify_waves(void)
{
    struct cell(*cells)[CELLS] = allocate(2, sizeof *cells);
    struct surface *surface = allocate(1, sizeof *surface);
    size_t next = 0;
    first_ripples(cells[0]);
    for (unsigned frame = 0; frame < app.frame; frame++) {
        struct input drip = recorded_input(frame);
        for (int substep = 0; substep < SUBSTEPS; substep++)
            for (int i = 0; i < CELLS; i++)
                cells[!(substep % 2)][i] = next_cell(cells[substep % 2], i % SIDE, i / SIDE, drip);
        show(cells[0], surface);
        if (witnessed(frame))
            compare("the water's height", frame, witnessed(frame), (const float *)surface,
                    2 * CELLS + 1, TOLERANCE);
        if (next < reading_count && readings[next].frame == frame)
            compare("the peak read back", frame, &readings[next++].peak, &surface->peak, 1,
                    TOLERANCE);
    }
    free(surface);
    free(cells);
    free(readings);
}
