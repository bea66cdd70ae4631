// Textures and renderbuffers, which CL sees as images. They are handed over whole, with the same
// calls as buffers. Compressed images give CLGL_ERROR_UNSUPPORTED_FORMAT.
//
// What a kernel sees
//
// read_image and write_image work the same on every driver:
//
//   GL's format             In the kernel
//   R, RG, RGBA             the same; or four channels, or wider ones, if the device lacks it
//   RGB                     four channels
//   sRGB                    the stored bytes as CL_UNORM_INT8, neither decoded nor encoded
//   packed colour           four channels that are wide enough
//   depth                   a colour image with the depth in x; a float if it has over 16 bits
//   depth with stencil      the same; CL does not see the stencil, which is kept
//   luminance, alpha, intensity, GL_STENCIL_INDEX8
//                           the one channel in x; luminance with alpha has the alpha in y
//
// So CL's image may have a channel that GL's lacks. An acquire that reads sets that channel to 0,
// or to 1 if it is w. Kernels may write it, and later kernels read what they wrote. The release
// drops it. In the same way, values are rounded to GL's precision only at the release.
//
// A texel that no kernel has changed keeps its exact bits, unless the access is CLGL_OVERWRITE.
//
// Multisample textures (since 1.2)
//
// The inline device can share a GL_TEXTURE_2D_MULTISAMPLE or a _2D_MULTISAMPLE_ARRAY, with no copy.
// Kernels read it as an image2d_msaa_t or an image2d_array_msaa_t. They cannot write it, so
// CLGL_OVERWRITE is refused. Depth is in x, or a kernel may take an image2d_msaa_depth_t. The CL
// format may be CL_DEPTH, CL_DEPTH_STENCIL or CL_sRGBA. clgl_size counts one sample for each texel.
//
// These give CLGL_ERROR_UNSUPPORTED_FORMAT: any other device, a forced route other than `native`,
// CLGL_GL_ONLY, a luminance or alpha format, a multisample renderbuffer, a reduction and a
// readback.
//
// Who converts
//
// If CL's format is not GL's, each hand-off converts the texels. Shaders usually do that, on the
// GPU. They are compiled during the object's first hand-offs. In a context with query objects, the
// hand-off waits to see that they ran: see CLGL_NO_CONDITIONAL_RENDER.
//
// If no shader can run, the host converts instead. That is slow, and blocks on every sync.
// clgl_object_reason with CLGL_ROUTE_AUTO says why it happened. The cases are:
// - GL is older than 4.3, conditional rendering is discarding, or the current program is deleted.
//   GL's own transfers still convert RGB, R and RG of 8 or 16 normalised bits.
// - A release needs a draw, which a running occlusion or primitives query would count, or which
//   window rectangles would clip. Depth and GL_RGB16F need a draw. On ES, so do floats and some
//   other formats.
// - The image is a face of a cube map that lacks its other faces.
// - The image is an array from glTexImage with mipmaps, and is 1D or incomplete.
// - A bindless handle has fixed a swizzle, or another parameter that would hinder a shader.
// - The image has more bytes than GL_MAX_SHADER_STORAGE_BLOCK_SIZE.
// - On ES, a release writes a float or signed normalised format that GL cannot render to.
//
// On OpenGL ES the host cannot always step in. It cannot read depth, or a format that GL cannot
// render to. Nor can it write depth that has stencil. Such a hand-off gives CLGL_ERROR_GL, and can
// be tried again.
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
    CLGL_CONVERSION_HOST, // the host converts them, or once had to: see clgl_object_reason
} clgl_conversion;

typedef struct clgl_texture_info {
    uint32_t target; // as it was wrapped; GL_RENDERBUFFER for a renderbuffer
    int32_t level;
    uint32_t format;               // the sized GL internal format
    uint32_t width, height, depth; // as GL counts: layers are the last size, unused sizes are 1
    cl_image_format cl_format;     // what CL sees; zero for a GL-only object
    clgl_conversion conversion;    // Since 1.2.
    uint32_t samples;              // of a multisample texture; otherwise 0. Since 1.2.
    uint64_t reserved[3];
} clgl_texture_info;

// Creates a texture of one level, filled with zeros. It is a GL_TEXTURE_2D if `depth` is 0, and a
// GL_TEXTURE_3D otherwise. `format` is a GL internal format, such as GL_RGBA8. Depth with stencil
// cannot be created, only wrapped.
//
// The texture clamps to the edge and filters linearly. A format that GL cannot filter gets
// GL_NEAREST. GL may change those settings. It may sample the texture, update it, read it and
// render to it. It must not re-specify or delete it.
// Thread: GL. May block while drivers allocate. The bridge owns the object and its GL name.
CLGL_API clgl_status clgl_create_texture(clgl_bridge *bridge, uint32_t format, uint32_t width,
                                         uint32_t height, uint32_t depth, clgl_object **object);

// Shares one level of a GL texture of your own. The texture need not be complete. The next hand-off
// notices if its size or format has changed, or if it has been deleted.
//
// `target` is GL_TEXTURE_1D, _2D, _3D, _RECTANGLE, _1D_ARRAY, _2D_ARRAY, _BUFFER or one face of a
// cube map. ES takes only _2D, _3D, _2D_ARRAY and a face. There, a face may need the cube map's
// other faces to exist. For the multisample targets, see the top of this file.
//
// Before GL 4.4, clgl can check `target` only by binding the texture. A wrong one then also leaves
// GL_INVALID_OPERATION.
// Thread: GL. May block while drivers allocate. The bridge owns the object. The GL texture stays
// yours. Delete it after the object is destroyed.
CLGL_API clgl_status clgl_wrap_texture(clgl_bridge *bridge, uint32_t target, uint32_t gl_texture,
                                       int32_t level, clgl_object **object);

// Shares a renderbuffer as a 2D image.
//
// Without glCopyImageSubData (GL 4.3), a release writes it with a blit. If conditional rendering
// discards that blit, the release gives CLGL_ERROR_GL.
// Thread, blocking and ownership are those of clgl_wrap_texture.
CLGL_API clgl_status clgl_wrap_renderbuffer(clgl_bridge *bridge, uint32_t gl_renderbuffer,
                                            clgl_object **object);

// Resizes a created texture, while GL has it. `depth` stays 0 for a 2D one. Texels that lie inside
// both sizes are kept, and new ones are zero. The filters and wrap modes are kept. clgl_mem and
// clgl_gl_name change.
// Thread: GL. May block. On failure the texture is as it was.
CLGL_API clgl_status clgl_resize_texture(clgl_object *object, uint32_t width, uint32_t height,
                                         uint32_t depth);

// A chain is one object for several mip levels of a texture (since 1.2). To make one, set
// `desc.levels` for clgl_create_object. It wraps that many levels, starting at `desc.level`. Or it
// creates a texture with that many levels and a mipmap filter.
//
// A chain is handed over, resized, refreshed, rewrapped and destroyed as a whole. Any other call
// takes it to mean its first level.
//
// A created texture may also be an array (since 1.2). Set `target` to GL_TEXTURE_2D_ARRAY, and
// `depth` to the number of layers. clgl_resize_texture takes that number as `depth` too.
//
// Created chains and arrays cross like wrapped textures, so `external` copies them. A ring cannot
// hold them.
#define CLGL_ALL_LEVELS UINT32_MAX // down to one texel, or to the last that a wrapped texture has

// The number of a chain's levels, and the object for one level. Index 0 is the chain's first level.
// An object that is no chain has one level, which is itself.
//
// CL sees each level as an image of its own. A hand-off may list single levels in place of the
// chain, each with its own access.
// Thread: any. Never block. The count is 0 for NULL, and the level is NULL past the last. The chain
// owns the levels. They last until it is resized, refreshed, rewrapped or destroyed. Since 1.2.
CLGL_API uint32_t clgl_level_count(const clgl_object *object);
CLGL_API clgl_object *clgl_level(clgl_object *object, uint32_t index);

// Describes a texture or a renderbuffer, with the CL format that it got.
// Thread: any. Never blocks. `info` is zeroed on failure.
CLGL_API clgl_status clgl_get_texture_info(const clgl_object *object, clgl_texture_info *info);

// Lists the sized internal formats that clgl knows. A GL context may lack some of them. Gives the
// name, such as "GL_RGBA8". The value goes in `*format`, unless `format` is NULL. Past the last,
// the name is NULL and the value 0. The order may change between versions.
// Thread: any. Never blocks. The string is static. Since 1.2.
CLGL_API const char *clgl_format_name(size_t index, uint32_t *format);

#ifdef __cplusplus
}
#endif

#endif
