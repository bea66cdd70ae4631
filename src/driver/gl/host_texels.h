// An image's texels to and from host memory in some layout, converted on the host. Both block.
#ifndef CLGL_DRIVER_GL_HOST_TEXELS_H
#define CLGL_DRIVER_GL_HOST_TEXELS_H

#include "driver/gl/transfer.h"

// Needs clgli_transfer_can_read.
clgl_status clgli_host_read(const struct gl *gl, const struct image *image, struct layout layout,
                            void *data);

// Writes the texels that differ from those in `given`, or for NULL all. The others keep their bits,
// as stencil does. On ES the image must have no stencil beside its depth.
clgl_status clgli_host_write(const struct gl *gl, const struct image *image, struct layout layout,
                             const void *data, const void *given);

#endif
