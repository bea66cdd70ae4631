// stir.cl on the CPU, for --verify.
#include "particles.h"

#include <stdlib.h>

#define DT (1.0f / 60)
#define DRAG 4.0f
#define SPRING 9.0f
#define REACH 0.16f

// Rounding differs between devices, and the wind stretches the difference until the spring takes
// it back. One missed step changes a velocity in the gust by more than 0.01.
#define TOLERANCE 1e-3f

struct run {
    const struct image *image;
    const struct particle *seen;
};

static inline float wave(float x)
{
    float t = x - rintf(x);
    return 8 * t * (1 - 2 * fabsf(t));
}

static inline void stir(struct particle *p, float home_x, float home_y, float weight,
                        struct input now)
{
    float x = home_x + p->x, y = home_y + p->y;
    float a = wave(1.0f * x + 0.4f * y + now.w), b = wave(-0.6f * x + 1.5f * y - 2 * now.w);
    float c = wave(2.3f * x + 2.3f * y + 3 * now.w), d = wave(5.0f * x - 3.0f * y - now.w);
    float wind_x = 0.06f - 0.06f * a + 0.15f * b + 0.05f * c + 0.015f * d;
    float wind_y = 0.02f + 0.15f * a + 0.06f * b - 0.05f * c + 0.025f * d;

    float gust = wave(0.27f * home_x + 0.09f * home_y + 2 * now.w);
    float lift = clamp(2.2f * gust - 1.3f * weight, 0, 1);
    float carried = lift * (1.25f - 0.7f * weight);
    float spring = SPRING * (1 - 0.97f * lift);

    float away_x = x - now.x, away_y = y - now.y;
    float closeness = clamp(1 - (away_x * away_x + away_y * away_y) / (REACH * REACH), 0, 1);
    float push = now.z * closeness * closeness;

    p->vx += DT * (DRAG * (carried * wind_x - p->vx) - spring * p->x + push * away_x);
    p->vy += DT * (DRAG * (carried * wind_y - p->vy) - spring * p->y + push * away_y);
    p->x += DT * p->vx;
    p->y += DT * p->vy;
}

// Particles do not touch each other, so a row can run through all the frames alone.
static void verify_row(size_t y, void *data)
{
    const struct run *run = data;
    int width = run->image->width, first = (int)y * width;
    float half = spacing_of(run->image) / 2;
    float home_y = (float)(run->image->height - 1 - 2 * (int)y) * half;
    size_t floats = 4 * (size_t)width;
    struct particle *row = allocate((size_t)width, sizeof *row);

    for (unsigned frame = 0; frame < app.frame; frame++) {
        struct input now = recorded_input(frame);
        for (int x = 0; x < width; x++)
            stir(&row[x], (float)(2 * x + 1 - width) * half, home_y,
                 random_unit((uint32_t)(first + x)), now);
        if ((int)y == witnessed_row(run->image) && witnessed(frame))
            compare("a particle's motion", frame, witnessed(frame), (float *)row, floats,
                    TOLERANCE);
    }
    compare("a particle's final motion", app.frame - 1, (const float *)(run->seen + first),
            (float *)row, floats, TOLERANCE);
    free(row);
}

void verify_particles(const struct image *image, const struct particle *seen)
{
    parallel_for((size_t)image->height, verify_row, &(struct run){image, seen});
}
