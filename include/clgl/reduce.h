// The minimum, maximum or sum of a buffer range or of an image's channel, left on the GPU.
#ifndef CLGL_REDUCE_H
#define CLGL_REDUCE_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// Minimum and maximum skip NaN. Of no values they give the type's largest and smallest, which are
// the infinities for floats, and the sum gives 0. A float sum with a NaN in it is NaN, and its
// rounding depends on the device. Integer sums wrap.
typedef enum clgl_reduce_op {
    CLGL_REDUCE_MIN = 0,
    CLGL_REDUCE_MAX = 1,
    CLGL_REDUCE_SUM = 2,
} clgl_reduce_op;

// All are four bytes.
typedef enum clgl_scalar {
    CLGL_SCALAR_FLOAT = 0,
    CLGL_SCALAR_INT = 1,
    CLGL_SCALAR_UINT = 2,
} clgl_scalar;

// Offsets and the stride are in bytes, and multiples of four.
//
// Since 1.2 the input may be an image. The values are then one channel of all its texels, as a
// kernel would read them, and `offset`, `count` and `stride` stay 0. The type is that of an integer
// format, and CLGL_SCALAR_FLOAT for any other. GL reads packed colour before it is widened, so the
// two sides can differ by that rounding. In GL, the object keeps a buffer of four bytes a channel.
typedef struct clgl_reduce_desc {
    clgl_reduce_op op;
    clgl_scalar type;
    clgl_object *input;
    size_t offset;       // of the first value
    size_t count;        // of values; 0 is an empty range
    size_t stride;       // from one value to the next; 0 means 4
    clgl_object *output; // gets one value; may be the input
    size_t output_offset;
    uint32_t channel; // of an image: 0 for red or depth, up to 3 for alpha. Since 1.2.
    uint32_t reserved32;
    uint64_t reserved[3];
} clgl_reduce_desc;

// Reduces on the side that has both objects, so it never adds a switch.
//
// If CL has them, kernels run on the queue that acquired the output. The values must lie in the
// acquired ranges, and the output must not be acquired as CLGL_READ.
//
// If GL has them, compute shaders run (GL 4.3 or ES 3.1; no CL device is needed), with the memory
// barriers before and after. If conditional rendering discards them, the call gives CLGL_ERROR_GL.
// To learn that, it waits for GL in a context that has any query object, unless the bridge has
// CLGL_NO_CONDITIONAL_RENDER.
//
// Thread: GL, or any while CL has the buffers. Otherwise waits for neither side; the first use
// of each operation and type blocks to compile it. On failure the output is as it was.
CLGL_API clgl_status clgl_reduce(clgl_bridge *bridge, const clgl_reduce_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
