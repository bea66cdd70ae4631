// A hand-off runs in phases over its whole list, so it synchronises once for each kind of sync.
//
//              send                            receive
//     to CL    routes' GL_OUT, then signal     wait, then routes' CL_IN
//     to GL    routes' CL_OUT, then signal     wait, then routes' GL_IN
//
// A plain hand-off does both halves at once. A ring keeps the struct, with its tokens, between.
#ifndef CLGL_SRC_HANDOFF_H
#define CLGL_SRC_HANDOFF_H

#include "api/object.h"

// What a signal gives and a wait takes. Each sync uses the fields that it needs.
struct token {
    bool live;
    GLsync fence;
    cl_event event;
    struct semaphore *semaphore;
};

struct handoff {
    clgl_bridge *bridge;
    void *context; // the current GL context; NULL on a ring's filling thread
    void *gl_side; // the GL context that sent last, or that is to receive
    cl_command_queue queue;
    bool out_of_order;
    struct lists lists;
    size_t count;
    cl_event *event;     // where the caller wants an event for the CL side's end
    bool probing;        // counts nothing, and fails where it would fall back
    bool gl_may_be_gone; // and with it GL's mapped memory
    bool deferred;       // the halves are apart

    clgl_direction direction;
    unsigned routes, syncs; // a bit for each one in the list
    bool undoing;           // CL_IN and CL_OUT only change hands, and copy nothing
    struct token tokens[SYNC_COUNT];

    // How a sync reaches the driver's own acquire and release, without knowing the route.
    cl_event gate;    // the acquire must wait for this
    bool wants_event; // either must leave its event in `own_event`
    cl_event own_event;
};

// Visits the objects of a hand-off that are on one route.
// NOLINTBEGIN(bugprone-macro-parentheses): `object` is declared
#define FOR_EACH_ON(handoff, route, object)                                                        \
    for (clgl_object **at = (handoff)->lists.objects, *object;                                     \
         (object = next_on((handoff), (route), &at));)
// NOLINTEND(bugprone-macro-parentheses)

static inline clgl_object *next_on(const struct handoff *handoff, clgl_route route,
                                   clgl_object ***at)
{
    while (*at < handoff->lists.objects + handoff->count) {
        clgl_object *object = *(*at)++;
        if (object->storage.route == route)
            return object;
    }
    return NULL;
}

// Whether the object's bytes have to be copied in this hand-off, on a route that copies.
static inline bool must_copy(const struct handoff *handoff, const clgl_object *object)
{
    return !handoff->undoing &&
           object->access != (handoff->direction == CLGL_TO_CL ? CLGL_OVERWRITE : CLGL_READ);
}

static inline void count_bytes(const struct handoff *handoff, enum counter counter, size_t bytes)
{
    if (!handoff->probing)
        count_up(handoff->bridge, counter, bytes);
}

// A hand-off of one object, with the room for its lists. It must stay where it is.
struct single_handoff {
    struct handoff handoff;
    clgl_object *object;
    cl_mem mem;
    GLuint buffer, texture;
    GLenum layout;
};

// phases.c

// Starts on the bridge's queue, with no GL context.
void clgli_single_handoff_init(struct single_handoff *single, clgl_object *object);

// On failure the sender still has the objects, and there is no token.
clgl_status clgli_handoff_send(struct handoff *handoff, clgl_direction direction);
// On failure the tokens are kept, for another try.
clgl_status clgli_handoff_receive(struct handoff *handoff);
// Both halves, and the change of owner. On failure nothing has changed hands.
clgl_status clgli_handoff_run(struct handoff *handoff, clgl_direction direction);

// Gives up the tokens of a send, waiting for them first where that can be done.
void clgli_handoff_abandon(struct handoff *handoff);

// Gives CL back what it has sent to GL, and GL has not received.
clgl_status clgli_handoff_recall(struct handoff *handoff);

// Makes the routes' CL side take the objects, or let go of them, with no sync and no copy.
clgl_status clgli_handoff_turn(struct handoff *handoff, clgl_direction direction);

// Holds later commands of an out-of-order queue behind the earlier ones.
clgl_status clgli_handoff_order(const struct handoff *handoff);

#endif
