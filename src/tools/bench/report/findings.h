// What the results mean: the targets that they meet, and a verdict in plain words.
#ifndef CLGL_BENCH_FINDINGS_H
#define CLGL_BENCH_FINDINGS_H

#include "report.h"

struct target_result {
    const char *name;
    double ratio; // NaN if a side of it has no time
    double limit;
    bool at_most;
    const char *status; // "met", "missed" or "not measurable here"
    const char *reason; // what the ratio alone does not tell; or empty
    const char *unit;   // of `ratio` and `limit`: "x", unless they are amounts
};

// Leaves out the targets whose runs were not asked for. Strings last for the call.
void for_each_target(const struct report *report,
                     void (*visit)(const struct target_result *target, void *user), void *user);
void for_each_format_target(const struct report *report, bool gpu,
                            void (*visit)(const struct target_result *target, void *user),
                            void *user);
void for_each_kernel_target(const struct report *report, bool gpu,
                            void (*visit)(const struct target_result *target, void *user),
                            void *user);
void for_each_verdict(const struct report *report, void (*visit)(const char *sentence, void *user),
                      void *user);

#endif
