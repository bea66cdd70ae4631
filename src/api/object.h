// An object's insides.
#ifndef CLGL_SRC_OBJECT_H
#define CLGL_SRC_OBJECT_H

#include "api/bridge.h"
#include "driver/gl/write_mark.h"

// What a resize or a refresh replaces.
struct storage {
    // What is asked for.
    struct shape shape;
    GLuint name;
    bool wrapped;
    uint32_t flags;
    clgl_route preferred;

    // What follows from that.
    struct layout layout;
    size_t size;
    clgl_route route;
    clgl_sync sync[DIRECTIONS];
    const char *passed_over[ROUTE_COUNT];

    // What the route makes.
    struct write_mark mark; // of the object itself, where that is needed
    void *state;
    cl_mem mem;
    cl_mem backing;  // the buffer under a buffer texture's image
    bool bgra;       // the driver swapped red and blue
    bool verbatim;   // CL works on GL's own texels, so the two must agree on the format
    bool lapsed;     // a refresh gave up the cl_mem, and failed to make a new one
    bool inert;      // the route's steps have nothing to do for it
    bool held;       // the route's CL side has taken it
    GLuint imported; // the GL object in memory from Vulkan, which semaphores must name
};

enum owner {
    OWNER_GL,
    OWNER_CL,
    OWNER_RING, // a slot on its way from one to the other
};

struct clgl_object {
    struct resource resource;
    struct storage storage;
    enum owner owner;
    bool in_ring;

    // Of the last acquire.
    clgl_access access;
    size_t offset, size;
    void *context;          // the GL context that was current
    cl_command_queue queue; // retained, unless it is one of the bridge's

    uint64_t list_stamp; // finds it twice in a list
};

static inline bool is_image(const struct storage *storage)
{
    return storage->shape.kind != CLGL_BUFFER;
}

static inline const char *noun(const struct storage *storage)
{
    static const char *const nouns[] = {"buffer", "texture", "renderbuffer"};
    return nouns[storage->shape.kind];
}

// For a message: "GL %s %u".
#define NAMED(object) noun(&(object)->storage), (object)->storage.name

// object.c

// An object that is on no list of the bridge's.
clgl_status clgli_object_create(clgl_bridge *bridge, const clgl_object_desc *desc, bool wrap,
                                clgl_object **object);

// These do nothing for NULL and for the bridge's own queues, which outlive its objects.
clgl_status clgli_queue_retain(const struct cl *cl, cl_command_queue queue);
void clgli_queue_release(const struct cl *cl, cl_command_queue queue);

// Notes the queue that has the object; if that is a new one, the caller has retained it for the
// object. NULL forgets it: the caller knows its work to be complete.
void clgli_object_set_queue(clgl_object *object, cl_command_queue queue);

// object_checks.c

// Checks that the object is there, and is this bridge's.
clgl_status clgli_object_check(const clgl_bridge *bridge, const clgl_object *object);
// And that it is a buffer that one side or the other has.
clgl_status clgli_object_check_buffer(const clgl_bridge *bridge, const clgl_object *object);
// Checks that a range lies in the buffer, and in what was acquired if CL has it.
clgl_status clgli_object_check_range(const clgl_object *object, size_t offset, size_t size);
// Why GL's side cannot be changed now, if so.
clgl_status clgli_object_check_idle(const clgl_object *object);
// Checks that a wrapped object is still what was shared. Needs GL.
clgl_status clgli_object_check_fresh(const clgl_object *object);

// storage.c

// Checks the size, and puts the storage on the first route that takes it. A created one's
// contents are undefined. On failure nothing is left to free.
clgl_status clgli_storage_create(clgl_bridge *bridge, struct storage *storage);

// The same for one route, with the size and the layout already worked out.
clgl_status clgli_storage_share(clgl_bridge *bridge, struct storage *storage, clgl_route id);

// The two steps of freeing, as for a resource.
void clgli_storage_stop(clgl_bridge *bridge, struct storage *storage, const struct gl *gl);
void clgli_storage_free(clgl_bridge *bridge, struct storage *storage, const struct gl *gl);

// For routes: gives a created object ordinary GL storage. A wrapped one has it.
clgl_status clgli_storage_make_gl(const struct gl *gl, struct storage *storage);

// shape.c

// Checks a description, and turns it into what a storage asks for.
clgl_status clgli_storage_request(const struct gl *gl, const clgl_object_desc *desc, bool wrap,
                                  struct storage *storage);

// Checks and sets the sizes of a created texture, with 0 for the depth of a 2D one.
clgl_status clgli_shape_set_extent(const struct gl *gl, struct shape *shape, uint32_t width,
                                   uint32_t height, uint32_t depth);

// What GL says now of a wrapped object.
clgl_status clgli_shape_now(const struct gl *gl, const struct storage *storage,
                            struct shape *shape);

// contents.c

// Fills new storage: from `data` or `old` where there is one, and with zeros beyond.
clgl_status clgli_storage_fill(const struct gl *gl, const struct storage *storage, const void *data,
                               const struct storage *old);

#endif
