// The minimum, maximum or sum of a buffer range or of an image's channel, left on the GPU.
#ifndef CLGL_REDUCE_H
#define CLGL_REDUCE_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// Minimum and maximum skip NaN. A float sum with a NaN in it is NaN. The rounding of a float sum
// depends on the device. Integer sums wrap.
//
// With no values, the sum is 0. The minimum is then the type's largest value, and the maximum its
// smallest. For floats those are the infinities.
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

// The input is a range of a buffer. Offsets and the stride are in bytes, and must be multiples of
// four.
//
// The input may also be an image (since 1.2). The values are then one channel of every texel, as a
// kernel would read them:
// - Leave `offset`, `count` and `stride` at 0.
// - For an integer format, `type` is that format's. For any other it is CLGL_SCALAR_FLOAT.
// - GL reads packed colour before it is widened, so GL's result can differ from CL's by that
//   rounding.
// - A reduction in GL makes the object keep a buffer of four bytes for each channel of a texel.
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

// Reduces the input to one value in the output. The same side must have both objects. The work runs
// on that side, so it never adds a switch.
//
// If CL has them, kernels run on the queue that acquired the output. The values must lie inside the
// acquired ranges. The output must not be acquired as CLGL_READ.
//
// If GL has them, compute shaders run, and clgl issues the memory barriers. This needs GL 4.3 or ES
// 3.1, and no CL device. If conditional rendering discards the shaders, the call gives
// CLGL_ERROR_GL. To find that out it may wait for GL: see CLGL_NO_CONDITIONAL_RENDER.
//
// Thread: GL, or any while CL has the objects. Otherwise waits for neither side. The first use of
// each operation and type blocks to compile it. On failure the output is as it was.
CLGL_API clgl_status clgl_reduce(clgl_bridge *bridge, const clgl_reduce_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
