// What the objects say of themselves, and the errors of the calls that make them.
#include "helpers.h"

static cl_ulong device_number(cl_device_info name)
{
    cl_ulong value = 0;
    CL(clGetDeviceInfo(fx.device, name, sizeof value, &value, NULL));
    return value;
}

static GLint64 gl_number(GLenum name)
{
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return value;
}

static void every_slot_is_filled(void **state)
{
    (void)state;
    void *slots[sizeof(cl_icd_dispatch) / sizeof(void *)];
    memcpy(slots, driver(), sizeof slots);
    for (size_t i = 0; i < COUNT(slots); i++)
        assert_non_null(slots[i]);
}

static void the_device_has_gls_limits(void **state)
{
    (void)state;
    size_t size;
    for (cl_device_info name = CL_DEVICE_TYPE;
         name <= CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS; name++)
        CL(clGetDeviceInfo(fx.device, name, 0, NULL, &size));
    for (cl_device_info name = CL_DEVICE_NUMERIC_VERSION;
         name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; name++)
        if (name != 0x105F && (name < 0x106A || name > 0x106E)) // which are reserved
            CL(clGetDeviceInfo(fx.device, name, 0, NULL, &size));
    assert_int_equal(clGetDeviceInfo(fx.device, 0, 0, NULL, &size), CL_INVALID_VALUE);
    assert_int_equal(clGetDeviceInfo(fx.device, CL_DEVICE_TYPE, 1, &size, NULL), CL_INVALID_VALUE);

    assert_int_equal(device_number(CL_DEVICE_LOCAL_MEM_SIZE),
                     gl_number(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE));
    assert_int_equal(device_number(CL_DEVICE_MAX_WORK_GROUP_SIZE),
                     gl_number(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS));
    assert_int_equal(device_number(CL_DEVICE_IMAGE2D_MAX_WIDTH), gl_number(GL_MAX_TEXTURE_SIZE));
    assert_in_range(device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE), 1 << 24,
                    gl_number(GL_MAX_SHADER_STORAGE_BLOCK_SIZE));
    assert_in_range(device_number(CL_DEVICE_MEM_BASE_ADDR_ALIGN),
                    8 * gl_number(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT), 8 * 256);
    assert_int_equal(clGetDeviceIDs(fx.platform, CL_DEVICE_TYPE_CPU, 0, NULL, &(cl_uint){0}),
                     CL_DEVICE_NOT_FOUND);
}

static void what_it_lacks_gives_the_specifications_error(void **state)
{
    (void)state;
    cl_context context = fx.context;
    assert_null(clSVMAlloc(context, 0, 4, 0));
    assert_refused(clCreatePipe(context, 0, 4, 4, NULL, &error), CL_INVALID_OPERATION);
    assert_refused(clCreateProgramWithIL(context, "il", 2, &error), CL_INVALID_OPERATION);
    assert_refused(clCreateProgramWithBuiltInKernels(context, 1, &fx.device, "k", &error),
                   CL_INVALID_VALUE);
    assert_refused(clCreateCommandQueueWithProperties(
                       context, fx.device,
                       (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0}, &error),
                   CL_INVALID_QUEUE_PROPERTIES);
    assert_int_equal(clGetHostTimer(fx.device, &(cl_ulong){0}), CL_INVALID_OPERATION);
    assert_int_equal(clEnqueueSVMUnmap(fx.queue, &context, 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_refused(
        clCreateContext((cl_context_properties[]){0x7654, 1, 0}, 1, &fx.device, NULL, NULL, &error),
        CL_INVALID_PROPERTY);
}

static void CL_CALLBACK note(const char *message, const void *info, size_t size, void *data)
{
    (void)info, (void)size, (void)data;
    strncpy(fx.message, message, sizeof fx.message - 1);
}

static void opengl_es_is_refused_with_the_cause(void **state)
{
    (void)state;
    struct context *es = context_create(&(struct context_desc){fx.system, CONTEXT_ES, NULL});
    if (!es)
        skip();
    cl_context_properties list[5] = {0};
    context_cl_properties(es, list);
    assert_refused(clCreateContext(list, 1, &fx.device, note, NULL, &error),
                   CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    assert_told("GL 4.3");
    assert_int_equal(glGetError(), GL_NO_ERROR);
    context_destroy(es);
    assert_true(context_make_current(fx.gl));
}

static cl_mem sub_buffer(cl_mem parent, size_t origin, size_t size, cl_int *error)
{
    return clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){origin, size}, error);
}

static void bad_buffers_are_refused(void **state)
{
    (void)state;
    cl_context context = fx.context;
    uint32_t word = 0;
    const size_t most = device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    assert_refused(clCreateBuffer(context, 0, 0, NULL, &error), CL_INVALID_BUFFER_SIZE);
    assert_refused(clCreateBuffer(context, 0, most + 1, NULL, &error), CL_INVALID_BUFFER_SIZE);
    assert_refused(clCreateBuffer(context, 0, 4, &word, &error), CL_INVALID_HOST_PTR);
    assert_refused(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4, NULL, &error),
                   CL_INVALID_HOST_PTR);
    assert_refused(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, &error),
                   CL_INVALID_VALUE);
    assert_refused(
        clCreateBufferWithProperties(context, (cl_mem_properties[]){1, 1, 0}, 0, 4, NULL, &error),
        CL_INVALID_PROPERTY);
    assert_refused(clCreateBuffer((cl_context)fx.queue, 0, 4, NULL, &error), CL_INVALID_CONTEXT);

    cl_mem parent = new_buffer(1024, NULL), child = sub_buffer(parent, 256, 4, NULL);
    assert_int_equal(mem_uint(child, CL_MEM_OFFSET), 256);
    assert_refused(sub_buffer(parent, 4, 4, &error), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    assert_refused(sub_buffer(parent, 256, SIZE_MAX, &error), CL_INVALID_VALUE);
    assert_refused(sub_buffer(parent, 0, 0, &error), CL_INVALID_BUFFER_SIZE);
    assert_refused(sub_buffer(child, 0, 4, &error), CL_INVALID_MEM_OBJECT);
    CL(clReleaseMemObject(parent));
    CL(clReleaseMemObject(child));
}

static void a_program_describes_its_kernels(void **state)
{
    (void)state;
    cl_program program = load_program();
    char text[256];
    CL(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL));
    assert_non_null(strstr(text, ";mirror;"));
    assert_refused(clCreateKernel(program, "absent", &error), CL_INVALID_KERNEL_NAME);
    cl_kernel kernels[16];
    cl_uint count;
    assert_int_equal(clCreateKernelsInProgram(program, 1, kernels, NULL), CL_INVALID_VALUE);
    CL(clCreateKernelsInProgram(program, COUNT(kernels), kernels, &count));
    assert_int_equal(count, 9);
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    while (count)
        CL(clReleaseKernel(kernels[--count]));
    CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    CL(clReleaseProgram(program));

    use_kernel("mirror");
    size_t group[3];
    cl_uint space;
    cl_ulong local;
    CL(clGetKernelWorkGroupInfo(fx.kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group,
                                group, NULL));
    assert_memory_equal(group, ((size_t[]){4, 1, 1}), sizeof group);
    CL(clGetKernelArgInfo(fx.kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                          NULL));
    assert_int_equal(space, CL_KERNEL_ARG_ADDRESS_CONSTANT);
    CL(clSetKernelArg(fx.kernel, 2, 48, NULL));
    CL(clGetKernelWorkGroupInfo(fx.kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local, &local,
                                NULL));
    assert_int_equal(local, 48);
}

static void a_sampler_keeps_its_properties(void **state)
{
    (void)state;
    const cl_sampler_properties list[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
    cl_sampler sampler = clCreateSamplerWithProperties(fx.context, list, NULL);
    cl_sampler_properties seen[3];
    cl_uint value;
    CL(clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, sizeof seen, seen, NULL));
    assert_memory_equal(seen, list, sizeof list);
    CL(clGetSamplerInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, sizeof value, &value, NULL));
    assert_int_equal(value, CL_ADDRESS_CLAMP);
    CL(clReleaseSampler(sampler));
    assert_refused(clCreateSampler(fx.context, CL_TRUE, CL_ADDRESS_NONE, 0, &error),
                   CL_INVALID_VALUE);
}

// Names are handed out from 1, and these tests make far fewer.
static size_t count_gl_objects(void)
{
    size_t count = 0;
    for (GLuint name = 1; name < 512; name++)
        count += (size_t)(glIsBuffer(name) + glIsTexture(name) + glIsProgram(name) +
                          glIsShader(name) + glIsSampler(name) + glIsQuery(name));
    return count;
}

static cl_int release_all(void *mem)
{
    const cl_int error = clReleaseMemObject(mem) | clReleaseKernel(fx.kernel) |
                         clReleaseCommandQueue(fx.queue) | clReleaseContext(fx.context);
    fx.kernel = NULL, fx.queue = NULL, fx.context = NULL;
    return error;
}

static void CL_CALLBACK note_gone(cl_context context, void *gone)
{
    (void)context;
    *(_Atomic bool *)gone = true;
}

// With a read in flight, on the GL thread and on another.
static void a_context_leaves_no_gl_object_behind(void **state)
{
    (void)state;
    static _Atomic bool gone;
    close_cl();
    const size_t before = count_gl_objects();
    for (int elsewhere = 0; elsewhere < 2; elsewhere++) {
        static uint32_t texel;
        gone = false;
        open_cl(fx.properties);
        CL(clSetContextDestructorCallback(fx.context, note_gone, (void *)&gone));
        const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
        cl_mem in = clCreateImage2D(fx.context, CL_MEM_COPY_HOST_PTR, &format, 1, 1, 0,
                                    &(uint32_t){7}, NULL);
        cl_mem out = clCreateImage2D(fx.context, 0, &format, 1, 1, 0, NULL, NULL);
        invert(in, out, 1);
        texel = 0;
        CL(clEnqueueReadImage(fx.queue, out, CL_FALSE, (size_t[3]){0}, (size_t[]){1, 1, 1}, 0, 0,
                              &texel, 0, NULL, NULL));
        CL(clReleaseMemObject(in));
        CL(elsewhere ? on_other_thread(release_all, out) : release_all(out));
        assert_soon(&gone);
        assert_int_equal(texel, ~7U);
        assert_int_equal(count_gl_objects(), before);
    }
}

TOPIC(objects, TEST(every_slot_is_filled), TEST(the_device_has_gls_limits),
      TEST(what_it_lacks_gives_the_specifications_error), TEST(bad_buffers_are_refused),
      TEST(a_program_describes_its_kernels), TEST(a_sampler_keeps_its_properties),
      TEST(a_context_leaves_no_gl_object_behind), TEST(opengl_es_is_refused_with_the_cause))
