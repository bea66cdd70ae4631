// Running the library's compute shaders in the middle of the application's state.
#ifndef CLGL_DRIVER_GL_COMPUTE_H
#define CLGL_DRIVER_GL_COMPUTE_H

#include "driver/gl/context.h"

enum {
    COMPUTE_BINDINGS = 3, // what the library's own shaders use
    MAX_COMPUTE_BINDINGS = 64,
    SHADER_STAGES = 6,
    MAX_SUBROUTINE_UNIFORMS = 1024,
};

// What a dispatch disturbs.
struct compute_state {
    GLuint program;
    bool feedback_running;
    GLuint storage, binding_count;
    struct {
        GLint name;
        GLint64 start, size;
    } bindings[MAX_COMPUTE_BINDINGS];
    GLint subroutine_counts[SHADER_STAGES];
    GLuint subroutines[SHADER_STAGES][MAX_SUBROUTINE_UNIFORMS];
};

// `defines` go between the version line, which this adds, and the source.
clgl_status clgli_compute_build(const struct gl *gl, const char *defines, const char *source,
                                GLuint *program);
// The source is the vertex shader with VERTEX_SHADER defined, and the fragment shader without.
clgl_status clgli_compute_build_draw(const struct gl *gl, const char *defines, const char *source,
                                     GLuint *program);

// Makes the program current. Fails if the application's could not be put back.
clgl_status clgli_compute_begin(const struct gl *gl, GLuint program, struct compute_state *state);
// The same for a program that uses so many storage bindings, from 0.
clgl_status clgli_compute_begin_with(const struct gl *gl, GLuint program, GLuint binding_count,
                                     struct compute_state *state);
void clgli_compute_end(const struct gl *gl, const struct compute_state *state);

#endif
