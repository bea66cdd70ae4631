#include "private_gl.h"
#include "symbols.h"

#include <GL/glx.h>
#include <X11/Xlibint.h>
#include <pthread.h>

#define GLX_FUNCTIONS(X)                                                                           \
    X(glXChooseFBConfig)                                                                           \
    X(glXDestroyContext)                                                                           \
    X(glXGetCurrentContext)                                                                        \
    X(glXGetCurrentDisplay)                                                                        \
    X(glXGetProcAddressARB)                                                                        \
    X(glXMakeContextCurrent)                                                                       \
    X(glXQueryContext)

#define XLIB_FUNCTIONS(X)                                                                          \
    X(XAddExtension)                                                                               \
    X(XESetCloseDisplay)                                                                           \
    X(XFree)                                                                                       \
    X(XSetErrorHandler)                                                                            \
    X(XSync)

static struct {
    GLX_FUNCTIONS(SYMBOL_MEMBER)
} glx;
static const char *const glx_names[] = {GLX_FUNCTIONS(SYMBOL_NAME) NULL};
static struct symbols glx_symbols = {
    .libraries = {"libGLX.so.0", "libGL.so.1"}, .names = glx_names, .table = &glx};

static struct {
    XLIB_FUNCTIONS(SYMBOL_MEMBER)
} xlib;
static const char *const xlib_names[] = {XLIB_FUNCTIONS(SYMBOL_NAME) NULL};
static struct symbols xlib_symbols = {
    .libraries = {"libX11.so.6"}, .names = xlib_names, .table = &xlib};

static bool load(void)
{
    return symbols_find(&glx_symbols) && symbols_find(&xlib_symbols);
}

// GLX reports failure as an X error, on which Xlib's handler ends the process. There is one
// handler for all threads, so errors of other threads go on to the program's.
static pthread_mutex_t trap_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(XErrorHandler) program_handler;
static _Thread_local bool trapping, trapped;

static int on_error(Display *display, XErrorEvent *event)
{
    XErrorHandler handler = program_handler;
    trapped = trapping;
    return trapping || !handler ? 0 : handler(display, event);
}

static void begin_trap(Display *display)
{
    pthread_mutex_lock(&trap_lock);
    xlib.XSync(display, False);
    trapping = true;
    trapped = false;
    program_handler = xlib.XSetErrorHandler(on_error);
}

// Returns whether there was no error.
static bool end_trap(Display *display)
{
    xlib.XSync(display, False);
    xlib.XSetErrorHandler(program_handler);
    trapping = false;
    pthread_mutex_unlock(&trap_lock);
    return !trapped;
}

static struct gl_name current(void)
{
    struct gl_name gl = {.system = &glx_system};
    if (load() && (gl.context = glx.glXGetCurrentContext()) != NULL)
        gl.display = glx.glXGetCurrentDisplay();
    return gl;
}

static bool find_screen(const struct gl_name *gl, int *screen)
{
    begin_trap(gl->display);
    int result = glx.glXQueryContext(gl->display, gl->context, GLX_SCREEN, screen);
    return end_trap(gl->display) && result == Success;
}

static bool exists(const struct gl_name *gl)
{
    int screen;
    return load() && find_screen(gl, &screen);
}

static gl_function function(const char *name)
{
    return glx.glXGetProcAddressARB((const GLubyte *)name);
}

// Contexts of one screen share whatever their configurations are.
static GLXFBConfig any_config(const struct gl_name *gl)
{
    static const int wanted[] = {GLX_RENDER_TYPE, GLX_RGBA_BIT, GLX_DRAWABLE_TYPE, 0, None};
    int screen, count = 0;
    if (!find_screen(gl, &screen))
        return NULL;
    GLXFBConfig *configs = glx.glXChooseFBConfig(gl->display, screen, wanted, &count);
    if (!configs)
        return NULL;
    GLXFBConfig config = count ? configs[0] : NULL;
    xlib.XFree(configs);
    return config;
}

static void *create(const struct gl_name *gl, bool core, enum gl_variant variant)
{
    int attributes[7];
    int *end = attributes;
    if (core) {
        *end++ = GLX_CONTEXT_MAJOR_VERSION_ARB;
        *end++ = 3;
        *end++ = GLX_CONTEXT_MINOR_VERSION_ARB;
        *end++ = 3;
    }
    if (variant == VARIANT_LOSE_ON_RESET) {
        *end++ = GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB;
        *end++ = GLX_LOSE_CONTEXT_ON_RESET_ARB;
    } else if (variant == VARIANT_NO_ERROR) {
        *end++ = GLX_CONTEXT_OPENGL_NO_ERROR_ARB;
        *end++ = True;
    }
    *end = None;

    PFNGLXCREATECONTEXTATTRIBSARBPROC create_context =
        (PFNGLXCREATECONTEXTATTRIBSARBPROC)function("glXCreateContextAttribsARB");
    GLXFBConfig config = any_config(gl);
    if (!create_context || !config)
        return NULL;
    begin_trap(gl->display);
    GLXContext context = create_context(gl->display, config, gl->context, True, attributes);
    end_trap(gl->display);
    return context;
}

static bool set_current(Display *display, GLXContext context)
{
    begin_trap(display);
    bool done = glx.glXMakeContextCurrent(display, None, None, context);
    end_trap(display);
    return done;
}

static bool make_current(const struct gl_name *gl)
{
    return set_current(gl->display, gl->context);
}

static void make_none_current(const struct gl_name *gl)
{
    set_current(gl->display, NULL);
}

static void destroy(const struct gl_name *gl)
{
    begin_trap(gl->display);
    glx.glXDestroyContext(gl->display, gl->context);
    end_trap(gl->display);
}

static _Atomic(void (*)(const void *display)) watcher;

static int on_close(Display *display, XExtCodes *codes)
{
    (void)codes;
    watcher(display);
    return 0;
}

// Xlib closes extensions newest first, so GLX still works when this one's turn comes.
static bool watch(void *display, void (*closing)(const void *display))
{
    XExtCodes *codes = xlib.XAddExtension(display);
    if (!codes)
        return false;
    watcher = closing;
    xlib.XESetCloseDisplay(display, codes->extension, on_close);
    return true;
}

const struct gl_system glx_system = {
    .name = "GLX",
    .current = current,
    .exists = exists,
    .function = function,
    .create = create,
    .make_current = make_current,
    .make_none_current = make_none_current,
    .destroy = destroy,
    .watch = watch,
};
