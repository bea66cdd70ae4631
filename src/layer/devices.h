// Which devices go with a GL context, and whether their driver shares with it by itself.
#ifndef CLGL_LAYER_DEVICES_H
#define CLGL_LAYER_DEVICES_H

#include "api/embed.h"
#include "icd/properties.h"
#include "layer/next.h"

struct devices {
    cl_platform_id platform;
    const cl_device_id *list;
    cl_uint count;
};

// The devices of a type on the platform that the properties name. If they name none, it is the
// first platform whose driver shares with the GL context, or else the first that has such a device.
// The caller frees the list with devices_free, also after a failure.
cl_int devices_find(const struct properties *properties, cl_device_type type,
                    struct devices *devices);
void devices_free(struct devices *devices);

// Checks a program's own list, and fills in the platform.
cl_int devices_check(const struct properties *properties, struct devices *devices);

// Reads the layer's two variables. The library's own are for a program above the layer.
clgl_status read_forced_method(clgl_params *params);

// How many of the devices the driver says that it can share with the GL context.
cl_uint driver_shares(const struct properties *properties, const struct devices *devices);

void hook_devices(cl_icd_dispatch *table);

#endif
