// Hand-offs: giving objects to CL, and taking them back. One call takes a list of objects, and
// costs one switch between the APIs however long the list is.
//
// If a sync fails, or has no semaphore free, that hand-off waits on the host instead.
#ifndef CLGL_HANDOFF_H
#define CLGL_HANDOFF_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// A promise about what CL will do with an object. It can save a copy. It never saves a wait.
typedef enum clgl_access {
    CLGL_READ_WRITE = 0,
    CLGL_READ = 1,      // CL writes nothing
    CLGL_OVERWRITE = 2, // CL writes all of the range, and reads none of what GL left there
} clgl_access;

// One object in a hand-off. The whole object changes hands, even if a range is given. The range is
// a promise that CL touches no other byte. Bytes outside it keep their values.
typedef struct clgl_use {
    clgl_object *object;
    clgl_access access;
    uint32_t reserved32;
    size_t offset; // in bytes; 0 for an image
    size_t size;   // in bytes; 0 means to the end; 0 for an image
    uint64_t reserved[4];
} clgl_use;

typedef struct clgl_handoff_desc {
    cl_command_queue queue;    // any queue of the bridge's context; NULL for the bridge's own
    const cl_event *wait_list; // the CL side of the hand-off starts after these
    size_t wait_count;
    cl_event *event; // if not NULL, gets an event for the CL side's end; the caller releases it
    uint64_t reserved[4];
} clgl_handoff_desc;

// Hands the objects to OpenCL. Commands that are enqueued on the bridge's queue afterwards see all
// work issued on the current GL context before the call. Any thread may enqueue them. clgl issues
// the memory barriers. An empty list hands nothing over.
//
// Two objects may stand for the same bytes or texels. CL can have both at once only if both are
// CLGL_READ, and any other use is refused. clgl cannot see an overlap between objects of different
// bridges, or between textures that are views of each other. Keep those apart yourself.
// Thread: GL. Does not block on `semaphore`; may on other syncs.
// On failure no object has changed hands.
CLGL_API clgl_status clgl_acquire(clgl_bridge *bridge, const clgl_use *uses, size_t count);

// Hands the objects back to GL. Commands that are issued on the current GL context afterwards see
// all CL work enqueued before the call.
//
// Only `object` is read from each use. The range and the access are those of the acquire. The list
// need not match one acquire: you may split a list, or join several.
// Thread: GL. Does not block on `semaphore`; may on other syncs.
// On failure no object has changed hands, although some of what CL wrote may have reached GL.
CLGL_API clgl_status clgl_release(clgl_bridge *bridge, const clgl_use *uses, size_t count);

// clgl_acquire and clgl_release with a queue, a wait list and an event. `desc` may be NULL.
//
// A release also waits for the work on the queue that acquired the object. A release may block. So
// if it depends on a user event, set that event first, or from another thread.
//
// The queue may belong to another device of the bridge's context (since 1.2). The hand-off and its
// event are then on the bridge's queue, and the two queues wait for each other.
// Thread and blocking are those of the short forms. On failure `*desc->event` is NULL.
CLGL_API clgl_status clgl_acquire_with(clgl_bridge *bridge, const clgl_use *uses, size_t count,
                                       const clgl_handoff_desc *desc);
CLGL_API clgl_status clgl_release_with(clgl_bridge *bridge, const clgl_use *uses, size_t count,
                                       const clgl_handoff_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
