// The checks that several calls make of an object.
#ifndef CLGL_API_CHECKS_H
#define CLGL_API_CHECKS_H

#include "api/object.h"

// That the object is there, and is this bridge's.
clgl_status clgli_object_check(const clgl_bridge *bridge, const clgl_object *object);
// And that one side or the other has it.
clgl_status clgli_object_check_usable(const clgl_bridge *bridge, const clgl_object *object);
// And that it is a buffer.
clgl_status clgli_object_check_buffer(const clgl_bridge *bridge, const clgl_object *object);
// That it is no multisample texture, which only the application's kernels can read.
clgl_status clgli_object_check_resolved(const clgl_object *object);
// That a range lies in the buffer, and in what was acquired if CL has it.
clgl_status clgli_object_check_range(const clgl_object *object, size_t offset, size_t size);
// That GL's side can be changed now.
clgl_status clgli_object_check_idle(const clgl_object *object);
// That a wrapped object is still what was shared. Needs GL.
clgl_status clgli_object_check_fresh(clgl_object *object);

#endif
