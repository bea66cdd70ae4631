// A thread with a private context in the program's share group. It does the GL work of callers
// that have no such context or may not wait, so the program's own threads keep their contexts.
#ifndef CLGL_ICD_GL_THREAD_H
#define CLGL_ICD_GL_THREAD_H

#include "driver/gl/context.h"

struct gl_thread;

// The first member of what a job needs. The oldest job that is due runs next, and each runs once.
struct job {
    // `has_gl` is false once the program has closed the display, or begun to exit.
    void (*run)(struct job *job, bool has_gl);
    // NULL for a job that is due at once. It is asked after gl_threads_wake, and now and then.
    bool (*is_due)(const struct job *job);
    bool without_gl; // saves making the context current, which may wait for an idle GPU
    struct job *next;
    bool *done;
};

// NULL if no context can be made that shares with the program's. For a NULL `program`, the context
// shares with none, needs no window, and has GL 4.3 at least.
struct gl_thread *gl_thread_start(const struct window *program);

// Frees the context and the thread, which must have no job that is not due. It waits for that,
// unless the caller is that thread. NULL is ignored.
void gl_thread_stop(struct gl_thread *thread);

// Its functions' addresses hold for every context of the window system.
const struct gl *gl_thread_gl(const struct gl_thread *thread);

// The first waits for the job. The second never blocks, and `run` frees the job.
void gl_thread_run(struct gl_thread *thread, struct job *job);
void gl_thread_post(struct gl_thread *thread, struct job *job);

// Says that a job may have become due. Never blocks.
void gl_threads_wake(void);

bool on_gl_thread(void);

// For a thread that is started later, when the program may have closed the display.
bool display_watch(const struct window *window);

// Whether a display that is watched, or on which a thread was once started, can still be named in a
// call.
bool display_is_open(const struct window *window);

// Whether exit has begun to take the drivers down. Only the program's own current context is
// safe to use from then on.
bool process_is_exiting(void);

#endif
