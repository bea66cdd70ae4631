// A GL object that the layer shares. Sharing it again gives the same one, as the memory of the two
// cl_mems must be the same.
#ifndef CLGL_LAYER_SHARED_H
#define CLGL_LAYER_SHARED_H

#include "layer/context.h"

struct gl_object {
    cl_gl_object_type type;
    cl_GLuint name;
    cl_GLenum target; // 0 unless it is a texture
    cl_GLint level;
};

struct shared {
    // Under the registry's lock.
    struct entry entry; // its references are the layer's holds
    bool is_listed;     // false once the name has other storage
    unsigned shares;    // the clCreateFromGL calls whose results the program still has

    struct context *context;
    struct gl_object gl;
    clgl_object *object;

    // Under the context's lock.
    unsigned acquires;      // not yet released; at most `shares`
    cl_command_queue queue; // of the last hand-off; retained
    cl_event release_after; // of a postponed release that still stands; only compared
    unsigned long listed_in;
    unsigned acquires_after; // what that hand-off will make of `acquires`
};

// Gives the object with one more hold.
cl_int shared_open(struct context *context, struct gl_object gl, struct shared **shared);
void shared_hold(struct shared *shared);
void shared_drop(struct shared *shared);

// Whether a CL image can be made of it. If not, the program is told why.
bool shared_allows_images(const struct shared *shared);

#endif
