#include "methods.h"

enum {
    FRAMES = WORK_BUFFER | WORK_TEXTURE
};

#define LIBRARY(on, with) .ops = &library_ops, .route = CLGL_ROUTE_##on, .sync = CLGL_SYNC_##with

const struct method methods[] = {
    [METHOD_DEFAULT] = {"default", LIBRARY(AUTO, AUTO), .workloads = FRAMES},
    [METHOD_UNSWITCHED] = {"unswitched", &unswitched_ops, .workloads = 0},
    {"external/semaphore", LIBRARY(EXTERNAL, SEMAPHORE), .workloads = FRAMES},
    {"external/finish", LIBRARY(EXTERNAL, FINISH), .workloads = FRAMES},
    {"native/event", LIBRARY(NATIVE, EVENT), .workloads = FRAMES},
    {"native/implicit", LIBRARY(NATIVE, IMPLICIT), .workloads = FRAMES},
    {"native/finish", LIBRARY(NATIVE, FINISH), .workloads = FRAMES},
    {"mapped/finish", LIBRARY(MAPPED, FINISH), .workloads = WORK_BUFFER},
    {"copy/finish", LIBRARY(COPY, FINISH), .workloads = FRAMES},
    {"inline", LIBRARY(AUTO, AUTO), .workloads = FRAMES, .on_inline = true},
    {"inline/one-thread", LIBRARY(AUTO, AUTO), .workloads = FRAMES, .on_inline = true,
     .one_thread = true},
    {"layer", &sharing_ops, FRAMES, .sync = CLGL_SYNC_IMPLICIT, .through_layer = true},
    {"raw/finish", &sharing_ops, FRAMES, .sync = CLGL_SYNC_FINISH},
    {"raw/event", &sharing_ops, FRAMES, .sync = CLGL_SYNC_EVENT},
    {"raw/implicit", &sharing_ops, FRAMES, .sync = CLGL_SYNC_IMPLICIT},
    {"raw/naive-copy", &naive_copy_ops, .workloads = FRAMES},
    {"cuda", &cuda_ops, .workloads = FRAMES},
    {"gl/compute", &compute_ops, .workloads = FRAMES},
    {"gl/feedback", &feedback_ops, .workloads = WORK_BUFFER},
    {"reduce/cl", &reduce_cl_ops, .workloads = WORK_BANDWIDTH},
    {"reduce/gl", &reduce_gl_ops, .workloads = WORK_BANDWIDTH},
    {"memcpy/cl", &copy_cl_ops, .workloads = WORK_BANDWIDTH},
    {"memcpy/kernel", &copy_kernel_ops, .workloads = WORK_BANDWIDTH},
    {"memcpy/gl", &copy_gl_ops, .workloads = WORK_BANDWIDTH},
    {"device/inline", &inline_kernels_ops, .workloads = WORK_KERNELS},
    {"device/one-thread", &inline_kernels_ops, .workloads = WORK_KERNELS, .one_thread = true},
    {"device/vendor", &vendor_kernels_ops, .workloads = WORK_KERNELS},
};

const size_t method_count = COUNT_OF(methods);

static const char *workload_misfit(const struct method *method, enum workload workload)
{
    if (method->workloads == WORK_KERNELS)
        return "it belongs to the case kernels";
    if (workload == WORK_KERNELS)
        return "the case kernels takes only the methods of the family device";
    if (method->workloads == WORK_BANDWIDTH)
        return "it belongs to the case reduce";
    if (workload == WORK_BANDWIDTH)
        return "it neither reduces nor copies, so it has no place in the case reduce";
    return "it takes only buffers, not textures";
}

static const char *format_misfit(const struct method *method, const uint64_t *dim)
{
    const unsigned traits = texture_formats[dim[DIM_FORMAT]].traits;
    if (method->ops == &library_ops)
        return traits & FORMAT_STENCIL && !dim[DIM_STORAGE]
                   ? "clgl creates no depth-stencil texture; those are wrapped"
                   : NULL;
    if (method->ops == &compute_ops)
        return traits & FORMAT_STORABLE ? NULL
                                        : "a shader cannot store to depth, to sRGB, or to most "
                                          "packed and three-channel formats";
    if (method->ops == &sharing_ops)
        return traits & FORMAT_IN_CL ? NULL
                                     : "this baseline takes only plain R, RG and RGBA formats";
    return dim[DIM_FORMAT] == FORMAT_RGBA8 ? NULL : "this baseline takes no format but RGBA8";
}

const char *method_misfit(const struct method *method, enum workload workload,
                          struct config *config)
{
    static const enum dim only_clgl[] = {DIM_IDLE,     DIM_RING,  DIM_ACCESS, DIM_STORAGE,
                                         DIM_READBACK, DIM_WAITS, DIM_TRACE};
    uint64_t *dim = config->dim;
    for (size_t i = 0; i < COUNT_OF(only_clgl) && method->ops != &library_ops; i++)
        dim[only_clgl[i]] = dims[only_clgl[i]].usual;
    if (!(method->workloads & workload))
        return workload_misfit(method, workload);
    if (dim[DIM_STORAGE] && method->route == CLGL_ROUTE_MAPPED)
        return "it takes only created buffers";
    if (dim[DIM_RING] > 1 && (dim[DIM_OBJECTS] > 1 || dim[DIM_IDLE] || dim[DIM_STORAGE] ||
                              dim[DIM_READBACK] || dim[DIM_ACCESS]))
        return "a ring's slot is one created object, with no idle ones, no readback and no "
               "read-write texture";
    return workload == WORK_TEXTURE ? format_misfit(method, dim) : NULL;
}

bool method_switches(const struct method *method)
{
    return method->ops->acquire != NULL && !method->on_inline;
}
