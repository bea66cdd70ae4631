// A run in a child process with an environment of its own. The parent asks for one batch at a time,
// so it is interleaved with the others like any run.
#ifndef CLGL_BENCH_WORKER_H
#define CLGL_BENCH_WORKER_H

#include "run.h"

// The child's only argument.
#define WORKER_ARGUMENT "--worker"

// The parent's side of run_open and the rest.
bool worker_open(struct run *run);
bool worker_batch(struct run *run, uint32_t rounds, struct sample *sample);
bool worker_check(struct run *run);
void worker_close(struct run *run);

// The child's main function.
int worker_main(void);

#endif
