// The GL side of a bridge. Every function here leaves GL's state as it found it, and raises no
// error that a query beforehand can avoid.
#ifndef CLGL_GL_GL_H
#define CLGL_GL_GL_H

#include "base/error.h"
#include "driver/format.h"
#include "driver/window/window.h"

struct gl {
    GladGLContext fn; // a function that the context lacks is NULL
    struct window window;
    char renderer[256];
    bool es;
    bool compute;
    bool is_nvidia;

    // A shader object whose source no other has. Where it exists, the context shares objects with
    // this one. Handles cannot tell that, and a new context may get a dead one's handle.
    GLuint mark;
    char mark_text[64];

    size_t storage_alignment; // of a shader storage binding, and 16 at least
    size_t storage_limit;
};

// context.c

clgl_status clgli_gl_open(struct gl *gl);
// `current` says whether GL may be called.
void clgli_gl_close(struct gl *gl, bool current);

// The current context, if it shares objects with this one. Any thread may ask.
void *clgli_gl_current(const struct gl *gl);
// The error for when it gives none.
clgl_status clgli_gl_explain_absence(void);

bool clgli_gl_has_uuid(const struct gl *gl, const uint8_t *uuid);

static inline GLint gl_integer(const struct gl *gl, GLenum name)
{
    GLint value = 0;
    gl->fn.GetIntegerv(name, &value);
    return value;
}

static inline GLuint gl_binding(const struct gl *gl, GLenum name)
{
    return (GLuint)gl_integer(gl, name);
}

// A binding to put back later. Another context may have deleted the object, whose name can then
// not be bound again.
static inline GLuint gl_saved(const struct gl *gl, GLenum binding, PFNGLISBUFFERPROC exists)
{
    const GLuint name = gl_binding(gl, binding);
    return name && exists(name) ? name : 0;
}

// Makes shader writes visible. No bit is defined for CL, so it takes all.
static inline void gl_barrier(const struct gl *gl)
{
    if (gl->fn.MemoryBarrier)
        gl->fn.MemoryBarrier(GL_ALL_BARRIER_BITS);
}

// A flushed fence. If there is none to be had, GL finishes instead.
static inline GLsync gl_fence(const struct gl *gl)
{
    GLsync fence = gl->fn.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    (fence ? gl->fn.Flush : gl->fn.Finish)();
    return fence;
}

// buffer.c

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

// staging.c

// A GL buffer with host memory beside it. From GL 4.4 they are one and the same.
struct staging {
    GLuint name;
    uint8_t *host;
    bool persistent;
};

clgl_status clgli_staging_create(const struct gl *gl, size_t size, struct staging *staging);
// `gl` is NULL if GL may not be called.
void clgli_staging_destroy(const struct gl *gl, struct staging *staging);

// Bring a range up to date in the host memory, which blocks, or in the buffer. Neither does
// anything for a persistent one.
clgl_status clgli_staging_to_host(const struct gl *gl, const struct staging *staging, size_t offset,
                                  size_t size);
void clgli_staging_to_buffer(const struct gl *gl, const struct staging *staging, size_t offset,
                             size_t size);

// compute.c

enum {
    COMPUTE_BINDINGS = 3,
    SHADER_STAGES = 6,
    MAX_SUBROUTINE_UNIFORMS = 1024,
};

// What a dispatch disturbs.
struct compute_state {
    GLuint program;
    bool feedback_running;
    GLuint storage;
    struct {
        GLint name;
        GLint64 start, size;
    } bindings[COMPUTE_BINDINGS];
    GLint subroutine_counts[SHADER_STAGES];
    GLuint subroutines[SHADER_STAGES][MAX_SUBROUTINE_UNIFORMS];
};

// `defines` go between the version line, which this adds, and the source.
clgl_status clgli_compute_build(const struct gl *gl, const char *defines, const char *source,
                                GLuint *program);

// Makes the program current. Fails if the application's could not be put back.
clgl_status clgli_compute_begin(const struct gl *gl, GLuint program, struct compute_state *state);
void clgli_compute_end(const struct gl *gl, const struct compute_state *state);

// conditional.c

// False only if conditional rendering, which discards dispatches, is off.
bool clgli_may_be_conditional(const struct gl *gl);

// fast_copy.c

// Copies ranges with a shader where that is safe and pays, saving the state once for all.
struct fast_copy {
    GLuint program;
    bool unconditional; // the application's promise
    bool broken;
    enum {
        FAST_COPY_IDLE,
        FAST_COPY_RUNNING,
        FAST_COPY_REFUSED,
    } phase;
    struct compute_state saved;
};

// Whether a large range would go by shader now.
bool clgli_fast_copy_is_allowed(const struct gl *gl, const struct fast_copy *copy);

// The range has the same offset in both buffers. A run of these ends with clgli_fast_copy_end.
void clgli_fast_copy(const struct gl *gl, struct fast_copy *copy, GLuint from, GLuint to,
                     size_t offset, size_t size);
void clgli_fast_copy_end(const struct gl *gl, struct fast_copy *copy);

// describe.c

// Fills in a shape whose kind, target and level are set, or says why it cannot be shared.
clgl_status clgli_describe(const struct gl *gl, GLuint name, struct shape *shape);

// For a target that can have them.
bool clgli_texture_has_mipmaps(const struct gl *gl, GLuint name, const struct shape *shape);
// Whether a wrapped texture is known to lack levels that its filter needs.
bool clgli_texture_lacks_levels(const struct gl *gl, GLuint name, const struct shape *shape);

// texture.c

// Binds for a moment, and returns what to bind afterwards. Both take a cube face for its cube map.
GLuint clgli_texture_bind(const struct gl *gl, GLenum target, GLuint name);
GLenum clgli_texture_object_target(GLenum target);
// The glGet name of a texture target's binding; 0 if this context has no such target.
GLenum clgli_texture_binding(const struct gl *gl, GLenum target);

// A 2D or 3D texture of one level, in `memory` if that is not 0. Its contents are undefined.
clgl_status clgli_texture_create(const struct gl *gl, const struct shape *shape, GLuint memory,
                                 GLuint *name);
void clgli_texture_delete(const struct gl *gl, GLuint *name);
void clgli_texture_copy_sampling(const struct gl *gl, GLenum target, GLuint from, GLuint to);

// touch.c

// Tells GL that a buffer or a created texture has been used behind its back. A zeroed one does
// nothing.
struct touch {
    GLuint name, scratch;
    size_t size;   // for a buffer
    GLenum target; // for a texture
    bool integer;
    bool foreign; // the application's, which it may have made resident itself
    bool kept;    // resident for good in the keeper's context
};

bool clgli_can_touch_textures(const struct gl *gl);
clgl_status clgli_touch_open(const struct gl *gl, GLuint name, const struct shape *shape,
                             struct touch *touch);
// `gl` is NULL if GL may not be called.
void clgli_touch_close(const struct gl *gl, struct touch *touch);
void clgli_touch(const struct gl *gl, const struct touch *touch);

// A faster way for thousands of clgl's own buffers: keep each, and one gl_barrier touches them all.
// It is open to the first context that asks, which `*keeper`, a buffer, then marks.
bool clgli_touch_may_keep(const struct gl *gl, GLuint *keeper);
void clgli_touch_keep(const struct gl *gl, struct touch *touch);

// framebuffer.c

// Whether the image can be attached, and so read. The texels of an array must be read as 4 bytes.
bool clgli_framebuffer_accepts(const struct gl *gl, GLuint name, const struct shape *shape);
void clgli_framebuffer_read(const struct gl *gl, GLuint name, const struct shape *shape,
                            GLenum format, GLenum type, void *pixels);
// Fills a renderbuffer from a 2D texture of the same format and size.
void clgli_renderbuffer_fill(const struct gl *gl, GLuint name, const struct shape *shape,
                             GLuint texture);

// pixel_store.c

enum {
    PIXEL_STORE_SETTINGS = 9,
    PIXEL_TRANSFER_SETTINGS = 14,
};

struct pixel_store {
    bool packing;
    bool compatibility;
    GLuint buffer;
    GLint settings[PIXEL_STORE_SETTINGS];
    GLfloat transfer[PIXEL_TRANSFER_SETTINGS];
};

// Sets up for tightly packed, unchanged texels in `buffer`, or in host memory for 0.
void clgli_pixel_store_begin(const struct gl *gl, bool packing, GLuint buffer,
                             struct pixel_store *saved);
void clgli_pixel_store_end(const struct gl *gl, const struct pixel_store *saved);

// texels.c

// Moves an image's texels to and from a buffer that holds them tightly in some layout.
struct texels {
    GLuint name;
    struct shape shape;
    struct layout layout;
    GLuint shadow;    // a renderbuffer is written through this texture
    uint8_t *scratch; // only where GL cannot convert: the buffer's texels, then GL's
};

clgl_status clgli_texels_open(const struct gl *gl, GLuint name, const struct shape *shape,
                              struct layout layout, struct texels *texels);
// `gl` is NULL if GL may not be called.
void clgli_texels_close(const struct gl *gl, struct texels *texels);

clgl_status clgli_texels_to_buffer(const struct gl *gl, const struct texels *texels, GLuint buffer);
// May change the buffer.
clgl_status clgli_texels_from_buffer(const struct gl *gl, const struct texels *texels,
                                     GLuint buffer);

// The same for host memory, for created textures. Downloading blocks.
clgl_status clgli_texels_download(const struct gl *gl, GLuint name, const struct shape *shape,
                                  struct layout layout, void *data);
clgl_status clgli_texels_upload(const struct gl *gl, GLuint name, const struct shape *shape,
                                struct layout layout, const void *data);

#endif
