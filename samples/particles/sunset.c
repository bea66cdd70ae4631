// The picture for a run without --image: ridges under a setting sun.
#include "particles.h"

enum {
    WIDTH = 1024,
    HEIGHT = 576,
    RIDGES = 5
};

// All places are in heights of the picture, from its bottom left corner.
static vec3 sky(float x, float y)
{
    static const vec3 stops[] = {
        {1.0f, 0.80f, 0.38f},  {1.0f, 0.47f, 0.27f},  {0.83f, 0.22f, 0.45f},
        {0.36f, 0.17f, 0.58f}, {0.08f, 0.24f, 0.55f}, {0.02f, 0.38f, 0.55f},
    };
    float from_sun = hypotf(x - 0.62f, y - 0.56f);
    float along = clamp(6.2f * (y - 0.45f) + 1.3f * from_sun, 0, 4.999f);
    vec3 colour = mix(stops[(int)along], stops[(int)along + 1], along - floorf(along));
    colour = mix(colour, (vec3){1, 0.8f, 0.45f}, 0.9f * expf(-7 * from_sun));
    return mix(colour, (vec3){1, 0.96f, 0.8f}, clamp((0.11f - from_sun) * HEIGHT, 0, 1));
}

static float ridge_top(int ridge, float x)
{
    float top = 0.40f - 0.085f * (float)ridge, size = 0.1f;
    x = 2.2f * x + 7.3f * (float)ridge + 3;
    for (int octave = 0; octave < 6; octave++) {
        float left = random_unit((uint32_t)x), right = random_unit((uint32_t)x + 1);
        top += size * (left + (right - left) * (x - floorf(x)));
        x *= 2.1f;
        size *= 0.5f;
    }
    return top;
}

struct image paint_sunset(void)
{
    static const vec3 rock[RIDGES] = {
        {0.80f, 0.30f, 0.42f}, {0.52f, 0.20f, 0.48f}, {0.25f, 0.17f, 0.50f},
        {0.07f, 0.22f, 0.45f}, {0.02f, 0.17f, 0.28f},
    };
    static const vec3 mist[RIDGES] = {
        {1.0f, 0.62f, 0.40f},  {0.95f, 0.40f, 0.50f}, {0.55f, 0.38f, 0.80f},
        {0.15f, 0.58f, 0.78f}, {0.05f, 0.52f, 0.55f},
    };
    struct image image = new_image(WIDTH, HEIGHT);
    for (int column = 0; column < WIDTH; column++) {
        float x = (float)column / HEIGHT, tops[RIDGES];
        for (int ridge = 0; ridge < RIDGES; ridge++)
            tops[ridge] = ridge_top(ridge, x);
        for (int row = 0; row < HEIGHT; row++) {
            float y = 1 - (float)row / HEIGHT;
            vec3 colour = sky(x, y);
            for (int ridge = 0; ridge < RIDGES; ridge++) {
                float depth = tops[ridge] - y;
                colour = mix(colour, mix(rock[ridge], mist[ridge], clamp(5 * depth, 0, 1)),
                             clamp(depth * HEIGHT, 0, 1));
            }
            image.pixels[row * WIDTH + column] = opaque_pixel(colour);
        }
    }
    return image;
}
