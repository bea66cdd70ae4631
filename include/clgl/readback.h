// Asynchronous readback: ask for a part of a buffer or an image each frame, and take the results
// later, in order. The side that has the object does the copy, so there is no stall and no switch.
#ifndef CLGL_READBACK_H
#define CLGL_READBACK_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clgl_readback clgl_readback;

typedef struct clgl_readback_result {
    const void *data; // lasts until the next result is taken, or the readback is destroyed
    size_t size;
    uint64_t frame;         // as given with the request
    cl_image_format format; // of an image's texels; zero for a buffer. Since 1.2.
    uint64_t reserved[1];
} clgl_readback_result;

// Texels, counted as in clgl_texture_info. A size of 0 means to the end. Since 1.2.
typedef struct clgl_region {
    uint32_t x, y, z;
    uint32_t width, height, depth;
} clgl_region;

// Creates a queue for up to `depth` waiting requests (at most 4096; 0 means 8), each of up to
// `max_size` bytes. It works on a CLGL_GL_ONLY bridge too.
// Thread: GL. May block while drivers allocate. The bridge owns the readback.
CLGL_API clgl_status clgl_create_readback(clgl_bridge *bridge, size_t max_size, uint32_t depth,
                                          clgl_readback **readback);

// Frees the readback, dropping results not yet taken. NULL is ignored.
// Thread: any. Blocks for CL copies in flight.
CLGL_API void clgl_destroy_readback(clgl_readback *readback);

// Asks for a range of a buffer (size 0 means to the end) as it is after the work issued so far by
// the side that has it. While CL has it, the range must lie in the acquired one. Gives
// CLGL_ERROR_FULL when `depth` results wait to be taken.
// Thread: GL, or any while CL has the buffer. Waits for neither side.
// On failure nothing is queued.
CLGL_API clgl_status clgl_readback_request(clgl_readback *readback, clgl_object *buffer,
                                           size_t offset, size_t size, uint64_t frame);

// The same for a texture or a renderbuffer; a NULL `region` means all of it. The result has no
// padding, starts with row 0, and has the same layout on every driver and from both sides. A texel
// has the channels and the type of the GL format, in the order RGBA, except that three channels
// become four, packed colour is widened as texture.h says, and depth is one channel. The result's
// `format` says so. From CL, the values are as kernels left them, before a release rounds or drops
// any. From GL, the whole image is copied on the GPU, to a buffer that the object keeps.
// Thread: GL, or any while CL has the image. Waits for neither side, except that a format which GL
// must convert waits where a hand-off does: see texture.h. On failure nothing is queued. Since 1.2.
CLGL_API clgl_status clgl_readback_request_image(clgl_readback *readback, clgl_object *image,
                                                 const clgl_region *region, uint64_t frame);

// Takes the oldest result, waiting up to `timeout_ns` for it: 0 polls, CLGL_FOREVER waits. Gives
// CLGL_NOT_READY if it has not arrived. With nothing requested, a poll gives CLGL_NOT_READY and a
// wait gives CLGL_ERROR_EMPTY.
// Thread: GL, or any if CL made the copy. On failure `result` is zeroed; a request whose copy
// the driver failed is dropped.
CLGL_API clgl_status clgl_readback_take(clgl_readback *readback, uint64_t timeout_ns,
                                        clgl_readback_result *result);

#ifdef __cplusplus
}
#endif

#endif
