// Turns a kernel length in microseconds into an amount of work.
#ifndef CLGL_BENCH_CHAIN_H
#define CLGL_BENCH_CHAIN_H

#include "run.h"

// The first call times the CL device. Every method then gets the same work, not the same time.
bool chain_for(struct session *session, uint64_t kernel_us, struct chain *chain,
               char reason[REASON_SIZE]);

#endif
