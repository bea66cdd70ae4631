#include "describe.h"

#include "cli.h"

#include <stdlib.h>
#include <string.h>

cl_platform_id cl_device_platform(cl_device_id device)
{
    cl_platform_id platform = NULL;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    return platform;
}

cl_ulong cl_device_number(cl_device_id device, cl_device_info name)
{
    cl_ulong value = 0;
    clGetDeviceInfo(device, name, sizeof value, &value, NULL);
    return value;
}

static char *device_text(cl_device_id device, cl_device_info name)
{
    size_t size = 0;
    clGetDeviceInfo(device, name, 0, NULL, &size);
    char *text = cli_alloc(size + 1, 1);
    clGetDeviceInfo(device, name, size, text, NULL);
    return text;
}

bool cl_device_has(cl_device_id device, const char *extension)
{
    char *list = device_text(device, CL_DEVICE_EXTENSIONS);
    char *rest = NULL;
    const char *word = strtok_r(list, " ", &rest);
    while (word && strcmp(word, extension) != 0)
        word = strtok_r(NULL, " ", &rest);
    bool found = word != NULL;
    free(list);
    return found;
}

void for_each_cl_device(void (*visit)(cl_device_id device, void *user), void *user)
{
    cl_platform_id platforms[32];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(COUNT_OF(platforms), platforms, &platform_count) != CL_SUCCESS)
        return;
    for (size_t p = 0; p < platform_count && p < COUNT_OF(platforms); p++) {
        cl_device_id devices[64];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, COUNT_OF(devices), devices, &count))
            continue;
        for (size_t d = 0; d < count && d < COUNT_OF(devices); d++)
            visit(devices[d], user);
    }
}

static cJSON *describe_side(bool available, const char *reason)
{
    cJSON *side = cJSON_CreateObject();
    cJSON_AddBoolToObject(side, "available", available);
    if (!available)
        cli_add_text(side, "reason", reason);
    return side;
}

cJSON *describe_gl(const struct context *context, const char *reason)
{
    cJSON *gl = describe_side(context != NULL, reason);
    if (context) {
        cli_add_text(gl, "renderer", (const char *)glGetString(GL_RENDERER));
        cli_add_text(gl, "vendor", (const char *)glGetString(GL_VENDOR));
        cli_add_text(gl, "version", (const char *)glGetString(GL_VERSION));
        cli_add_text(gl, "window_system", context_system_name(context));
    }
    return gl;
}

static void add_device_text(cJSON *cl, const char *key, cl_device_id device, cl_device_info name)
{
    char *text = device_text(device, name);
    cli_add_text(cl, key, text);
    free(text);
}

cJSON *describe_cl(cl_device_id device, const char *reason)
{
    cJSON *cl = describe_side(device != NULL, reason);
    if (!device)
        return cl;
    char platform[1024] = "";
    clGetPlatformInfo(cl_device_platform(device), CL_PLATFORM_NAME, sizeof platform - 1, platform,
                      NULL);
    cl_device_type type = cl_device_number(device, CL_DEVICE_TYPE);
    const char *other = type & CL_DEVICE_TYPE_CPU ? "cpu" : "other";

    add_device_text(cl, "device", device, CL_DEVICE_NAME);
    cli_add_text(cl, "platform", platform);
    add_device_text(cl, "vendor", device, CL_DEVICE_VENDOR);
    add_device_text(cl, "version", device, CL_DEVICE_VERSION);
    add_device_text(cl, "driver", device, CL_DRIVER_VERSION);
    cli_add_text(cl, "type", type & CL_DEVICE_TYPE_GPU ? "gpu" : other);
    cJSON_AddNumberToObject(cl, "memory_bytes",
                            (double)cl_device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE));
    return cl;
}
