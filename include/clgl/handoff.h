// Handing objects from GL to CL and back. A list costs one switch, whatever its length. If a sync
// fails or runs out of semaphores, that hand-off waits on the host instead.
#ifndef CLGL_HANDOFF_H
#define CLGL_HANDOFF_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// A promise about what CL will do. It saves copying, never waiting.
typedef enum clgl_access {
    CLGL_READ_WRITE = 0,
    CLGL_READ = 1,      // CL writes nothing
    CLGL_OVERWRITE = 2, // CL writes all of the range, and reads none of what GL left there
} clgl_access;

// A whole object changes hands. The range promises that CL touches nothing else; bytes outside it
// keep their values.
typedef struct clgl_use {
    clgl_object *object;
    clgl_access access;
    uint32_t reserved32;
    size_t offset; // in bytes; 0 for an image
    size_t size;   // in bytes; 0 means to the end, and is the only value for an image
    uint64_t reserved[4];
} clgl_use;

typedef struct clgl_handoff_desc {
    cl_command_queue queue;    // any queue of the bridge's context; NULL for the bridge's own
    const cl_event *wait_list; // the CL side of the hand-off starts after these
    size_t wait_count;
    cl_event *event; // if not NULL, gets an event for the CL side's end; the caller releases it
    uint64_t reserved[4];
} clgl_handoff_desc;

// Hands the objects to OpenCL. Commands enqueued on the bridge's queue afterwards, from any
// thread, see all work issued on the current GL context before the call. clgl issues the memory
// barriers. An empty list hands nothing over.
// Where two objects stand for the same bytes or texels, CL may have both at once only as CLGL_READ;
// any other use is refused. Objects of different bridges, and textures that are views of each
// other, are the caller's to keep apart.
// Thread: GL. Does not block on `semaphore`; may on other syncs.
// On failure no object has changed hands.
CLGL_API clgl_status clgl_acquire(clgl_bridge *bridge, const clgl_use *uses, size_t count);

// Hands the objects back. Commands issued on the current GL context afterwards see all CL work
// enqueued before the call. Only `object` is read from each use: the range and access are those
// of the acquire. Objects acquired together may be released apart, and the reverse.
// Thread: GL. Does not block on `semaphore`; may on other syncs.
// On failure no object has changed hands, although some of what CL wrote may have reached GL.
CLGL_API clgl_status clgl_release(clgl_bridge *bridge, const clgl_use *uses, size_t count);

// The same on another queue, with a wait list and an event out; `desc` may be NULL. A release
// also follows the work on the queue that acquired. As a release may block, a user event that it
// depends on must be set by another thread. For a queue of another device (since 1.2), the hand-off
// and its event are on the bridge's queue, and the two queues wait for each other.
// Thread and blocking are those of the short forms. On failure `*desc->event` is NULL.
CLGL_API clgl_status clgl_acquire_with(clgl_bridge *bridge, const clgl_use *uses, size_t count,
                                       const clgl_handoff_desc *desc);
CLGL_API clgl_status clgl_release_with(clgl_bridge *bridge, const clgl_use *uses, size_t count,
                                       const clgl_handoff_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
