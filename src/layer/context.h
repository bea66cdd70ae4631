// A CL context whose GL sharing the layer provides.
#ifndef CLGL_LAYER_CONTEXT_H
#define CLGL_LAYER_CONTEXT_H

#include "api/embed.h"
#include "icd/gl_thread.h"
#include "layer/next.h"
#include "layer/registry.h"

typedef void(CL_CALLBACK *context_notify)(const char *message, const void *info, size_t size,
                                          void *user_data);

enum {
    MESSAGE_SIZE = 512,
};

// Two GL contexts take the same calls if these are the same for both.
struct dialect {
    char version[128];
    bool has_old_calls;
};

// The record lasts at least as long as the driver's context. The bridge would keep that alive for
// ever, so it goes as soon as the program has no reference and the layer no hold.
struct context {
    struct entry entry;
    unsigned holds; // under the registry's lock

    cl_context handle;
    cl_device_id device; // the bridge's
    bool has_more_devices;
    cl_context_properties *properties; // as the program gave them
    size_t properties_size;
    context_notify notify;
    void *notify_data;
    struct window program_gl;

    atomic_uint gates;           // user events that the program has yet to set
    atomic_bool opens_own_gates; // it has set one on the thread whose release waited for it

    struct mutex lock; // guards the rest
    bool is_open;
    struct gl_thread *thread; // NULL if GL refused a private context
    clgl_bridge *bridge;      // NULL until GL could be reached
    struct dialect dialect;   // of the GL context in which the bridge was made
    unsigned long handoffs;
    cl_event skipped_fence; // the last that an acquire left out of its wait list; retained
    struct {
        GLsync fence;
        const void *gl_context;
        const void *queue;
    } released;                 // the last release in one of the program's GL contexts
    char message[MESSAGE_SIZE]; // for `notify`, once the lock is free
};

// NULL for a context that the layer leaves to the driver.
struct context *context_find(cl_context handle);
struct context *context_of_queue(cl_command_queue queue);
bool no_context_shares(void);

// Whether calls on a context that the layer does not know may go to the driver's GL functions.
bool driver_has_gl(cl_context handle);

void context_hold(struct context *context);
void context_drop(struct context *context);

void context_lock(struct context *context);
void context_unlock(struct context *context);

// Under the lock: gives the cause of a failure to the log and to the program's callback.
void context_report(struct context *context, const char *format, ...) PRINTF_LIKE(2, 3);

void hook_contexts(cl_icd_dispatch *table);

#endif
