// The window systems, and which GL context is current. Any thread may call these.
#ifndef CLGL_DRIVER_WINDOW_WINDOW_H
#define CLGL_DRIVER_WINDOW_WINDOW_H

#include "base/os.h"
#include "driver/window/symbols.h"

#ifdef _WIN32
#define WINDOW_CALL __stdcall
#else
#define WINDOW_CALL
#endif

struct window_system {
    const char *name;
    intptr_t cl_property;    // names the display to clCreateContext
    struct symbols *symbols; // fills `fn`
    struct {
        void *(WINDOW_CALL *get_context)(void);
        void *(WINDOW_CALL *get_display)(void);
        any_function(WINDOW_CALL *get_function)(const char *name);
    } fn;
};

// Windows has the last, and other systems the first two.
extern struct window_system clgli_egl, clgli_glx, clgli_wgl;

// A GL context, as its window system names it.
struct window {
    const struct window_system *system;
    void *display; // EGLDisplay, Display * or HDC
    void *context;
};

// This thread's context of one system. Both handles are NULL if it has none.
struct window clgli_window_current(const struct window_system *system);

// This thread's context of any system. False if it has none.
bool clgli_window_find(struct window *window);

// A function of GL or of the window system. NULL if the process does not have that system.
any_function clgli_window_function(const struct window_system *system, const char *name);

#endif
