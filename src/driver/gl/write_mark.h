// Marks a buffer or a created texture as written by the GPU, with a write that changes nothing.
// That makes GL drop its host copy of the object: see the quirk stale_host_copies.
#ifndef CLGL_DRIVER_GL_WRITE_MARK_H
#define CLGL_DRIVER_GL_WRITE_MARK_H

#include "driver/gl/context.h"

// Without the quirk it is zeroed, and does nothing.
struct write_mark {
    GLuint name, scratch;
    GLenum target; // for a texture
    uint8_t size;  // for a buffer
    bool integer;
    bool foreign;  // the application's, which it may have made resident itself
    bool resident; // for good, in the context of the residency marker
};

bool clgli_can_mark_textures(const struct gl *gl);
clgl_status clgli_write_mark_open(const struct gl *gl, GLuint name, const struct shape *shape,
                                  struct write_mark *mark);
void clgli_write_mark_close(const struct gl *gl, struct write_mark *mark);
void clgli_mark_written(const struct gl *gl, const struct write_mark *mark);

// For a buffer that only GL writes, in place of marks. While it is attached to a buffer texture,
// the driver keeps no host copy, and orders uploads behind dispatches. Making such a buffer
// resident does neither for sure, and crashes the driver once maps have moved it to the host.
// Returns the texture, for the caller to delete, or 0 without the quirk.
GLuint clgli_pin_buffer(const struct gl *gl, GLuint name);

// A faster way for thousands of clgl's own buffers: each stays resident, and one gl_barrier marks
// them all. Only the first context that asks may do so. `*residency_marker`, a buffer that is
// resident there alone, tells which that is; a new context may have an old one's address.
bool clgli_may_stay_resident(const struct gl *gl, GLuint *residency_marker);
void clgli_stay_resident(const struct gl *gl, struct write_mark *mark);

#endif
