#include "helpers.h"

#include "kernels.cl.h"

#include <pthread.h>
#include <stdlib.h>

void go_windowless(void)
{
    close_cl();
    open_cl(NULL);
}

void go_one_thread(void)
{
    close_cl();
    setenv("CLGL_ONE_THREAD", "1", 1);
    open_cl(fx.properties);
    unsetenv("CLGL_ONE_THREAD");
}

static cl_program build(const char *source)
{
    cl_program built = clCreateProgramWithSource(fx.context, 1, &source, NULL, NULL);
    char log[4096] = "";
    const cl_int error = clBuildProgram(built, 0, NULL, NULL, NULL, NULL);
    clGetProgramBuildInfo(built, fx.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    if (error != CL_SUCCESS)
        fail_msg("%s", log);
    return built;
}

static cl_program load(const unsigned char *binary, size_t size)
{
    cl_int error;
    cl_program program =
        clCreateProgramWithBinary(fx.context, 1, &fx.device, &size, &binary, NULL, &error);
    CL(error);
    CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

cl_program load_program(void)
{
    static unsigned char *binary;
    static size_t size;
    if (!binary) {
        cl_program built = build(kernels_cl);
        CL(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
        binary = malloc(size);
        CL(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
        CL(clReleaseProgram(built));
    }
    return load(binary, size);
}

static void take_kernel(cl_program program, const char *name)
{
    cl_int error;
    if (fx.kernel)
        CL(clReleaseKernel(fx.kernel));
    fx.kernel = clCreateKernel(program, name, &error);
    CL(error);
    CL(clReleaseProgram(program));
}

void use_kernel(const char *name)
{
    take_kernel(load_program(), name);
}

void use_kernel_of(const char *source, const char *name)
{
    take_kernel(build(source), name);
}

void use_kernel_in(const void *binary, size_t size, const char *name)
{
    take_kernel(load(binary, size), name);
}

cl_int launch(size_t items, cl_event *event)
{
    return clEnqueueNDRangeKernel(fx.queue, fx.kernel, 1, NULL, &items, NULL, 0, NULL, event);
}

cl_mem new_buffer(size_t size, const void *contents)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(fx.context, contents ? CL_MEM_COPY_HOST_PTR : 0, size,
                                   (void *)contents, &error);
    CL(error);
    return buffer;
}

void assert_contents(cl_mem buffer, const void *expected, size_t size)
{
    void *seen = test_malloc(size);
    CL(clEnqueueReadBuffer(fx.queue, buffer, CL_TRUE, 0, size, seen, 0, NULL, NULL));
    assert_memory_equal(seen, expected, size);
    test_free(seen);
}

void assert_told(const char *words)
{
    if (!strstr(fx.message, words))
        fail_msg("\"%s\" lacks \"%s\"", fx.message, words);
    fx.message[0] = '\0';
}

GLuint new_texture(GLsizei side, const uint32_t *texels)
{
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return name;
}

cl_mem share_texture(GLuint name, GLint level)
{
    cl_int error;
    cl_mem image = clCreateFromGLTexture(fx.context, 0, GL_TEXTURE_2D, level, name, &error);
    CL(error);
    return image;
}

void invert(cl_mem in, cl_mem out, size_t side)
{
    cl_sampler sampler =
        clCreateSampler(fx.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    use_kernel("invert");
    SET(0, in);
    SET(1, sampler);
    SET(2, out);
    CL(clEnqueueNDRangeKernel(fx.queue, fx.kernel, 2, NULL, (size_t[]){side, side}, NULL, 0, NULL,
                              NULL));
    CL(clReleaseSampler(sampler));
}

struct call {
    cl_int (*function)(void *);
    void *argument;
    cl_int result;
};

static void *run_call(void *argument)
{
    struct call *call = argument;
    call->result = call->function(call->argument);
    return NULL;
}

cl_int on_other_thread(cl_int (*function)(void *), void *argument)
{
    struct call call = {function, argument, CL_SUCCESS};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_call, &call), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    return call.result;
}
