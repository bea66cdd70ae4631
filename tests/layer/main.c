// clgl-layer-test egl|glx TOPIC...
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_SKIP = 77,
};

// The first platform that has a device, as most programs take.
static bool find_device(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16 && !fx.device; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &fx.device, NULL) == CL_SUCCESS)
            fx.platform = platforms[i];
    return fx.device != NULL;
}

// Only `external` may be missing: the layer has a way for every pair of drivers.
static const char *why_not_here(void)
{
    struct context *gl = context_create(&(struct context_desc){.system = fx.system});
    if (!gl)
        return context_error();
    const char *route = getenv("CLGL_LAYER_ROUTE");
    bool lacks_route = route && strcmp(route, "external") == 0 && !GLAD_GL_EXT_semaphore_fd;
    context_destroy(gl);
    if (lacks_route)
        return "GL has no external semaphores";
    return find_device() ? NULL : "there is no OpenCL device";
}

static int run_topic(const char *wanted)
{
#define RUN(name)                                                                                  \
    if (strcmp(wanted, #name) == 0)                                                                \
        return name##_topic();
    TOPICS(RUN)
#undef RUN
    fprintf(stderr, "there is no topic %s\n", wanted);
    return 1;
}

int main(int argc, char **argv)
{
    if (argc < 3 || !context_parse_system(argv[1], &fx.system)) {
        fputs("usage: clgl-layer-test egl|glx TOPIC...\n", stderr);
        return EXIT_FAILURE;
    }
    const char *reason = why_not_here();
    if (reason) {
        printf("skipped: %s\n", reason);
        return EXIT_SKIP;
    }
    int failures = 0;
    for (int i = 2; i < argc; i++)
        failures += run_topic(argv[i]);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
