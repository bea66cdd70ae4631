#include "context/backend.h"
#include "driver/window/symbols.h"

#include <GL/glx.h>
#include <X11/Xlibint.h>
#include <pthread.h>

#define GLX_FUNCTIONS(X)                                                                           \
    X(glXChooseFBConfig) X(glXDestroyContext) X(glXMakeContextCurrent) X(glXQueryContext)

#define XLIB_FUNCTIONS(X)                                                                          \
    X(XAddExtension)                                                                               \
    X(XESetCloseDisplay)                                                                           \
    X(XFree)                                                                                       \
    X(XInitThreads)                                                                                \
    X(XOpenDisplay)                                                                                \
    X(XSetErrorHandler)                                                                            \
    X(XSync)

static struct {
    GLX_FUNCTIONS(SYMBOL_MEMBER)
} glx;

static struct {
    XLIB_FUNCTIONS(SYMBOL_MEMBER)
} xlib;

static bool glx_load(void)
{
    static const char *const glx_names[] = {"libGLX.so.0", "libGL.so.1", NULL};
    static const char *const xlib_names[] = {"libX11.so.6", NULL};
    static struct symbols symbols[] = {
        {.libraries = glx_names, .names = {GLX_FUNCTIONS(SYMBOL_NAME)}, .table = &glx},
        {.libraries = xlib_names, .names = {XLIB_FUNCTIONS(SYMBOL_NAME)}, .table = &xlib},
    };
    return clgli_symbols_find(&symbols[0]) && clgli_symbols_find(&symbols[1]);
}

// GLX reports failure as an X error, on which Xlib's handler ends the process. There is one
// handler for all threads, so errors of other threads go on to the program's.
static pthread_mutex_t trap_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(XErrorHandler) program_handler;
static _Thread_local bool trapping;
static _Thread_local unsigned long trapped;

static int on_error(Display *display, XErrorEvent *event)
{
    const XErrorHandler handler = program_handler;
    trapped = event->error_code;
    return trapping || !handler ? 0 : handler(display, event);
}

static void begin_trap(Display *display)
{
    pthread_mutex_lock(&trap_lock);
    xlib.XSync(display, False);
    trapping = true;
    trapped = 0;
    program_handler = xlib.XSetErrorHandler(on_error);
}

static void end_trap(Display *display)
{
    xlib.XSync(display, False);
    xlib.XSetErrorHandler(program_handler);
    trapping = false;
    pthread_mutex_unlock(&trap_lock);
}

static unsigned long glx_error(void)
{
    return trapped;
}

// Contexts of one screen can share whatever their configurations are.
static GLXFBConfig any_config(Display *display, int screen)
{
    int count = 0;
    begin_trap(display);
    GLXFBConfig *configs = glx.glXChooseFBConfig(display, screen, (const int[]){None}, &count);
    end_trap(display);
    GLXFBConfig config = configs && count > 0 ? configs[0] : NULL;
    if (configs)
        xlib.XFree(configs);
    return config;
}

static void *glx_open_display(const char **failure)
{
    static Display *display; // never closed, as drivers and CL contexts keep the pointer
    if (!display && xlib.XInitThreads())
        display = xlib.XOpenDisplay(NULL);
    *failure = display ? "the X display has no usable GLX"
                       : "GLX needs an X display, and none opens; is DISPLAY set?";
    return display && any_config(display, DefaultScreen(display)) ? display : NULL;
}

// -1 if there is no such context.
static int screen_of(Display *display, GLXContext context)
{
    int screen = -1;
    begin_trap(display);
    const int result = glx.glXQueryContext(display, context, GLX_SCREEN, &screen);
    end_trap(display);
    return result == Success && !trapped ? screen : -1;
}

static bool glx_query(void *display, void *context, bool *es)
{
    *es = false;
    return screen_of(display, context) >= 0;
}

static void *glx_create(void *display, const struct context_spec *spec)
{
    const int profile = spec->es     ? GLX_CONTEXT_ES2_PROFILE_BIT_EXT
                        : spec->core ? GLX_CONTEXT_CORE_PROFILE_BIT_ARB
                                     : GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB;
    int attributes[9] = {GLX_CONTEXT_MAJOR_VERSION_ARB, spec->major,
                         GLX_CONTEXT_MINOR_VERSION_ARB, spec->minor,
                         GLX_CONTEXT_PROFILE_MASK_ARB,  profile};
    int *end = attributes + (spec->major ? 6 : 0);
    if (spec->variant == VARIANT_LOSE_ON_RESET) {
        *end++ = GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB;
        *end++ = GLX_LOSE_CONTEXT_ON_RESET_ARB;
    } else if (spec->variant == VARIANT_NO_ERROR) {
        *end++ = GLX_CONTEXT_OPENGL_NO_ERROR_ARB;
        *end++ = True;
    }
    *end = None;

    const any_function create = clgli_window_function(&clgli_glx, "glXCreateContextAttribsARB");
    const int screen = spec->share ? screen_of(display, spec->share) : DefaultScreen(display);
    GLXFBConfig config = screen >= 0 ? any_config(display, screen) : NULL;
    if (!create || !config)
        return NULL;
    begin_trap(display);
    GLXContext context =
        ((PFNGLXCREATECONTEXTATTRIBSARBPROC)create)(display, config, spec->share, True, attributes);
    end_trap(display);
    return context;
}

// From GL 3.0 on, a context needs no drawable.
static bool glx_bind(void *display, void *context)
{
    begin_trap(display);
    const bool bound = glx.glXMakeContextCurrent(display, None, None, context);
    end_trap(display);
    return bound;
}

static void glx_destroy(void *display, void *context)
{
    if (!context)
        return;
    begin_trap(display);
    glx.glXDestroyContext(display, context);
    end_trap(display);
}

static _Atomic(void (*)(const void *display)) watcher;

static int on_close(Display *display, XExtCodes *codes)
{
    (void)codes;
    watcher(display);
    return 0;
}

// Xlib closes extensions newest first, so GLX still works when this one's turn comes.
static bool glx_watch(void *display, void (*closing)(const void *display))
{
    XExtCodes *codes = xlib.XAddExtension(display);
    if (!codes)
        return false;
    watcher = closing;
    xlib.XESetCloseDisplay(display, codes->extension, on_close);
    return true;
}

const struct context_backend clgli_glx_backend = {
    .load = glx_load,
    .error = glx_error,
    .open_display = glx_open_display,
    .create = glx_create,
    .bind = glx_bind,
    .destroy = glx_destroy,
    .query = glx_query,
    .watch = glx_watch,
};
