// The format and the type in which GL is asked for texels, or given them.
#ifndef CLGL_DRIVER_GL_PIXELS_H
#define CLGL_DRIVER_GL_PIXELS_H

#include "driver/convert.h"
#include "driver/gl/context.h"

struct pixels {
    GLenum format, type;
    struct coding coding; // what those two mean
};

// Red, green, blue and alpha as the layout has them.
struct pixels clgli_plain_pixels(struct layout layout);

// As near as can be to how the format is stored. Every GL takes these, and desktop GL gives them.
struct pixels clgli_stored_pixels(const struct gl *gl, const struct format *format);

// What this GL gives.
struct pixels clgli_readable_pixels(const struct gl *gl, const struct format *format);

#endif
