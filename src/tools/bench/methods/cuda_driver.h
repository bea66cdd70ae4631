// The few calls of CUDA's driver API that the baseline needs, loaded at run time.
#ifndef CLGL_BENCH_CUDA_DRIVER_H
#define CLGL_BENCH_CUDA_DRIVER_H

#include "session.h"

enum {
    CUDA_REGISTER_SURFACE_LOAD_STORE = 4,
    CUDA_MAP_WRITE_DISCARD = 2,
    CUDA_RESOURCE_ARRAY = 0,
};

// CUDA_RESOURCE_DESC, for an array.
struct cuda_resource_desc {
    int type;
    union {
        void *array;
        int reserved[32];
    } resource;
    unsigned flags;
};

// The name here, the exported name, and the parameters. Each returns 0 or an error.
#define CUDA_CALLS(X)                                                                              \
    X(error_name, cuGetErrorName, (int, const char **))                                            \
    X(init, cuInit, (unsigned))                                                                    \
    X(gl_devices, cuGLGetDevices_v2, (unsigned *, int *, unsigned, int))                           \
    X(retain_context, cuDevicePrimaryCtxRetain, (void **, int))                                    \
    X(release_context, cuDevicePrimaryCtxRelease_v2, (int))                                        \
    X(set_context, cuCtxSetCurrent, (void *))                                                      \
    X(load_module, cuModuleLoadData, (void **, const void *))                                      \
    X(unload_module, cuModuleUnload, (void *))                                                     \
    X(get_function, cuModuleGetFunction, (void **, void *, const char *))                          \
    X(create_stream, cuStreamCreate, (void **, unsigned))                                          \
    X(destroy_stream, cuStreamDestroy_v2, (void *))                                                \
    X(finish_stream, cuStreamSynchronize, (void *))                                                \
    X(register_buffer, cuGraphicsGLRegisterBuffer, (void **, GLuint, unsigned))                    \
    X(register_image, cuGraphicsGLRegisterImage, (void **, GLuint, GLenum, unsigned))              \
    X(unregister, cuGraphicsUnregisterResource, (void *))                                          \
    X(set_map_flags, cuGraphicsResourceSetMapFlags_v2, (void *, unsigned))                         \
    X(map, cuGraphicsMapResources, (unsigned, void **, void *))                                    \
    X(unmap, cuGraphicsUnmapResources, (unsigned, void **, void *))                                \
    X(get_pointer, cuGraphicsResourceGetMappedPointer_v2, (uint64_t *, size_t *, void *))          \
    X(get_array, cuGraphicsSubResourceGetMappedArray, (void **, void *, unsigned, unsigned))       \
    X(create_surface, cuSurfObjectCreate, (uint64_t *, const struct cuda_resource_desc *))         \
    X(destroy_surface, cuSurfObjectDestroy, (uint64_t))                                            \
    X(launch, cuLaunchKernel,                                                                      \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,       \
       void **, void **))

struct cuda {
// NOLINTNEXTLINE(bugprone-macro-parentheses): these are the parts of a declaration
#define X(name, symbol, parameters) int(*name) parameters;
    CUDA_CALLS(X)
#undef X
    int device;
    void *context, *module, *stream;
    void *step, *paint;       // the kernels
    char reason[REASON_SIZE]; // empty if all of the above is there
};

// Never NULL: see `reason`.
struct cuda *cuda_open(void);
void cuda_close(struct cuda *cuda);

// Whether `error` is none. If it is one and `reason` is empty, it is described there.
bool cuda_ok(const struct cuda *cuda, const char *call, int error, char reason[REASON_SIZE]);

#endif
