// What the layer needs of the library beyond its public API.
#ifndef CLGL_LAYER_CORE_H
#define CLGL_LAYER_CORE_H

#include <clgl/clgl.h>
#include <stdbool.h>

// Whether CLGL_LAYER_ROUTE or CLGL_LAYER_SYNC asks for a way other than the driver's own sharing.
bool user_bypasses_driver(void);

// clgl_create on the next layer's functions. It reads those two variables and not the library's,
// which are for a program above the layer.
clgl_status core_create_bridge(cl_context context, cl_device_id device, bool has_more_devices,
                               clgl_bridge **bridge);

// Whether the current GL context shares objects with the bridge's.
bool core_is_current(clgl_bridge *bridge);

// Promises that CL has finished with the object, so that nothing waits for the queue that had it.
void core_forget_queue(clgl_object *object);

// Prints a line under CLGL_LOG=info.
__attribute__((format(printf, 1, 2))) void layer_log(const char *format, ...);

bool core_destructor_hangs(cl_platform_id platform, cl_device_id device);

#endif
