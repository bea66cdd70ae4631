// An object's life: creating and wrapping it, giving it new storage, and destroying it.
#ifndef CLGL_API_OBJECT_H
#define CLGL_API_OBJECT_H

#include "api/bridge.h"
#include "transport/batch.h"

enum owner {
    OWNER_GL,
    OWNER_CL,
    OWNER_RING, // a slot on its way from one to the other
};

struct clgl_object {
    struct resource resource;
    enum owner owner;
    bool refresh_failed; // it gave up the cl_mem or what CL wrote, and has no new one yet
    bool deleted;        // while it was acquired; the name may since have gone to another object
    bool may_overlap, in_chain;
    uint8_t level_count; // 0 unless it is a chain

    // Find it twice in a list, and give its use there.
    uint64_t list_stamp;
    size_t list_index;

    // Of the last hand-off.
    struct use use;
    void *context;          // the GL context that was current
    cl_command_queue queue; // retained, unless it is one of the bridge's

    struct storage storage;
    uint64_t announced; // a hash of what the log has said of it
    struct chain *chain;
    struct view *views[2];
    clgl_object *same_hash; // or the next spare one
};

// For a message: "GL %s %u".
#define NAMED(object) noun(&(object)->storage), (object)->storage.name

enum origin {
    ORIGIN_CREATED,
    ORIGIN_WRAPPED,
    ORIGIN_SLOT,
    ORIGIN_OWN_LEVEL, // wrapped, of a texture that clgl made
};

// An object that is on no list of the bridge's.
clgl_status clgli_object_create(clgl_bridge *bridge, const clgl_object_desc *desc,
                                enum origin origin, clgl_object **object);

// Places the request, and puts it in place of the object's storage, whose contents a created one
// keeps. The new storage is complete before the old one goes, so a failure loses nothing.
clgl_status clgli_object_replace(clgl_object *object, struct storage request);

// Notes the queue that has the object; if that is a new one and not the bridge's, the caller has
// retained it for the object. NULL forgets it: the caller knows its work to be complete.
void clgli_object_set_queue(clgl_object *object, cl_command_queue queue);

#endif
