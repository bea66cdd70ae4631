#include "chain.h"

#include "frame.h"

#include <math.h>
#include <string.h>

static struct chain chain_of(uint32_t laps)
{
    uint32_t x = 1;
    for (uint64_t link = 0; link < (uint64_t)laps * 16; link++)
        x = (x ^ x >> 15) * 0x2c1b3c6dU + 1;
    return (struct chain){laps, x};
}

// The shortest of a few, as the first may compile and any may be interrupted.
static double time_kernel(struct run *run, uint32_t laps)
{
    double best = INFINITY;
    run->desc.chain.laps = laps;
    for (int i = 0; i < 5; i++) {
        double start = now_us();
        if (!frame_launch_cl(run) || !run_cl(run, "clFinish", clFinish(run->queue)))
            return INFINITY;
        best = fmin(best, now_us() - start);
    }
    return best;
}

static bool calibrate(struct session *session, char reason[REASON_SIZE])
{
    cl_mem mem = NULL;
    struct run run = {.session = session, .bytes = 16, .mem = &mem};
    if (run_use_cl(&run) && pattern_make_cl(&run, &mem)) {
        double launch_us = time_kernel(&run, 1);
        double work_us = 0;
        uint32_t laps = 256;
        while (work_us < 2000 && laps < 1 << 24) {
            laps *= 4;
            work_us = time_kernel(&run, laps) - launch_us;
        }
        if (!run.reason[0])
            session->laps_per_us = laps / work_us;
    }
    if (mem)
        clReleaseMemObject(mem);
    memcpy(reason, run.reason, REASON_SIZE);
    return !run.reason[0];
}

bool chain_for(struct session *session, uint64_t kernel_us, struct chain *chain,
               char reason[REASON_SIZE])
{
    if (kernel_us && session->laps_per_us <= 0 && !calibrate(session, reason))
        return false;
    *chain = chain_of((uint32_t)ceil((double)kernel_us * session->laps_per_us));
    return true;
}
