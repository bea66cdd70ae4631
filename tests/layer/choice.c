// Which way the layer takes, as its log tells. It needs CLGL_LOG=info.
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char logged[1 << 14];

static FILE *log_file;
static int saved_stderr;

static void begin_log(void)
{
    log_file = tmpfile();
    assert_non_null(log_file);
    saved_stderr = dup(STDERR_FILENO);
    dup2(fileno(log_file), STDERR_FILENO);
}

static void end_log(void)
{
    dup2(saved_stderr, STDERR_FILENO);
    close(saved_stderr);
    rewind(log_file);
    logged[fread(logged, 1, sizeof logged - 1, log_file)] = '\0';
    fclose(log_file);
    print_message("%s", logged);
}

static void log_a_round_trip(void)
{
    close_cl();
    begin_log();
    cl_context context = clCreateContext(fx.properties, 1, &fx.device, NULL, NULL, NULL);
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, BYTES, NULL, GL_STATIC_DRAW);
    cl_mem mem = clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, name, NULL);
    end_log();
    CL(clReleaseMemObject(mem));
    CL(clReleaseContext(context));
}

static bool is_on_nvidia(void)
{
    return cl_is_nvidia() && strstr((const char *)glGetString(GL_VENDOR), "NVIDIA");
}

// ctest sets the library's own variables to nonsense, which the layer must not read.
static void the_best_way_is_the_default(void **state)
{
    (void)state;
    bool passes = passes_through();
    if (is_on_nvidia())
        assert_int_equal(passes, fx.system == CONTEXT_GLX);
    log_a_round_trip();
    if (passes || getenv("CLGL_TEST_TWO_LAYERS"))
        assert_non_null(strstr(logged, "calls pass through"));
    else
        assert_non_null(
            strstr(logged, is_on_nvidia() ? "is on external/semaphore" : "is on copy/finish"));
}

static int forget_route(void **state)
{
    unsetenv("CLGL_LAYER_ROUTE");
    return tear_down(state);
}

static void a_route_can_be_forced(void **state)
{
    (void)state;
    setenv("CLGL_LAYER_ROUTE", "copy", 1);
    log_a_round_trip();
    assert_non_null(strstr(logged, "is on copy/finish"));
    assert_null(strstr(logged, "calls pass through"));

    setenv("CLGL_LAYER_ROUTE", "pigeon", 1);
    assert_refused(clCreateContext(fx.properties, 1, &fx.device, NULL, NULL, &error),
                   CL_INVALID_VALUE);
    if (GLAD_GL_EXT_semaphore_fd)
        return;
    setenv("CLGL_LAYER_ROUTE", "external", 1);
    cl_int error = CL_SUCCESS;
    begin_log();
    cl_context context = clCreateContext(fx.properties, 1, &fx.device, NULL, NULL, &error);
    end_log();
    assert_null(context);
    assert_int_equal(error, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    assert_non_null(strstr(logged, "unset CLGL_LAYER_ROUTE"));
}

TOPIC(choice, TEST(the_best_way_is_the_default),
      cmocka_unit_test_setup_teardown(a_route_can_be_forced, set_up, forget_route))
