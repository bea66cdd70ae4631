// A stage is a buffer that GL and CL share, for an object that cannot be shared itself. A hand-off
// copies the object to it and back, on the GPU.
#ifndef CLGL_TRANSPORT_STAGE_H
#define CLGL_TRANSPORT_STAGE_H

#include "transport/batch.h"

// A route that stages has this at the start of storage.state, and makes the first two.
struct stage {
    GLuint name; // 0 if GL's own object is shared
    cl_mem mem;  // NULL if storage.mem is shared
    struct texels texels;
    struct write_mark mark;
};

// Completes the storage, once the route has made what is shared.
clgl_status clgli_stage_open(const struct transport *transport, struct storage *storage);

// These are a route's functions of the same names.
const char *clgli_stage_objection(const struct transport *transport, const struct storage *storage);
void clgli_stage_stop(struct transport *transport, struct storage *storage, const struct gl *gl);
void clgli_stage_free(struct transport *transport, struct storage *storage, const struct gl *gl);
clgl_status clgli_stage_copy_in_gl(const struct batch *batch);
clgl_status clgli_stage_copy_in_cl(const struct batch *batch);

#endif
