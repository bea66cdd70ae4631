// Contexts on the X display, made current with no drawable, as GL 3.0 and later allow.
#include "backend.h"

#include <CL/cl_gl.h>
#include <GL/glx.h>
#include <stdatomic.h>

// Never closed, as drivers and CL contexts keep the pointer.
static Display *display;
static GLXFBConfig config;
static PFNGLXCREATECONTEXTATTRIBSARBPROC create_context;
static atomic_ulong trapped;

static int note_error(Display *source, XErrorEvent *event)
{
    (void)source;
    trapped = event->error_code;
    return 0;
}

// GLX reports failures as X errors, for which Xlib's own handler ends the process.
static XErrorHandler trap_errors(void)
{
    trapped = 0;
    return XSetErrorHandler(note_error);
}

static void untrap_errors(XErrorHandler previous)
{
    XSync(display, False);
    XSetErrorHandler(previous);
}

static GLADapiproc glx_load(const char *name)
{
    return glXGetProcAddress((const GLubyte *)name);
}

static void choose_config(void)
{
    XErrorHandler previous = trap_errors();
    int count = 0;
    GLXFBConfig *configs =
        glXChooseFBConfig(display, DefaultScreen(display), (const int[]){None}, &count);
    untrap_errors(previous);
    if (!configs)
        return;
    config = count > 0 ? configs[0] : NULL;
    XFree(configs);
}

static bool glx_open(struct context *context)
{
    if (!display && XInitThreads())
        display = XOpenDisplay(NULL);
    if (!display)
        return context_fail("GLX needs an X display, and none opens; is DISPLAY set?", 0);
    if (!config)
        choose_config();
    create_context = (PFNGLXCREATECONTEXTATTRIBSARBPROC)glx_load("glXCreateContextAttribsARB");
    context->display = display;
    return (config && create_context) || context_fail("the X display has no usable GLX", 0);
}

static bool glx_create(struct context *context, struct context_version version, void *share)
{
    static const int profiles[] = {
        [CONTEXT_CORE] = GLX_CONTEXT_CORE_PROFILE_BIT_ARB,
        [CONTEXT_COMPATIBILITY] = GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB,
        [CONTEXT_ES] = GLX_CONTEXT_ES2_PROFILE_BIT_EXT,
    };
    const int attributes[] = {
        GLX_CONTEXT_MAJOR_VERSION_ARB,
        version.major,
        GLX_CONTEXT_MINOR_VERSION_ARB,
        version.minor,
        GLX_CONTEXT_PROFILE_MASK_ARB,
        profiles[context->profile],
        None,
    };
    XErrorHandler previous = trap_errors();
    context->handle = create_context(display, config, share, True, attributes);
    untrap_errors(previous);
    return context->handle ||
           context_fail("GLX has no GL 3.3 or ES 3.1 context of this profile", trapped);
}

static bool glx_bind(const struct context *context)
{
    XErrorHandler previous = trap_errors();
    bool bound = glXMakeContextCurrent(display, None, None, context->handle);
    untrap_errors(previous);
    return bound || context_fail("glXMakeContextCurrent failed", trapped);
}

static void glx_unbind(void)
{
    if (glXGetCurrentContext())
        glXMakeContextCurrent(glXGetCurrentDisplay(), None, None, NULL);
}

static void glx_destroy(struct context *context)
{
    if (!context->handle)
        return;
    XErrorHandler previous = trap_errors();
    glXDestroyContext(display, context->handle);
    untrap_errors(previous);
}

const struct context_backend context_glx = {
    .cl_display_property = CL_GLX_DISPLAY_KHR,
    .open = glx_open,
    .create = glx_create,
    .bind = glx_bind,
    .unbind = glx_unbind,
    .destroy = glx_destroy,
    .load = glx_load,
};
