// The layer's own GL context in a program's share group, under EGL or GLX.
#ifndef CLGL_LAYER_PRIVATE_GL_H
#define CLGL_LAYER_PRIVATE_GL_H

#include <stdbool.h>

struct gl_system;

typedef void (*gl_function)(void);

// A GL context, as CL properties name one.
struct gl_name {
    const struct gl_system *system;
    void *display;
    void *context;
};

// A context can share only with one that was made with the same of these, and no query tells.
enum gl_variant {
    VARIANT_PLAIN,
    VARIANT_LOSE_ON_RESET,
    VARIANT_NO_ERROR,
    VARIANT_COUNT,
};

struct gl_system {
    const char *name;

    // This thread's context of this system; its handle is NULL if there is none.
    struct gl_name (*current)(void);
    bool (*exists)(const struct gl_name *gl);

    // The rest may be called once one of those two has found a context.
    gl_function (*function)(const char *name);

    // Creates a context that shares objects with `gl`: of the 3.3 core profile if `core`, otherwise
    // the newest of the compatibility profile. For an ES context it is ES.
    void *(*create)(const struct gl_name *gl, bool core, enum gl_variant variant);
    bool (*make_current)(const struct gl_name *gl); // with no surface
    void (*make_none_current)(const struct gl_name *gl);
    void (*destroy)(const struct gl_name *gl);

    // A fence in the current context that a thread with none can wait for; the wait frees it. Both
    // are NULL for GLX.
    void *(*fence)(void *display);
    void (*await)(void *display, void *fence);

    // Has `closing` called just before the display goes. It is NULL for EGL, which cannot do that;
    // there, calls on a terminated display merely fail.
    bool (*watch)(void *display, void (*closing)(const void *display));
};

extern const struct gl_system egl_system, glx_system;

#endif
