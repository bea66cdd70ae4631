// grow.cl on the CPU, for --verify.
#include "dilate.h"

#include <stdlib.h>
#include <string.h>

struct pair {
    struct image before, after;
};

static int brightness(struct pixel pixel)
{
    return 54 * pixel.r + 183 * pixel.g + 19 * pixel.b;
}

static void grow_row(size_t row, void *data)
{
    const struct pair *pair = data;
    const struct pixel *before = pair->before.pixels;
    int width = pair->before.width, height = pair->before.height, y = (int)row;
    for (int x = 0; x < width; x++) {
        struct pixel darkest = before[y * width + x];
        int least = brightness(darkest);
        darkest.a = (uint8_t)(darkest.a + (darkest.a < 255));
        // At an edge the devices read a pixel twice, which cannot change what wins.
        for (int v = y > 0 ? y - 1 : 0; v <= y + 1 && v < height; v++) {
            for (int u = x > 0 ? x - 1 : 0; u <= x + 1 && u < width; u++) {
                struct pixel neighbour = before[v * width + u];
                if (brightness(neighbour) < least) {
                    least = brightness(neighbour);
                    darkest = (struct pixel){neighbour.r, neighbour.g, neighbour.b, 0};
                }
            }
        }
        pair->after.pixels[y * width + x] = darkest;
    }
}

void verify_dilation(const struct image *start, unsigned steps_per_frame, const struct pixel *seen)
{
    struct pair pair = {new_image(start->width, start->height),
                        new_image(start->width, start->height)};
    size_t bytes = pixel_count(start) * sizeof *seen;
    memcpy(pair.before.pixels, start->pixels, bytes);
    for (unsigned frame = 0; frame < app.frame; frame++) {
        for (unsigned i = 0; i < steps_per_frame; i++) {
            parallel_for((size_t)start->height, grow_row, &pair);
            pair = (struct pair){pair.after, pair.before};
        }
        if (witnessed(frame))
            compare_bytes("a pixel's channel", frame, witnessed(frame),
                          pair.before.pixels + start->height / 2 * start->width,
                          (size_t)start->width * sizeof *seen);
    }
    compare_bytes("a pixel's final channel", app.frame - 1, seen, pair.before.pixels, bytes);
    free(pair.before.pixels);
    free(pair.after.pixels);
}
