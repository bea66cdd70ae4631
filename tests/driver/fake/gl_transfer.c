// Moving whole images, or a first texel, to and from buffers, the host and each other.
#include "gl.h"

static size_t texel_count(const struct gl_object *image)
{
    return image->extent[0] * image->extent[1] * image->extent[2];
}

// Channels are dropped, or added as ones; types are not converted.
static void convert(struct span to, struct span from, size_t count)
{
    if (!to.size || !from.size)
        return;
    size_t to_size = to.size / count;
    size_t from_size = from.size / count;
    for (size_t i = 0; i < count; i++)
        for (size_t byte = 0; byte < to_size; byte++)
            to.bytes[i * to_size + byte] =
                byte < from_size ? from.bytes[i * from_size + byte] : 255;
}

static size_t channels_of(GLenum layout)
{
    return layout == GL_RED ? 1 : layout == GL_RGB ? 3 : 4;
}

static bool is_whole(const struct gl_object *image, GLint offsets, GLsizei width, GLsizei height,
                     GLsizei depth)
{
    return image && gl_valid(image->format, "the image has no storage") &&
           require(!offsets && image->extent[0] == (size_t)width &&
                       image->extent[1] == (size_t)height && image->extent[2] == (size_t)depth,
                   "the test driver moves only whole images");
}

static void transfer(struct gl_object *image, bool packing, enum use use, GLenum layout,
                     GLenum type, const void *pixels)
{
    if (!image || !gl_valid(image->format, "the image has no storage") ||
        !require(type == image->format->type, "the test driver converts no types"))
        return;
    size_t texel_size = channels_of(layout) * image->format->channel_size;
    size_t size = texel_count(image) * texel_size;
    size_t alignment = (size_t)*gl_state(packing ? GL_PACK_ALIGNMENT : GL_UNPACK_ALIGNMENT);
    require(image->extent[0] * texel_size % alignment == 0 &&
                !*gl_state(packing ? GL_PACK_ROW_LENGTH : GL_UNPACK_ROW_LENGTH),
            "pads its rows by the pixel-store state");

    struct command command = gl_submit();
    struct span texels =
        gl_touch(&command, image, 0, image->span.size, packing ? TOUCH_READ : TOUCH_WRITE, use);
    struct gl_object *buffer =
        gl_find(LIVE_GL_BUFFER, (GLuint)*gl_state(packing ? GL_PIXEL_PACK_BUFFER_BINDING
                                                          : GL_PIXEL_UNPACK_BUFFER_BINDING));
    enum touch touch = packing ? TOUCH_WRITE : TOUCH_READ;
    struct span other = span_of(pixels, size);
    if (buffer) {
        sequence_call();
        other = gl_touch(&command, buffer, (size_t)pixels, size, touch, USE_PIXEL_BUFFER);
    } else {
        if (packing) {
            gl_host_waits(&command);
            texels = gl_host_view(image, texels);
        }
        count_host_bytes(size);
        order_host_touch(pixels, size, touch);
    }
    convert(packing ? other : texels, packing ? texels : other, texel_count(image));
}

static void glGetTexImage(GLenum target, GLint level, GLenum layout, GLenum type, void *pixels)
{
    if (gl_call(__func__) && gl_valid(!level, "there is no such level"))
        transfer(gl_bound_texture(target), true, USE_TEXTURE_UPDATE, layout, type, pixels);
}

static void glTexSubImage3D(GLenum target, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                            GLsizei height, GLsizei depth, GLenum layout, GLenum type,
                            const void *pixels)
{
    struct gl_object *texture = gl_call("glTexSubImage") ? gl_bound_texture(target) : NULL;
    if (is_whole(texture, level | x | y | z, width, height, depth))
        transfer(texture, false, USE_TEXTURE_UPDATE, layout, type, pixels);
}

static void glTexSubImage2D(GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                            GLsizei height, GLenum layout, GLenum type, const void *pixels)
{
    glTexSubImage3D(target, level, x, y, 0, width, height, 1, layout, type, pixels);
}

static void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum layout,
                         GLenum type, void *pixels)
{
    struct gl_object *image = gl_call(__func__) ? gl_attached(GL_READ_FRAMEBUFFER) : NULL;
    if (is_whole(image, x | y, width, height, 1))
        transfer(image, true, USE_FRAMEBUFFER, layout, type, pixels);
}

static void copy_image(struct gl_object *to, struct gl_object *from, enum use use)
{
    struct command command = gl_submit();
    struct span source = gl_touch(&command, from, 0, from->span.size, TOUCH_READ, use);
    convert(gl_touch(&command, to, 0, to->span.size, TOUCH_WRITE, use), source, texel_count(to));
}

static void copy_first_texel(struct gl_object *to, struct gl_object *from)
{
    if (!gl_valid(from->format && to->format, "the image has no storage"))
        return;
    const size_t size = from->span.size / texel_count(from);
    if (!gl_valid(size == to->span.size / texel_count(to), "the formats are not compatible"))
        return;
    struct command command = gl_submit();
    struct span source = gl_touch(&command, from, 0, size, TOUCH_READ, USE_TEXTURE_UPDATE);
    convert(gl_touch(&command, to, 0, size, TOUCH_WRITE, USE_TEXTURE_UPDATE), source, 1);
}

static struct gl_object *image_of(GLenum target, GLuint name)
{
    return gl_get(target == GL_RENDERBUFFER ? LIVE_GL_RENDERBUFFER : LIVE_GL_TEXTURE, name);
}

static void glCopyImageSubData(GLuint from_name, GLenum from_target, GLint from_level, GLint from_x,
                               GLint from_y, GLint from_z, GLuint to_name, GLenum to_target,
                               GLint to_level, GLint to_x, GLint to_y, GLint to_z, GLsizei width,
                               GLsizei height, GLsizei depth)
{
    struct gl_object *from = gl_call(__func__) ? image_of(from_target, from_name) : NULL;
    struct gl_object *to = image_of(to_target, to_name);
    if (!from || !to || !gl_needs(43, "GL_ARB_copy_image") ||
        !gl_valid(gl_is_complete(from) && gl_is_complete(to), "a texture is incomplete"))
        return;
    const GLint offsets = from_level | from_x | from_y | from_z | to_level | to_x | to_y | to_z;
    if (!offsets && width == 1 && height == 1 && depth == 1)
        copy_first_texel(to, from);
    else if (is_whole(from, offsets, width, height, depth) &&
             is_whole(to, offsets, width, height, depth))
        copy_image(to, from, USE_TEXTURE_UPDATE);
}

static void glBlitFramebuffer(GLint from_x, GLint from_y, GLint from_width, GLint from_height,
                              GLint to_x, GLint to_y, GLint to_width, GLint to_height,
                              GLbitfield mask, GLenum filter)
{
    struct gl_object *from = gl_call(__func__) ? gl_attached(GL_READ_FRAMEBUFFER) : NULL;
    struct gl_object *to = from ? gl_attached(GL_DRAW_FRAMEBUFFER) : NULL;
    if (is_whole(from, from_x | from_y, from_width, from_height, 1) &&
        is_whole(to, to_x | to_y, to_width, to_height, 1) &&
        require(mask == GL_COLOR_BUFFER_BIT && filter == GL_NEAREST, "is no plain copy"))
        copy_image(to, from, USE_FRAMEBUFFER);
}

const struct entry gl_transfer_entries[] = {
    ENTRY(glGetTexImage),
    ENTRY(glTexSubImage2D),
    ENTRY(glTexSubImage3D),
    ENTRY(glReadPixels),
    ENTRY(glCopyImageSubData),
    ENTRY(glBlitFramebuffer),
    {0},
};
