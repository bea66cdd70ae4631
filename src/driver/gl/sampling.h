// Letting a shader reach one level of a texture as it is stored, whatever its parameters are.
#ifndef CLGL_DRIVER_GL_SAMPLING_H
#define CLGL_DRIVER_GL_SAMPLING_H

#include "driver/gl/context.h"

enum {
    MAX_SAMPLING_CHANGES = 10,
};

struct sampling {
    GLenum target;
    GLuint before;
    GLint lod; // the level, as a shader counts
    bool refused;
    size_t count;
    struct {
        GLenum name;
        GLint value;
    } saved[MAX_SAMPLING_CHANGES];
};

// Why no shader may reach the image, or NULL.
const char *clgli_sampling_obstacle(const struct gl *gl, GLuint name, const struct shape *shape);

// Binds the texture to the active unit, complete and with no swizzle. Returns NULL, or why that
// cannot be done; clgli_sampling_end follows even then.
const char *clgli_sampling_begin(const struct gl *gl, GLuint name, const struct shape *shape,
                                 struct sampling *sampling);
void clgli_sampling_end(const struct gl *gl, const struct sampling *sampling);

#endif
