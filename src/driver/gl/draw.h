// Drawing in the middle of the application's state, so that each fragment is stored as it is.
#ifndef CLGL_DRIVER_GL_DRAW_H
#define CLGL_DRIVER_GL_DRAW_H

#include "driver/gl/context.h"

enum {
    MAX_DRAW_SWITCHES = 48,
};

struct draw_state {
    size_t flipped_count;
    GLenum flipped[MAX_DRAW_SWITCHES];
    GLuint vertex_array, own_vertex_array;
    GLfloat viewport[4];
    GLboolean colour_mask[4];
    GLint depth_mask, depth_function, polygon_mode[2], clamp;
    bool narrow_depth_range;
    GLdouble depth_range[2];
};

// NULL, or what the application has going on that rules a draw out.
const char *clgli_draw_obstacle(const struct gl *gl);

// Enables what is disabled, and the reverse.
void clgli_flip(const struct gl *gl, GLenum name);

// For one colour buffer, or for depth. The program and the framebuffer are the caller's.
void clgli_draw_begin(const struct gl *gl, uint32_t width, uint32_t height,
                      struct draw_state *state);
void clgli_draw_end(const struct gl *gl, const struct draw_state *state);

#endif
