// What the device's tests add to the layer's fixture.
#ifndef CLGL_TESTS_INLINE_HELPERS_H
#define CLGL_TESTS_INLINE_HELPERS_H

#include "fixture.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SET(index, value) CL(clSetKernelArg(fx.kernel, index, sizeof(value), &(value)))

// The fixture's other contexts: one with no GL properties, and one under CLGL_ONE_THREAD.
void go_windowless(void);
void go_one_thread(void);

// Of kernels.cl, which is compiled once and then loaded as a binary.
cl_program load_program(void);
// Makes it the fixture's kernel.
void use_kernel(const char *name);
// Likewise, of another source.
void use_kernel_of(const char *source, const char *name);
// Likewise, of a binary.
void use_kernel_in(const void *binary, size_t size, const char *name);
cl_int launch(size_t items, cl_event *event);

// `contents` may be NULL.
cl_mem new_buffer(size_t size, const void *contents);
void assert_contents(cl_mem buffer, const void *expected, size_t size);
void assert_told(const char *words);

// An RGBA8 texture of one level with GL's default filters, which leave it incomplete. It stays
// bound.
GLuint new_texture(GLsizei side, const uint32_t *texels);
cl_mem share_texture(GLuint name, GLint level);
// Launches `invert`.
void invert(cl_mem in, cl_mem out, size_t side);

// Runs it on a thread with no GL context, and gives its result.
cl_int on_other_thread(cl_int (*function)(void *), void *argument);

#endif
