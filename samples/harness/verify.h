// For --verify. A check of the final state alone would miss a frame that GL drew too early or too
// late, and reading back every frame would hide one. So GL copies what it sees each frame into a
// buffer of its own, and all of it is compared with the CPU reference after the run.
#ifndef SAMPLES_VERIFY_H
#define SAMPLES_VERIFY_H

#include <glad/gl.h>
#include <stddef.h>

// What a step depends on beside the state, such as the pointer. Each sample gives it a meaning.
struct input {
    float x, y, z, w;
};

// Steps count from 0 at a reset. Without --verify, nothing is recorded.
void record_input(unsigned step, struct input input);
struct input recorded_input(unsigned step);

// Makes room to keep `size` bytes of each frame, for as many of the latest as fit in 128 MiB.
// Another call drops what was kept.
void start_witness(size_t size);

// Keeps those bytes for this frame, from a buffer or from one row of an RGBA8 texture.
void witness_buffer(GLuint buffer, size_t offset);
void witness_row(GLuint texture, int row);

// For anything else: binds the buffer that keeps them, and returns this frame's offset in it.
size_t bind_witness(GLenum target);

// What was kept of a frame, or NULL if that is too long ago. Any thread may call it.
const void *witnessed(unsigned frame);

// Each notes the differences for the verdict. Any thread may call them.
void compare(const char *what, unsigned frame, const float *seen, const float *expected,
             size_t count, float tolerance);
void compare_bytes(const char *what, unsigned frame, const void *seen, const void *expected,
                   size_t count);

#endif
