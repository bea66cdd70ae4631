// The work in a texture's round: a kernel paints a pattern, and GL draws it onto a canvas. Each
// picture differs by a stamp, and draws are combined by exclusive or, so that the canvas remembers
// one stale frame for good.
#ifndef CLGL_BENCH_PICTURE_H
#define CLGL_BENCH_PICTURE_H

#include "run.h"

// A texture of the run's size and format.
GLuint picture_make_texture(const struct run *run);

// A framebuffer for the run's draws.
bool picture_make_canvas(struct run *run, GLsizei width, GLsizei height);

// Builds the GL program that draws, and the canvas.
bool picture_open(struct run *run);

// What the next picture differs by.
uint32_t picture_next_stamp(struct run *run);

// Paint the current texture. For `read-write`, a kernel first inspects the last picture.
bool picture_paint_in_cl(struct run *run);
bool picture_paint_in_gl(struct run *run);

// Enqueues a kernel that notes whether CL's image holds the last picture.
bool picture_inspect(struct run *run);

// Draws the current texture. If it is `still`, it holds the first picture, and the shader makes
// the next of that.
void picture_draw(struct run *run, bool still);

// Whether every inspection passed, and every pixel of the canvas shows all the pictures, each once.
bool picture_check(struct run *run);

#endif
