// An image's texels in a GL buffer, for the patterns that read an image while GL has it.
#ifndef CLGL_API_VIEW_H
#define CLGL_API_VIEW_H

#include "api/object.h"

// Copies the texels, as they are after GL's work so far, to a buffer that the object keeps. They
// are in the format's natural layout, or if `wide` is set, have four bytes to a channel.
clgl_status clgli_view_read(clgl_object *image, bool wide, GLuint *buffer);

// `gl` is NULL if GL may not be called.
void clgli_view_close(clgl_object *image, const struct gl *gl);

#endif
