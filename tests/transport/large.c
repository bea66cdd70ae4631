// Buffers past 128 MiB, where llvmpipe's shader storage blocks end, and past 64 MiB, where wrapped
// ones change their order of routes.
#include "checked_patterns.h"
#include "suite.h"

static void a_round_and_reductions(void **state)
{
    size_t count = 33 * MIB + 5;
    struct checked_buffer buffers[] = {buffer_create(&suite.cl, ARGUMENT(enum origin), 4 * count),
                                       buffer_create(&suite.cl, CREATED, 16)};
    clgl_reduce_desc sum = {
        .op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .offset = 4, .count = count - 1};
    clgl_reduce_desc strided = sum;
    strided.stride = 20;
    strided.count = count / 5;
    strided.output_offset = 4;

    buffers_acquire(buffers, 2);
    buffer_cl_step(&buffers[0]);
    buffer_reduce(&buffers[0], &buffers[1], sum);
    buffer_reduce(&buffers[0], &buffers[1], strided);
    buffers_release(buffers, 2);
    if (gl_has_compute()) {
        sum.output_offset = 8;
        strided.output_offset = 12;
        buffer_reduce(&buffers[0], &buffers[1], sum);
        buffer_reduce(&buffers[0], &buffers[1], strided);
    }
    buffer_finish(&buffers[0]);
    buffer_finish(&buffers[1]);
}

TOPIC(large, TEST_CREATED_AND_WRAPPED(a_round_and_reductions));
