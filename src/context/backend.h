// How GL contexts are made under each window system. egl.c, glx.c and wgl.c each fill in a struct.
#ifndef CLGL_CONTEXT_BACKEND_H
#define CLGL_CONTEXT_BACKEND_H

#include "driver/window/window.h"

// A context can share only with one that was made with the same of these, and no query tells.
enum context_variant {
    VARIANT_PLAIN,
    VARIANT_LOSE_ON_RESET,
    VARIANT_NO_ERROR,
    VARIANT_COUNT,
};

struct context_spec {
    int major, minor; // zeros ask for the newest version of the compatibility profile
    bool es, core;
    enum context_variant variant;
    void *share; // a context of the same display, or NULL
};

struct context_backend {
    // Whether the process has the system's libraries. The other calls need that.
    bool (*load)(void);
    // The system's code for this thread's last failure, or 0.
    unsigned long (*error)(void);

    // Gives a display for contexts without a window, or else says why not. One thread at a time.
    void *(*open_display)(const char **failure);

    void *(*create)(void *display, const struct context_spec *spec);
    // Makes a context current with no surface, or for NULL leaves this thread without one.
    bool (*bind)(void *display, void *context);
    // Also takes a NULL context, to free a display on which none could be made.
    void (*destroy)(void *display, void *context);

    // The rest serve contexts that share with a program's, and WGL has none of them.

    // Whether the context exists. `es` says if one that shares with it must be OpenGL ES.
    bool (*query)(void *display, void *context, bool *es);

    // Only EGL: a fence in the current context that a thread with none can wait for and free.
    void *(*fence)(void *display);
    void (*await)(void *display, void *fence);
    void (*free_fence)(void *display, void *fence);
    // Only EGL: frees what the driver keeps for this thread, which its end alone may not.
    void (*end_thread)(void);

    // Only GLX: has `closing` called just before the display goes. Under EGL, calls on a terminated
    // display merely fail.
    bool (*watch)(void *display, void (*closing)(const void *display));
};

extern const struct context_backend clgli_egl_backend, clgli_glx_backend, clgli_wgl_backend;

static inline const struct context_backend *backend_of(const struct window_system *system)
{
#ifdef _WIN32
    return system == &clgli_wgl ? &clgli_wgl_backend : NULL;
#else
    return system == &clgli_egl ? &clgli_egl_backend : &clgli_glx_backend;
#endif
}

#endif
