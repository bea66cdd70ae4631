// CL objects that outlive the display, and main. This topic must be the last of its process.
#include "fixture.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <X11/Xlib.h>
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_mem mem_left;
static cl_context context_left;

// Runs after the handlers of atexit, as do the destructors of a C++ program's globals.
__attribute__((destructor)) static void release_what_is_left(void)
{
    if (mem_left && (clReleaseMemObject(mem_left) || clReleaseContext(context_left)))
        _exit(EXIT_FAILURE);
}

static void objects_may_outlive_main(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    mem_left = buffer.mem;
    context_left = fx.context;
    fx.context = NULL;
}

#ifdef __SANITIZE_ADDRESS__
static int keep_loaded(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size, (void)data;
    return strstr(library->dlpi_name, "_dri.so") && dlopen(library->dlpi_name, RTLD_LAZY);
}
#endif

// Closing the display unloads Mesa's driver, and what its globals point to then looks like a leak.
static void hide_unloading_from_sanitizer(void)
{
#ifdef __SANITIZE_ADDRESS__
    dl_iterate_phdr(keep_loaded, NULL);
#endif
}

static void objects_may_outlive_the_display(void **state)
{
    (void)state;
    require_layer();
    static _Atomic bool gone;
    struct checked_buffer released, acquired;
    buffer_open(&released, CL_MEM_READ_WRITE);
    buffer_open(&acquired, CL_MEM_READ_WRITE);
    watch_mem(acquired.mem, &gone);
    round_trip(&released);
    acquire(acquired.mem);
    CL(clFinish(fx.queue));

    hide_unloading_from_sanitizer();
    context_destroy(fx.gl);
    fx.gl = NULL;
    if (fx.system == CONTEXT_EGL)
        assert_true(eglTerminate((EGLDisplay)fx.properties[3]));
    else
        XCloseDisplay((Display *)fx.properties[3]);

    release(acquired.mem);
    acquire(released.mem);
    CL(clFinish(fx.queue));
    CL(clReleaseMemObject(released.mem));
    CL(clReleaseMemObject(acquired.mem));
    assert_soon(&gone);
}

TOPIC(closing, TEST(objects_may_outlive_main), TEST(objects_may_outlive_the_display))
