// The CL side of a bridge: one device, its context and queues, and what they can do.
#ifndef CLGL_CL_CL_H
#define CLGL_CL_CL_H

#include "base/error.h"
#include "base/os.h"
#include "driver/cl/api.h"
#include "driver/format.h"

#include <clgl/bridge.h>

struct gl;

enum {
    UUID_SIZE = 16,
    NAME_SIZE = 256,
    IMAGE_TYPE_COUNT = CL_MEM_OBJECT_IMAGE1D_BUFFER - CL_MEM_OBJECT_IMAGE2D + 1,
};

struct cl {
    struct cl_api fn;
    cl_platform_id platform;
    cl_device_id device;
    cl_context context; // NULL on a GL-only bridge
    cl_command_queue queue;
    bool out_of_order;
    cl_command_queue service; // for setting up, which must not wait behind the application's work

    cl_context_properties properties[7];
    void *shares_with;          // the GL context in the properties; NULL if there is no sharing
    char no_sharing[NAME_SIZE]; // why there is none

    char name[NAME_SIZE];
    bool is_cpu;
    size_t max_size;

    // For each image type and number of channels, a bit for each component. Asked when needed.
    bool formats_known[IMAGE_TYPE_COUNT];
    uint16_t formats[IMAGE_TYPE_COUNT][5];
};

// device.c

// Chooses a device and creates a context on it, or adopts the application's.
clgl_status clgli_cl_open_context(struct cl *cl, const struct gl *gl, const clgl_params *params);

// queue.c

clgl_status clgli_cl_open(struct cl *cl, const struct gl *gl, const clgl_params *params);
void clgli_cl_close(struct cl *cl);

// Checks that a queue is of this context and device.
clgl_status clgli_cl_check_queue(const struct cl *cl, cl_command_queue queue, bool *out_of_order);

// Holds later commands behind the earlier ones, if the queue would not.
clgl_status clgli_cl_order(const struct cl *cl, cl_command_queue queue);

// Holds later commands behind those that another queue has now.
clgl_status clgli_cl_follow(const struct cl *cl, cl_command_queue queue, cl_command_queue other);

// For clean-up that cannot fail, and frees memory next: a second try rides out a passing fault.
void clgli_cl_finish(const struct cl *cl, cl_command_queue queue);

// A command's execution status, negative if it failed. Never blocks.
cl_int clgli_cl_state(const struct cl *cl, cl_event event);

static inline bool cl_has_ended(const struct cl *cl, cl_event event)
{
    return clgli_cl_state(cl, event) <= CL_COMPLETE;
}

// info.c

void clgli_cl_set_cause(const char *call, cl_int error);

static inline clgl_status cl_status(const char *call, cl_int error)
{
    if (error == CL_SUCCESS)
        return CLGL_OK;
    clgli_cl_set_cause(call, error);
    return error == CL_OUT_OF_HOST_MEMORY || error == CL_MEM_OBJECT_ALLOCATION_FAILURE
               ? CLGL_ERROR_OUT_OF_MEMORY
               : CLGL_ERROR_CL;
}

// For a call that returns a handle: some drivers return none with a success code.
static inline clgl_status cl_made(const char *call, const void *handle, cl_int error)
{
    TRY(cl_status(call, error));
    return handle ? CLGL_OK : FAIL(CLGL_ERROR_CL, "%s reported success and gave nothing", call);
}

#define CALL_CL(cl, name, ...) cl_status(#name, (cl)->fn.name(__VA_ARGS__))

// Whether the device or its platform lists the extension.
bool clgli_cl_lists(const struct cl_api *fn, cl_platform_id platform, cl_device_id device,
                    const char *extension);
// CLGL_ERROR_UNAVAILABLE if it does not.
clgl_status clgli_cl_require(const struct cl *cl, const char *extension);
any_function clgli_cl_function(const struct cl_api *fn, cl_platform_id platform, const char *name);

bool clgli_cl_is_nvidia(const struct cl_api *fn, cl_platform_id platform);
bool clgli_cl_uuid(const struct cl_api *fn, cl_platform_id platform, cl_device_id device,
                   uint8_t uuid[UUID_SIZE]);

// memory.c

// Each frees the handle, if there is one, and clears it.
void clgli_cl_free_mem(const struct cl *cl, cl_mem *mem);
void clgli_cl_free_event(const struct cl *cl, cl_event *event);

// A buffer that only CL sees, and that may be freed with work in flight.
clgl_status clgli_cl_plain_buffer(const struct cl *cl, size_t size, cl_mem *mem);
// The same with room for a kernel's overread. Free it only once it is idle: rusticl 22 calls a
// destructor at the last release, even while kernels still use the memory.
clgl_status clgli_cl_buffer(const struct cl *cl, size_t size, cl_mem *mem);

// Makes copies to and from host memory fast and asynchronous for as long as the result lives.
// NULL where that is not needed or not possible.
cl_mem clgli_cl_pin(const struct cl *cl, void *memory, size_t size);

// image.c

// Checks the size against the device's limits, and picks the closest layout that it has.
clgl_status clgli_cl_plan_image(struct cl *cl, const struct shape *shape, struct layout *layout);

cl_image_desc clgli_cl_image_desc(const struct shape *shape);

// An image that only CL sees. For a buffer texture, `*backing` gets the buffer under it.
clgl_status clgli_cl_image(const struct cl *cl, const struct shape *shape, struct layout layout,
                           cl_mem *image, cl_mem *backing);

#endif
