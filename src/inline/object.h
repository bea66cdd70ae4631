// What every handle points to, and how long it lives.
#ifndef CLGL_INLINE_OBJECT_H
#define CLGL_INLINE_OBJECT_H

#include "base/util.h"
#include "icd/reply.h"

#include <CL/cl_icd.h>
#include <stdatomic.h>

// The values are unlikely in another driver's object.
enum kind {
    KIND_PLATFORM = 0x1C61A000,
    KIND_DEVICE,
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_MEMORY,
    KIND_SAMPLER,
    KIND_PROGRAM,
    KIND_CODE,
    KIND_KERNEL,
    KIND_EVENT,
};

struct object {
    const cl_icd_dispatch *dispatch; // where the loader looks
    enum kind kind;
    atomic_uint references; // the program's
    atomic_uint holds;      // those, and the device's own
    void (*destroy)(void *object);
};

// Each module fills in its own calls.
extern cl_icd_dispatch dispatch_table;

// Passes an error on, from a function that has nothing to free.
#define CHECK(call)                                                                                \
    do {                                                                                           \
        const cl_int checked = (call);                                                             \
        if (checked != CL_SUCCESS)                                                                 \
            return checked;                                                                        \
    } while (0)

static inline bool is_a(const void *handle, enum kind kind)
{
    const struct object *object = handle;
    return object && object->dispatch == &dispatch_table && object->kind == kind;
}

// The program has one reference to it.
void object_init(struct object *object, enum kind kind, void (*destroy)(void *object));

// Both take NULL. The first returns its argument.
void *object_hold(void *handle);
void object_drop(void *handle);

// The program's calls. They give `invalid` for a handle of another kind.
cl_int object_retain(void *handle, enum kind kind, cl_int invalid);
cl_int object_release(void *handle, enum kind kind, cl_int invalid);

// NULL for no bytes, and when out of memory.
void *duplicate(const void *bytes, size_t size);

static inline cl_int answer_text(struct query query, const char *text)
{
    return answer(query, text ? text : "", (text ? strlen(text) : 0) + 1);
}

#endif
