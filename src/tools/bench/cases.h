// The questions that the benchmark asks. Within a case, all runs of one size are interleaved.
#ifndef CLGL_BENCH_CASES_H
#define CLGL_BENCH_CASES_H

#include "config.h"

// Each of the methods with each combination of the values.
struct case_line {
    const char *methods, *sweep;
    bool precise; // a target uses it, so it gets more and longer batches
};

struct bench_case {
    const char *name, *title;
    enum workload workload;
    struct case_line lines[5];
};

enum {
    CASE_COUNT = 16,
    ALL_CASES = (1 << CASE_COUNT) - 1
};

extern const struct bench_case bench_cases[CASE_COUNT];

// The case that sets formats beside RGBA8, which it always runs. It has many runs and a wide
// target, so its batches are the short ones, and without a GPU its textures are small.
bool case_is_formats(const struct bench_case *bench_case);

// NULL for a case that this release does not have.
const struct bench_case *case_named(const char *name);

#endif
