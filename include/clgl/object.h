// Shared objects, and buffers in particular. clgl can create an object, or wrap one that you made
// in GL. Either way, GL has it until the first acquire.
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

// For clgl_object_desc.flags, beside CLGL_GL_ONLY. Each of these keeps the object off the `native`
// route, except on the inline device.
enum {
    // You may give the wrapped object new storage of the same size, or reuse its GL name, without
    // calling clgl_refresh. For new storage, the flag is needed only when `native` is forced.
    CLGL_MAY_ORPHAN = 1 << 8,

    // You will call clCreateSubBuffer on the buffer's clgl_mem. Without the flag, clgl_mem may
    // itself be a sub-buffer, of a block that many objects share on `external`.
    CLGL_SUB_BUFFERS = 1 << 9,

    // You will make a CL image of the buffer's clgl_mem. Sub-buffers are then allowed too. On
    // `external`, CL gets a second buffer of the same size, and each hand-off copies it on the GPU.
    // Since 1.1.
    CLGL_BUFFER_IMAGES = 1 << 10,
};

// Describes an object for clgl_create_object. The short create and wrap calls explain the fields.
// Leave the fields that do not apply at 0. Any other value must be true of the object.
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

// Creates a buffer of `size` bytes. It holds `data`, or zeros if `data` is NULL.
//
// GL may bind it, draw from it, copy it and clear it. glBufferSubData and glGetBufferSubData work,
// and shaders may read and write it. GL must not map it, re-specify it, delete it or make it
// resident. If you need one of those, wrap a buffer of your own.
// Thread: GL. May block while drivers allocate. The bridge owns the object and its GL name.
CLGL_API clgl_status clgl_create_buffer(clgl_bridge *bridge, size_t size, const void *data,
                                        clgl_object **object);

// Shares a GL buffer of your own, of any target. It must have storage. It may be persistently
// mapped.
//
// The next hand-off notices if its size has changed, or if it has been deleted. New storage of the
// same size needs no call. The exception is when `native` is forced: then call clgl_refresh, or
// wrap with CLGL_MAY_ORPHAN.
// Thread: GL. May block while drivers allocate. The bridge owns the object. The GL buffer stays
// yours. Delete it after the object is destroyed.
CLGL_API clgl_status clgl_wrap_buffer(clgl_bridge *bridge, uint32_t gl_buffer,
                                      clgl_object **object);

// Creates or wraps any kind of object, with a preferred route and flags.
// Thread, blocking and ownership are those of the short forms.
CLGL_API clgl_status clgl_create_object(clgl_bridge *bridge, const clgl_object_desc *desc,
                                        clgl_object **object);

// Resizes a created buffer, while GL has it. The contents are kept, and new bytes are zero.
// clgl_mem and clgl_gl_name change, so set kernel arguments and vertex arrays again.
// Thread: GL. May block. On failure the buffer is as it was.
CLGL_API clgl_status clgl_resize_buffer(clgl_object *object, size_t size);

// Shares a wrapped object again, after you have re-specified its storage. clgl_mem changes.
//
// Call it while GL has the object. It also takes an object that was re-specified while CL had it.
// GL then gets that object back, and what CL wrote is lost.
// Thread: GL. May block. On failure the GL object is untouched, and hand-offs may give
// CLGL_ERROR_RESPECIFIED until a refresh succeeds.
CLGL_API clgl_status clgl_refresh(clgl_object *object);

// Points a wrapped object at another GL name, of the same kind and target. Use it to resize
// immutable storage, which needs a new name. The old GL object is left as it is, and you may delete
// it afterwards.
//
// In other ways this is like clgl_refresh. clgl_mem changes, and the size and format may too.
// Thread: GL. May block. On failure the object still stands for the old name. Since 1.2.
CLGL_API clgl_status clgl_rewrap(clgl_object *object, uint32_t gl_name);

// Frees the object, and its GL name if clgl created it. Work may still be in flight. NULL is
// ignored, and so is a ring's slot or a chain's level.
//
// With the GL context current, an acquired object is released first. Without the context, a later
// call that has it frees the GL side.
// Thread: any. May block until the CL queue that last had the object is idle.
CLGL_API void clgl_destroy_object(clgl_object *object);

// The object's handles. Use the CL buffer or image between acquire and release. Use the GL name the
// rest of the time. Both are borrowed, and stay the same until a resize, a refresh or a rewrap.
// Thread: any. Never block. They give NULL and 0 for NULL. A GL-only object has no cl_mem.
CLGL_API cl_mem clgl_mem(const clgl_object *object);
CLGL_API uint32_t clgl_gl_name(const clgl_object *object);

// The object's size in bytes. An image's texels are counted in the CL format.
// Thread: any. Never blocks. Gives 0 for NULL.
CLGL_API size_t clgl_size(const clgl_object *object);

#ifdef __cplusplus
}
#endif

#endif
