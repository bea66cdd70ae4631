// The list of runs that the cases and the command line come to.
#ifndef CLGL_BENCH_PLAN_H
#define CLGL_BENCH_PLAN_H

#include "cases.h"
#include "options.h"
#include "run.h"

struct planned {
    const struct bench_case *bench_case;
    struct run_desc desc;
    bool precise;
    const char *misfit; // why it cannot run on any machine, or NULL
};

// Sorted by case, then size, then the other dimensions, then method. The unswitched runs end
// their size.
struct plan {
    struct planned *runs;
    size_t count;
};

// A bit for each that the list names. A bad name ends the process with a usage error.
uint32_t plan_parse_cases(const char *list);
uint64_t plan_parse_methods(const char *list);

// `bandwidth_bytes` is the size of a reduction. Options that leave nothing to run, or that no case
// would heed, end the process with a usage error. The caller frees `runs`.
struct plan plan_make(const struct options *options, uint64_t bandwidth_bytes, bool gpu);

// The same work with no hand-off.
struct config plan_unswitched(const struct config *config);

#endif
