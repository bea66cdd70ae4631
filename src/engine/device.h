// Choosing the CL device, and creating or adopting its context.
#ifndef CLGL_ENGINE_DEVICE_H
#define CLGL_ENGINE_DEVICE_H

#include "driver/cl/context.h"
#include "driver/gl/context.h"

#include <clgl/bridge.h>

// Leaves the platform, the device, the context and what is known of sharing in `cl`.
clgl_status clgli_choose_device(struct cl *cl, const struct gl *gl, const clgl_params *params);

#endif
