// clEnqueueAcquireGLObjects and clEnqueueReleaseGLObjects: the arguments and the event.
#ifndef CLGL_LAYER_ENQUEUE_H
#define CLGL_LAYER_ENQUEUE_H

#include "layer/next.h"

void hook_handoffs(cl_icd_dispatch *table);

#endif
