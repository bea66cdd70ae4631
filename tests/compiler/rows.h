// Kernels that begin with kernels/prelude.cl, in which each work-item fills a row of words.
#ifndef COMPILER_ROWS_H
#define COMPILER_ROWS_H

#include "runner.h"

// Runs each kernel of the source on the tested device and on the reference. The rows must be the
// same, or with a tolerance hold floats that are so near. A failure prints the legend too.
void compare_source(const char *source, float tolerance, const char *legend);

#endif
