// From an object's description to the shape of its storage.
#ifndef CLGL_API_REQUEST_H
#define CLGL_API_REQUEST_H

#include "transport/storage.h"

// Checks a description, and turns it into what a storage asks for.
clgl_status clgli_storage_request(const struct gl *gl, const clgl_object_desc *desc, bool wrap,
                                  struct storage *storage);

// Checks and sets the sizes of a created texture, with 0 for the depth of a 2D one. An array stays
// one.
clgl_status clgli_shape_set_extent(const struct gl *gl, struct shape *shape, uint32_t width,
                                   uint32_t height, uint32_t depth);

// What GL says now of a wrapped object.
clgl_status clgli_shape_now(const struct gl *gl, const struct storage *storage,
                            struct shape *shape);

#endif
