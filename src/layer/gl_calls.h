// The few GL functions that the layer calls for itself, with or without a bridge.
#ifndef CLGL_LAYER_GL_CALLS_H
#define CLGL_LAYER_GL_CALLS_H

#include "private_gl.h"

#include <GL/glcorearb.h>

#define GL_CALLS(X)                                                                                \
    X(BindRenderbuffer, PFNGLBINDRENDERBUFFERPROC)                                                 \
    X(BlendColor, PFNGLBLENDCOLORPROC)                                                             \
    X(ClientWaitSync, PFNGLCLIENTWAITSYNCPROC)                                                     \
    X(DeleteSync, PFNGLDELETESYNCPROC)                                                             \
    X(FenceSync, PFNGLFENCESYNCPROC)                                                               \
    X(Finish, PFNGLFINISHPROC)                                                                     \
    X(Flush, PFNGLFLUSHPROC)                                                                       \
    X(GetFloatv, PFNGLGETFLOATVPROC)                                                               \
    X(GetIntegerv, PFNGLGETINTEGERVPROC)                                                           \
    X(GetRenderbufferParameteriv, PFNGLGETRENDERBUFFERPARAMETERIVPROC)                             \
    X(GetString, PFNGLGETSTRINGPROC)                                                               \
    X(IsSync, PFNGLISSYNCPROC)                                                                     \
    X(WaitSync, PFNGLWAITSYNCPROC)

struct gl_calls {
#define MEMBER(name, type) type name;
    GL_CALLS(MEMBER)
#undef MEMBER
};

// The addresses hold for every context of the system.
bool gl_calls_load(struct gl_calls *gl, const struct gl_system *system);

// The current context's version: 46 for GL 4.6, and -32 for ES 3.2.
int gl_version(const struct gl_calls *gl);

// Two contexts take the same calls if this is the same for both.
int gl_dialect(const struct gl_calls *gl);

// Whether the library can work in a context of that version.
bool gl_version_suffices(int version);

// Blocks until a fence that has been flushed is passed.
void gl_await(const struct gl_calls *gl, GLsync fence);

#endif
