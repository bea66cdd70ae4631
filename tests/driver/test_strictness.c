// The driver's own strictness: raw sequences that are right, and each with one step left out.
#include "rig.h"

#include "fake/system.h"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SIZE = 256
};

static const struct step step = {.multiplier = 3, .addend = 1};
static cl_context context;
static cl_command_queue queue;
static GLuint buffer;
static cl_mem mem;

// The step that the sequence leaves out.
static const char *omitted;
#define STEP(name, ...) (strcmp(omitted, name) ? (void)(__VA_ARGS__) : (void)0)

static void start(cl_command_queue_properties properties)
{
    cl_device_id device = NULL;
    rig_start(explicit_sharing());
    context = driver_cl_context(0, true);
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
    queue = clCreateCommandQueue(context, device, properties, NULL);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
}

static void start_shared(cl_command_queue_properties properties)
{
    start(properties);
    glBufferData(GL_ARRAY_BUFFER, SIZE, NULL, GL_DYNAMIC_DRAW);
    mem = clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, buffer, NULL);
    driver_run_shader(buffer, step);
}

static void with_finish(void)
{
    start_shared(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    STEP("barrier", glMemoryBarrier(GL_ALL_BARRIER_BITS));
    glFlush();
    STEP("glFinish", glFinish());
    STEP("acquire", clEnqueueAcquireGLObjects(queue, 1, &mem, 0, NULL, NULL));
    STEP("queue barrier", clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    driver_run_kernel(queue, mem, step);
    clFinish(queue);
    STEP("release", clEnqueueReleaseGLObjects(queue, 1, &mem, 0, NULL, NULL));
    STEP("clFinish", clFinish(queue));
    driver_run_shader(buffer, step);
    STEP("clReleaseMemObject", clReleaseMemObject(mem));
    glDeleteBuffers(1, &buffer);
}

static void with_events(void)
{
    cl_event released = NULL;
    start_shared(0);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    STEP("glFlush", glFlush());
    cl_event drawn = clCreateEventFromGLsyncKHR(context, (cl_GLsync)fence, NULL);
    clEnqueueAcquireGLObjects(queue, 1, &mem, 1, &drawn, NULL);
    clEnqueueReleaseGLObjects(queue, 1, &mem, 0, NULL, &released);
    STEP("clFlush", clFlush(queue));
    GLsync done = glCreateSyncFromCLeventARB(context, released, 0);
    STEP("glWaitSync", glWaitSync(done, 0, GL_TIMEOUT_IGNORED));
    driver_run_shader(buffer, step);
    STEP("clWaitForEvents", clWaitForEvents(1, &released));
    glDeleteSync(fence);
}

struct semaphore {
    struct payload payload;
    GLuint gl;
    cl_semaphore_khr cl;
};

static void import_semaphore(struct semaphore *semaphore)
{
    semaphore->payload = (struct payload){.is_semaphore = true};
    glGenSemaphoresEXT(1, &semaphore->gl);
    glImportSemaphoreFdEXT(semaphore->gl, GL_HANDLE_TYPE_OPAQUE_FD_EXT,
                           descriptor_export(&semaphore->payload));
    const cl_semaphore_properties_khr properties[] = {
        CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
        (cl_semaphore_properties_khr)descriptor_export(&semaphore->payload), 0};
    semaphore->cl = clCreateSemaphoreWithPropertiesKHR(context, properties, NULL);
}

static int start_imported(void)
{
    static struct payload memory;
    GLuint object = 0;
    start(0);
    memory = (struct payload){.memory = device_memory(SIZE)};
    memory.memory.external = true;
    int fd = descriptor_export(&memory);
    glCreateMemoryObjectsEXT(1, &object);
    glImportMemoryFdEXT(object, SIZE, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
    glBufferStorageMemEXT(GL_ARRAY_BUFFER, SIZE, object, 0);
    STEP("second export", fd = descriptor_export(&memory));
    const cl_mem_properties properties[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                                            (cl_mem_properties)fd, 0};
    mem = clCreateBufferWithProperties(context, properties, CL_MEM_READ_WRITE, SIZE, NULL, NULL);
    return fd;
}

static void with_semaphores(void)
{
    static struct semaphore to_cl, to_gl;
    GLuint signal_names = 0;
    GLuint wait_names = 0;
    STEP("names in the signal", signal_names = 1);
    STEP("names in the wait", wait_names = 1);
    start_imported();
    import_semaphore(&to_cl);
    import_semaphore(&to_gl);
    for (int round = 0; round < 2; round++) {
        driver_run_shader(buffer, step);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        STEP("GL's signal", glSignalSemaphoreEXT(to_cl.gl, signal_names, &buffer, 0, NULL, NULL));
        STEP("glFlush", glFlush());
        STEP("CL's wait", clEnqueueWaitSemaphoresKHR(queue, 1, &to_cl.cl, NULL, 0, NULL, NULL));
        STEP("acquire", clEnqueueAcquireExternalMemObjectsKHR(queue, 1, &mem, 0, NULL, NULL));
        driver_run_kernel(queue, mem, step);
        clEnqueueReleaseExternalMemObjectsKHR(queue, 1, &mem, 0, NULL, NULL);
        clEnqueueSignalSemaphoresKHR(queue, 1, &to_gl.cl, NULL, 0, NULL, NULL);
        STEP("clFlush", clFlush(queue));
        STEP("GL's wait", glWaitSemaphoreEXT(to_gl.gl, wait_names, &buffer, 0, NULL, NULL));
    }
}

static void with_host_pointer(void)
{
    const GLbitfield flags = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT;
    start(0);
    glBufferStorage(GL_ARRAY_BUFFER, SIZE, NULL, flags);
    void *host = glMapBufferRange(GL_ARRAY_BUFFER, 0, SIZE, flags);
    mem = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, SIZE, host, NULL);
    clEnqueueMapBuffer(queue, mem, CL_TRUE, CL_MAP_WRITE, 0, SIZE, 0, NULL, NULL, NULL);
    driver_run_shader(buffer, step);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    STEP("glFinish", glFinish());
    STEP("unmap", clEnqueueUnmapMemObject(queue, mem, host, 0, NULL, NULL));
    driver_run_kernel(queue, mem, step);
    STEP("clFinish", clFinish(queue));
    glDeleteBuffers(1, &buffer);
}

static void each_missing_step_is_a_violation(void **state)
{
    static const struct {
        void (*sequence)(void);
        const char *omitted, *violation;
    } cases[] = {
        {with_finish, "barrier", "needs a memory barrier"},
        {with_finish, "glFinish", "is not ordered after the application's shader"},
        {with_finish, "acquire", "not acquired"},
        {with_finish, "queue barrier", "is not ordered after clEnqueueAcquireGLObjects"},
        {with_finish, "release", "uses memory that CL has acquired"},
        {with_finish, "clFinish", "is not ordered after clEnqueueReleaseGLObjects"},
        {with_finish, "clReleaseMemObject", "deletes an object before its cl_mem"},
        {with_events, "glFlush", "a fence that has not been flushed"},
        {with_events, "clFlush", "an event that has not been flushed"},
        {with_events, "glWaitSync", "is not ordered after clEnqueueReleaseGLObjects"},
        {with_events, "clWaitForEvents", "before the acquire has completed"},
        {with_semaphores, "second export", "a descriptor that the caller does not own"},
        {with_semaphores, "GL's signal", "waits for ever"},
        {with_semaphores, "names in the signal", "does not name the object"},
        {with_semaphores, "names in the wait", "does not name the object"},
        {with_semaphores, "glFlush", "a signal that has not been flushed"},
        {with_semaphores, "clFlush", "a signal that has not been flushed"},
        {with_semaphores, "CL's wait", "signals a semaphore twice"},
        {with_semaphores, "acquire", "not acquired"},
        {with_semaphores, "GL's wait", "before its last wait is known to come first"},
        {with_host_pointer, "glFinish", "unmapped before GL's writes had landed"},
        {with_host_pointer, "unmap", "uses a cl_mem that is mapped"},
        {with_host_pointer, "clFinish", "frees memory that clEnqueueUnmapMemObject may still"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        omitted = "";
        cases[i].sequence();
        EXPECT_CLEAN();
        omitted = cases[i].omitted;
        cases[i].sequence();
        EXPECT_TEXT(driver_take_violations(), cases[i].violation);
    }
}

static void forbidden_calls_are_violations(void **state)
{
    (void)state;
    omitted = "";
    close(start_imported());
    EXPECT_TEXT(driver_take_violations(), "closes a descriptor that an import owns");
    glMapBufferRange(GL_ARRAY_BUFFER, 0, SIZE, GL_MAP_READ_BIT);
    EXPECT_TEXT(driver_take_violations(), "cannot be mapped");
    glGetError();
    EXPECT_TEXT(driver_take_violations(), "eats the application's errors");
    clReleaseMemObject(mem);
    clReleaseMemObject(mem);
    EXPECT_TEXT(driver_take_violations(), "freed or wrong cl_mem");
    driver_make_current(NO_CONTEXT);
    glFlush();
    EXPECT_TEXT(driver_take_violations(), "no GL context");

    rig_start(llvmpipe());
    clCreateFromGLBuffer(driver_cl_context(1, true), CL_MEM_READ_WRITE, 1, NULL);
    EXPECT_TEXT(driver_take_violations(), "ends the process");
}

static void leaks_and_faults_are_seen(void **state)
{
    (void)state;
    omitted = "";
    start_imported();
    driver_fail_call(1);
    void *volatile first = malloc(1);
    void *volatile second = malloc(1);
    const char *leaks = driver_leaks(RESOURCES);
    bool only_second_failed = first && !second;
    free(first);
    free(second);
    assert_true(only_second_failed);
    assert_string_equal(leaks, "CL context: 1; CL queue: 1; cl_mem: 1; descriptor: 1; "
                               "allocation: 1; GL buffer: 2; GL memory object: 1; ");
    driver_stop();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_missing_step_is_a_violation),
        cmocka_unit_test(forbidden_calls_are_violations),
        cmocka_unit_test(leaks_and_faults_are_seen),
    };
    return cmocka_run_group_tests_name("strictness", tests, NULL, NULL);
}
