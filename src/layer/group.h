// What the layer has in a program's GL share group: a bridge and a GL thread. It gets GL work done
// there, whatever the calling thread has current.
#ifndef CLGL_LAYER_GROUP_H
#define CLGL_LAYER_GROUP_H

#include "api/embed.h"
#include "icd/fence.h"
#include "icd/gl_thread.h"
#include "layer/next.h"

typedef void(CL_CALLBACK *context_notify)(const char *message, const void *info, size_t size,
                                          void *user_data);

struct group_desc {
    cl_context context;
    cl_device_id device; // the bridge's
    bool has_more_devices;
    struct window gl; // the program's
    context_notify notify;
    void *notify_data;
};

struct group {
    struct job closing;
    struct group_desc desc;
    struct gl_thread *thread; // NULL if GL refused a private context

    // These three are set once, when GL can first be reached. The first two describe the GL context
    // in which the bridge was made; another takes the same calls if it agrees in both.
    char version[128];
    bool compatibility;
    _Atomic(clgl_bridge *) bridge;

    atomic_uint deferred;     // hand-offs that the GL thread has yet to do
    atomic_uint unset_events; // user events that it has yet to set
    struct fence *released;   // under the registry's lock; see group_note_release

    // Guards the bridge's objects. Its holder waits only for the library's own copies.
    struct mutex lock;
    unsigned long handoffs;
    char message[512]; // for `notify`, once the lock is free
};

cl_int group_open(const struct group_desc *desc, struct group **group);
// If the thread may not block, the GL thread does it. NULL is ignored.
void group_close(struct group *group);

void group_lock(struct group *group);
void group_unlock(struct group *group);

// Under the lock, these give the cause of a failure to the log and to the program's callback. The
// second takes the library's last error, and gives its CL code.
void group_report(struct group *group, const char *format, ...) PRINTF_LIKE(2, 3);
cl_int library_failed(struct group *group, clgl_status status);

// This thread's GL context of the program's window system, or NULL.
void *current_gl(const struct group *group);

// GL's functions, if this thread's context suits the bridge. Otherwise NULL.
const struct gl *gl_here(const struct group *group);

// Runs `work` with a bridge and a context of the share group: the calling thread's if that suits,
// otherwise the GL thread's, which then finishes what it was given. If GL is gone, it does not run,
// and the result is GL_IS_GONE. The caller must not hold the lock.
typedef cl_int gl_work(struct group *group, const struct gl *gl, void *argument);
cl_int with_gl(struct group *group, gl_work *work, void *argument);

#define GL_IS_GONE CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR

// A release that the host did not wait for leaves commands in one GL context. The first marks their
// end, which with_gl waits for in any other context. The second gives a reference to that fence.
void group_note_release(struct group *group, const struct gl *gl);
struct fence *group_last_release(struct group *group);

#endif
