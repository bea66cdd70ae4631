// The CL side of a bridge: one device, its context and queues, and what they can do.
#ifndef CLGL_DRIVER_CL_CONTEXT_H
#define CLGL_DRIVER_CL_CONTEXT_H

#include "driver/cl/info.h"

enum {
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
    struct cl_quirks quirks;
    bool is_cpu;
    bool is_inline; // clgl's own device, which runs in the GL context
    bool has_other_devices;
    size_t max_size;

    // For each image type and number of channels, a bit for each component. Asked when needed.
    bool formats_known[IMAGE_TYPE_COUNT];
    uint16_t formats[IMAGE_TYPE_COUNT][5];
};

// Adds what the inline device knows of the failure to the cause.
void clgli_cl_extend_cause(const struct cl *cl);

static inline clgl_status cl_result(const struct cl *cl, const char *call, cl_int error)
{
    const clgl_status status = cl_status(call, error);
    if (status != CLGL_OK)
        clgli_cl_extend_cause(cl);
    return status;
}

#define CALL_CL(cl, name, ...) cl_result((cl), #name, (cl)->fn.name(__VA_ARGS__))

// Completes a struct that has its device and context. `queue` is the one to adopt, or NULL;
// `profiling` is for the one that is then created.
clgl_status clgli_cl_open(struct cl *cl, cl_command_queue queue, bool profiling);
void clgli_cl_close(struct cl *cl);

// CLGL_ERROR_UNAVAILABLE unless the device or its platform lists the extension.
clgl_status clgli_cl_require(const struct cl *cl, const char *extension);

// Checks that a queue is of this context. `*foreign` tells whether it is of another device.
clgl_status clgli_cl_check_queue(const struct cl *cl, cl_command_queue queue, bool *out_of_order,
                                 bool *foreign);

// Holds later commands behind the earlier ones, if the queue would not.
clgl_status clgli_cl_order(const struct cl *cl, cl_command_queue queue);

// Holds later commands behind those that another queue has now.
clgl_status clgli_cl_follow(const struct cl *cl, cl_command_queue queue, cl_command_queue other);

// For clean-up that cannot fail, and frees memory next: a second try rides out a passing fault.
void clgli_cl_finish(const struct cl *cl, cl_command_queue queue);

#endif
