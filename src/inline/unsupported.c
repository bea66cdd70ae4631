#include "inline/unsupported.h"

#include "base/os.h"

// A call that only refuses has no use for most of its arguments.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

// clang-format off
#define WAITS cl_uint count, const cl_event *events, cl_event *event

#define REFUSALS(X) \
    X(clSetCommandQueueProperty, CL_INVALID_OPERATION, cl_command_queue queue, \
      cl_command_queue_properties properties, cl_bool enable, cl_command_queue_properties *old) \
    X(clSetDefaultDeviceCommandQueue, CL_INVALID_OPERATION, cl_context context, \
      cl_device_id device, cl_command_queue queue) \
    X(clEnqueueNativeKernel, CL_INVALID_OPERATION, cl_command_queue queue, \
      void(CL_CALLBACK *function)(void *), void *args, size_t size, cl_uint object_count, \
      const cl_mem *objects, const void **places, WAITS) \
    X(clCreateSubDevices, CL_INVALID_VALUE, cl_device_id device, \
      const cl_device_partition_property *list, cl_uint room, cl_device_id *out, cl_uint *count) \
    X(clCreateSubDevicesEXT, CL_INVALID_VALUE, cl_device_id device, \
      const cl_device_partition_property_ext *list, cl_uint room, cl_device_id *out, \
      cl_uint *count) \
    X(clSetProgramReleaseCallback, CL_INVALID_OPERATION, cl_program program, \
      void(CL_CALLBACK *function)(cl_program, void *), void *data) \
    X(clSetProgramSpecializationConstant, CL_INVALID_OPERATION, cl_program program, cl_uint id, \
      size_t size, const void *value) \
    X(clGetPipeInfo, CL_INVALID_MEM_OBJECT, cl_mem pipe, cl_pipe_info name, size_t size, \
      void *value, size_t *size_ret) \
    X(clEnqueueSVMFree, CL_INVALID_OPERATION, cl_command_queue queue, cl_uint pointer_count, \
      void **pointers, void(CL_CALLBACK *function)(cl_command_queue, cl_uint, void **, void *), \
      void *data, WAITS) \
    X(clEnqueueSVMMemcpy, CL_INVALID_OPERATION, cl_command_queue queue, cl_bool blocking, \
      void *to, const void *from, size_t size, WAITS) \
    X(clEnqueueSVMMemFill, CL_INVALID_OPERATION, cl_command_queue queue, void *pointer, \
      const void *pattern, size_t pattern_size, size_t size, WAITS) \
    X(clEnqueueSVMMap, CL_INVALID_OPERATION, cl_command_queue queue, cl_bool blocking, \
      cl_map_flags flags, void *pointer, size_t size, WAITS) \
    X(clEnqueueSVMUnmap, CL_INVALID_OPERATION, cl_command_queue queue, void *pointer, WAITS) \
    X(clEnqueueSVMMigrateMem, CL_INVALID_OPERATION, cl_command_queue queue, \
      cl_uint pointer_count, const void **pointers, const size_t *sizes, \
      cl_mem_migration_flags flags, WAITS) \
    X(clSetKernelArgSVMPointer, CL_INVALID_OPERATION, cl_kernel kernel, cl_uint index, \
      const void *value) \
    X(clSetKernelExecInfo, CL_INVALID_OPERATION, cl_kernel kernel, cl_kernel_exec_info name, \
      size_t size, const void *value) \
    X(clGetKernelSubGroupInfo, CL_INVALID_OPERATION, cl_kernel kernel, cl_device_id device, \
      cl_kernel_sub_group_info name, size_t input_size, const void *input, size_t size, \
      void *value, size_t *size_ret) \
    X(clGetDeviceAndHostTimer, CL_INVALID_OPERATION, cl_device_id device, cl_ulong *device_time, \
      cl_ulong *host_time) \
    X(clGetHostTimer, CL_INVALID_OPERATION, cl_device_id device, cl_ulong *time) \
    X(clEnqueueAcquireEGLObjectsKHR, CL_INVALID_OPERATION, cl_command_queue queue, \
      cl_uint object_count, const cl_mem *objects, WAITS)

#define CREATORS(X) \
    X(clCreateProgramWithBuiltInKernels, cl_program, CL_INVALID_VALUE, cl_context context, \
      cl_uint count, const cl_device_id *devices, const char *names) \
    X(clCreateProgramWithIL, cl_program, CL_INVALID_OPERATION, cl_context context, const void *il, \
      size_t size) \
    X(clCreatePipe, cl_mem, CL_INVALID_OPERATION, cl_context context, cl_mem_flags flags, \
      cl_uint packet_size, cl_uint packets, const cl_pipe_properties *properties) \
    X(clCreateFromEGLImageKHR, cl_mem, CL_INVALID_OPERATION, cl_context context, \
      CLeglDisplayKHR display, CLeglImageKHR image, cl_mem_flags flags, \
      const cl_egl_image_properties_khr *properties) \
    X(clCreateEventFromEGLSyncKHR, cl_event, CL_INVALID_OPERATION, cl_context context, \
      CLeglSyncKHR sync, CLeglDisplayKHR display)

#define REFUSAL(name, error, ...) \
    static cl_int CL_API_CALL no_##name(__VA_ARGS__) { return error; }
#define CREATOR(name, type, error, ...) \
    static type CL_API_CALL no_##name(__VA_ARGS__, cl_int *error_ret) \
    { return created(NULL, error, error_ret); }
#define ADD(name, ...) table->name = no_##name;

REFUSALS(REFUSAL)
CREATORS(CREATOR)
// clang-format on

static void *CL_API_CALL svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                                   unsigned alignment)
{
    return NULL;
}

static void CL_API_CALL svm_free(cl_context context, void *pointer)
{
}

// NOLINTEND(misc-unused-parameters)

static cl_int CL_API_CALL no_direct3d(void)
{
    return CL_INVALID_OPERATION;
}

static cl_mem CL_API_CALL no_direct3d_object(void)
{
    return NULL;
}

// Only Windows gives these slots a type.
static void fill(void **const *slots, size_t count, any_function function)
{
    for (size_t i = 0; i < count; i++)
        memcpy(slots[i], &function, sizeof function);
}

void add_unsupported_calls(cl_icd_dispatch *table)
{
    void **const calls[] = {
        &table->clGetDeviceIDsFromD3D10KHR,           &table->clEnqueueAcquireD3D10ObjectsKHR,
        &table->clEnqueueReleaseD3D10ObjectsKHR,      &table->clGetDeviceIDsFromD3D11KHR,
        &table->clEnqueueAcquireD3D11ObjectsKHR,      &table->clEnqueueReleaseD3D11ObjectsKHR,
        &table->clGetDeviceIDsFromDX9MediaAdapterKHR, &table->clEnqueueAcquireDX9MediaSurfacesKHR,
        &table->clEnqueueReleaseDX9MediaSurfacesKHR,
    };
    void **const creators[] = {
        &table->clCreateFromD3D10BufferKHR,     &table->clCreateFromD3D10Texture2DKHR,
        &table->clCreateFromD3D10Texture3DKHR,  &table->clCreateFromD3D11BufferKHR,
        &table->clCreateFromD3D11Texture2DKHR,  &table->clCreateFromD3D11Texture3DKHR,
        &table->clCreateFromDX9MediaSurfaceKHR,
    };
    fill(calls, COUNT(calls), (any_function)no_direct3d);
    fill(creators, COUNT(creators), (any_function)no_direct3d_object);
    REFUSALS(ADD)
    CREATORS(ADD)
    table->clEnqueueReleaseEGLObjectsKHR = no_clEnqueueAcquireEGLObjectsKHR;
    table->clGetKernelSubGroupInfoKHR = no_clGetKernelSubGroupInfo;
    table->clSVMAlloc = svm_alloc;
    table->clSVMFree = svm_free;
}
