#include "context/backend.h"
#include "driver/window/symbols.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

enum {
    MAX_DEVICES = 16,
};

#define FUNCTIONS(X)                                                                               \
    X(eglBindAPI)                                                                                  \
    X(eglChooseConfig)                                                                             \
    X(eglCreateContext)                                                                            \
    X(eglDestroyContext)                                                                           \
    X(eglGetError)                                                                                 \
    X(eglInitialize)                                                                               \
    X(eglMakeCurrent)                                                                              \
    X(eglQueryContext)                                                                             \
    X(eglReleaseThread)

// For a function that not every libEGL exports.
#define OPTIONAL(type, name) ((type)clgli_window_function(&clgli_egl, name))

static struct {
    FUNCTIONS(SYMBOL_MEMBER)
} egl;

static bool egl_load(void)
{
    static const char *const libraries[] = {"libEGL.so.1", NULL};
    static struct symbols symbols = {
        .libraries = libraries, .names = {FUNCTIONS(SYMBOL_NAME)}, .table = &egl};
    return clgli_symbols_find(&symbols);
}

static unsigned long egl_error(void)
{
    return (unsigned long)egl.eglGetError();
}

static EGLDisplay initialize(EGLenum platform, void *native)
{
    PFNEGLGETPLATFORMDISPLAYPROC get =
        OPTIONAL(PFNEGLGETPLATFORMDISPLAYPROC, "eglGetPlatformDisplay");
    EGLDisplay display = get ? get(platform, native, NULL) : NULL;
    return display && egl.eglInitialize(display, NULL, NULL) ? display : NULL;
}

// A device needs no display server. libglvnd lists a software renderer after the GPUs.
static void *egl_open_display(const char **failure)
{
    // Never terminated: EGL counts no references, and gives the whole process the same handle.
    static EGLDisplay display;
    PFNEGLQUERYDEVICESEXTPROC query = OPTIONAL(PFNEGLQUERYDEVICESEXTPROC, "eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!display && query && query(MAX_DEVICES, devices, &count))
        for (EGLint i = 0; i < count && !display; i++)
            display = initialize(EGL_PLATFORM_DEVICE_EXT, devices[i]);
    if (!display)
        display = initialize(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
    *failure = "EGL has no device; is a GL driver installed?";
    return display;
}

static bool egl_query(void *display, void *context, bool *es)
{
    EGLint api = 0;
    const bool exists = egl.eglQueryContext(display, context, EGL_CONTEXT_CLIENT_TYPE, &api);
    *es = api == EGL_OPENGL_ES_API;
    return exists;
}

static bool bind_api(bool es)
{
    return egl.eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
}

static void *egl_create(void *display, const struct context_spec *spec)
{
    EGLint attributes[9] = {EGL_CONTEXT_MAJOR_VERSION, spec->major, EGL_CONTEXT_MINOR_VERSION,
                            spec->minor};
    EGLint *end = attributes + (spec->major ? 4 : 0);
    if (spec->major && !spec->es) {
        *end++ = EGL_CONTEXT_OPENGL_PROFILE_MASK;
        *end++ = spec->core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                            : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    }
    if (spec->variant == VARIANT_LOSE_ON_RESET) {
        *end++ = spec->es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                          : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY;
        *end++ = EGL_LOSE_CONTEXT_ON_RESET;
    } else if (spec->variant == VARIANT_NO_ERROR) {
        *end++ = EGL_CONTEXT_OPENGL_NO_ERROR_KHR;
        *end++ = EGL_TRUE;
    }
    *end = EGL_NONE;

    // A context that shares takes the other's configuration, if that has one.
    EGLConfig config = EGL_NO_CONFIG_KHR;
    EGLint count, id = 0;
    if (spec->share && egl.eglQueryContext(display, spec->share, EGL_CONFIG_ID, &id) && id > 0)
        egl.eglChooseConfig(display, (EGLint[]){EGL_CONFIG_ID, id, EGL_NONE}, &config, 1, &count);
    return bind_api(spec->es) ? egl.eglCreateContext(display, config, spec->share, attributes)
                              : NULL;
}

static bool egl_bind(void *display, void *context)
{
    bool es;
    return (!context || (egl_query(display, context, &es) && bind_api(es))) &&
           egl.eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static void egl_destroy(void *display, void *context)
{
    if (context)
        egl.eglDestroyContext(display, context);
}

static void *egl_fence(void *display)
{
    PFNEGLCREATESYNCKHRPROC create =
        egl_load() ? OPTIONAL(PFNEGLCREATESYNCKHRPROC, "eglCreateSyncKHR") : NULL;
    return create ? create(display, EGL_SYNC_FENCE_KHR, NULL) : NULL;
}

static void egl_await(void *display, void *fence)
{
    PFNEGLCLIENTWAITSYNCKHRPROC await =
        OPTIONAL(PFNEGLCLIENTWAITSYNCKHRPROC, "eglClientWaitSyncKHR");
    await(display, fence, 0, EGL_FOREVER_KHR);
}

static void egl_free_fence(void *display, void *fence)
{
    OPTIONAL(PFNEGLDESTROYSYNCKHRPROC, "eglDestroySyncKHR")(display, fence);
}

static void egl_end_thread(void)
{
    egl.eglReleaseThread();
}

const struct context_backend clgli_egl_backend = {
    .load = egl_load,
    .error = egl_error,
    .open_display = egl_open_display,
    .create = egl_create,
    .bind = egl_bind,
    .destroy = egl_destroy,
    .query = egl_query,
    .fence = egl_fence,
    .await = egl_await,
    .free_fence = egl_free_fence,
    .end_thread = egl_end_thread,
};
