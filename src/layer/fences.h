// clCreateEventFromGLsyncKHR: a user event that the GL thread sets when the fence is passed.
#ifndef CLGL_LAYER_FENCES_H
#define CLGL_LAYER_FENCES_H

#include "layer/next.h"

void hook_fences(cl_icd_dispatch *table);

#endif
