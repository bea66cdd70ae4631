// Carries out the plan.
#ifndef CLGL_BENCH_MEASURE_H
#define CLGL_BENCH_MEASURE_H

#include "options.h"
#include "report/report.h"

// Fills an empty report. Returns false, having said why, if there is no GL to measure with.
bool measure(struct options *options, struct report *report);

#endif
