// Contexts on an EGL device, which needs no display server.
#include "backend.h"

#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>

enum {
    MAX_DEVICES = 16
};

static EGLDisplay initialize(EGLenum platform, void *native)
{
    EGLDisplay display = eglGetPlatformDisplay(platform, native, NULL);
    return display && eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

// libglvnd lists NVIDIA's devices first, and Mesa lists its software one last.
static EGLDisplay first_device(void)
{
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query || !query(MAX_DEVICES, devices, &count))
        return EGL_NO_DISPLAY;
    EGLDisplay display = EGL_NO_DISPLAY;
    for (EGLint i = 0; i < count && !display; i++)
        display = initialize(EGL_PLATFORM_DEVICE_EXT, devices[i]);
    return display;
}

static bool egl_open(struct context *context)
{
    // Never terminated: EGL counts no references, and gives the whole process the same handle.
    static EGLDisplay display;
    if (!display)
        display = first_device();
    if (!display)
        display = initialize(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
    context->display = display;
    return display || context_fail("EGL has no device; is a GL driver installed?", 0);
}

static bool bind_api(const struct context *context)
{
    return eglBindAPI(context->profile == CONTEXT_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
}

static bool egl_create(struct context *context, struct context_version version, void *share)
{
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,
        version.major,
        EGL_CONTEXT_MINOR_VERSION,
        version.minor,
        context->profile == CONTEXT_ES ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
        context->profile == CONTEXT_CORE ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                         : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
        EGL_NONE,
    };
    if (bind_api(context))
        context->handle = eglCreateContext(context->display, EGL_NO_CONFIG_KHR, share, attributes);
    return context->handle || context_fail("EGL has no GL 3.3 or ES 3.1 context of this profile",
                                           (unsigned long)eglGetError());
}

static bool egl_bind(const struct context *context)
{
    return (bind_api(context) &&
            eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->handle)) ||
           context_fail("eglMakeCurrent failed", (unsigned long)eglGetError());
}

static void egl_unbind(void)
{
    if (eglGetCurrentContext())
        eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

static void egl_destroy(struct context *context)
{
    if (context->handle)
        eglDestroyContext(context->display, context->handle);
}

const struct context_backend context_egl = {
    .cl_display_property = CL_EGL_DISPLAY_KHR,
    .open = egl_open,
    .create = egl_create,
    .bind = egl_bind,
    .unbind = egl_unbind,
    .destroy = egl_destroy,
    .load = eglGetProcAddress,
};
