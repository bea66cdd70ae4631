// The current GL context: its functions, and recognising it later. Every function in driver/gl/
// leaves GL's state as it found it, and raises no error that a query beforehand can avoid. Those
// that free something take NULL for `gl` if GL may not be called.
#ifndef CLGL_DRIVER_GL_CONTEXT_H
#define CLGL_DRIVER_GL_CONTEXT_H

#include "base/error.h"
#include "driver/format.h"
#include "driver/quirks.h"
#include "driver/window/window.h"

enum {
    MAX_QUERY_NAMES = 4096, // that conditional.c looks at: more would cost more than it saves
};

struct gl {
    GladGLContext fn; // a function that the context lacks is NULL
    struct window window;
    char renderer[256];
    bool es;
    bool compute;
    bool unconditional; // the application has promised no conditional rendering
    struct gl_quirks quirks;

    // A shader object whose source no other has. Where it exists, the context shares objects with
    // this one. Handles cannot tell that, and a new context may get a dead one's handle.
    GLuint mark;
    char mark_text[64];

    size_t storage_alignment; // of a shader storage binding, and 16 at least
    size_t storage_limit;

    // A bit for each query that is clgl's own, in the one context that has any.
    _Atomic(void *) query_context;
    uint8_t own_queries[MAX_QUERY_NAMES / 8];
};

clgl_status clgli_gl_open(struct gl *gl);
// `current` says whether GL may be called.
void clgli_gl_close(struct gl *gl, bool current);

// The current context, if it shares objects with this one and is not recording a display list,
// which would take clgl's commands. Any thread may ask.
void *clgli_gl_current(const struct gl *gl);
// The same question, for a caller that knows that some context is current.
bool clgli_gl_takes_commands(const struct gl *gl);
// The error for when there is none.
clgl_status clgli_gl_explain_absence(const struct gl *gl);

// glFinish, also where that returns early.
void clgli_gl_finish(const struct gl *gl);

bool clgli_gl_has_uuid(const struct gl *gl, const uint8_t *uuid);

static inline GLint gl_integer(const struct gl *gl, GLenum name)
{
    GLint value = 0;
    gl->fn.GetIntegerv(name, &value);
    return value;
}

static inline GLuint gl_binding(const struct gl *gl, GLenum name)
{
    return (GLuint)gl_integer(gl, name);
}

// Contexts that share objects may differ in this.
static inline bool gl_is_compatibility(const struct gl *gl)
{
    return !gl->es &&
           (gl_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) &&
           !(gl_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
}

// A binding to put back later. Another context may have deleted the object, whose name can then
// not be bound again.
static inline GLuint gl_saved(const struct gl *gl, GLenum binding, PFNGLISBUFFERPROC exists)
{
    const GLuint name = gl_binding(gl, binding);
    return name && exists(name) ? name : 0;
}

// Makes shader writes visible. No bit is defined for CL, so it takes all.
static inline void gl_barrier(const struct gl *gl)
{
    if (gl->fn.MemoryBarrier)
        gl->fn.MemoryBarrier(GL_ALL_BARRIER_BITS);
}

// The same without GL_BUFFER_UPDATE_BARRIER_BIT, for a GL that has compute shaders.
void clgli_gl_barrier_but_updates(const struct gl *gl);

// A flushed fence. If there is none to be had, GL finishes instead, and where fences cannot be
// trusted, it finishes first.
static inline GLsync gl_fence(const struct gl *gl)
{
    if (gl->quirks.early_fences)
        clgli_gl_finish(gl);
    GLsync fence = gl->fn.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    (fence ? gl->fn.Flush : gl->fn.Finish)();
    return fence;
}

#endif
