// Shared objects, and buffers in particular. A new object belongs to GL.
#ifndef CLGL_OBJECT_H
#define CLGL_OBJECT_H

#include <clgl/base.h>
#include <clgl/method.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum clgl_kind {
    CLGL_BUFFER = 0,
    CLGL_TEXTURE = 1,
    CLGL_RENDERBUFFER = 2,
} clgl_kind;

// For clgl_object_desc.flags, beside CLGL_GL_ONLY. On the inline device, none of them keeps an
// object off `native`.
enum {
    // The application may recycle the wrapped object's name, or orphan it at the same size even
    // when `native` is forced, without calling clgl_refresh. This keeps the object off `native`.
    CLGL_MAY_ORPHAN = 1 << 8,

    // The application will call clCreateSubBuffer on clgl_mem. This keeps the buffer off `native`,
    // and out of the pool that `external` uses for many objects, where it is a sub-buffer itself.
    CLGL_SUB_BUFFERS = 1 << 9,

    // The application will make a CL image of the buffer's clgl_mem, or sub-buffers too. This keeps
    // the buffer off `native`. On `external`, CL gets a buffer of its own, which costs that memory
    // and a copy on the GPU at each hand-off. Since 1.1.
    CLGL_BUFFER_IMAGES = 1 << 10,
};

// The long form of the create and wrap calls, whose comments explain the fields. A field that the
// object has no use for must be 0, or true of it.
typedef struct clgl_object_desc {
    clgl_kind kind;
    uint32_t gl_name; // the application's object to wrap, or 0 to create one

    size_t size;      // of a created buffer
    const void *data; // its contents, or NULL for zeros

    uint32_t target; // of a wrapped texture, or of a created array
    int32_t level;

    uint32_t format; // of a created texture
    uint32_t width, height, depth;

    clgl_route route; // tried first, unless one is forced; the others remain as fallbacks
    uint32_t flags;

    uint32_t levels; // of a chain: see texture.h. 0 for any other object. Since 1.2.
    uint32_t reserved32;
    uint64_t reserved[7];
} clgl_object_desc;

// Creates a buffer of `size` bytes, holding `data`, or zeros for NULL. GL may bind it, draw from
// it, copy and clear it, use glBufferSubData and glGetBufferSubData, and shaders may read and
// write it. GL may not map, re-specify or delete it, or make it resident; wrap a buffer for that.
// Thread: GL. May block while drivers allocate. The bridge owns the object and its GL name.
CLGL_API clgl_status clgl_create_buffer(clgl_bridge *bridge, size_t size, const void *data,
                                        clgl_object **object);

// Shares a buffer of any target that has storage. It may be persistently mapped. A change of size
// or a deletion is noticed at the next hand-off. New storage of the same size needs no call, unless
// `native` is forced: then see clgl_refresh and CLGL_MAY_ORPHAN.
// Thread: GL. May block while drivers allocate. The bridge owns the object. The GL buffer stays
// the application's, to delete after the object is destroyed.
CLGL_API clgl_status clgl_wrap_buffer(clgl_bridge *bridge, uint32_t gl_buffer,
                                      clgl_object **object);

// Creates or wraps any kind of object, with a preferred route and flags.
// Thread, blocking and ownership are those of the short forms.
CLGL_API clgl_status clgl_create_object(clgl_bridge *bridge, const clgl_object_desc *desc,
                                        clgl_object **object);

// Resizes a created buffer that GL has, keeping its contents; new bytes are zero. clgl_mem and
// clgl_gl_name change, so set kernel arguments and vertex arrays again.
// Thread: GL. May block. On failure the buffer is as it was.
CLGL_API clgl_status clgl_resize_buffer(clgl_object *object, size_t size);

// Shares a wrapped object again after the application re-specified its storage. clgl_mem changes.
// GL must have the object, unless it was re-specified while acquired: then GL gets it back without
// what CL wrote.
// Thread: GL. May block. On failure the GL object is untouched, and hand-offs may give
// CLGL_ERROR_RESPECIFIED until a refresh succeeds.
CLGL_API clgl_status clgl_refresh(clgl_object *object);

// Points a wrapped object at another GL name of its kind and target, as immutable storage needs
// for a new size. The old one is left as it is, and may be deleted afterwards. Otherwise this is
// clgl_refresh: clgl_mem changes, and the size and the format may.
// Thread: GL. May block. On failure the object stands for the old name. Since 1.2.
CLGL_API clgl_status clgl_rewrap(clgl_object *object, uint32_t gl_name);

// Frees the object, and the GL name of a created one. It is safe with work in flight. An object
// that is still acquired is released first, if GL is current. Without the context, the GL side is
// freed by a later call that has it. NULL is ignored, and so is a ring's slot or a chain's level.
// Thread: any. May block until the CL queue that last had the object is idle.
CLGL_API void clgl_destroy_object(clgl_object *object);

// The CL buffer or image, for use between acquire and release, and the GL name, for the rest of
// the time. Both keep their values until a resize, a refresh or a rewrap.
// Thread: any. Never block. Borrowed. NULL and 0 for NULL; a GL-only object has no cl_mem.
CLGL_API cl_mem clgl_mem(const clgl_object *object);
CLGL_API uint32_t clgl_gl_name(const clgl_object *object);

// The size in bytes; for an image, that of its texels in the CL format.
// Thread: any. Never blocks. 0 for NULL.
CLGL_API size_t clgl_size(const clgl_object *object);

#ifdef __cplusplus
}
#endif

#endif
