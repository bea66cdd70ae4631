#include "machines.h"

#define EXTERNAL_CL                                                                                \
    "cl_khr_device_uuid cl_khr_external_memory cl_khr_external_memory_opaque_fd "                  \
    "cl_khr_semaphore cl_khr_external_semaphore cl_khr_external_semaphore_opaque_fd"
#define EXTERNAL_GL                                                                                \
    "GL_EXT_memory_object GL_EXT_memory_object_fd GL_EXT_semaphore GL_EXT_semaphore_fd"
#define NVIDIA_GL "GL_ARB_cl_event " EXTERNAL_GL

// Driver 580 shares under GLX, but lists only cl_khr_gl_event.
const struct platform nvidia_cl = {"NVIDIA CUDA",
                                   "NVIDIA H100",
                                   "cl_khr_gl_event " EXTERNAL_CL,
                                   CL_DEVICE_TYPE_GPU,
                                   true,
                                   REFUSES_EGL | HANGS_IF_ACQUIRED | SHARES_OLD_STORAGE |
                                       PLAIN_BUFFERS_ONLY};
const struct platform pocl_cl = {
    "Portable Computing Language", "pthread-cpu", "cl_khr_icd", CL_DEVICE_TYPE_CPU, false,
    FAKES_SHARING | ZERO_COPY};
const struct platform clover_cl = {.name = "Clover", .extensions = "cl_khr_icd"};
const struct platform intel_cl = {
    "Intel(R) OpenCL Graphics", "Intel(R) Arc", "cl_khr_gl_sharing cl_khr_gl_event",
    CL_DEVICE_TYPE_GPU,         true,           NULL_GL_EVENT};
const struct platform amd_cl = {"AMD Accelerated Parallel Processing",
                                "gfx1100",
                                "cl_khr_gl_sharing cl_khr_gl_event",
                                CL_DEVICE_TYPE_GPU,
                                true,
                                OWN_CONTEXT_ONLY};

struct machine nvidia_without_residency(void)
{
    return (struct machine){.gl_version = 46,
                            .gl_vendor = "NVIDIA Corporation",
                            .gl_renderer = "NVIDIA H100/PCIe/SSE2",
                            .gl_extensions = NVIDIA_GL,
                            .gl_keeps_host_copies = true,
                            .vulkan = VULKAN_PRESENT,
                            .platforms = {nvidia_cl}};
}

struct machine nvidia_glx(void)
{
    struct machine machine = nvidia_without_residency();
    machine.gl_extensions = NVIDIA_GL " GL_NV_shader_buffer_load GL_NV_gpu_shader5";
    return machine;
}

struct machine nvidia_egl(void)
{
    struct machine machine = nvidia_glx();
    machine.egl = true;
    return machine;
}

struct machine nvidia_580(void)
{
    struct machine machine = nvidia_egl();
    machine.platforms[0].quirks |= LEAKS_EXTERNAL_LISTS;
    return machine;
}

struct machine llvmpipe(void)
{
    return (struct machine){.egl = true,
                            .gl_version = 45,
                            .gl_renderer = "llvmpipe (LLVM 15.0.6, 256 bits)",
                            .gl_extensions = "GL_EXT_memory_object GL_EXT_memory_object_fd",
                            .vulkan = VULKAN_OTHER_GPU,
                            .platforms = {clover_cl, pocl_cl}};
}

struct machine intel(void)
{
    return (struct machine){
        .egl = true, .gl_version = 46, .gl_renderer = "Mesa Intel(R) Arc", .platforms = {intel_cl}};
}

struct machine amd(void)
{
    return (struct machine){
        .gl_version = 46, .gl_renderer = "AMD Radeon RX 7900", .platforms = {amd_cl}};
}

struct machine explicit_sharing(void)
{
    struct machine machine = nvidia_glx();
    machine.platforms[0].quirks |= NO_IMPLICIT_SYNC;
    return machine;
}

static struct machine old_gl(void)
{
    struct machine machine = llvmpipe();
    machine.gl_version = 33;
    machine.gl_extensions = NULL;
    return machine;
}

const struct method methods[METHODS] = {
    {"external/semaphore", nvidia_egl, CLGL_ROUTE_EXTERNAL, CLGL_SYNC_SEMAPHORE},
    {"external/finish", nvidia_egl, CLGL_ROUTE_EXTERNAL, CLGL_SYNC_FINISH},
    {"external/semaphore on 580", nvidia_580, CLGL_ROUTE_EXTERNAL, CLGL_SYNC_SEMAPHORE},
    {"native/event", explicit_sharing, CLGL_ROUTE_NATIVE, CLGL_SYNC_EVENT},
    {"native/implicit", nvidia_glx, CLGL_ROUTE_NATIVE, CLGL_SYNC_IMPLICIT},
    {"native/finish", explicit_sharing, CLGL_ROUTE_NATIVE, CLGL_SYNC_FINISH},
    {"mapped on a GPU", nvidia_egl, CLGL_ROUTE_MAPPED, CLGL_SYNC_FINISH},
    {"mapped on a CPU", llvmpipe, CLGL_ROUTE_MAPPED, CLGL_SYNC_FINISH},
    {"copy on a GPU", nvidia_egl, CLGL_ROUTE_COPY, CLGL_SYNC_FINISH},
    {"copy on a CPU", llvmpipe, CLGL_ROUTE_COPY, CLGL_SYNC_FINISH},
    {"copy on GL 3.3", old_gl, CLGL_ROUTE_COPY, CLGL_SYNC_FINISH},
};
