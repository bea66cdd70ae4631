// Textures and renderbuffers, which CL sees as images. They are handed over whole, with the same
// calls as buffers.
//
// A kernel uses the same read_image and write_image calls on every driver:
//
// R, RG, RGBA      as in GL; a device that lacks the format gets four channels, or wider ones
// three channels   four; alpha reads as one, and what is written to it is dropped
// sRGB             the stored bytes as CL_UNORM_INT8, neither decoded nor encoded
// packed colour    four channels that are wide enough
// depth            a colour image with the depth in x; stencil is kept, and CL does not see it
//
// Depth crosses as a float, which rounds GL_DEPTH_COMPONENT32 unless it is acquired as CLGL_READ.
// On NVIDIA it likewise rounds 24 bits in an image that no framebuffer would take, such as a face
// of a cube map that lacks the others.
// The host converts depth with stencil, channels that CL must widen, buffer textures that CL lacks
// and much of ES. Such a hand-off blocks on every sync, and clgl_stats does not count the wait.
//
// Compressed and multisample images give CLGL_ERROR_UNSUPPORTED_FORMAT. OpenGL ES shares only 2D
// textures and renderbuffers, in the colour formats that it can render to.
#ifndef CLGL_TEXTURE_H
#define CLGL_TEXTURE_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clgl_texture_info {
    uint32_t target; // as it was wrapped; GL_RENDERBUFFER for a renderbuffer
    int32_t level;
    uint32_t format;               // the sized GL internal format
    uint32_t width, height, depth; // as GL counts: layers are the last size, unused sizes are 1
    cl_image_format cl_format;     // what CL sees; zero for a GL-only object
    uint64_t reserved[4];
} clgl_texture_info;

// Creates a texture of one level, filled with zeros: GL_TEXTURE_2D if `depth` is 0, otherwise
// GL_TEXTURE_3D. `format` is a GL internal format without stencil, such as GL_RGBA8. The texture
// clamps to the edge and filters linearly, or by nearest for integers; GL may change that, and
// may sample, update, read and render to it. GL may not re-specify or delete it.
// Thread: GL. May block while drivers allocate. The bridge owns the object and its GL name.
CLGL_API clgl_status clgl_create_texture(clgl_bridge *bridge, uint32_t format, uint32_t width,
                                         uint32_t height, uint32_t depth, clgl_object **object);

// Shares one level of a texture. `target` is GL_TEXTURE_1D, _2D, _3D, _RECTANGLE, _1D_ARRAY,
// _2D_ARRAY, _BUFFER or one face of a cube map. It need not be complete, except above level 0 on
// ES. A change of size or format, or a deletion, is noticed at the next hand-off. Before GL 4.4, a
// target that is not the texture's can only be found by binding, which also leaves
// GL_INVALID_OPERATION. Thread: GL. May block while drivers allocate. The bridge owns the object.
// The GL texture stays the application's, to delete after the object is destroyed.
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

// Describes a texture or a renderbuffer, with the CL format that it got.
// Thread: any. Never blocks. `info` is zeroed on failure.
CLGL_API clgl_status clgl_get_texture_info(const clgl_object *object, clgl_texture_info *info);

#ifdef __cplusplus
}
#endif

#endif
