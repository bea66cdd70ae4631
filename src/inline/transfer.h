// The calls that read, write, copy and fill.
#ifndef CLGL_INLINE_TRANSFER_H
#define CLGL_INLINE_TRANSFER_H

#include "inline/move.h"

// Each checks the object and a part of it, and fills in the place and the box.
cl_int buffer_place(cl_command_queue queue, cl_mem buffer, size_t offset, size_t size,
                    struct place *place, size_t box[3]);
cl_int image_place(cl_command_queue queue, cl_mem image, const size_t *origin, const size_t *region,
                   struct place *place, size_t box[3]);

cl_int check_host_access(cl_mem mem, bool reads, bool writes);

void add_transfer_calls(cl_icd_dispatch *table);

#endif
