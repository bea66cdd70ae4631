// The work in a round, which is the same for every method.
#ifndef CLGL_BENCH_FRAME_H
#define CLGL_BENCH_FRAME_H

#include "run.h"

// Builds the run's GL program, and a texture's canvas.
bool frame_open(struct run *run);

// frame_open, and GL objects of the run's own, as an application would make them.
bool frame_open_with_objects(struct run *run);

// For a buffer: GL's step, acquire, kernels, release, once for each hand-off. For a texture:
// acquire, kernel, release, draw.
bool frame_round(struct run *run);
bool frame_check(struct run *run);

// The parts of a round, on the current object: GL's step or draw, and all the kernels.
void frame_gl_work(struct run *run);
bool frame_kernels(struct run *run);

// The `launch` of every method that uses OpenCL.
bool frame_launch_cl(struct run *run);

// Enqueues a kernel with one work-item for every 16 bytes.
bool frame_enqueue(struct run *run, cl_kernel kernel);

// Runs a compute shader over the current buffer. `first` takes the first piece of it.
void frame_dispatch(struct run *run, GLuint first, GLuint rest);

#endif
