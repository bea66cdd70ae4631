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

enum {
    LABEL_SIZE = 32,
};

struct shared {
    // Under the registry's lock.
    struct entry entry; // its references are the layer's holds
    bool is_listed;     // false once the name has other storage

    struct context *context; // held
    struct gl_object gl;
    clgl_object *object;
    char label[LABEL_SIZE]; // the start of the GL object's; empty if GL has no labels
    bool needs_snapshot;
    struct job destroying;
    atomic_bool is_aliased; // it has been shared more than once
    atomic_bool host_wrote; // a command other than a kernel has, since the last release

    // Under the group's lock.
    clgl_status
        lost;     // CLGL_ERROR_DELETED or CLGL_ERROR_RESPECIFIED, once GL's side is gone for good
    int users;    // of a buffer: its cl_mems that are acquired
    bool written; // CL may have changed it since GL last had it
    void *snapshot;
    unsigned long listed_in; // the last hand-off that it moved in
};

// How a buffer texture sees its buffer.
struct view {
    cl_image_format format;
    size_t width; // 0 if there is no view
};

// Gives the object with one more hold. For a buffer texture that CL can see in place, it gives the
// buffer and a view, so that the two are one memory.
cl_int shared_open(struct context *context, struct gl_object gl, struct shared **shared,
                   struct view *view);
void shared_hold(struct shared *shared);
void shared_drop(struct shared *shared);

// Whether a CL image can be made of it. If not, the program is told why.
bool shared_allows_images(const struct shared *shared);

// Under the group's lock: CLGL_ERROR_DELETED if the name is no longer this object's, or what else
// is known to be lost. The thorough check also compares the storage, as the library's hand-offs do.
clgl_status shared_check(struct shared *shared, const struct gl *gl, bool thorough);

static inline bool is_buffer(const struct shared *shared)
{
    return shared->gl.type == CL_GL_OBJECT_BUFFER;
}

#endif
