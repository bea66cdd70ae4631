// Events that stand for GL fences: user events that the GL thread sets.
#ifndef CLGL_LAYER_FENCES_H
#define CLGL_LAYER_FENCES_H

#include "layer/group.h"

// Takes over the reference to the fence. Gives NULL if it has been passed; where there can be no
// event, that is because this call has waited.
cl_event fence_event(struct group *group, struct fence *fence);

void hook_fences(cl_icd_dispatch *table);

#endif
