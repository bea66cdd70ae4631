// What context.c needs from a window system.
#ifndef CLGL_SUPPORT_BACKEND_H
#define CLGL_SUPPORT_BACKEND_H

#include "context.h"

struct context {
    const struct context_backend *backend;
    enum context_profile profile;
    void *display; // EGLDisplay, Display * or HDC
    void *handle;
};

struct context_version {
    int major, minor;
};

// context.c makes these calls one at a time. Those that can fail say why with context_fail.
struct context_backend {
    intptr_t cl_display_property;
    bool (*open)(struct context *context); // sets `display`
    bool (*create)(struct context *context, struct context_version version, void *share);
    bool (*bind)(const struct context *context);
    void (*unbind)(void); // whichever context of this system the thread has, if any
    void (*destroy)(struct context *context); // after an `open` that succeeded
    GLADloadfunc load;
};

extern const struct context_backend context_egl, context_glx, context_wgl;

// Sets context_error to "<what> (error <code>)", leaving out a code of zero, and returns false.
bool context_fail(const char *what, unsigned long code);

#endif
