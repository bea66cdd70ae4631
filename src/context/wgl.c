// Contexts on a hidden window each.
#include "backend.h"

#include <windows.h>

#include <CL/cl_gl.h>
#include <GL/wglext.h>

static PFNWGLCREATECONTEXTATTRIBSARBPROC create_context;

static GLADapiproc wgl_load(const char *name)
{
    // The functions of GL 1.1 come only from opengl32.dll, the later ones only from the driver.
    PROC address = GetProcAddress(GetModuleHandleA("opengl32.dll"), name);
    return (GLADapiproc)(address ? address : wglGetProcAddress(name));
}

// The driver gives out the function that creates modern contexts only while an old one is current.
static void find_create_context(HDC device)
{
    HDC previous_device = wglGetCurrentDC();
    HGLRC previous = wglGetCurrentContext();
    HGLRC legacy = wglCreateContext(device);
    if (!legacy)
        return;
    if (wglMakeCurrent(device, legacy))
        create_context = (PFNWGLCREATECONTEXTATTRIBSARBPROC)wgl_load("wglCreateContextAttribsARB");
    wglMakeCurrent(previous_device, previous);
    wglDeleteContext(legacy);
}

static bool wgl_open(struct context *context)
{
    const WNDCLASSA window_class = {
        .style = CS_OWNDC,
        .lpfnWndProc = DefWindowProcA,
        .hInstance = GetModuleHandleA(NULL),
        .lpszClassName = "clgl context",
    };
    RegisterClassA(&window_class); // fails harmlessly from the second time on
    HWND window = CreateWindowA(window_class.lpszClassName, "", WS_POPUP, 0, 0, 1, 1, NULL, NULL,
                                window_class.hInstance, NULL);
    if (!window)
        return context_fail("no window could be created", GetLastError());

    const PIXELFORMATDESCRIPTOR format = {
        .nSize = sizeof format,
        .nVersion = 1,
        .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
        .iPixelType = PFD_TYPE_RGBA,
        .cColorBits = 32,
    };
    HDC device = GetDC(window);
    bool formatted = SetPixelFormat(device, ChoosePixelFormat(device, &format), &format);
    if (formatted && !create_context)
        find_create_context(device);
    if (!formatted || !create_context) {
        DestroyWindow(window);
        return context_fail("WGL has no modern contexts; is a GL driver installed?", 0);
    }
    context->display = device;
    return true;
}

static bool wgl_create(struct context *context, struct context_version version, void *share)
{
    static const int profiles[] = {
        [CONTEXT_CORE] = WGL_CONTEXT_CORE_PROFILE_BIT_ARB,
        [CONTEXT_COMPATIBILITY] = WGL_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB,
        [CONTEXT_ES] = WGL_CONTEXT_ES2_PROFILE_BIT_EXT,
    };
    const int attributes[] = {
        WGL_CONTEXT_MAJOR_VERSION_ARB,
        version.major,
        WGL_CONTEXT_MINOR_VERSION_ARB,
        version.minor,
        WGL_CONTEXT_PROFILE_MASK_ARB,
        profiles[context->profile],
        0,
    };
    context->handle = create_context(context->display, share, attributes);
    return context->handle ||
           context_fail("WGL has no GL 3.3 or ES 3.1 context of this profile", GetLastError());
}

static bool wgl_bind(const struct context *context)
{
    return wglMakeCurrent(context->display, context->handle) ||
           context_fail("wglMakeCurrent failed", GetLastError());
}

static void wgl_unbind(void)
{
    if (wglGetCurrentContext())
        wglMakeCurrent(NULL, NULL);
}

static void wgl_destroy(struct context *context)
{
    if (context->handle)
        wglDeleteContext(context->handle);
    // This fails on any thread but the window's own, whose end then takes the window with it.
    DestroyWindow(WindowFromDC(context->display));
}

const struct context_backend context_wgl = {
    .cl_display_property = CL_WGL_HDC_KHR,
    .open = wgl_open,
    .create = wgl_create,
    .bind = wgl_bind,
    .unbind = wgl_unbind,
    .destroy = wgl_destroy,
    .load = wgl_load,
};
