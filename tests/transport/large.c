// Buffers past 128 MiB, where llvmpipe's shader storage blocks end, and past 64 MiB, where wrapped
// ones change their order of routes.
#include "models.h"
#include "suite.h"

static void a_round_and_reductions(void **state)
{
    size_t count = 33 * MIB + 5;
    struct twin twins[] = {twin_create(&suite.rig, ARGUMENT(enum origin), 4 * count),
                           twin_create(&suite.rig, CREATED, 16)};
    clgl_reduce_desc sum = {
        .op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .offset = 4, .count = count - 1};
    clgl_reduce_desc strided = sum;
    strided.stride = 20;
    strided.count = count / 5;
    strided.output_offset = 4;

    twins_acquire(twins, 2);
    twin_cl_step(&twins[0]);
    twin_reduce(&twins[0], &twins[1], sum);
    twin_reduce(&twins[0], &twins[1], strided);
    twins_release(twins, 2);
    if (gl_has_compute()) {
        sum.output_offset = 8;
        strided.output_offset = 12;
        twin_reduce(&twins[0], &twins[1], sum);
        twin_reduce(&twins[0], &twins[1], strided);
    }
    twin_finish(&twins[0]);
    twin_finish(&twins[1]);
}

TOPIC(large, TEST_CREATED_AND_WRAPPED(a_round_and_reductions));
