// Puts a channel of an image in a CL buffer, by kernels/channel.cl, for a reduction to read.
#ifndef CLGL_PATTERNS_REDUCE_CHANNEL_H
#define CLGL_PATTERNS_REDUCE_CHANNEL_H

#include "patterns/reduce/reducer.h"

// Leaves the values in reducer.values. The description has been checked.
clgl_status clgli_reduce_copy_channel(struct reducer *reducer, const clgl_reduce_desc *desc,
                                      cl_command_queue queue);

#endif
