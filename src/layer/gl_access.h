// Gets GL work done in the program's share group, whatever the calling thread has current.
// All of it needs the context's lock.
#ifndef CLGL_LAYER_GL_ACCESS_H
#define CLGL_LAYER_GL_ACCESS_H

#include "layer/context.h"

// Starts the GL thread, and the bridge if the program's GL context is current.
cl_int gl_access_open(struct context *context);
void gl_access_close(struct context *context);

const struct gl *gl_of(const struct context *context);

typedef cl_int gl_work(struct context *context, void *argument);

// Runs `work` with a bridge and a GL context of the share group: the calling thread's if that will
// do, otherwise the GL thread's, which then finishes what it was given. If GL is gone, it does not
// run, and the result is CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR.
cl_int with_gl(struct context *context, gl_work *work, void *argument);

// For `work`: reports the library's last error on this thread, and gives its CL code.
cl_int library_failed(struct context *context, clgl_status status);

// A release leaves commands in one GL context, and the program may go on in another. The first
// marks their end, from `work`. The second waits for it, if this thread has that context.
void note_release(struct context *context, cl_command_queue queue);
void await_release(struct context *context);

#endif
