// clgl runs OpenCL kernels on an OpenGL renderer's buffers and textures. This header includes
// all the others.
//
// What holds for every function, unless its own comment says otherwise:
//
// Thread    "GL" means that the bridge's GL context, or one that shares objects with it, must be
//           current. "Any" needs no context. Calls on one bridge from several threads are safe
//           and take turns, so one that blocks holds up the others; a ring's calls do not wait
//           for a turn. Only destroying must not overlap another use of what it destroys.
//           Between glNewList and glEndList, a "GL" call gives CLGL_ERROR_GL, and the others
//           act as they do without a context.
// Failure   A status other than CLGL_OK means that nothing has changed, that a handle to be
//           returned is NULL, and that clgl_last_error gives the cause.
// GL state  Bindings, enables and pending errors are the same afterwards. Only a binding of an
//           object that another context has deleted may become 0, and an allocation that GL
//           refuses leaves its GL_OUT_OF_MEMORY.
// Structs   A zeroed struct asks for the defaults. Reserved fields must be zero.
//
// GL names and enums are passed as uint32_t, so no GL header is needed here.
#ifndef CLGL_CLGL_H
#define CLGL_CLGL_H

#include <clgl/base.h>
#include <clgl/bridge.h>
#include <clgl/handoff.h>
#include <clgl/method.h>
#include <clgl/object.h>
#include <clgl/program.h>
#include <clgl/readback.h>
#include <clgl/reduce.h>
#include <clgl/ring.h>
#include <clgl/stats.h>
#include <clgl/texture.h>

#endif
