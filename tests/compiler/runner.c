#include "runner.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ARGUMENTS = 32
};

struct device tested, reference;
struct settings settings;

// The loader passes a call to its handle's driver, whether or not that is registered.
static cl_platform_id inline_platform(void)
{
    void *library = dlopen(INLINE_LIBRARY, RTLD_NOW);
    REQUIRE(library, "%s", dlerror());
    void *(*find)(const char *) = NULL;
    *(void **)&find = dlsym(library, "clGetExtensionFunctionAddress");
    REQUIRE(find, "%s is no ICD", INLINE_LIBRARY);
    clIcdGetPlatformIDsKHR_fn get_platforms = NULL;
    *(void **)&get_platforms = find("clIcdGetPlatformIDsKHR");
    cl_platform_id platform = NULL;
    CL(get_platforms(1, &platform, NULL));
    return platform;
}

static cl_platform_id named_platform(const char *part)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    if (clGetPlatformIDs(COUNT(platforms), platforms, &count) != CL_SUCCESS)
        return NULL;
    for (cl_uint i = 0; i < count && i < COUNT(platforms); i++) {
        char name[256];
        CL(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strstr(name, part))
            return platforms[i];
    }
    return NULL;
}

static void CL_CALLBACK print_cause(const char *cause, const void *data, size_t size, void *user)
{
    (void)data, (void)size, (void)user;
    printf("the device says: %s\n", cause);
}

bool open_device(struct device *device, const char *platform)
{
    cl_platform_id found = platform ? named_platform(platform) : inline_platform();
    if (!found || clGetDeviceIDs(found, CL_DEVICE_TYPE_ALL, 1, &device->id, NULL) != CL_SUCCESS)
        return false;
    cl_int error = CL_SUCCESS;
    device->context = clCreateContext(NULL, 1, &device->id, print_cause, NULL, &error);
    CL(error);
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &error);
    CL(error);
    return true;
}

void close_device(struct device *device)
{
    if (!device->context)
        return;
    CL(clReleaseCommandQueue(device->queue));
    CL(clReleaseContext(device->context));
}

bool is_chosen(const char *name, bool usual)
{
    return settings.only ? fnmatch(settings.only, name, 0) == 0 : usual || settings.is_long;
}

void begin_text(struct text *text)
{
    text->file = open_memstream(&text->chars, &text->size);
    REQUIRE(text->file, "no memory for a text");
}

void end_text(struct text *text)
{
    REQUIRE(fclose(text->file) == 0, "no memory for a text");
}

cl_int try_build(const struct device *device, const char *source, const char *options,
                 cl_program *program, char **log)
{
    cl_int error = CL_SUCCESS;
    *program = clCreateProgramWithSource(device->context, 1, &source, NULL, &error);
    CL(error);
    error = clBuildProgram(*program, 1, &device->id, options, NULL, NULL);
    size_t size = 0;
    CL(clGetProgramBuildInfo(*program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    *log = allocate(size + 1);
    CL(clGetProgramBuildInfo(*program, device->id, CL_PROGRAM_BUILD_LOG, size, *log, NULL));
    return error;
}

cl_program build(const struct device *device, const char *source, const char *options)
{
    cl_program program = NULL;
    char *log = NULL;
    cl_int error = try_build(device, source, options, &program, &log);
    REQUIRE(error == CL_SUCCESS, "the build on the %s gave %d:\n%s",
            device == &tested ? "tested device" : "reference", error, log);
    free(log);
    return program;
}

void launch(const struct device *device, cl_program program, const char *name, struct range range,
            const struct argument *arguments)
{
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    CL(error);
    cl_mem buffers[MOST_ARGUMENTS] = {0};
    for (cl_uint i = 0; arguments[i].kind != AS_END; i++) {
        const struct argument *a = &arguments[i];
        if (a->kind == AS_BUFFER)
            buffers[i] =
                clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, a->size, a->data, &error);
        CL(error);
        if (a->kind == AS_VALUE)
            CL(clSetKernelArg(kernel, i, a->size, a->data));
        else
            CL(clSetKernelArg(kernel, i, sizeof(cl_mem),
                              &buffers[a->kind == AS_ALIAS ? a->size : i]));
    }

    cl_event done = NULL;
    CL(clEnqueueNDRangeKernel(device->queue, kernel, range.dimensions, range.offset, range.items,
                              range.group, 0, NULL, &done));
    CL(clWaitForEvents(1, &done));
    CL(clReleaseEvent(done));
    CL(clReleaseKernel(kernel));

    for (size_t i = 0; arguments[i].kind != AS_END; i++) {
        if (!buffers[i])
            continue;
        CL(clEnqueueReadBuffer(device->queue, buffers[i], CL_TRUE, 0, arguments[i].size,
                               arguments[i].data, 0, NULL, NULL));
        CL(clReleaseMemObject(buffers[i]));
    }
}

// SplitMix64.
uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}
