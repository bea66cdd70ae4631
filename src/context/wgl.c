// Each context gets a hidden window, whose device context is its display.
#include "context/backend.h"

#include <windows.h>

#include <GL/gl.h>
#include <GL/wglext.h>

static PFNWGLCREATECONTEXTATTRIBSARBPROC create_context;

// Only programs use this file, and they link to opengl32.dll.
static bool wgl_load(void)
{
    return true;
}

static unsigned long wgl_error(void)
{
    return GetLastError();
}

// The driver gives out the function that creates modern contexts only while an old one is current.
static void find_create_context(HDC device)
{
    const struct window previous = clgli_window_current(&clgli_wgl);
    HGLRC legacy = wglCreateContext(device);
    if (!legacy)
        return;
    if (wglMakeCurrent(device, legacy))
        create_context = (PFNWGLCREATECONTEXTATTRIBSARBPROC)clgli_window_function(
            &clgli_wgl, "wglCreateContextAttribsARB");
    wglMakeCurrent(previous.display, previous.context);
    wglDeleteContext(legacy);
}

static void *wgl_open_display(const char **failure)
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
    *failure = window ? "WGL has no modern contexts; is a GL driver installed?"
                      : "no window could be created";
    if (!window)
        return NULL;

    const PIXELFORMATDESCRIPTOR format = {
        .nSize = sizeof format,
        .nVersion = 1,
        .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
        .iPixelType = PFD_TYPE_RGBA,
        .cColorBits = 32,
    };
    HDC device = GetDC(window);
    const bool formatted = SetPixelFormat(device, ChoosePixelFormat(device, &format), &format);
    if (formatted && !create_context)
        find_create_context(device);
    if (formatted && create_context)
        return device;
    DestroyWindow(window);
    return NULL;
}

static void *wgl_create(void *display, const struct context_spec *spec)
{
    const int profile = spec->es     ? WGL_CONTEXT_ES2_PROFILE_BIT_EXT
                        : spec->core ? WGL_CONTEXT_CORE_PROFILE_BIT_ARB
                                     : WGL_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB;
    const int attributes[7] = {WGL_CONTEXT_MAJOR_VERSION_ARB, spec->major,
                               WGL_CONTEXT_MINOR_VERSION_ARB, spec->minor,
                               WGL_CONTEXT_PROFILE_MASK_ARB,  profile};
    return create_context(display, spec->share, attributes);
}

static bool wgl_bind(void *display, void *context)
{
    return wglMakeCurrent(context ? display : NULL, context);
}

static void wgl_destroy(void *display, void *context)
{
    if (context)
        wglDeleteContext(context);
    // This fails on any thread but the window's own, whose end then takes the window with it.
    DestroyWindow(WindowFromDC(display));
}

const struct context_backend clgli_wgl_backend = {
    .load = wgl_load,
    .error = wgl_error,
    .open_display = wgl_open_display,
    .create = wgl_create,
    .bind = wgl_bind,
    .destroy = wgl_destroy,
};
