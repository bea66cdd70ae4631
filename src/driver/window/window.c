#include "driver/window/window.h"

#include "base/util.h"

#include <CL/cl_gl.h>

static const struct window_system systems[] = {
#ifdef _WIN32
    {
        .name = "WGL",
        .libraries = {"opengl32.dll"},
        .get_context = "wglGetCurrentContext",
        .get_display = "wglGetCurrentDC",
        .get_function = "wglGetProcAddress",
        .cl_property = CL_WGL_HDC_KHR,
    },
#else
    {
        .name = "GLX",
        .libraries = {"libGLX.so.0", "libGL.so.1"},
        .get_context = "glXGetCurrentContext",
        .get_display = "glXGetCurrentDisplay",
        .get_function = "glXGetProcAddressARB",
        .cl_property = CL_GLX_DISPLAY_KHR,
    },
    {
        .name = "EGL",
        .libraries = {"libEGL.so.1"},
        .get_context = "eglGetCurrentContext",
        .get_display = "eglGetCurrentDisplay",
        .get_function = "eglGetProcAddress",
        .cl_property = CL_EGL_DISPLAY_KHR,
    },
#endif
};

typedef void *(WINDOW_CALL *get_handle)(void);

// The global scope comes first, so that preloaded debuggers and tracers see clgl's calls too.
static any_function symbol(const struct window *window, const char *name)
{
    const any_function global = clgli_library_symbol(NULL, name);
    return global ? global : clgli_library_symbol(window->library, name);
}

static bool find_in(const struct window_system *system, struct window *window)
{
    *window = (struct window){.system = system};
    for (size_t i = 0; i < COUNT(system->libraries) && system->libraries[i] && !window->library;
         i++)
        window->library = clgli_library_find(system->libraries[i]);

    const get_handle get_display = (get_handle)symbol(window, system->get_display);
    window->get_context = (get_handle)symbol(window, system->get_context);
    window->get_function =
        (any_function(WINDOW_CALL *)(const char *))symbol(window, system->get_function);
    if (get_display && window->get_context && window->get_function) {
        window->context = window->get_context();
        window->display = get_display();
    }
    if (!window->context)
        clgli_window_close(window);
    return window->context != NULL;
}

bool clgli_window_find(struct window *window)
{
    for (size_t i = 0; i < COUNT(systems); i++)
        if (find_in(&systems[i], window))
            return true;
    return false;
}

void clgli_window_close(struct window *window)
{
    clgli_library_close(window->library);
    *window = (struct window){0};
}

any_function clgli_window_function(const struct window *window, const char *name)
{
    const any_function function = window->get_function(name);
#ifdef _WIN32
    // GL 1.1 is in the library itself, and some drivers answer for it with -1 to 3.
    if ((intptr_t)function >= -1 && (intptr_t)function <= 3)
        return clgli_library_symbol(window->library, name);
#endif
    return function;
}
