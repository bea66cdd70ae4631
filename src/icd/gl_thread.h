// A thread with a private context in the program's share group. It does the GL work of callers
// that have no such context, so that the program's own threads keep theirs.
#ifndef CLGL_ICD_GL_THREAD_H
#define CLGL_ICD_GL_THREAD_H

#include "driver/gl/context.h"

struct gl_thread;

// The first member of what a job needs. Jobs run in order, each exactly once.
struct job {
    // `has_gl` is false once the program has closed the display.
    void (*run)(struct job *job, bool has_gl);
    bool without_gl; // saves making the context current, which may wait for an idle GPU
    struct job *next;
    bool *done;
};

// NULL if no context can be made that shares with the program's.
struct gl_thread *gl_thread_start(const struct window *program);

// Its functions' addresses hold for every context of the window system.
const struct gl *gl_thread_gl(const struct gl_thread *thread);

// Waits for the jobs, and frees the context. NULL is ignored.
void gl_thread_stop(struct gl_thread *thread);

// The first waits for the job. With the second, `run` frees it.
void gl_thread_run(struct gl_thread *thread, struct job *job);
void gl_thread_post(struct gl_thread *thread, struct job *job);

bool on_gl_thread(void);

// Whether exit has begun to take the drivers down. Only the program's own current context is
// safe to use from then on.
bool process_is_exiting(void);

#endif
