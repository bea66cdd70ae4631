// The results of a run, measured just now or loaded from a file. All output is made from this.
#ifndef CLGL_BENCH_REPORT_H
#define CLGL_BENCH_REPORT_H

#include "config.h"

#include <cJSON.h>

enum outcome {
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_VERIFIED
};

enum figure {
    // Per round; all but the last in microseconds.
    FIGURE_ROUND,
    FIGURE_MIN,
    FIGURE_MAX,
    FIGURE_HELD,
    FIGURE_CPU,
    FIGURE_SWITCH,
    FIGURE_SWITCH_MIN,
    FIGURE_SWITCH_MAX,
    FIGURE_WAITS,
    // Once in a run. On the inline device, the microseconds of clgl_create and of a cached build.
    FIGURE_CREATE,
    FIGURE_BUILD,
    FIGURE_GROWTH, // KiB of memory, over a soak
    FIGURE_COUNT,
};

struct result {
    char case_name[32], method[64];
    struct config config;
    bool is_default; // clgl chose the method
    enum outcome outcome;
    char reason[512];            // unless verified
    double figure[FIGURE_COUNT]; // NaN where there is none
    uint32_t rounds, batches;
};

struct report {
    cJSON *machine;
    struct result *results;
    size_t count;
};

// Skipped, with the usual configuration and no figures.
struct result result_empty(const char *case_name, const char *method);

// Whether it is one of clgl's own ways, rather than a baseline.
bool result_is_clgl(const struct result *result);

bool result_is_inline(const struct result *result);

// In gigabytes read and written per second, for the case `reduce`; otherwise NaN.
double result_bandwidth(const struct result *result);

void report_add(struct report *report, const struct result *result);
void report_free(struct report *report);
size_t report_count(const struct report *report, enum outcome outcome);

// Drops all but the cases whose bits are set.
void report_keep_cases(struct report *report, uint32_t cases);

// The method may be "default". NULL if it was not asked for.
const struct result *report_find(const struct report *report, const char *case_name,
                                 const char *method, const struct config *config);

// Format 1, which docs/tools.md describes. A failed load has said why; free the report anyway.
cJSON *report_to_json(const struct report *report);
bool report_load(struct report *report, const char *path);

double sort_for_median(double *values, size_t count);

#endif
