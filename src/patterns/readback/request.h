// One request of a readback: a copy into host memory, behind a fence or an event.
#ifndef CLGL_PATTERNS_READBACK_REQUEST_H
#define CLGL_PATTERNS_READBACK_REQUEST_H

#include "api/object.h"
#include "driver/convert.h"
#include "driver/gl/staging.h"

struct request {
    const struct staging *staging;
    size_t offset; // in that
    size_t size;
    uint64_t frame;
    bool from_gl;
    GLsync fence;
    cl_event event;

    struct layout layout; // of an image's result; no channels for a buffer
    // Where CL holds an image in another layout, its texels arrive here first.
    uint8_t *raw;
    struct coding raw_coding;
};

// Each starts the copy on the side that has the object, into a request that has its size.
clgl_status clgli_request_buffer(struct request *request, clgl_object *buffer, size_t offset);
clgl_status clgli_request_image(struct request *request, clgl_object *image, clgl_region region);

// Once the fence or the event has passed, leaves the result in the staging's host memory.
clgl_status clgli_request_complete(const struct gl *gl, struct request *request);

#endif
