// Kernels and shaders. Each is built from embedded text, and again whenever its file is saved.
#ifndef SAMPLES_PROGRAM_H
#define SAMPLES_PROGRAM_H

#include "util.h"

#include <glad/gl.h>

struct program;

// `file` is the path under samples/, and its ending says what `text` is:
//
//   .cl     OpenCL C with one kernel
//   .comp   a compute shader, without its #version line
//   .glsl   a vertex and a fragment shader, told apart by `#ifdef VERTEX`, after common.glsl
//
// The harness owns the program.
struct program *load_program(const char *file, const char *text);

// Sets the work-group size, which a compute shader knows as GROUP_X and GROUP_Y. Until then it is
// 64 by 1. Returns false, and changes nothing, if the device cannot run so large a group.
bool set_group(struct program *program, unsigned x, unsigned y);

struct argument {
    size_t size;
    const void *value;
};

#define ARG(variable) ((struct argument){sizeof(variable), &(variable)})

// Both run enough whole groups to cover `width` by `height` items. `launch` enqueues a kernel on
// the bridge's queue; `dispatch` runs a compute shader that is in use.
void launch(struct program *program, size_t width, size_t height, const struct argument *arguments,
            size_t count);
void dispatch(const struct program *program, size_t width, size_t height);

// Puts a shader in use. A .glsl one gets the uniforms of common.glsl, and an empty vertex array.
void use_program(const struct program *program);

// The location of a uniform of the shader in use.
GLint uniform(const char *name);

// Binds a 2D texture to a unit, and leaves unit 0 active.
void bind_texture(unsigned unit, GLuint texture);

// Draws the one triangle of common.glsl's `whole_screen`, without a depth test.
void draw_whole_screen(void);

#endif
