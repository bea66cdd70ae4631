// The table through which the library calls OpenCL. The library fills it from the loader, and
// the layer from the next layer.
#ifndef CLGL_CL_API_H
#define CLGL_CL_API_H

#include <CL/cl.h>
#include <CL/cl_gl.h>

// A context query that only clgl's layer answers: CL_TRUE where it stands in for the driver's
// sharing. GL's driver knows nothing of such a context's events.
#define CLGLI_CONTEXT_EMULATED 0x7C61

// What every OpenCL 1.2 loader has.
#define CLGLI_CL_1_2_FUNCTIONS(X)                                                                  \
    X(clBuildProgram)                                                                              \
    X(clCreateBuffer)                                                                              \
    X(clCreateCommandQueue)                                                                        \
    X(clCreateContext)                                                                             \
    X(clCreateFromGLBuffer)                                                                        \
    X(clCreateFromGLRenderbuffer)                                                                  \
    X(clCreateFromGLTexture)                                                                       \
    X(clCreateImage)                                                                               \
    X(clCreateKernel)                                                                              \
    X(clCreateProgramWithSource)                                                                   \
    X(clCreateSubBuffer)                                                                           \
    X(clEnqueueAcquireGLObjects)                                                                   \
    X(clEnqueueBarrierWithWaitList)                                                                \
    X(clEnqueueCopyBuffer)                                                                         \
    X(clEnqueueCopyBufferToImage)                                                                  \
    X(clEnqueueCopyImageToBuffer)                                                                  \
    X(clEnqueueFillBuffer)                                                                         \
    X(clEnqueueFillImage)                                                                          \
    X(clEnqueueMapBuffer)                                                                          \
    X(clEnqueueMarkerWithWaitList)                                                                 \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clEnqueueReadBuffer)                                                                         \
    X(clEnqueueReadImage)                                                                          \
    X(clEnqueueReleaseGLObjects)                                                                   \
    X(clEnqueueUnmapMemObject)                                                                     \
    X(clEnqueueWriteBuffer)                                                                        \
    X(clEnqueueWriteImage)                                                                         \
    X(clFinish)                                                                                    \
    X(clFlush)                                                                                     \
    X(clGetCommandQueueInfo)                                                                       \
    X(clGetContextInfo)                                                                            \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clGetEventInfo)                                                                              \
    X(clGetExtensionFunctionAddressForPlatform)                                                    \
    X(clGetImageInfo)                                                                              \
    X(clGetPlatformIDs)                                                                            \
    X(clGetPlatformInfo)                                                                           \
    X(clGetProgramBuildInfo)                                                                       \
    X(clGetSupportedImageFormats)                                                                  \
    X(clReleaseCommandQueue)                                                                       \
    X(clReleaseContext)                                                                            \
    X(clReleaseEvent)                                                                              \
    X(clReleaseKernel)                                                                             \
    X(clReleaseMemObject)                                                                          \
    X(clReleaseProgram)                                                                            \
    X(clRetainCommandQueue)                                                                        \
    X(clRetainContext)                                                                             \
    X(clRetainEvent)                                                                               \
    X(clSetKernelArg)                                                                              \
    X(clSetMemObjectDestructorCallback)                                                            \
    X(clWaitForEvents)

// NULL with an older loader.
#define CLGLI_CL_3_0_FUNCTIONS(X) X(clCreateBufferWithProperties) X(clCreateImageWithProperties)

#define CLGLI_CL_FUNCTIONS(X) CLGLI_CL_1_2_FUNCTIONS(X) CLGLI_CL_3_0_FUNCTIONS(X)

struct cl_api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared, not evaluated
#define MEMBER(name) __typeof__(name) *name;
    CLGLI_CL_FUNCTIONS(MEMBER)
#undef MEMBER
};

#endif
