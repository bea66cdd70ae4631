// Textures and renderbuffers, which CL sees as images. They are handed over whole, with the same
// calls as buffers.
//
// A kernel uses the same read_image and write_image calls on every driver:
//
// R, RG, RGBA      as in GL; a device that lacks the format gets four channels, or wider ones
// three channels   four
// sRGB             the stored bytes as CL_UNORM_INT8, neither decoded nor encoded
// packed colour    four channels that are wide enough
// luminance, alpha, intensity, GL_STENCIL_INDEX8
//                  the one channel in x; luminance with alpha has alpha in y
// depth            a colour image with the depth in x; stencil is kept, and CL does not see it
//
// An acquire that reads sets a channel that CL has and GL lacks to 0, or to 1 if it is w. Until the
// release it holds what kernels write, for later kernels to read; then it is dropped. Likewise a
// value is rounded to GL's precision only at the release. Depth of over 16 bits crosses as a float.
//
// A texel that no kernel has changed keeps its bits, unless the access is CLGL_OVERWRITE.
//
// Shaders convert, and are compiled in the object's first hand-offs. In a context with any query
// object, a hand-off then waits to see that conditional rendering did not discard them, unless the
// bridge has CLGL_NO_CONDITIONAL_RENDER. Where no shader can run, the host converts, and blocks on
// every sync: the guide's Textures section lists the cases. On OpenGL ES the host cannot read what
// GL cannot render to, nor read depth, nor write it beside stencil; such a hand-off gives
// CLGL_ERROR_GL and can be tried again.
//
// Compressed and multisample images give CLGL_ERROR_UNSUPPORTED_FORMAT.
#ifndef CLGL_TEXTURE_H
#define CLGL_TEXTURE_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// What becomes of the texels in a hand-off. Since 1.2.
typedef enum clgl_conversion {
    CLGL_CONVERSION_NONE, // CL has GL's own format, although the route may copy it
    CLGL_CONVERSION_GPU,  // GL converts them
    CLGL_CONVERSION_HOST, // the host does, or has had to: see clgl_object_reason
} clgl_conversion;

typedef struct clgl_texture_info {
    uint32_t target; // as it was wrapped; GL_RENDERBUFFER for a renderbuffer
    int32_t level;
    uint32_t format;               // the sized GL internal format
    uint32_t width, height, depth; // as GL counts: layers are the last size, unused sizes are 1
    cl_image_format cl_format;     // what CL sees; zero for a GL-only object
    clgl_conversion conversion;    // Since 1.2.
    uint32_t reserved32;
    uint64_t reserved[3];
} clgl_texture_info;

// Creates a texture of one level, filled with zeros: GL_TEXTURE_2D if `depth` is 0, otherwise
// GL_TEXTURE_3D. `format` is a GL internal format such as GL_RGBA8, but not depth with stencil. The
// texture clamps to the edge and filters linearly, or by nearest where GL cannot; GL may change
// that, and may sample, update, read and render to it. GL may not re-specify or delete it.
// Thread: GL. May block while drivers allocate. The bridge owns the object and its GL name.
CLGL_API clgl_status clgl_create_texture(clgl_bridge *bridge, uint32_t format, uint32_t width,
                                         uint32_t height, uint32_t depth, clgl_object **object);

// Shares one level of a texture. `target` is GL_TEXTURE_1D, _2D, _3D, _RECTANGLE, _1D_ARRAY,
// _2D_ARRAY, _BUFFER or one face of a cube map; on ES, _2D, _3D, _2D_ARRAY or a face. It need not
// be complete, except that ES may need a cube map's other faces. A change of size or format, or a
// deletion, is noticed at the next hand-off. Before GL 4.4, a target that is not the texture's can
// only be found by binding, which also leaves GL_INVALID_OPERATION.
// Thread: GL. May block while drivers allocate. The bridge owns the object. The GL texture stays
// the application's, to delete after the object is destroyed.
CLGL_API clgl_status clgl_wrap_texture(clgl_bridge *bridge, uint32_t target, uint32_t gl_texture,
                                       int32_t level, clgl_object **object);

// Shares a renderbuffer as a 2D image. Without glCopyImageSubData (GL 4.3), a release writes it
// with a blit, and gives CLGL_ERROR_GL if conditional rendering discards that.
// Thread, blocking and ownership are those of clgl_wrap_texture.
CLGL_API clgl_status clgl_wrap_renderbuffer(clgl_bridge *bridge, uint32_t gl_renderbuffer,
                                            clgl_object **object);

// Resizes a created texture that GL has; `depth` stays 0 for a 2D one. Texels that both sizes
// have are kept, as are the filters and wrap modes, and new texels are zero. clgl_mem and
// clgl_gl_name change.
// Thread: GL. May block. On failure the texture is as it was.
CLGL_API clgl_status clgl_resize_texture(clgl_object *object, uint32_t width, uint32_t height,
                                         uint32_t depth);

// A chain is one object for several levels of a texture. clgl_create_object makes one if
// `desc.levels` is set: it wraps so many levels from `desc.level` on, or creates a texture that has
// them, with a mipmap filter. A created texture may also have layers: its `target` is then
// GL_TEXTURE_2D_ARRAY, and `depth` their number, which clgl_resize_texture also takes. The
// levels of such a texture cross as wrapped ones do, so `external` copies them.
//
// A chain is handed over, resized, refreshed, rewrapped and destroyed whole. To any other call it
// is its first level. A ring cannot hold chains or arrays. Since 1.2.
#define CLGL_ALL_LEVELS UINT32_MAX // down to one texel, or to the last that a wrapped texture has

// The number of a chain's levels, and the object of one, counted from its first. Each is an image
// of its own to CL. A list may name single levels, each with its own access, in place of the chain.
// Any other object is its own only level.
// Thread: any. Never block. 0 for NULL, and NULL past the last. The objects are the chain's, and
// last until it is resized, refreshed, rewrapped or destroyed. Since 1.2.
CLGL_API uint32_t clgl_level_count(const clgl_object *object);
CLGL_API clgl_object *clgl_level(clgl_object *object, uint32_t index);

// Describes a texture or a renderbuffer, with the CL format that it got.
// Thread: any. Never blocks. `info` is zeroed on failure.
CLGL_API clgl_status clgl_get_texture_info(const clgl_object *object, clgl_texture_info *info);

// Lists the sized internal formats that clgl knows, some of which a given GL context will lack.
// Gives the name, such as "GL_RGBA8", and puts the value in `format` unless that is NULL. Past the
// last it gives NULL and 0. The order may change between versions. Since 1.2.
// Thread: any. Never blocks. The string is static.
CLGL_API const char *clgl_format_name(size_t index, uint32_t *format);

#ifdef __cplusplus
}
#endif

#endif
