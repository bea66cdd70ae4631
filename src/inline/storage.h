// The GL objects under a memory object.
#ifndef CLGL_INLINE_STORAGE_H
#define CLGL_INLINE_STORAGE_H

#include "driver/gl/texels.h"
#include "inline/context.h"

enum {
    LABEL_SIZE = 48,
};

struct storage {
    struct chore chore; // for when a memory object has left it
    bool is_posted;
    // All memory objects of one GL image have one storage, so that they are one memory.
    unsigned users, acquirers;
    struct storage *next, **link; // among the context's shared images

    GLuint buffer, texture;
    bool owns_buffer, owns_texture;
    struct shape shape; // of `texture`

    // The program's object, if it is shared. That is `buffer` or `texture` itself, unless no shader
    // could use it as CL's format and type ask. Then they are a copy, made at each hand-off.
    GLuint name;
    struct shape shared;
    bool is_copy, written;
    char label[LABEL_SIZE]; // of the original of a copy
    struct texels texels;
    GLuint pin;     // of a shared buffer: see clgli_pin_buffer
    GLuint between; // the copy's texels on their way

    // Shaders reach whole words, so a shared buffer that ends inside one is launched in this.
    GLuint padded;
};

// NULL when out of memory.
struct storage *storage_new(void);
// For a memory object at its end. The last one frees it.
void storage_leave(cl_context context, struct storage *storage, bool acquired);

// The shape of one of the device's own textures.
struct shape plain_shape(GLenum target, struct layout layout, const size_t extent[3]);
// As shaders see `texture`. GL has no signed normalised buffer texture, so that is of integers.
GLenum storage_gl_format(const struct storage *storage);

// The rest leave a cause when they fail.

clgl_status storage_make_buffer(const struct gl *gl, struct storage *storage, size_t size);
// Of `shape`. A buffer texture is made of `buffer`, from `offset` on.
clgl_status storage_make_texture(const struct gl *gl, struct storage *storage, size_t offset);
// Of the object that `name` and `shared` describe. If that has a storage, it takes this one's
// place.
clgl_status storage_share(cl_context context, const struct gl *gl, struct storage **storage);

// Whether the shared object has been deleted, and whether it is still what was shared.
bool storage_is_deleted(const struct gl *gl, const struct storage *storage);
clgl_status storage_check(const struct gl *gl, const struct storage *storage);

// `acquired` is the memory object's.
clgl_status storage_acquire(const struct gl *gl, struct storage *storage, bool *acquired);
clgl_status storage_release(const struct gl *gl, struct storage *storage, bool *acquired);

// Tightly packed texels, between a box of `texture` and a buffer.
clgl_status storage_read_box(const struct gl *gl, const struct storage *storage,
                             const size_t origin[3], const size_t size[3], GLuint buffer);
void storage_write_box(const struct gl *gl, const struct storage *storage, const size_t origin[3],
                       const size_t size[3], GLuint buffer, size_t offset);

#endif
