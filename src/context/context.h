// A GL context without a window, for the tools, the tests and the samples' headless runs.
#ifndef CLGL_CONTEXT_CONTEXT_H
#define CLGL_CONTEXT_CONTEXT_H

#include <glad/gl.h>
#include <stdbool.h>
#include <stdint.h>

enum context_system {
    CONTEXT_ANY, // GLX if a display opens, otherwise EGL; WGL on Windows
    CONTEXT_EGL,
    CONTEXT_GLX,
    CONTEXT_WGL,
};

enum context_profile {
    CONTEXT_CORE, // the newest the driver has, 3.3 at least
    CONTEXT_COMPATIBILITY,
    CONTEXT_ES, // 3.1 at least
};

struct context;

struct context_desc {
    enum context_system system;
    enum context_profile profile;
    struct context *share; // shares objects with this one, and takes its system
};

// Creates a context and makes it current. There is no default framebuffer to rely on. The first
// context of a profile loads glad's global functions. `desc` may be NULL. On failure it returns
// NULL, and context_error says why. Threads may each create their own.
struct context *context_create(const struct context_desc *desc);

// Why this thread's last context_create failed.
const char *context_error(void);

// NULL leaves this thread without a context.
bool context_make_current(struct context *context);

void context_destroy(struct context *context);

// "egl", "glx" or "wgl".
const char *context_system_name(const struct context *context);

// Reads such a name. Returns false for any other word.
bool context_parse_system(const char *name, enum context_system *system);

// What finds the context's GL functions, for a program that fills a table of its own.
GLADloadfunc context_loader(const struct context *context);

// The four values that name the context and its display in clCreateContext's properties.
void context_cl_properties(const struct context *context, intptr_t properties[4]);

#endif
