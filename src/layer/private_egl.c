#include "private_gl.h"
#include "symbols.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stddef.h>

#define FUNCTIONS(X)                                                                               \
    X(eglBindAPI)                                                                                  \
    X(eglChooseConfig)                                                                             \
    X(eglCreateContext)                                                                            \
    X(eglDestroyContext)                                                                           \
    X(eglGetCurrentContext)                                                                        \
    X(eglGetCurrentDisplay)                                                                        \
    X(eglGetProcAddress)                                                                           \
    X(eglMakeCurrent)                                                                              \
    X(eglQueryContext)

static struct {
    FUNCTIONS(SYMBOL_MEMBER)
} egl;
static const char *const names[] = {FUNCTIONS(SYMBOL_NAME) NULL};
static struct symbols symbols = {.libraries = {"libEGL.so.1"}, .names = names, .table = &egl};

static struct gl_name current(void)
{
    struct gl_name gl = {.system = &egl_system};
    if (symbols_find(&symbols)) {
        gl.display = egl.eglGetCurrentDisplay();
        gl.context = egl.eglGetCurrentContext();
    }
    return gl;
}

static bool exists(const struct gl_name *gl)
{
    EGLint api;
    return symbols_find(&symbols) &&
           egl.eglQueryContext(gl->display, gl->context, EGL_CONTEXT_CLIENT_TYPE, &api);
}

static gl_function function(const char *name)
{
    return egl.eglGetProcAddress(name);
}

static EGLConfig config_of(const struct gl_name *gl)
{
    EGLint wanted[] = {EGL_CONFIG_ID, 0, EGL_NONE};
    EGLConfig config = NULL; // also what a context without one takes
    EGLint count;
    if (egl.eglQueryContext(gl->display, gl->context, EGL_CONFIG_ID, &wanted[1]) && wanted[1] > 0)
        egl.eglChooseConfig(gl->display, wanted, &config, 1, &count);
    return config;
}

static void *create(const struct gl_name *gl, bool core, enum gl_variant variant)
{
    EGLint api;
    if (!egl.eglQueryContext(gl->display, gl->context, EGL_CONTEXT_CLIENT_TYPE, &api) ||
        !egl.eglBindAPI((EGLenum)api))
        return NULL;
    bool es = api == EGL_OPENGL_ES_API;
    EGLint attributes[7];
    EGLint *end = attributes;
    if (es || core) {
        *end++ = EGL_CONTEXT_MAJOR_VERSION;
        *end++ = 3;
        *end++ = EGL_CONTEXT_MINOR_VERSION;
        *end++ = es ? 1 : 3;
    }
    if (variant == VARIANT_LOSE_ON_RESET) {
        *end++ = es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                    : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY;
        *end++ = EGL_LOSE_CONTEXT_ON_RESET;
    } else if (variant == VARIANT_NO_ERROR) {
        *end++ = EGL_CONTEXT_OPENGL_NO_ERROR_KHR;
        *end++ = EGL_TRUE;
    }
    *end = EGL_NONE;
    return egl.eglCreateContext(gl->display, config_of(gl), gl->context, attributes);
}

static bool make_current(const struct gl_name *gl)
{
    return egl.eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context);
}

static void make_none_current(const struct gl_name *gl)
{
    egl.eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

static void destroy(const struct gl_name *gl)
{
    egl.eglDestroyContext(gl->display, gl->context);
}

static void *fence(void *display)
{
    PFNEGLCREATESYNCKHRPROC create_sync = (PFNEGLCREATESYNCKHRPROC)function("eglCreateSyncKHR");
    return create_sync ? create_sync(display, EGL_SYNC_FENCE_KHR, NULL) : NULL;
}

static void await(void *display, void *sync)
{
    ((PFNEGLCLIENTWAITSYNCKHRPROC)function("eglClientWaitSyncKHR"))(display, sync, 0,
                                                                    EGL_FOREVER_KHR);
    ((PFNEGLDESTROYSYNCKHRPROC)function("eglDestroySyncKHR"))(display, sync);
}

const struct gl_system egl_system = {
    .name = "EGL",
    .current = current,
    .exists = exists,
    .function = function,
    .create = create,
    .make_current = make_current,
    .make_none_current = make_none_current,
    .destroy = destroy,
    .fence = fence,
    .await = await,
};
