// --tune: which work-group size is fastest differs from device to device.
#include "softbody.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BATCH = 2 * SUBSTEPS,
    TRIES = 4
}; // the first try also pays for compiling

static double best_seconds(void (*reset)(void), void (*run)(int substeps))
{
    double best = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        reset();
        finish_all();
        double start = seconds_now();
        run(BATCH);
        finish_all();
        best = fmin(best, seconds_now() - start);
    }
    return best;
}

// A size that is quick because it does not do the work must not win.
static void check_fell(clgl_object *buffer, unsigned size)
{
    float speed = GRAVITY / AIR_DRAG * (1 - powf(1 - AIR_DRAG * DT, BATCH));
    struct mass *masses = read_buffer(clgl_gl_name(buffer), clgl_size(buffer));
    for (size_t i = 0; i < clgl_size(buffer) / sizeof *masses; i++)
        if (!(fabsf(masses[i].velocity.y + speed) < GRAVITY * DT / 2))
            die("with work-groups of %u, mass %zu does not fall as it should", size, i);
    free(masses);
}

void tune(struct program *springs, void (*reset)(void), void (*run)(int substeps),
          clgl_object *masses)
{
    unsigned fastest = 0;
    double least = INFINITY;
    printf("work-group size   us per substep (%d in one hand-off)\n", BATCH);
    for (unsigned size = 16; size <= 1024; size *= 2) {
        if (!set_group(springs, size, 1)) {
            printf("%15u   too large for this device\n", size);
            continue;
        }
        double seconds = best_seconds(reset, run);
        check_fell(masses, size);
        printf("%15u   %.2f\n", size, seconds / BATCH * 1e6);
        if (seconds < least) {
            least = seconds;
            fastest = size;
        }
    }
    if (fastest && set_group(springs, fastest, 1))
        printf("fastest work-group size: %u\n", fastest);
}
