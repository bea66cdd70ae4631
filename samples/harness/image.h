// Pictures, as 8-bit RGBA with the top row first.
#ifndef SAMPLES_IMAGE_H
#define SAMPLES_IMAGE_H

#include "vec3.h"

#include <stddef.h>
#include <stdint.h>

#define IMAGE_HELP "a PNG or JPEG of up to 64 megapixels and 16384 a side"

struct pixel {
    uint8_t r, g, b, a;
};

struct image {
    int width, height;
    struct pixel *pixels; // the owner frees them
};

// Reads a PNG or JPEG, turned as its EXIF orientation says. Dies with the cause if it cannot.
struct image load_image(const char *path);

// An image that is all zeros.
struct image new_image(int width, int height);

// From red, green and blue between 0 and 1.
struct pixel opaque_pixel(vec3 colour);

static inline size_t pixel_count(const struct image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

#endif
