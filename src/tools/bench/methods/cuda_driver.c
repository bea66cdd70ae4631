#include "cuda_driver.h"

#include "bench.ptx.h"
#include "cli.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum {
    GL_DEVICE_LIST_ALL = 1,
    STREAM_NON_BLOCKING = 1
};

bool cuda_ok(const struct cuda *cuda, const char *call, int error, char reason[REASON_SIZE])
{
    if (error && !reason[0]) {
        const char *name = NULL;
        cuda->error_name(error, &name);
        snprintf(reason, REASON_SIZE, "%s gave %s (%d)", call, name ? name : "an error", error);
    }
    return !error;
}

// The library stays loaded: its threads outlive any context.
static bool load(struct cuda *cuda)
{
    static const struct {
        const char *symbol;
        size_t offset;
    } calls[] = {
#define X(name, symbol, parameters) {#symbol, offsetof(struct cuda, name)},
        CUDA_CALLS(X)
#undef X
    };
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) {
        snprintf(cuda->reason, REASON_SIZE, "there is no CUDA driver (libcuda.so.1)");
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        void *address = dlsym(library, calls[i].symbol);
        if (!address) {
            snprintf(cuda->reason, REASON_SIZE, "the CUDA driver lacks %s", calls[i].symbol);
            return false;
        }
        memcpy((char *)cuda + calls[i].offset, &address, sizeof address);
    }
    return true;
}

static bool ok(struct cuda *cuda, const char *call, int error)
{
    return cuda_ok(cuda, call, error, cuda->reason);
}

static bool start(struct cuda *cuda)
{
    if (!ok(cuda, "cuInit", cuda->init(0)))
        return false;
    // With no answer, registering a GL object on the first device gives the better error.
    unsigned count = 0;
    if (cuda->gl_devices(&count, &cuda->device, 1, GL_DEVICE_LIST_ALL) || !count)
        cuda->device = 0;
    return ok(cuda, "cuDevicePrimaryCtxRetain",
              cuda->retain_context(&cuda->context, cuda->device)) &&
           ok(cuda, "cuCtxSetCurrent", cuda->set_context(cuda->context)) &&
           ok(cuda, "cuModuleLoadData", cuda->load_module(&cuda->module, bench_ptx)) &&
           ok(cuda, "cuModuleGetFunction",
              cuda->get_function(&cuda->step, cuda->module, "bench_step")) &&
           ok(cuda, "cuModuleGetFunction",
              cuda->get_function(&cuda->paint, cuda->module, "bench_paint")) &&
           ok(cuda, "cuStreamCreate", cuda->create_stream(&cuda->stream, STREAM_NON_BLOCKING));
}

struct cuda *cuda_open(void)
{
    struct cuda *cuda = cli_alloc(1, sizeof *cuda);
    if (load(cuda))
        start(cuda);
    return cuda;
}

void cuda_close(struct cuda *cuda)
{
    if (cuda && cuda->context) {
        cuda->set_context(cuda->context);
        if (cuda->stream)
            cuda->destroy_stream(cuda->stream);
        if (cuda->module)
            cuda->unload_module(cuda->module);
        cuda->set_context(NULL);
        cuda->release_context(cuda->device);
    }
    free(cuda);
}
