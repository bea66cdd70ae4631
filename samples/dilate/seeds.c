// The picture for a run without --image: coloured specks on pale paper.
#include "dilate.h"

enum {
    WIDTH = 640,
    HEIGHT = 360,
    SEEDS = 150
};

static vec3 seed_colour(float hue, float shade)
{
    static const vec3 stops[] = {
        {1.0f, 0.72f, 0.20f},  {0.96f, 0.36f, 0.24f}, {0.80f, 0.20f, 0.50f},
        {0.36f, 0.28f, 0.76f}, {0.10f, 0.52f, 0.80f}, {0.12f, 0.76f, 0.68f},
    };
    float along = clamp(hue * 5, 0, 4.999f);
    return scale(mix(stops[(int)along], stops[(int)along + 1], along - floorf(along)), shade);
}

struct image scatter_seeds(void)
{
    struct image image = new_image(WIDTH, HEIGHT);
    for (size_t i = 0; i < pixel_count(&image); i++)
        image.pixels[i] = opaque_pixel((vec3){0.95f, 0.92f, 0.86f});

    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        float x = random_unit(5 * seed), size = random_unit(5 * seed + 1);
        float y = 0.5f + 0.2f * sinf(6 * x) +
                  0.5f * (random_unit(5 * seed + 2) - random_unit(5 * seed + 1000));
        vec3 colour = seed_colour(x + 0.3f * (random_unit(5 * seed + 3) - 0.5f),
                                  0.7f + 0.3f * random_unit(5 * seed + 4));
        int radius = 1 + (int)(4 * size * size);
        for (int v = -radius; v <= radius; v++) {
            for (int u = -radius; u <= radius; u++) {
                int column = (int)(x * WIDTH) + u, row = (int)(y * HEIGHT) + v;
                if (column >= 0 && column < WIDTH && row >= 0 && row < HEIGHT)
                    image.pixels[row * WIDTH + column] = opaque_pixel(colour);
            }
        }
    }
    return image;
}
