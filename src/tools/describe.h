// The GL and CL devices as JSON, the same in both tools.
#ifndef CLGL_TOOLS_DESCRIBE_H
#define CLGL_TOOLS_DESCRIBE_H

#include "context.h"

#include <cJSON.h>
#include <clgl/clgl.h>

// Each gives {"available": false, "reason": reason} for a NULL first argument.
cJSON *describe_gl(const struct context *context, const char *reason);
cJSON *describe_cl(cl_device_id device, const char *reason);

// Calls `visit` for every device of every platform.
void for_each_cl_device(void (*visit)(cl_device_id device, void *user), void *user);

cl_platform_id cl_device_platform(cl_device_id device);
cl_ulong cl_device_number(cl_device_id device, cl_device_info name);
bool cl_device_has(cl_device_id device, const char *extension);

#endif
