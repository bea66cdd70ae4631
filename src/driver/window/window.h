// Which GL context is current. The window systems are found at run time, among the libraries
// that the application has loaded; none is linked.
#ifndef CLGL_WINDOW_H
#define CLGL_WINDOW_H

#include "base/os.h"

#ifdef _WIN32
#define WINDOW_CALL __stdcall
#else
#define WINDOW_CALL
#endif

struct window_system {
    const char *name;
    const char *libraries[2];
    const char *get_context, *get_display, *get_function;
    intptr_t cl_property; // names the display to clCreateContext
};

struct window {
    const struct window_system *system;
    void *library; // held, as a window library may unload it before the bridge goes
    void *context; // those that were current when it was found
    void *display;
    void *(WINDOW_CALL *get_context)(void);
    any_function(WINDOW_CALL *get_function)(const char *name);
};

// False if no context is current on this thread.
bool clgli_window_find(struct window *window);
void clgli_window_close(struct window *window);

any_function clgli_window_function(const struct window *window, const char *name);

#endif
