// What the driver itself says that it has.
#ifndef CLGL_LAYER_EXTENSIONS_H
#define CLGL_LAYER_EXTENSIONS_H

#include "layer.h"

// Whether the driver's GL entry points are safe to call: PoCL's end the process.
bool driver_lists_sharing(cl_device_id device);

#endif
