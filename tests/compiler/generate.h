// Random kernels with no undefined behaviour and no races.
#ifndef COMPILER_GENERATE_H
#define COMPILER_GENERATE_H

#include <stdint.h>
#include <stdio.h>

// Writes source that is to follow kernels/prelude.cl. A seed always gives the same.
void generate_kernel(FILE *file, uint32_t seed);

#endif
