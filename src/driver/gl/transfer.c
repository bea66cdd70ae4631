#include "driver/gl/transfer.h"

#include "driver/gl/buffer.h"
#include "driver/gl/framebuffer.h"
#include "driver/gl/pixel_store.h"
#include "driver/gl/texture.h"

struct box {
    size_t x, y, z, width, height, depth;
};

static struct image texture_of(const struct image *image)
{
    struct image texture = {image->name, image->shape, 0};
    if (image->shape.kind == CLGL_RENDERBUFFER) {
        texture.name = image->shadow;
        texture.shape.kind = CLGL_TEXTURE;
        texture.shape.target = GL_TEXTURE_2D;
    }
    return texture;
}

clgl_status clgli_image_open(const struct gl *gl, GLuint name, const struct shape *shape,
                             struct image *image)
{
    *image = (struct image){name, *shape, 0};
    if (shape->kind != CLGL_RENDERBUFFER)
        return CLGL_OK;
    const struct image shadow = texture_of(image);
    return clgli_texture_create(gl, &shadow.shape, 0, &image->shadow);
}

void clgli_image_close(const struct gl *gl, struct image *image)
{
    clgli_texture_delete(gl, &image->shadow);
}

// Between a renderbuffer and its shadow.
static void copy(const struct gl *gl, const struct image *from, const struct image *to)
{
    if (gl->fn.CopyImageSubData)
        gl->fn.CopyImageSubData(from->name, from->shape.target, 0, 0, 0, 0, to->name,
                                to->shape.target, 0, 0, 0, 0, (GLsizei)to->shape.width,
                                (GLsizei)to->shape.height, 1);
    else
        clgli_framebuffer_blit(gl, from->name, &from->shape, to->name, &to->shape);
}

struct image clgli_image_as_texture(const struct gl *gl, const struct image *image)
{
    const struct image texture = texture_of(image);
    if (image->shadow)
        copy(gl, image, &texture);
    return texture;
}

bool clgli_transfer_can_read(const struct gl *gl, const struct image *image)
{
    const struct format *format = image->shape.format;
    const enum component component = format->layout.component;
    if (gl->es && (is_depth(format) || format->base || component == SNORM8 || component == SNORM16))
        return false;
    return (!gl->es && !image->shadow) || clgli_framebuffer_accepts(gl, image->name, &image->shape);
}

// glGetTexImage may take fixed-point depth through a float, and so move it by a step.
static bool reads_by_framebuffer(const struct gl *gl, const struct image *image)
{
    return gl->es || image->shadow ||
           (is_depth(image->shape.format) &&
            clgli_framebuffer_accepts(gl, image->name, &image->shape));
}

// No transfer has depth alone in 24 bits, and drivers take 32 through a float or store fewer.
bool clgli_transfer_is_exact(const struct gl *gl, const struct image *image)
{
    const struct format *format = image->shape.format;
    if (gl->quirks.transfers_through_floats && is_changed_by_floats(format))
        return image->shape.store != 0;
    return !gl->es && format->packing != PACKED_DEPTH24 && format->packing != PACKED_DEPTH32;
}

static size_t size_of(const struct image *image, struct pixels pixels)
{
    return texel_count(&image->shape) * clgli_coded_size(pixels.coding);
}

// Into `buffer`, or for 0 into `data`.
static void read_image(const struct gl *gl, const struct image *image, struct pixels pixels,
                       GLuint buffer, void *data)
{
    const struct shape *shape = &image->shape;
    struct pixel_store saved;
    clgli_pixel_store_begin(gl, true, buffer, &saved);
    if (reads_by_framebuffer(gl, image)) {
        clgli_framebuffer_read(gl, image->name, shape, pixels, data);
    } else {
        const GLuint before = clgli_texture_bind(gl, shape->target, image->name);
        gl->fn.GetTexImage(shape->target, shape->level, pixels.format, pixels.type, data);
        clgli_texture_bind(gl, shape->target, before);
    }
    clgli_pixel_store_end(gl, &saved);
}

static void write_box(const struct gl *gl, const struct shape *shape, struct box box,
                      struct pixels pixels, const void *data)
{
    const GLenum target = shape->target;
    const GLint x = (GLint)box.x, y = (GLint)box.y, z = (GLint)box.z;
    const GLsizei width = (GLsizei)box.width, height = (GLsizei)box.height;
    if (target == GL_TEXTURE_1D)
        gl->fn.TexSubImage1D(target, shape->level, x, width, pixels.format, pixels.type, data);
    else if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        gl->fn.TexSubImage3D(target, shape->level, x, y, z, width, height, (GLsizei)box.depth,
                             pixels.format, pixels.type, data);
    else
        gl->fn.TexSubImage2D(target, shape->level, x, y, width, height, pixels.format, pixels.type,
                             data);
}

// A run ends with its row, unless it is of whole rows.
static void write_runs(const struct gl *gl, const struct shape *shape, struct pixels pixels,
                       const uint8_t *data, const bool *chosen)
{
    const size_t width = shape->width, plane = width * shape->height;
    assert(width && plane);
    for (size_t at = 0, length; at < texel_count(shape); at += max_size(length, 1)) {
        struct box box = {at % width, at % plane / width, at / plane, 0, 1, 1};
        const size_t most = box.x ? width - box.x : plane - at % plane;
        for (length = 0; length < most && chosen[at + length];)
            length++;
        box.width = min_size(length, width);
        box.height = max_size(length / width, 1);
        length = box.width * box.height;
        if (length)
            write_box(gl, shape, box, pixels, data + at * clgli_coded_size(pixels.coding));
    }
}

static void write_image(const struct gl *gl, const struct image *image, struct pixels pixels,
                        GLuint buffer, const void *data, const bool *chosen)
{
    const struct image texture = chosen ? clgli_image_as_texture(gl, image) : texture_of(image);
    const struct shape *shape = &texture.shape;
    struct pixel_store saved;
    clgli_pixel_store_begin(gl, false, buffer, &saved);
    const GLuint before = clgli_texture_bind(gl, shape->target, texture.name);
    if (chosen)
        write_runs(gl, shape, pixels, data, chosen);
    else
        write_box(gl, shape, (struct box){0, 0, 0, shape->width, shape->height, shape->depth},
                  pixels, data);
    clgli_texture_bind(gl, shape->target, before);
    clgli_pixel_store_end(gl, &saved);
    if (image->shadow)
        copy(gl, &texture, image);
}

void clgli_transfer_to_buffer(const struct gl *gl, const struct image *image, struct pixels pixels,
                              GLuint buffer)
{
    const struct shape *shape = &image->shape;
    if (shape->store)
        clgli_buffer_copy(gl, shape->store, shape->store_offset, buffer, 0, size_of(image, pixels));
    else
        read_image(gl, image, pixels, buffer, NULL);
}

void clgli_transfer_from_buffer(const struct gl *gl, const struct image *image,
                                struct pixels pixels, GLuint buffer)
{
    const struct shape *shape = &image->shape;
    if (shape->store)
        clgli_buffer_copy(gl, buffer, 0, shape->store, shape->store_offset, size_of(image, pixels));
    else
        write_image(gl, image, pixels, buffer, NULL, NULL);
}

clgl_status clgli_transfer_to_host(const struct gl *gl, const struct image *image,
                                   struct pixels pixels, void *data)
{
    const struct shape *shape = &image->shape;
    if (shape->store)
        return clgli_buffer_read(gl, shape->store, shape->store_offset, size_of(image, pixels),
                                 data);
    read_image(gl, image, pixels, 0, data);
    return CLGL_OK;
}

clgl_status clgli_transfer_from_host(const struct gl *gl, const struct image *image,
                                     struct pixels pixels, const void *data, const bool *chosen)
{
    if (!image->shape.store) {
        write_image(gl, image, pixels, 0, data, chosen);
        return CLGL_OK;
    }
    // The store may be immutable, and then only a copy can write it.
    assert(!chosen);
    GLuint buffer = 0;
    TRY(clgli_buffer_create(gl, &(struct buffer_desc){.size = size_of(image, pixels)}, &buffer));
    clgli_buffer_write(gl, buffer, 0, size_of(image, pixels), data);
    clgli_transfer_from_buffer(gl, image, pixels, buffer);
    clgli_buffer_delete(gl, &buffer);
    return CLGL_OK;
}
