// Objects that stand for the same bytes or texels of GL's. CL may have several at once only to
// read them: a write through one would be lost when another is copied back.
#ifndef CLGL_API_OVERLAP_H
#define CLGL_API_OVERLAP_H

#include "api/object.h"

// The bridge knows each object by its GL name, from one of these to the other.
void clgli_overlap_add(clgl_object *object);
void clgli_overlap_remove(clgl_object *object);

// Checks a use against what CL has. If it is `listed`, also against the list so far.
clgl_status clgli_overlap_check(const clgl_object *object, const struct use *use, bool listed);

#endif
