#include "compiler/builtins/builtins.h"

#include "builtins.bc.h"

const char *const builtins_bitcode = builtins_bc;
const size_t builtins_bitcode_size = sizeof builtins_bc - 1;
