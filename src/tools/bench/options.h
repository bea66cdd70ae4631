// clgl-bench's command line.
#ifndef CLGL_BENCH_OPTIONS_H
#define CLGL_BENCH_OPTIONS_H

#include "config.h"
#include "session.h"

struct options {
    struct session_desc session;
    uint32_t cases;             // a bit for each of `bench_cases`; never 0
    uint64_t methods;           // a bit for each of `methods`; 0 leaves the choice to the cases
    struct sweep sweep;         // replaces the cases' values
    uint64_t batches, batch_ms; // 0 for the usual
    bool targets_only, json, quiet;
    const char *json_path; // NULL for standard output
    const char *report_path, *chart_path, *compare_path, *load_path;
};

// Ends the process for --help, --version and bad usage.
void options_parse(struct options *options, int argc, char **argv);

// Moves CLGL_ROUTE and CLGL_SYNC from the environment, where they would force every method, to
// the default method's parameters.
void options_take_environment(struct options *options);

#endif
