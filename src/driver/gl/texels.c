#include "driver/gl/texels.h"

#include "driver/convert.h"
#include "driver/gl/buffer.h"
#include "driver/gl/conditional.h"
#include "driver/gl/framebuffer.h"
#include "driver/gl/pixel_store.h"
#include "driver/gl/texture.h"

#include <stdlib.h>

enum {
    WIDEST_TEXEL = 16,
};

// How GL is asked for texels, or given them.
struct pixels {
    GLenum format, type;
};

static size_t buffer_size(const struct texels *texels)
{
    return texel_count(&texels->shape) * clgli_texel_size(texels->layout);
}

// ES transfers these only as they are stored.
static bool stays_packed(const struct gl *gl, const struct texels *texels)
{
    const GLenum format = texels->shape.format->gl;
    return gl->es && (format == GL_RGB10_A2 || format == GL_RGB10_A2UI);
}

// The closest to the buffer's layout that GL takes.
static struct layout writable_layout(const struct gl *gl, const struct texels *texels)
{
    if (gl->es || texels->shape.target == GL_TEXTURE_BUFFER)
        return texels->shape.format->layout;
    // GL may convert signed normalised values by its old formula, which has no zero.
    struct layout layout = {texels->layout.channels, texels->shape.format->layout.component};
    if (is_depth(texels->shape.format))
        layout.channels = 1;
    return layout;
}

// And that it gives.
static struct layout readable_layout(const struct gl *gl, const struct texels *texels)
{
    const enum component own = texels->shape.format->layout.component;
    if (gl->es)
        return (struct layout){4,
                               own == UNORM8 || own == UNORM16 ? own : clgli_widest_component(own)};
    return writable_layout(gl, texels);
}

static bool has_24_bit_depth(const struct texels *texels)
{
    const GLenum format = texels->shape.format->gl;
    return format == GL_DEPTH_COMPONENT24 || format == GL_DEPTH24_STENCIL8;
}

static bool reads_depth_as_stored(const struct gl *gl, const struct texels *texels)
{
    return gl->quirks.blits_depth_reads && !gl->es &&
           (has_24_bit_depth(texels) || texels->shape.format->gl == GL_DEPTH32F_STENCIL8);
}

static bool reads_directly(const struct gl *gl, const struct texels *texels)
{
    return same_layout(readable_layout(gl, texels), texels->layout) && !stays_packed(gl, texels) &&
           !reads_depth_as_stored(gl, texels);
}

static bool writes_directly(const struct gl *gl, const struct texels *texels)
{
    return same_layout(writable_layout(gl, texels), texels->layout) &&
           texels->shape.format->class != FORMAT_DEPTH_STENCIL && !stays_packed(gl, texels);
}

static struct pixels pixels_of(const struct texels *texels, struct layout layout)
{
    return (struct pixels){
        is_depth(texels->shape.format) ? GL_DEPTH_COMPONENT : clgli_layout_gl_format(layout),
        clgli_layout_gl_type(layout),
    };
}

static bool reads_by_framebuffer(const struct gl *gl, const struct texels *texels)
{
    if (gl->es || texels->shape.kind == CLGL_RENDERBUFFER)
        return true;
    return gl->quirks.inexact_depth_reads && has_24_bit_depth(texels) &&
           clgli_framebuffer_accepts(gl, texels->name, &texels->shape);
}

// Into `buffer`, or for 0 into `data`.
static void read_image(const struct gl *gl, const struct texels *texels, struct pixels pixels,
                       GLuint buffer, void *data)
{
    const struct shape *shape = &texels->shape;
    struct pixel_store saved;
    clgli_pixel_store_begin(gl, true, buffer, &saved);
    if (reads_by_framebuffer(gl, texels)) {
        clgli_framebuffer_read(gl, texels->name, shape, pixels.format, pixels.type, data);
    } else {
        const GLuint before = clgli_texture_bind(gl, shape->target, texels->name);
        gl->fn.GetTexImage(shape->target, shape->level, pixels.format, pixels.type, data);
        clgli_texture_bind(gl, shape->target, before);
    }
    clgli_pixel_store_end(gl, &saved);
}

static void write_image(const struct gl *gl, const struct texels *texels, struct pixels pixels,
                        GLuint buffer, const void *data)
{
    const struct shape *shape = &texels->shape;
    const GLenum target = texels->shadow ? GL_TEXTURE_2D : shape->target;
    const GLsizei width = (GLsizei)shape->width;
    const GLsizei height = (GLsizei)shape->height;
    struct pixel_store saved;
    clgli_pixel_store_begin(gl, false, buffer, &saved);
    const GLuint before =
        clgli_texture_bind(gl, target, texels->shadow ? texels->shadow : texels->name);
    if (target == GL_TEXTURE_1D)
        gl->fn.TexSubImage1D(target, shape->level, 0, width, pixels.format, pixels.type, data);
    else if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        gl->fn.TexSubImage3D(target, shape->level, 0, 0, 0, width, height, (GLsizei)shape->depth,
                             pixels.format, pixels.type, data);
    else
        gl->fn.TexSubImage2D(target, shape->level, 0, 0, width, height, pixels.format, pixels.type,
                             data);
    clgli_texture_bind(gl, target, before);
    clgli_pixel_store_end(gl, &saved);
    if (texels->shadow && gl->fn.CopyImageSubData)
        gl->fn.CopyImageSubData(texels->shadow, GL_TEXTURE_2D, 0, 0, 0, 0, texels->name,
                                GL_RENDERBUFFER, 0, 0, 0, 0, width, height, 1);
    else if (texels->shadow)
        clgli_framebuffer_blit(gl, texels->name, shape, texels->shadow);
}

// Fails if write_image has used a blit, and conditional rendering discards those.
static clgl_status confirm_write(const struct gl *gl, const struct texels *texels)
{
    if (!texels->shadow || gl->fn.CopyImageSubData || !clgli_may_be_conditional(gl))
        return CLGL_OK;
    const struct format *format = clgli_format_find(GL_RGBA8);
    const struct shape texel = {.kind = CLGL_TEXTURE,
                                .target = GL_TEXTURE_2D,
                                .format = format,
                                .given_format = GL_RGBA8,
                                .width = 1,
                                .height = 1,
                                .depth = 1};
    uint32_t colours[2] = {0, UINT32_MAX};
    GLuint names[2] = {0};
    clgl_status status = CLGL_OK;
    for (size_t i = 0; status == CLGL_OK && i < COUNT(names); i++) {
        status = clgli_texture_create(gl, &texel, 0, &names[i]);
        if (status == CLGL_OK)
            status = clgli_texels_upload(gl, names[i], &texel, format->layout, &colours[i]);
    }
    if (status == CLGL_OK) {
        clgli_framebuffer_blit(gl, names[0], &texel, names[1]);
        status = clgli_texels_download(gl, names[0], &texel, format->layout, &colours[0]);
    }
    for (size_t i = 0; i < COUNT(names); i++)
        clgli_texture_delete(gl, &names[i]);
    TRY(status);
    return colours[0] == colours[1] ? CLGL_OK : gl_discarded("the blit to a renderbuffer");
}

static clgl_status read_to_host(const struct gl *gl, const struct texels *texels, void *data)
{
    const struct shape *shape = &texels->shape;
    const struct layout given = readable_layout(gl, texels);
    const bool direct = reads_directly(gl, texels);
    void *raw = direct ? data : texels->scratch + buffer_size(texels);
    if (shape->target == GL_TEXTURE_BUFFER) {
        TRY(clgli_buffer_read(gl, shape->store, shape->store_offset,
                              shape->width * clgli_texel_size(given), raw));
    } else if (stays_packed(gl, texels) && given.component == UNORM16) {
        read_image(gl, texels, (struct pixels){GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV}, 0, raw);
        clgli_unpack_rgb10_a2(raw, texel_count(shape));
    } else if (reads_depth_as_stored(gl, texels)) {
        const struct pixels stored =
            has_24_bit_depth(texels)
                ? (struct pixels){GL_DEPTH_COMPONENT, GL_UNSIGNED_INT}
                : (struct pixels){GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV};
        read_image(gl, texels, stored, 0, raw);
        clgli_unpack_depth(raw, stored.type, texel_count(shape));
    } else {
        read_image(gl, texels, pixels_of(texels, given), 0, raw);
    }
    if (!direct)
        clgli_convert(raw, given, data, texels->layout, texel_count(shape));
    return CLGL_OK;
}

// Not for buffer textures.
static void write_from_host(const struct gl *gl, const struct texels *texels, const void *data)
{
    const struct format *format = texels->shape.format;
    const struct layout taken = writable_layout(gl, texels);
    struct pixels pixels = pixels_of(texels, taken);
    if (writes_directly(gl, texels)) {
        write_image(gl, texels, pixels, 0, data);
        return;
    }

    void *raw = texels->scratch + buffer_size(texels);
    if (format->class == FORMAT_DEPTH_STENCIL) {
        // Writing the depth alone would leave the stencil undefined.
        pixels.format = GL_DEPTH_STENCIL;
        pixels.type = format->gl == GL_DEPTH24_STENCIL8 ? GL_UNSIGNED_INT_24_8
                                                        : GL_FLOAT_32_UNSIGNED_INT_24_8_REV;
        read_image(gl, texels, pixels, 0, raw);
        clgli_merge_depth(data, texels->layout, raw, pixels.type, texel_count(&texels->shape));
    } else {
        clgli_convert(data, texels->layout, raw, taken, texel_count(&texels->shape));
    }
    if (stays_packed(gl, texels)) {
        clgli_pack_rgb10_a2(raw, taken.component, texel_count(&texels->shape));
        pixels.type = GL_UNSIGNED_INT_2_10_10_10_REV;
    }
    write_image(gl, texels, pixels, 0, raw);
}

clgl_status clgli_texels_to_buffer(const struct gl *gl, const struct texels *texels, GLuint buffer)
{
    const struct shape *shape = &texels->shape;
    if (!reads_directly(gl, texels)) {
        TRY(read_to_host(gl, texels, texels->scratch));
        clgli_buffer_write(gl, buffer, 0, buffer_size(texels), texels->scratch);
    } else if (shape->target == GL_TEXTURE_BUFFER) {
        clgli_buffer_copy(gl, shape->store, shape->store_offset, buffer, 0, buffer_size(texels));
    } else {
        read_image(gl, texels, pixels_of(texels, texels->layout), buffer, NULL);
    }
    return CLGL_OK;
}

clgl_status clgli_texels_from_buffer(const struct gl *gl, const struct texels *texels,
                                     GLuint buffer)
{
    const struct shape *shape = &texels->shape;
    const bool direct = writes_directly(gl, texels);
    if (!direct)
        TRY(clgli_buffer_read(gl, buffer, 0, buffer_size(texels), texels->scratch));

    if (shape->target != GL_TEXTURE_BUFFER) {
        if (direct)
            write_image(gl, texels, pixels_of(texels, texels->layout), buffer, NULL);
        else
            write_from_host(gl, texels, texels->scratch);
        return confirm_write(gl, texels);
    }

    // The store may be immutable, and then only a copy can write it.
    const size_t size = shape->width * clgli_texel_size(shape->format->layout);
    if (!direct) {
        void *raw = texels->scratch + buffer_size(texels);
        clgli_convert(texels->scratch, texels->layout, raw, shape->format->layout, shape->width);
        clgli_buffer_write(gl, buffer, 0, size, raw);
    }
    clgli_buffer_copy(gl, buffer, 0, shape->store, shape->store_offset, size);
    return CLGL_OK;
}

static clgl_status check_readable(const struct gl *gl, GLuint name, const struct shape *shape)
{
    if ((gl->es || shape->kind == CLGL_RENDERBUFFER) && !clgli_framebuffer_accepts(gl, name, shape))
        return FAIL(CLGL_ERROR_UNSUPPORTED_FORMAT,
                    "this GL cannot attach this image of %s to a framebuffer, and so cannot read "
                    "it; use a format that it can render to, such as GL_RGBA8%s",
                    shape->format->name, shape->level ? ", and a complete chain of mipmaps" : "");
    return CLGL_OK;
}

clgl_status clgli_texels_open(const struct gl *gl, GLuint name, const struct shape *shape,
                              struct layout layout, struct texels *texels)
{
    *texels = (struct texels){.name = name, .shape = *shape, .layout = layout};
    TRY(check_readable(gl, name, shape));
    if (shape->kind == CLGL_RENDERBUFFER) {
        struct shape shadow = *shape;
        shadow.target = GL_TEXTURE_2D;
        TRY(clgli_texture_create(gl, &shadow, 0, &texels->shadow));
    }
    if (reads_directly(gl, texels) && writes_directly(gl, texels))
        return CLGL_OK;
    texels->scratch = malloc(buffer_size(texels) + texel_count(shape) * WIDEST_TEXEL);
    return texels->scratch ? CLGL_OK : FAIL_MEMORY();
}

void clgli_texels_close(const struct gl *gl, struct texels *texels)
{
    clgli_texture_delete(gl, &texels->shadow);
    free(texels->scratch);
    texels->scratch = NULL;
}

clgl_status clgli_texels_download(const struct gl *gl, GLuint name, const struct shape *shape,
                                  struct layout layout, void *data)
{
    struct texels texels;
    clgl_status status = clgli_texels_open(gl, name, shape, layout, &texels);
    if (status == CLGL_OK)
        status = read_to_host(gl, &texels, data);
    clgli_texels_close(gl, &texels);
    return status;
}

clgl_status clgli_texels_upload(const struct gl *gl, GLuint name, const struct shape *shape,
                                struct layout layout, const void *data)
{
    struct texels texels;
    const clgl_status status = clgli_texels_open(gl, name, shape, layout, &texels);
    if (status == CLGL_OK)
        write_from_host(gl, &texels, data);
    clgli_texels_close(gl, &texels);
    return status;
}
