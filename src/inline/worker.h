// Getting to GL. Work runs at once on a thread that has a GL context of the share group. For other
// threads it runs on the worker, whose own context costs the GPU a switch. The worker starts when
// it is first needed.
#ifndef CLGL_INLINE_WORKER_H
#define CLGL_INLINE_WORKER_H

#include "inline/context.h"

// These need the context's lock.

// Returns false if there can be none, and the next then says why.
bool worker_start(cl_context context);
const char *no_worker(cl_context context);

// Has the worker do the chores, the ready commands and the later callbacks, and see the watched
// command to its end. If there can be no worker, this thread does all that, or fails it.
void worker_wake(cl_context context);

// CL_INVALID_OPERATION, with its cause, if the program promised one thread and this is another.
// This one may be called without the lock.
cl_int check_thread(cl_context context);

void run_chores(cl_context context, const struct gl *gl);

// These take the lock.

// Never blocks, and so may put it off. It is for freeing GL's objects.
void chore_post(cl_context context, struct chore *chore);

// Runs a function that issues GL work, and waits for it. The caller must not hold the lock.
typedef cl_int gl_function(cl_context context, const struct gl *gl, void *argument);
cl_int with_gl(cl_context context, gl_function *function, void *argument);

// Has GL finish in a current context that the device cannot work in, as that may be of the share
// group all the same. Returns whether there is one.
bool finish_other_gl(cl_context context);

#endif
