#include "inline/storage.h"

#include "driver/gl/buffer.h"
#include "driver/gl/describe.h"
#include "driver/gl/pixel_store.h"
#include "driver/gl/sampling.h"
#include "driver/gl/texture.h"
#include "driver/gl/write_mark.h"
#include "inline/rows.h"
#include "inline/worker.h"

#include <stdio.h>
#include <stdlib.h>

#define LABEL_START "clgl inline "

enum {
    WIDEST_VIEW = 16,
};

static const size_t zero[3];

static void after_leaving(struct chore *chore, const struct gl *gl)
{
    struct storage *storage = (struct storage *)chore;
    storage->is_posted = false;
    if (gl && storage->written && storage->is_copy && !storage_is_deleted(gl, storage))
        storage_release(gl, storage, &(bool){false});
    if (storage->users > 0)
        return;
    if (storage->link)
        *storage->link = storage->next;
    if (storage->next)
        storage->next->link = storage->link;
    if (storage->owns_texture)
        clgli_texture_delete(gl, &storage->texture);
    if (storage->owns_buffer)
        clgli_buffer_delete(gl, &storage->buffer);
    clgli_buffer_delete(gl, &storage->between);
    clgli_buffer_delete(gl, &storage->padded);
    clgli_texels_close(gl, &storage->texels);
    clgli_texture_delete(gl, &storage->pin);
    free(storage);
}

struct storage *storage_new(void)
{
    struct storage *storage = calloc(1, sizeof *storage);
    if (storage)
        *storage = (struct storage){.chore.run = after_leaving, .users = 1};
    return storage;
}

void storage_leave(cl_context context, struct storage *storage, bool acquired)
{
    context_lock(context);
    const bool was_posted = storage->is_posted;
    storage->is_posted = true;
    storage->users--;
    storage->acquirers -= acquired;
    context_unlock(context);
    if (!was_posted)
        chore_post(context, &storage->chore);
}

struct shape plain_shape(GLenum target, struct layout layout, const size_t extent[3])
{
    // The plain formats come first in the table.
    const struct format *format = clgli_format_at(0);
    for (size_t i = 1; !same_layout(format->layout, layout); i++)
        format = clgli_format_at(i);
    return (struct shape){.kind = CLGL_TEXTURE,
                          .target = target,
                          .given_format = format->gl,
                          .format = format,
                          .width = (uint32_t)extent[0],
                          .height = (uint32_t)extent[1],
                          .depth = (uint32_t)extent[2]};
}

GLenum storage_gl_format(const struct storage *storage)
{
    const struct shape *shape = &storage->shape;
    struct layout layout = shape->format->layout;
    if (shape->target != GL_TEXTURE_BUFFER ||
        (layout.component != SNORM8 && layout.component != SNORM16))
        return shape->format->gl;
    layout.component = layout.component == SNORM8 ? SINT8 : SINT16;
    return plain_shape(shape->target, layout, zero).format->gl;
}

static size_t bytes_of(const struct shape *shape)
{
    return texel_count(shape) * clgli_texel_size(shape->format->layout);
}

static clgl_status make_buffer(const struct gl *gl, size_t size, GLuint *name)
{
    return clgli_buffer_create(gl, &(struct buffer_desc){.size = round_up(size, WIDEST_VIEW)},
                               name);
}

clgl_status storage_make_buffer(const struct gl *gl, struct storage *storage, size_t size)
{
    storage->owns_buffer = true;
    return make_buffer(gl, size, &storage->buffer);
}

static bool is_solid(GLenum target)
{
    return target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY;
}

static bool allocate(const struct gl *gl, const struct shape *shape)
{
    const GLenum target = shape->target, format = shape->format->gl;
    const GLsizei width = (GLsizei)shape->width, height = (GLsizei)shape->height;
    gl->fn.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->fn.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (target == GL_TEXTURE_1D)
        gl->fn.TexStorage1D(target, 1, format, width);
    else if (is_solid(target))
        gl->fn.TexStorage3D(target, 1, format, width, height, (GLsizei)shape->depth);
    else
        gl->fn.TexStorage2D(target, 1, format, width, height);
    GLint made = 0;
    gl->fn.GetTexLevelParameteriv(target, 0, GL_TEXTURE_WIDTH, &made);
    return made == width;
}

clgl_status storage_make_texture(const struct gl *gl, struct storage *storage, size_t offset)
{
    const struct shape *shape = &storage->shape;
    storage->owns_texture = true;
    gl->fn.GenTextures(1, &storage->texture);
    const GLuint before = clgli_texture_bind(gl, shape->target, storage->texture);
    const bool made = shape->target == GL_TEXTURE_BUFFER || allocate(gl, shape);
    if (shape->target == GL_TEXTURE_BUFFER)
        gl->fn.TexBufferRange(shape->target, storage_gl_format(storage), storage->buffer,
                              (GLintptr)offset, (GLsizeiptr)bytes_of(shape));
    clgli_texture_bind(gl, shape->target, before);
    return made ? CLGL_OK
                : FAIL(CLGL_ERROR_OUT_OF_MEMORY, "GL could not make a %ux%ux%u texture of %s",
                       shape->width, shape->height, shape->depth, shape->format->name);
}

// Image stores need a sized format that is not sRGB. A level that is reached only by moving the
// base level would hide the others from the same launch.
static bool is_usable(const struct gl *gl, const struct storage *storage)
{
    const struct shape *shared = &storage->shared;
    if (shared->target != storage->shape.target ||
        shared->given_format != storage->shape.format->gl)
        return false;
    struct sampling sampling;
    const bool reached = !clgli_sampling_begin(gl, storage->name, shared, &sampling);
    clgli_sampling_end(gl, &sampling);
    return reached && (shared->level == 0 || sampling.lod == shared->level);
}

static GLenum label_space(const struct storage *storage)
{
    return storage->shared.kind == CLGL_TEXTURE ? GL_TEXTURE : GL_RENDERBUFFER;
}

static void read_label(const struct gl *gl, const struct storage *storage, char label[LABEL_SIZE])
{
    gl->fn.GetObjectLabel(label_space(storage), storage->name, LABEL_SIZE, NULL, label);
}

// GL gives a deleted name out again, and a copy must not be written over the new object. Only a
// label tells that from the old one.
static void note_label(const struct gl *gl, struct storage *storage)
{
    static atomic_ulong serial;
    read_label(gl, storage, storage->label);
    if (storage->label[0])
        return;
    snprintf(storage->label, LABEL_SIZE, LABEL_START "%lu", ++serial);
    gl->fn.ObjectLabel(label_space(storage), storage->name, -1, storage->label);
    read_label(gl, storage, storage->label);
}

// The program may have given the old one another label of its own.
static bool has_other_label(const struct gl *gl, const struct storage *storage)
{
    char label[LABEL_SIZE] = "";
    read_label(gl, storage, label);
    return (!label[0] || strncmp(label, LABEL_START, strlen(LABEL_START)) == 0) &&
           strcmp(label, storage->label) != 0;
}

static clgl_status share_copy(const struct gl *gl, struct storage *storage)
{
    const struct shape *shape = &storage->shape;
    storage->is_copy = true;
    note_label(gl, storage);
    TRY(clgli_texels_open(gl, storage->name, &storage->shared, shape->format->layout,
                          &storage->texels));
    if (shape->target == GL_TEXTURE_BUFFER)
        TRY(storage_make_buffer(gl, storage, bytes_of(shape)));
    else
        TRY(make_buffer(gl, bytes_of(shape), &storage->between));
    return storage_make_texture(gl, storage, 0);
}

static clgl_status share_buffer(const struct gl *gl, struct storage *storage)
{
    const struct shape *shared = &storage->shared;
    storage->buffer = storage->name;
    storage->pin = clgli_pin_buffer(gl, storage->name);
    return shared->size % sizeof(uint32_t) ? make_buffer(gl, shared->size, &storage->padded)
                                           : CLGL_OK;
}

static clgl_status share_image(const struct gl *gl, struct storage *storage)
{
    const struct shape *shared = &storage->shared;
    const bool flat = shared->kind == CLGL_RENDERBUFFER || is_face(shared) ||
                      shared->target == GL_TEXTURE_RECTANGLE;
    storage->shape =
        plain_shape(flat ? GL_TEXTURE_2D : shared->target, clgli_natural_layout(shared->format),
                    (size_t[]){shared->width, shared->height, shared->depth});
    // Kernels only read samples, which they can in any format.
    if (!shared->samples && !is_usable(gl, storage))
        return share_copy(gl, storage);
    storage->shape = *shared;
    storage->texture = storage->name;
    storage->buffer = shared->store;
    return CLGL_OK;
}

// A copy is made by way of the format, however the program spelt that.
static bool still_fits(const struct storage *storage, const struct shape *now)
{
    const struct shape *was = &storage->shared;
    return now->kind == was->kind && now->target == was->target && now->level == was->level &&
           now->size == was->size && now->format == was->format && now->width == was->width &&
           now->height == was->height && now->depth == was->depth && now->samples == was->samples &&
           now->store == was->store && now->store_offset == was->store_offset &&
           (storage->is_copy || now->given_format == was->given_format);
}

clgl_status storage_share(cl_context context, const struct gl *gl, struct storage **storage)
{
    struct storage *fresh = *storage;
    if (fresh->shared.kind == CLGL_BUFFER)
        return share_buffer(gl, fresh);
    for (struct storage *known = context->shared_images; known; known = known->next) {
        if (known->name == fresh->name && still_fits(known, &fresh->shared) &&
            !storage_is_deleted(gl, known)) {
            known->users++;
            *storage = known;
            free(fresh);
            return CLGL_OK;
        }
    }
    TRY(share_image(gl, fresh));
    fresh->link = &context->shared_images;
    fresh->next = context->shared_images;
    if (fresh->next)
        fresh->next->link = &fresh->next;
    context->shared_images = fresh;
    return CLGL_OK;
}

bool storage_is_deleted(const struct gl *gl, const struct storage *storage)
{
    const clgl_kind kind = storage->shared.kind;
    const PFNGLISBUFFERPROC exists = kind == CLGL_BUFFER    ? gl->fn.IsBuffer
                                     : kind == CLGL_TEXTURE ? gl->fn.IsTexture
                                                            : gl->fn.IsRenderbuffer;
    return !exists(storage->name) || (storage->is_copy && has_other_label(gl, storage));
}

clgl_status storage_check(const struct gl *gl, const struct storage *storage)
{
    const struct shape *was = &storage->shared;
    struct shape now = {.kind = was->kind, .target = was->target, .level = was->level};
    TRY(clgli_describe(gl, storage->name, &now));
    if (!still_fits(storage, &now))
        return FAIL(
            CLGL_ERROR_RESPECIFIED,
            "GL object %u has another size or format than when it was shared; share it again",
            storage->name);
    return CLGL_OK;
}

static void extent_of(const struct shape *shape, size_t extent[3])
{
    extent[0] = shape->width;
    extent[1] = shape->height;
    extent[2] = shape->depth;
}

clgl_status storage_acquire(const struct gl *gl, struct storage *storage, bool *acquired)
{
    if (storage->is_copy && !storage->written) {
        size_t extent[3];
        extent_of(&storage->shape, extent);
        TRY(clgli_texels_to_buffer(gl, &storage->texels,
                                   storage->between ? storage->between : storage->buffer));
        gl_barrier(gl);
        if (storage->between)
            storage_write_box(gl, storage, zero, extent, storage->between, 0);
    }
    storage->acquirers += !*acquired;
    *acquired = true;
    return CLGL_OK;
}

clgl_status storage_release(const struct gl *gl, struct storage *storage, bool *acquired)
{
    if (storage->is_copy && storage->written) {
        size_t extent[3];
        extent_of(&storage->shape, extent);
        TRY(storage_check(gl, storage));
        if (storage->between)
            TRY(storage_read_box(gl, storage, zero, extent, storage->between));
        TRY(clgli_texels_from_buffer(gl, &storage->texels,
                                     storage->between ? storage->between : storage->buffer, false));
        gl_barrier(gl);
    }
    storage->acquirers -= *acquired;
    *acquired = storage->written = false;
    return CLGL_OK;
}

// Before GL 4.5, only a whole image can be read.
clgl_status storage_read_box(const struct gl *gl, const struct storage *storage,
                             const size_t origin[3], const size_t size[3], GLuint buffer)
{
    const struct image image = {storage->texture, storage->shape, 0};
    const struct shape *shape = &image.shape;
    const struct pixels pixels = clgli_plain_pixels(shape->format->layout);
    const size_t texel = clgli_texel_size(shape->format->layout);
    const size_t count = size[0] * size[1] * size[2];
    if (count == texel_count(shape)) {
        clgli_transfer_to_buffer(gl, &image, pixels, buffer);
    } else if (gl->fn.GetTextureSubImage && count * texel <= INT32_MAX &&
               !(gl->quirks.reads_wrong_slices && shape->target == GL_TEXTURE_3D)) {
        struct pixel_store saved;
        clgli_pixel_store_begin(gl, true, buffer, &saved);
        gl->fn.GetTextureSubImage(image.name, shape->level, (GLint)origin[0], (GLint)origin[1],
                                  (GLint)origin[2], (GLsizei)size[0], (GLsizei)size[1],
                                  (GLsizei)size[2], pixels.format, pixels.type,
                                  (GLsizei)(count * texel), NULL);
        clgli_pixel_store_end(gl, &saved);
    } else {
        GLuint whole = 0;
        TRY(make_buffer(gl, bytes_of(shape), &whole));
        clgli_transfer_to_buffer(gl, &image, pixels, whole);
        const size_t box[3] = {size[0] * texel, size[1], size[2]};
        struct rows rows = tight_rows((size_t[]){shape->width * texel, shape->height});
        rows.offset = row_offset(rows, origin[1], origin[2]) + origin[0] * texel;
        copy_gl_rows(gl, whole, rows, buffer, tight_rows(box), box);
        clgli_buffer_delete(gl, &whole);
    }
    return CLGL_OK;
}

void storage_write_box(const struct gl *gl, const struct storage *storage, const size_t origin[3],
                       const size_t size[3], GLuint buffer, size_t offset)
{
    const struct shape *shape = &storage->shape;
    const struct pixels pixels = clgli_plain_pixels(shape->format->layout);
    const GLenum target = shape->target;
    const GLint x = (GLint)origin[0], y = (GLint)origin[1], z = (GLint)origin[2];
    const GLsizei width = (GLsizei)size[0], height = (GLsizei)size[1];
    const void *data = (const void *)offset;
    struct pixel_store saved;
    clgli_pixel_store_begin(gl, false, buffer, &saved);
    const GLuint before = clgli_texture_bind(gl, target, storage->texture);
    if (target == GL_TEXTURE_1D)
        gl->fn.TexSubImage1D(target, shape->level, x, width, pixels.format, pixels.type, data);
    else if (is_solid(target))
        gl->fn.TexSubImage3D(target, shape->level, x, y, z, width, height, (GLsizei)size[2],
                             pixels.format, pixels.type, data);
    else
        gl->fn.TexSubImage2D(target, shape->level, x, y, width, height, pixels.format, pixels.type,
                             data);
    clgli_texture_bind(gl, target, before);
    clgli_pixel_store_end(gl, &saved);
}
