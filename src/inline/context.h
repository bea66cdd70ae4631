// Contexts. Each has one lock, which guards it and all its objects.
#ifndef CLGL_INLINE_CONTEXT_H
#define CLGL_INLINE_CONTEXT_H

#include "icd/gl_thread.h"
#include "inline/gl_limits.h"
#include "inline/object.h"
#include "inline/series.h"
#include "inline/status.h"
#include "inline/stream.h"

enum {
    CAUSE_SIZE = 1024,
};

// The first member of something to be done once a thread has GL.
struct chore {
    void (*run)(struct chore *chore, const struct gl *gl); // `gl` is NULL if that is gone
    struct chore *next;
};

// The first member of a call to the program, which is made without the lock.
struct callback {
    void (*run)(struct callback *callback);
    struct callback *next;
};

struct callbacks {
    struct callback *first, *last;
};

struct commands {
    cl_event first, last;
};

typedef void(CL_CALLBACK *context_notify)(const char *, const void *, size_t, void *);

struct _cl_context {
    struct object object;
    cl_context_properties *properties;
    size_t properties_size;
    bool shares; // with a GL context of the program's
    context_notify notify;
    void *notify_data;
    struct context_destructor *destructors;
    struct limits limits;

    struct mutex lock;
    struct condition changed;
    char cause[CAUSE_SIZE];
    bool must_notify;
    struct callbacks soon;  // for whichever thread lets go of the lock
    struct callbacks later; // for the worker, unless there is just one thread
    struct chore *chores;
    struct storage *shared_images;

    struct stream stream;
    struct status status;
    struct series series;
    GLuint samplers[2]; // for the base level, and for the others
    GLuint printed;     // printf's buffer, once a kernel has needed it
    bool probed;

    // A command is held until what it waits for has been issued, then ready, then issued.
    struct commands held, ready, issued;
    uint64_t command_count, collected; // now, and when GL was last asked
    size_t reads_in_flight;
    struct burst {
        size_t length;   // the launches since any other call that issues commands
        size_t gathered; // those of them that are yet to be issued
        uint64_t time;   // when the last were
    } burst;
    unsigned vain_waits; // of releases, for a user event

    struct worker {
        struct job job, closing;
        struct gl_thread *thread;
        bool busy, must_stop;
        cl_event watched; // the last issued command whose end it must see
    } worker;
};

void context_lock(cl_context context);
// For calls that must not wait. The worker may hold the lock for as long as any kernel takes:
// NVIDIA stops its GL calls while another thread waits in GL.
bool context_try_lock(cl_context context);
// The outermost one makes the callbacks that are due.
void context_unlock(cl_context context);

void callbacks_add(struct callbacks *list, struct callback *callback);
// Makes those that this thread should, and lets go of the lock for each. Returns whether there
// were any.
bool context_call_back(cl_context context, bool later_too);

// Tells the program the cause of a failure, and returns `error`.
cl_int context_fail(cl_context context, cl_int error, const char *format, ...) PRINTF_LIKE(3, 4);

void add_context_calls(cl_icd_dispatch *table);

#endif
