// GL buffers, worked on through the two copy targets, which every version has.
#ifndef CLGL_DRIVER_GL_BUFFER_H
#define CLGL_DRIVER_GL_BUFFER_H

#include "driver/gl/context.h"

enum buffer_kind {
    BUFFER_DEVICE,     // for GL's own use
    BUFFER_STAGING,    // mapped now and then
    BUFFER_PERSISTENT, // mapped for good
    BUFFER_IMPORTED,
};

struct buffer_desc {
    enum buffer_kind kind;
    size_t size;
    void **map;    // gets a persistent buffer's address
    GLuint memory; // an imported buffer's memory object, and its place in it
    size_t offset;
};

clgl_status clgli_buffer_create(const struct gl *gl, const struct buffer_desc *desc, GLuint *name);
void clgli_buffer_delete(const struct gl *gl, GLuint *name);

// Fails unless the name is a buffer that has storage and is free of ordinary maps.
clgl_status clgli_buffer_describe(const struct gl *gl, GLuint name, size_t *size);

// Whether its storage allows a persistent map.
bool clgli_buffer_is_persistent(const struct gl *gl, GLuint name);

void clgli_buffer_copy(const struct gl *gl, GLuint from, size_t from_offset, GLuint to,
                       size_t to_offset, size_t size);
void clgli_buffer_write(const struct gl *gl, GLuint name, size_t offset, size_t size,
                        const void *data);
void clgli_buffer_zero(const struct gl *gl, GLuint name, size_t offset, size_t size);

// Both block. The first is for a BUFFER_STAGING, the second for any buffer.
clgl_status clgli_buffer_read_staging(const struct gl *gl, GLuint name, size_t offset, size_t size,
                                      void *data);
clgl_status clgli_buffer_read(const struct gl *gl, GLuint name, size_t offset, size_t size,
                              void *data);

// Waits for all that the context was given, by reading back a copy that comes after it.
bool clgli_buffer_await_work(const struct gl *gl);

#endif
