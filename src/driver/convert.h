// Converting texels on the host, for where no shader can.
#ifndef CLGL_DRIVER_CONVERT_H
#define CLGL_DRIVER_CONVERT_H

#include "driver/format.h"

// A texel in memory. If it is packed, the layout only says what its channels mean.
struct coding {
    struct layout layout;
    enum packing packing;
};

size_t clgli_coded_size(struct coding coding);

// Converts the texels that are `chosen`, or for NULL all. The target keeps the others, and its
// stencil. Channels that the source lacks become 0, and alpha 1.
void clgli_convert(const void *source, struct coding from, void *target, struct coding to,
                   size_t count, const bool *chosen);

#endif
