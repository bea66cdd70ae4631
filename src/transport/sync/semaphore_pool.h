// The semaphores that GL and CL share, and when each may be signalled again.
//
// A binary semaphore may be signalled only once its last wait is known to come first. Call a GL
// context or a CL queue a stream. When stream A waits for a signal of stream B, all that B had
// waited for before that signal comes before whatever A does next, so A may signal those
// semaphores. The host also learns it, for every stream, from the event of a wait in CL.
#ifndef CLGL_TRANSPORT_SYNC_SEMAPHORE_POOL_H
#define CLGL_TRANSPORT_SYNC_SEMAPHORE_POOL_H

#include "transport/gl_semaphore.h"

// OpenCL headers before 2022 lack cl_khr_semaphore, so its types are spelled out.
typedef struct opaque_cl_semaphore *cl_semaphore_handle;
typedef cl_semaphore_handle(CL_API_CALL *create_semaphore)(cl_context, const cl_ulong *, cl_int *);
typedef cl_int(CL_API_CALL *release_semaphore)(cl_semaphore_handle);
typedef cl_int(CL_API_CALL *enqueue_semaphores)(cl_command_queue, cl_uint,
                                                const cl_semaphore_handle *, const cl_ulong *,
                                                cl_uint, const cl_event *, cl_event *);

// A place in a stream's order.
struct moment {
    const void *stream;
    uint64_t tick;
};

struct semaphore {
    struct semaphore *next;
    struct gl_semaphore gl;
    cl_semaphore_handle cl;
    const void *context; // the one GL context that uses it, for the quirk semaphores_per_context

    bool busy; // from its signal to its wait; for good, if the wait is never made
    struct moment signal;
    struct moment wait;    // no stream once the wait is known to be over
    const void *clear_for; // a stream that is known to come after the wait
    cl_event waited;       // the event of a wait in CL
};

struct semaphore_pool {
    struct transport *transport;
    create_semaphore create;
    release_semaphore release;
    enqueue_semaphores enqueue_signal, enqueue_wait;

    // Held from choosing a semaphore until its signal or wait is issued, so that ticks are in
    // the order of the streams.
    struct mutex lock;
    struct semaphore *semaphores[DIRECTIONS];
    uint64_t tick;
};

struct semaphore_need {
    clgl_direction direction;
    const void *stream;  // that will signal
    const void *context; // the GL context on the one side
    bool has_gl;         // new semaphores need it
};

clgl_status clgli_semaphore_take(struct semaphore_pool *pool, const struct semaphore_need *need,
                                 struct semaphore **semaphore);

void clgli_semaphore_signalled(struct semaphore_pool *pool, struct semaphore *semaphore,
                               const void *stream);
// Takes over `event`, which is NULL for a wait in GL.
void clgli_semaphore_waited(struct semaphore_pool *pool, clgl_direction direction,
                            struct semaphore *semaphore, const void *stream, cl_event event);

void clgli_semaphores_free(struct semaphore_pool *pool, const struct gl *gl);

#endif
