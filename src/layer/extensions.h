// Adds the two extensions to the lists of platforms and devices, and gives out their functions.
#ifndef CLGL_LAYER_EXTENSIONS_H
#define CLGL_LAYER_EXTENSIONS_H

#include "layer/next.h"

void hook_extensions(cl_icd_dispatch *table);

#endif
