// What the rest of the machine leaves for the benchmark.
#ifndef CLGL_BENCH_HOST_H
#define CLGL_BENCH_HOST_H

// The bytes that this process can still fill, without swapping or reaching a limit of its own or of
// its container. Infinity if the system does not tell.
double host_free_bytes(void);

// The CPU time of all other programs since some fixed time, or NaN. A child that has not ended
// counts as another program.
double host_others_seconds(void);

#endif
