// How a program finds the extensions, and what one without GL sees.
#include "fixture.h"

#include <string.h>

enum {
    LIST_SIZE = 1 << 14,
};

static size_t count_words(const char *words, const char *word)
{
    size_t count = 0;
    for (const char *at = strstr(words, word); at; at = strstr(at + 1, word))
        count += (at == words || at[-1] == ' ') && strchr(" ", at[strlen(word)]);
    return count;
}

static void assert_extended(const char *words, const char *own, const cl_name_version *list,
                            size_t size)
{
    assert_memory_equal(words, own, strlen(own));
    static const char *const names[] = {"cl_khr_gl_sharing", "cl_khr_gl_event"};
    for (size_t n = 0; n < 2; n++) {
        size_t listed = 0;
        for (size_t i = 0; i < size / sizeof *list; i++)
            listed +=
                strcmp(list[i].name, names[n]) == 0 && list[i].version >= CL_MAKE_VERSION(1, 0, 0);
        assert_int_equal(count_words(words, names[n]), 1);
        assert_int_equal(listed, 1);
    }
}

static char words[LIST_SIZE], own[LIST_SIZE];
static cl_name_version list[LIST_SIZE / sizeof(cl_name_version)];

static void the_platform_lists_both_extensions(void **state)
{
    (void)state;
    size_t size;
    CL(clGetPlatformInfo(fx.platform, CL_PLATFORM_EXTENSIONS, 0, NULL, &size));
    assert_int_equal(clGetPlatformInfo(fx.platform, CL_PLATFORM_EXTENSIONS, size - 1, words, NULL),
                     CL_INVALID_VALUE);
    CL(clGetPlatformInfo(fx.platform, CL_PLATFORM_EXTENSIONS, size, words, NULL));
    assert_int_equal(strlen(words) + 1, size);
    CL(driver()->clGetPlatformInfo(fx.platform, CL_PLATFORM_EXTENSIONS, LIST_SIZE, own, NULL));
    CL(clGetPlatformInfo(fx.platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION, sizeof list, list,
                         &size));
    assert_extended(words, own, list, size);
}

static void the_device_lists_both_extensions(void **state)
{
    (void)state;
    size_t size;
    CL(clGetDeviceInfo(fx.device, CL_DEVICE_EXTENSIONS, LIST_SIZE, words, NULL));
    CL(driver()->clGetDeviceInfo(fx.device, CL_DEVICE_EXTENSIONS, LIST_SIZE, own, NULL));
    CL(clGetDeviceInfo(fx.device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof list, list, &size));
    assert_extended(words, own, list, size);
    assert_int_equal(clGetDeviceInfo(NULL, CL_DEVICE_EXTENSIONS, 0, NULL, &size),
                     CL_INVALID_DEVICE);
}

static void both_address_queries_give_every_function(void **state)
{
    (void)state;
    static const char *const names[] = {
        "clGetGLContextInfoKHR",      "clCreateFromGLBuffer",      "clCreateFromGLTexture",
        "clCreateFromGLTexture2D",    "clCreateFromGLTexture3D",   "clCreateFromGLRenderbuffer",
        "clGetGLObjectInfo",          "clGetGLTextureInfo",        "clEnqueueAcquireGLObjects",
        "clCreateEventFromGLsyncKHR", "clEnqueueReleaseGLObjects",
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        // The loader answers this one by itself, unless a layer does.
        assert_true(is_inline() || clGetExtensionFunctionAddress(names[i]));
        assert_non_null(clGetExtensionFunctionAddressForPlatform(fx.platform, names[i]));
    }
    assert_null(clGetExtensionFunctionAddressForPlatform(fx.platform, "clNoSuchFunction"));

    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    cl_api_clGetGLObjectInfo get_info;
    void *address = is_inline()
                        ? clGetExtensionFunctionAddressForPlatform(fx.platform, "clGetGLObjectInfo")
                        : clGetExtensionFunctionAddress("clGetGLObjectInfo");
    memcpy(&get_info, &address, sizeof address);
    cl_GLuint name;
    CL(get_info(buffer.mem, NULL, &name));
    assert_int_equal(name, buffer.name);
    buffer_close(&buffer);
}

static void the_gl_context_has_a_device(void **state)
{
    (void)state;
    // With no layer, the loader refuses a list that names no platform.
    for (int with_platform = 1; with_platform >= is_inline(); with_platform--) {
        fx.properties[4] = with_platform ? CL_CONTEXT_PLATFORM : 0;
        cl_device_id devices[16];
        size_t size;
        CL(clGetGLContextInfoKHR(fx.properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR,
                                 sizeof *devices, devices, &size));
        assert_int_equal(size, sizeof *devices);
        assert_ptr_equal(devices[0], fx.device);
        devices[0] = NULL;
        CL(clGetGLContextInfoKHR(fx.properties, CL_DEVICES_FOR_GL_CONTEXT_KHR, sizeof devices,
                                 devices, NULL));
        assert_ptr_equal(devices[0], fx.device);
    }
}

static void bad_device_queries_are_refused(void **state)
{
    (void)state;
    require_layer();
    const cl_gl_context_info query = CL_DEVICES_FOR_GL_CONTEXT_KHR;
    size_t size;
    assert_int_equal(clGetGLContextInfoKHR(fx.properties, 0, 0, NULL, &size), CL_INVALID_VALUE);
    assert_int_equal(clGetGLContextInfoKHR(fx.properties, query, 1, &size, NULL), CL_INVALID_VALUE);
    assert_int_equal(clGetGLContextInfoKHR(fx.properties + 4, query, 0, NULL, &size),
                     CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    fx.properties[is_inline() ? 2 : 4] = 0x7654; // the loader needs the platform
    assert_int_equal(clGetGLContextInfoKHR(fx.properties, query, 0, NULL, &size), CL_INVALID_VALUE);
}

// PoCL ends the process if one of these reaches it.
static void a_context_without_gl_refuses_gl_calls(void **state)
{
    (void)state;
    close_cl();
    open_cl(NULL);
    cl_context context = fx.context;
    assert_refused(clCreateFromGLBuffer(context, 0, 1, &error), CL_INVALID_CONTEXT);
    assert_refused(clCreateFromGLRenderbuffer(context, 0, 1, &error), CL_INVALID_CONTEXT);
    assert_refused(clCreateFromGLTexture(context, 0, GL_TEXTURE_2D, 0, 1, &error),
                   CL_INVALID_CONTEXT);
    assert_refused(clCreateFromGLTexture2D(context, 0, GL_TEXTURE_2D, 0, 1, &error),
                   CL_INVALID_CONTEXT);
    assert_refused(clCreateFromGLTexture3D(context, 0, GL_TEXTURE_3D, 0, 1, &error),
                   CL_INVALID_CONTEXT);
    assert_refused(clCreateEventFromGLsyncKHR(context, NULL, &error), CL_INVALID_CONTEXT);
    assert_refused(clCreateFromGLBuffer(NULL, 0, 1, &error), CL_INVALID_CONTEXT);

    cl_mem mem = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    assert_int_equal(clEnqueueAcquireGLObjects(fx.queue, 1, &mem, 0, NULL, NULL),
                     CL_INVALID_CONTEXT);
    assert_int_equal(clEnqueueReleaseGLObjects(fx.queue, 1, &mem, 0, NULL, NULL),
                     CL_INVALID_CONTEXT);
    assert_int_equal(clGetGLObjectInfo(mem, NULL, NULL), CL_INVALID_GL_OBJECT);
    CL(clReleaseMemObject(mem));
}

// The driver is likely to give the new context the handle of the sharing one.
static void a_context_without_gl_is_the_drivers_own(void **state)
{
    (void)state;
    close_cl();
    open_cl(NULL);
    static const cl_context_info names[] = {CL_CONTEXT_PROPERTIES, CL_CONTEXT_REFERENCE_COUNT};
    for (size_t i = 0; i < 2; i++) {
        size_t size, own_size;
        CL(clGetContextInfo(fx.context, names[i], LIST_SIZE, words, &size));
        CL(driver()->clGetContextInfo(fx.context, names[i], LIST_SIZE, own, &own_size));
        assert_int_equal(size, own_size);
        assert_true(memcmp(words, own, size) == 0);
    }
}

TOPIC(discovery, TEST(the_platform_lists_both_extensions), TEST(the_device_lists_both_extensions),
      TEST(both_address_queries_give_every_function), TEST(the_gl_context_has_a_device),
      TEST(bad_device_queries_are_refused), TEST(a_context_without_gl_refuses_gl_calls),
      TEST(a_context_without_gl_is_the_drivers_own))
