// clgl runs OpenCL kernels on an OpenGL renderer's buffers and textures. This header includes the
// whole C API. GL names and enums are passed as uint32_t, so it needs no GL header.
//
// The rules below hold for every function, unless its own comment says otherwise.
//
// Threads
// - "Thread: GL" means that the bridge's GL context must be current. A context that shares objects
//   with it will also do. "Thread: any" needs no context.
// - Several threads may call on one bridge. The calls take turns, so one that blocks holds up the
//   others. A ring's calls do not wait for a turn.
// - Do not destroy a thing while another call is using it.
//
// Failure
// - If a call does not return CLGL_OK, it has changed nothing. Any handle that it was to return is
//   NULL. clgl_last_error gives the cause.
//
// Structs
// - A zeroed struct asks for the defaults. Reserved fields must be zero.
//
// GL state
// - A call leaves GL's bindings, enables and pending errors as they were. There are two exceptions.
//   If another context has deleted a bound object, that binding may become 0. If GL refuses an
//   allocation, its GL_OUT_OF_MEMORY stays.
// - Between glNewList and glEndList, a "Thread: GL" call gives CLGL_ERROR_GL. Other calls act as if
//   no context were current.
#ifndef CLGL_CLGL_H
#define CLGL_CLGL_H

#include <clgl/base.h>
#include <clgl/bridge.h>
#include <clgl/handoff.h>
#include <clgl/log.h>
#include <clgl/method.h>
#include <clgl/object.h>
#include <clgl/program.h>
#include <clgl/readback.h>
#include <clgl/reduce.h>
#include <clgl/ring.h>
#include <clgl/stats.h>
#include <clgl/texture.h>
#include <clgl/timer.h>

#endif
