#include "fixture.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

struct fixture fx;

static void CL_CALLBACK note_message(const char *message, const void *info, size_t size, void *data)
{
    (void)info, (void)size, (void)data;
    snprintf(fx.message, sizeof fx.message, "%s", message);
}

void open_cl(const cl_context_properties *properties)
{
    cl_int error;
    fx.message[0] = '\0';
    fx.context = clCreateContext(properties, 1, &fx.device, note_message, NULL, &error);
    CL(error);
    fx.queue = clCreateCommandQueue(fx.context, fx.device, 0, &error);
    CL(error);
}

void close_cl(void)
{
    if (fx.kernel)
        CL(clReleaseKernel(fx.kernel));
    if (fx.queue)
        CL(clReleaseCommandQueue(fx.queue));
    if (fx.context)
        CL(clReleaseContext(fx.context));
    fx.kernel = NULL;
    fx.queue = NULL;
    fx.context = NULL;
}

static void open_both(enum context_profile profile)
{
    fx.gl = context_create(&(struct context_desc){.system = fx.system, .profile = profile});
    assert_non_null(fx.gl);
    context_cl_properties(fx.gl, fx.properties);
    fx.properties[4] = CL_CONTEXT_PLATFORM;
    fx.properties[5] = (cl_context_properties)fx.platform;
    open_cl(fx.properties);
}

int set_up(void **state)
{
    (void)state;
    open_both(fx.profile);
    return 0;
}

int tear_down(void **state)
{
    (void)state;
    close_cl();
    GLenum error = fx.gl ? glGetError() : GL_NO_ERROR;
    context_destroy(fx.gl);
    fx.gl = NULL;
    assert_int_equal(error, GL_NO_ERROR);
    return 0;
}

void start_over(enum context_profile profile)
{
    tear_down(NULL);
    open_both(profile);
}

const cl_icd_dispatch *driver(void)
{
    return *(const cl_icd_dispatch **)fx.platform;
}

bool cl_is_nvidia(void)
{
    char vendor[256];
    CL(clGetPlatformInfo(fx.platform, CL_PLATFORM_VENDOR, sizeof vendor, vendor, NULL));
    return strstr(vendor, "NVIDIA") != NULL;
}

static bool platform_is(const char *wanted)
{
    char name[256];
    CL(clGetPlatformInfo(fx.platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    return strcmp(name, wanted) == 0;
}

void skip_on_platform(const char *name)
{
    if (platform_is(name))
        skip();
}

bool is_inline(void)
{
    return platform_is("clgl inline");
}

void skip_on_inline(void)
{
    if (is_inline())
        skip();
}

bool passes_through(void)
{
    size_t size = 0;
    CL(driver()->clGetContextInfo(fx.context, CL_CONTEXT_PROPERTIES, 0, NULL, &size));
    return size > 3 * sizeof(cl_context_properties) && !is_inline();
}

void require_layer(void)
{
    if (passes_through())
        skip();
}

void buffer_open(struct checked_buffer *buffer, cl_mem_flags flags)
{
    for (uint32_t i = 0; i < WORDS; i++)
        buffer->expected[i] = i;
    glGenBuffers(1, &buffer->name);
    glBindBuffer(GL_ARRAY_BUFFER, buffer->name);
    glBufferData(GL_ARRAY_BUFFER, BYTES, buffer->expected, GL_DYNAMIC_DRAW);
    glFinish();
    cl_int error;
    buffer->mem = clCreateFromGLBuffer(fx.context, flags, buffer->name, &error);
    CL(error);
}

void buffer_close(struct checked_buffer *buffer)
{
    CL(clReleaseMemObject(buffer->mem));
    glDeleteBuffers(1, &buffer->name);
}

void acquire(cl_mem mem)
{
    CL(clEnqueueAcquireGLObjects(fx.queue, 1, &mem, 0, NULL, NULL));
}

void release(cl_mem mem)
{
    CL(clEnqueueReleaseGLObjects(fx.queue, 1, &mem, 0, NULL, NULL));
}

static cl_int build_kernel(void)
{
    const char *source = "kernel void advance(global uint *words)"
                         "{ size_t i = get_global_id(0); words[i] = words[i] * 3 + (uint)i + 1; }";
    cl_int error;
    cl_program program = clCreateProgramWithSource(fx.context, 1, &source, NULL, &error);
    if (!program)
        return error;
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    fx.kernel = clCreateKernel(program, "advance", &error);
    clReleaseProgram(program);
    return error;
}

// It asserts nothing, as cmocka cannot fail a test from another thread.
cl_int enqueue_step(struct checked_buffer *buffer, cl_mem mem, const cl_event *after)
{
    cl_int error = fx.kernel ? CL_SUCCESS : build_kernel();
    if (error == CL_SUCCESS)
        error = clSetKernelArg(fx.kernel, 0, sizeof mem, &mem);
    if (error == CL_SUCCESS)
        error = clEnqueueNDRangeKernel(fx.queue, fx.kernel, 1, NULL, &(size_t){WORDS}, NULL,
                                       after != NULL, after, NULL);
    // rusticl 22 keeps an argument alive until it is replaced.
    if (error == CL_SUCCESS && platform_is("rusticl"))
        error = clSetKernelArg(fx.kernel, 0, sizeof mem, NULL);
    for (uint32_t i = 0; i < WORDS; i++)
        buffer->expected[i] = buffer->expected[i] * 3 + i + 1;
    return error;
}

void gl_step(struct checked_buffer *buffer)
{
    const GLintptr word = sizeof(uint32_t), last = BYTES - word;
    glBindBuffer(GL_ARRAY_BUFFER, buffer->name);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, word, word);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, last, 0, word);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, word, last, word);
    buffer->expected[1] = buffer->expected[0];
    buffer->expected[0] = buffer->expected[WORDS - 1];
    buffer->expected[WORDS - 1] = buffer->expected[1];
}

void round_trip(struct checked_buffer *buffer)
{
    gl_step(buffer);
    acquire(buffer->mem);
    CL(enqueue_step(buffer, buffer->mem, NULL));
    release(buffer->mem);
}

void assert_gl_has_it(const struct checked_buffer *buffer)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer->name);
    uint32_t words[WORDS];
    const uint32_t *mapped = glMapBufferRange(GL_ARRAY_BUFFER, 0, BYTES, GL_MAP_READ_BIT);
    assert_non_null(mapped);
    for (size_t i = 0; i < WORDS; i++)
        words[i] = mapped[i];
    glUnmapBuffer(GL_ARRAY_BUFFER);
    assert_memory_equal(words, buffer->expected, BYTES);
}

void assert_cl_has_it(const struct checked_buffer *buffer, cl_mem mem)
{
    uint32_t words[WORDS];
    CL(clEnqueueReadBuffer(fx.queue, mem, CL_TRUE, 0, BYTES, words, 0, NULL, NULL));
    assert_memory_equal(words, buffer->expected, BYTES);
}

cl_uint mem_uint(cl_mem mem, cl_mem_info name)
{
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value = {.wide = 0};
    size_t size;
    CL(clGetMemObjectInfo(mem, name, sizeof value, &value, &size));
    return size == sizeof value.narrow ? value.narrow : (cl_uint)value.wide;
}

cl_int event_int(cl_event event, cl_event_info name)
{
    cl_int value;
    CL(clGetEventInfo(event, name, sizeof value, &value, NULL));
    return value;
}

static void CL_CALLBACK note_gone(cl_mem mem, void *gone)
{
    (void)mem;
    *(_Atomic bool *)gone = true;
}

void watch_mem(cl_mem mem, _Atomic bool *gone)
{
    *gone = false;
    CL(clSetMemObjectDestructorCallback(mem, note_gone, (void *)gone));
}

void sleep_ms(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

void assert_soon(_Atomic bool *flag)
{
    for (int i = 0; i < 5000 && !*flag; i++)
        sleep_ms(2);
    assert_true(*flag);
}
