// Reading results back to the host without a stall. Ask for a part of a buffer or an image each
// frame. Take the results some frames later, in the same order. Whichever side has the object makes
// the copy, so a readback adds no switch.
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

// A box of texels, counted as in clgl_texture_info. A size of 0 means to the end. Since 1.2.
typedef struct clgl_region {
    uint32_t x, y, z;
    uint32_t width, height, depth;
} clgl_region;

// Creates a readback that holds up to `depth` requests, each of up to `max_size` bytes. `depth` is
// at most 4096, and 0 means 8. The bridge may be CLGL_GL_ONLY.
// Thread: GL. May block while drivers allocate. The bridge owns the readback.
CLGL_API clgl_status clgl_create_readback(clgl_bridge *bridge, size_t max_size, uint32_t depth,
                                          clgl_readback **readback);

// Frees the readback, dropping results not yet taken. NULL is ignored.
// Thread: any. Blocks for CL copies in flight.
CLGL_API void clgl_destroy_readback(clgl_readback *readback);

// Asks for a range of a buffer. A `size` of 0 means to the end. The result includes all work issued
// so far by the side that has the buffer. If that is CL, the range must lie inside the acquired
// range. Gives CLGL_ERROR_FULL if `depth` results are already waiting to be taken.
// Thread: GL, or any while CL has the buffer. Waits for neither side.
// On failure nothing is queued.
CLGL_API clgl_status clgl_readback_request(clgl_readback *readback, clgl_object *buffer,
                                           size_t offset, size_t size, uint64_t frame);

// Asks for a region of a texture or a renderbuffer, in the same way. A NULL `region` means all of
// it.
//
// The result has the same layout on every driver, whichever side made the copy. It starts with row
// 0 and has no padding. A texel has the GL format's channels and type, in the order RGBA. There are
// three exceptions, which the result's `format` shows:
// - Three channels become four.
// - Packed colour is widened, as texture.h says.
// - Depth is one channel.
//
// While CL has the image, you get the values as kernels left them. A release may later round or
// drop some. While GL has it, the whole image is first copied on the GPU, to a buffer that the
// object keeps.
// Thread: GL, or any while CL has the image. Waits for neither side, unless GL must convert the
// format. It then waits where a hand-off would: see texture.h.
// On failure nothing is queued. Since 1.2.
CLGL_API clgl_status clgl_readback_request_image(clgl_readback *readback, clgl_object *image,
                                                 const clgl_region *region, uint64_t frame);

// Takes the oldest result, and waits up to `timeout_ns` for it. Pass 0 to poll, or CLGL_FOREVER.
// Gives CLGL_NOT_READY if the result has not arrived. If nothing has been requested, a poll gives
// CLGL_NOT_READY and a wait gives CLGL_ERROR_EMPTY.
// Thread: GL, or any if CL made the copy. On failure `result` is zeroed. If the driver failed to
// make the copy, that request is dropped.
CLGL_API clgl_status clgl_readback_take(clgl_readback *readback, uint64_t timeout_ns,
                                        clgl_readback_result *result);

#ifdef __cplusplus
}
#endif

#endif
