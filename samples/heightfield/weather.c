// What disturbs the water.
#include "heightfield.h"

#include <string.h>

enum {
    DRIP_FRAMES = 57
}; // four swings

void first_ripples(struct cell *cells)
{
    static const struct {
        float x, y, radius, height;
    } rings[] = {{104, 140, 30, 1.0f}, {160, 108, 40, 0.85f}, {166, 170, 20, 0.8f}};

    memset(cells, 0, CELLS * sizeof *cells);
    for (size_t ring = 0; ring < COUNT(rings); ring++) {
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                float r = hypotf((float)x - rings[ring].x, (float)y - rings[ring].y);
                float off_crest = (r / rings[ring].radius - 1) * 1.6f;
                float size = rings[ring].height * expf(-off_crest * off_crest);
                cells[y * SIDE + x].height += size * cosf(2 * FREQUENCY * r);
                cells[y * SIDE + x].velocity += size * FREQUENCY * sinf(2 * FREQUENCY * r);
            }
        }
    }
}

struct input drip_at(unsigned step)
{
    float age = (float)(step % DRIP_FRAMES);
    float force = 0.11f * sinf(age * SUBSTEPS * FREQUENCY);
    vec3 at = {0};
    if (app.pointer.down && pointer_on_plane(at, (vec3){0, 1, 0}, &at))
        return (struct input){(at.x + 1) * SIDE / 2, (at.z + 1) * SIDE / 2, force, 0};

    uint32_t drip = step / DRIP_FRAMES;
    float angle = 2.4f * (float)(drip % 1000) + 3.9f, radius = 20 + 45 * random_unit(drip + 1);
    return (struct input){0.5f * SIDE + radius * cosf(angle), 0.5f * SIDE + radius * sinf(angle),
                          force * sinf(PI * age / DRIP_FRAMES), 0};
}
