// The table through which the library calls OpenCL. The library fills it from the loader, and
// the layer from the next layer.
#ifndef CLGL_CL_API_H
#define CLGL_CL_API_H

#include <CL/cl.h>
#include <CL/cl_gl.h>

// A context query that only clgl's layer answers: CL_TRUE where it stands in for the driver's
// sharing. GL's driver knows nothing of such a context's events.
#define CLGLI_CONTEXT_EMULATED 0x7C61

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *mem_callback)(cl_mem, void *);
typedef void(CL_CALLBACK *program_callback)(cl_program, void *);

// The types are spelt out, as C11 cannot take them from the declarations, and the header that has
// them, CL/cl_icd.h, brings in Direct3D on Windows. Filling the table checks them.

// What every OpenCL 1.2 loader has.
#define CLGLI_CL_1_2_ROWS(ROW, X)                                                                  \
    ROW(X, cl_int, clBuildProgram,                                                                 \
        (cl_program, cl_uint, const cl_device_id *, const char *, program_callback, void *))       \
    ROW(X, cl_mem, clCreateBuffer, (cl_context, cl_mem_flags, size_t, void *, cl_int *))           \
    ROW(X, cl_command_queue, clCreateCommandQueue,                                                 \
        (cl_context, cl_device_id, cl_command_queue_properties, cl_int *))                         \
    ROW(X, cl_context, clCreateContext,                                                            \
        (const cl_context_properties *, cl_uint, const cl_device_id *, context_callback, void *,   \
         cl_int *))                                                                                \
    ROW(X, cl_mem, clCreateFromGLBuffer, (cl_context, cl_mem_flags, cl_GLuint, cl_int *))          \
    ROW(X, cl_mem, clCreateFromGLRenderbuffer, (cl_context, cl_mem_flags, cl_GLuint, cl_int *))    \
    ROW(X, cl_mem, clCreateFromGLTexture,                                                          \
        (cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int *))                      \
    ROW(X, cl_mem, clCreateImage,                                                                  \
        (cl_context, cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *,         \
         cl_int *))                                                                                \
    ROW(X, cl_kernel, clCreateKernel, (cl_program, const char *, cl_int *))                        \
    ROW(X, cl_program, clCreateProgramWithSource,                                                  \
        (cl_context, cl_uint, const char **, const size_t *, cl_int *))                            \
    ROW(X, cl_mem, clCreateSubBuffer,                                                              \
        (cl_mem, cl_mem_flags, cl_buffer_create_type, const void *, cl_int *))                     \
    ROW(X, cl_int, clEnqueueAcquireGLObjects,                                                      \
        (cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *))        \
    ROW(X, cl_int, clEnqueueBarrierWithWaitList,                                                   \
        (cl_command_queue, cl_uint, const cl_event *, cl_event *))                                 \
    ROW(X, cl_int, clEnqueueCopyBuffer,                                                            \
        (cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint, const cl_event *,      \
         cl_event *))                                                                              \
    ROW(X, cl_int, clEnqueueCopyBufferToImage,                                                     \
        (cl_command_queue, cl_mem, cl_mem, size_t, const size_t *, const size_t *, cl_uint,        \
         const cl_event *, cl_event *))                                                            \
    ROW(X, cl_int, clEnqueueCopyImageToBuffer,                                                     \
        (cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, size_t, cl_uint,        \
         const cl_event *, cl_event *))                                                            \
    ROW(X, cl_int, clEnqueueFillBuffer,                                                            \
        (cl_command_queue, cl_mem, const void *, size_t, size_t, size_t, cl_uint,                  \
         const cl_event *, cl_event *))                                                            \
    ROW(X, cl_int, clEnqueueFillImage,                                                             \
        (cl_command_queue, cl_mem, const void *, const size_t *, const size_t *, cl_uint,          \
         const cl_event *, cl_event *))                                                            \
    ROW(X, void *, clEnqueueMapBuffer,                                                             \
        (cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t, cl_uint,                 \
         const cl_event *, cl_event *, cl_int *))                                                  \
    ROW(X, cl_int, clEnqueueMarkerWithWaitList,                                                    \
        (cl_command_queue, cl_uint, const cl_event *, cl_event *))                                 \
    ROW(X, cl_int, clEnqueueNDRangeKernel,                                                         \
        (cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, const size_t *,     \
         cl_uint, const cl_event *, cl_event *))                                                   \
    ROW(X, cl_int, clEnqueueReadBuffer,                                                            \
        (cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *, cl_uint, const cl_event *,     \
         cl_event *))                                                                              \
    ROW(X, cl_int, clEnqueueReadImage,                                                             \
        (cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t,        \
         void *, cl_uint, const cl_event *, cl_event *))                                           \
    ROW(X, cl_int, clEnqueueReleaseGLObjects,                                                      \
        (cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *))        \
    ROW(X, cl_int, clEnqueueUnmapMemObject,                                                        \
        (cl_command_queue, cl_mem, void *, cl_uint, const cl_event *, cl_event *))                 \
    ROW(X, cl_int, clEnqueueWriteBuffer,                                                           \
        (cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *, cl_uint,                 \
         const cl_event *, cl_event *))                                                            \
    ROW(X, cl_int, clEnqueueWriteImage,                                                            \
        (cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t,        \
         const void *, cl_uint, const cl_event *, cl_event *))                                     \
    ROW(X, cl_int, clFinish, (cl_command_queue))                                                   \
    ROW(X, cl_int, clFlush, (cl_command_queue))                                                    \
    ROW(X, cl_int, clGetCommandQueueInfo,                                                          \
        (cl_command_queue, cl_command_queue_info, size_t, void *, size_t *))                       \
    ROW(X, cl_int, clGetContextInfo, (cl_context, cl_context_info, size_t, void *, size_t *))      \
    ROW(X, cl_int, clGetDeviceIDs,                                                                 \
        (cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *))                      \
    ROW(X, cl_int, clGetDeviceInfo, (cl_device_id, cl_device_info, size_t, void *, size_t *))      \
    ROW(X, cl_int, clGetEventInfo, (cl_event, cl_event_info, size_t, void *, size_t *))            \
    ROW(X, cl_int, clGetEventProfilingInfo,                                                        \
        (cl_event, cl_profiling_info, size_t, void *, size_t *))                                   \
    ROW(X, void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id, const char *))       \
    ROW(X, cl_int, clGetImageInfo, (cl_mem, cl_image_info, size_t, void *, size_t *))              \
    ROW(X, cl_int, clGetPlatformIDs, (cl_uint, cl_platform_id *, cl_uint *))                       \
    ROW(X, cl_int, clGetPlatformInfo,                                                              \
        (cl_platform_id, cl_platform_info, size_t, void *, size_t *))                              \
    ROW(X, cl_int, clGetProgramBuildInfo,                                                          \
        (cl_program, cl_device_id, cl_program_build_info, size_t, void *, size_t *))               \
    ROW(X, cl_int, clGetSupportedImageFormats,                                                     \
        (cl_context, cl_mem_flags, cl_mem_object_type, cl_uint, cl_image_format *, cl_uint *))     \
    ROW(X, cl_int, clReleaseCommandQueue, (cl_command_queue))                                      \
    ROW(X, cl_int, clReleaseContext, (cl_context))                                                 \
    ROW(X, cl_int, clReleaseEvent, (cl_event))                                                     \
    ROW(X, cl_int, clReleaseKernel, (cl_kernel))                                                   \
    ROW(X, cl_int, clReleaseMemObject, (cl_mem))                                                   \
    ROW(X, cl_int, clReleaseProgram, (cl_program))                                                 \
    ROW(X, cl_int, clRetainCommandQueue, (cl_command_queue))                                       \
    ROW(X, cl_int, clRetainContext, (cl_context))                                                  \
    ROW(X, cl_int, clRetainEvent, (cl_event))                                                      \
    ROW(X, cl_int, clSetKernelArg, (cl_kernel, cl_uint, size_t, const void *))                     \
    ROW(X, cl_int, clSetMemObjectDestructorCallback, (cl_mem, mem_callback, void *))               \
    ROW(X, cl_int, clWaitForEvents, (cl_uint, const cl_event *))

// NULL with an older loader.
#define CLGLI_CL_3_0_ROWS(ROW, X)                                                                  \
    ROW(X, cl_mem, clCreateBufferWithProperties,                                                   \
        (cl_context, const cl_mem_properties *, cl_mem_flags, size_t, void *, cl_int *))           \
    ROW(X, cl_mem, clCreateImageWithProperties,                                                    \
        (cl_context, const cl_mem_properties *, cl_mem_flags, const cl_image_format *,             \
         const cl_image_desc *, void *, cl_int *))

// Each gives X the names alone.
#define CLGLI_NAME_ONLY(X, result, name, parameters) X(name)
#define CLGLI_CL_1_2_FUNCTIONS(X) CLGLI_CL_1_2_ROWS(CLGLI_NAME_ONLY, X)
#define CLGLI_CL_FUNCTIONS(X) CLGLI_CL_1_2_FUNCTIONS(X) CLGLI_CL_3_0_ROWS(CLGLI_NAME_ONLY, X)

struct cl_api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are declared, not evaluated
#define MEMBER(X, result, name, parameters) result(CL_API_CALL *name) parameters;
    CLGLI_CL_1_2_ROWS(MEMBER, )
    CLGLI_CL_3_0_ROWS(MEMBER, )
#undef MEMBER
};

#endif
