// clBuildProgram, clCompileProgram and clLinkProgram.
#ifndef CLGL_INLINE_BUILDING_H
#define CLGL_INLINE_BUILDING_H

#include "inline/object.h"

void add_building_calls(cl_icd_dispatch *table);

#endif
