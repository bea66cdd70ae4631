#include "driver/window/window.h"

#include "base/util.h"

#include <CL/cl_gl.h>

#ifdef _WIN32
static struct symbols wgl_symbols = {
    .libraries = (const char *const[]){"opengl32.dll", NULL},
    .names = {"wglGetCurrentContext", "wglGetCurrentDC", "wglGetProcAddress"},
    .table = &clgli_wgl.fn,
};
struct window_system clgli_wgl = {"WGL", CL_WGL_HDC_KHR, &wgl_symbols, {0}};
static const struct window_system *const systems[] = {&clgli_wgl};
#else
static struct symbols glx_symbols = {
    .libraries = (const char *const[]){"libGLX.so.0", "libGL.so.1", NULL},
    .names = {"glXGetCurrentContext", "glXGetCurrentDisplay", "glXGetProcAddressARB"},
    .table = &clgli_glx.fn,
};
static struct symbols egl_symbols = {
    .libraries = (const char *const[]){"libEGL.so.1", NULL},
    .names = {"eglGetCurrentContext", "eglGetCurrentDisplay", "eglGetProcAddress"},
    .table = &clgli_egl.fn,
};
struct window_system clgli_glx = {"GLX", CL_GLX_DISPLAY_KHR, &glx_symbols, {0}};
struct window_system clgli_egl = {"EGL", CL_EGL_DISPLAY_KHR, &egl_symbols, {0}};
static const struct window_system *const systems[] = {&clgli_glx, &clgli_egl};
#endif

struct window clgli_window_current(const struct window_system *system)
{
    void *context = clgli_symbols_find(system->symbols) ? system->fn.get_context() : NULL;
    return (struct window){system, context ? system->fn.get_display() : NULL, context};
}

bool clgli_window_find(struct window *window)
{
    for (size_t i = 0; i < COUNT(systems); i++) {
        *window = clgli_window_current(systems[i]);
        if (window->context)
            return true;
    }
    return false;
}

any_function clgli_window_function(const struct window_system *system, const char *name)
{
    if (!clgli_symbols_find(system->symbols))
        return NULL;
    const any_function function = system->fn.get_function(name);
#ifdef _WIN32
    // GL 1.1 is in the library itself, and some drivers answer for it with -1 to 3.
    if ((intptr_t)function >= -1 && (intptr_t)function <= 3)
        return clgli_library_symbol(system->symbols->library, name);
#endif
    return function;
}
