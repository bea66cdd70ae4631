#include "driver/gl/texels.h"

#include "driver/gl/buffer.h"
#include "driver/gl/conditional.h"
#include "driver/gl/host_texels.h"

#include <stdlib.h>

static size_t buffer_size(const struct texels *texels)
{
    return texel_count(&texels->image.shape) * clgli_texel_size(texels->layout);
}

static bool is_direct(const struct gl *gl, const struct texels *texels)
{
    const struct format *format = texels->image.shape.format;
    return is_verbatim(format, texels->layout) &&
           same_layout(clgli_readable_pixels(gl, format).coding.layout, texels->layout) &&
           clgli_transfer_can_read(gl, &texels->image) &&
           (gl->es || clgli_transfer_is_exact(gl, &texels->image));
}

// Desktop GL's transfers also add and drop channels, which for these formats loses nothing and
// keeps to the GPU. Shaders are faster, but conditional rendering may discard them.
static bool is_transferable(const struct gl *gl, const struct texels *texels)
{
    const struct format *format = texels->image.shape.format;
    const enum component own = format->layout.component;
    return texels->direct ||
           (!gl->es && !texels->image.shape.store && format->class == FORMAT_PLAIN &&
            !format->base && (own == UNORM8 || own == UNORM16) && own == texels->layout.component);
}

static clgl_status refuse(const struct texels *texels, clgl_status status, const char *reason)
{
    return FAIL(status, "this image of %s needs a shader to cross here, but %s",
                texels->image.shape.format->name, reason);
}

// Whether conditional rendering has discarded the work that came before.
static bool was_discarded(const struct gl *gl, struct texels *texels, bool possible)
{
    texels->waited |= possible;
    return possible && clgli_is_discarding(gl);
}

// Returns NULL, or why another way must be taken.
static const char *by_shader(const struct gl *gl, struct texels *texels, GLuint buffer, bool read,
                             bool all)
{
    static const char discarded[] =
        "conditional rendering discards shaders; call glEndConditionalRender first";
    if (texels->obstacle)
        return texels->obstacle;
    const bool conditional = clgli_may_be_conditional(gl);
    if (conditional && is_transferable(gl, texels))
        return discarded;
    struct converter *converter = &texels->converter;
    const char *reason =
        read ? clgli_converter_read(gl, converter, &texels->image, texels->layout, buffer)
             : clgli_converter_write(gl, converter, &texels->image, texels->layout, buffer, all);
    return !reason && was_discarded(gl, texels, conditional) ? discarded : reason;
}

static clgl_status turn_to_host(struct texels *texels, const char *reason)
{
    texels->host_reason = reason;
    texels->waited = true;
    if (!texels->on_host)
        texels->on_host = malloc(2 * buffer_size(texels));
    return texels->on_host ? CLGL_OK : FAIL_MEMORY();
}

static clgl_status read_texels(const struct gl *gl, struct texels *texels, GLuint buffer)
{
    texels->host_reason = NULL;
    texels->waited = false;
    const char *reason = texels->direct ? NULL : by_shader(gl, texels, buffer, true, false);
    texels->given = !texels->direct && !reason ? GIVEN_ON_GPU : GIVEN_NOWHERE;
    if (texels->given)
        return CLGL_OK;
    if (is_transferable(gl, texels)) {
        clgli_transfer_to_buffer(gl, &texels->image, clgli_plain_pixels(texels->layout), buffer);
        return CLGL_OK;
    }

    if (!clgli_transfer_can_read(gl, &texels->image))
        return refuse(texels, CLGL_ERROR_GL, reason);
    TRY(turn_to_host(texels, reason));
    uint8_t *given = texels->on_host + buffer_size(texels);
    TRY(clgli_host_read(gl, &texels->image, texels->layout, given));
    clgli_buffer_write(gl, buffer, 0, buffer_size(texels), given);
    texels->given = GIVEN_ON_HOST;
    return CLGL_OK;
}

clgl_status clgli_texels_to_buffer(const struct gl *gl, struct texels *texels, GLuint buffer)
{
    TRY(read_texels(gl, texels, buffer));
    texels->written = false;
    return CLGL_OK;
}

// For a second write after one read, as CL may have put back what the first overwrote.
static clgl_status renew_given(const struct gl *gl, struct texels *texels)
{
    GLuint spare = 0;
    TRY(clgli_buffer_create(gl, &(struct buffer_desc){.size = buffer_size(texels)}, &spare));
    const clgl_status status = read_texels(gl, texels, spare);
    clgli_buffer_delete(gl, &spare);
    return status;
}

static clgl_status write_on_host(const struct gl *gl, struct texels *texels, GLuint buffer,
                                 bool all, const char *reason)
{
    const size_t size = buffer_size(texels);
    if (gl->es && texels->image.shape.format->class == FORMAT_DEPTH_STENCIL)
        return refuse(texels, CLGL_ERROR_GL, reason);
    TRY(turn_to_host(texels, reason));
    uint8_t *given = texels->on_host + size;
    TRY(clgli_buffer_read(gl, buffer, 0, size, texels->on_host));
    if (!all && texels->given == GIVEN_ON_GPU)
        TRY(clgli_buffer_read(gl, texels->converter.given, 0, size, given));
    return clgli_host_write(gl, &texels->image, texels->layout, texels->on_host,
                            all ? NULL : given);
}

clgl_status clgli_texels_from_buffer(const struct gl *gl, struct texels *texels, GLuint buffer,
                                     bool all)
{
    if (texels->written && !all && !texels->direct)
        TRY(renew_given(gl, texels));
    texels->written = true;

    // Only the host has what the host gave, and only a lossless format may be written whole.
    const bool lossless = is_lossless(texels->image.shape.format);
    const char *reason = texels->host_reason;
    all |= texels->given == GIVEN_NOWHERE;
    texels->host_reason = NULL;
    texels->waited = false;
    if (!texels->direct && (all || lossless || texels->given == GIVEN_ON_GPU)) {
        reason = by_shader(gl, texels, buffer, false, all || texels->given != GIVEN_ON_GPU);
        if (!reason)
            return CLGL_OK;
    }

    if (is_transferable(gl, texels))
        clgli_transfer_from_buffer(gl, &texels->image, clgli_plain_pixels(texels->layout), buffer);
    else
        TRY(write_on_host(gl, texels, buffer, all || lossless, reason));
    if (was_discarded(gl, texels,
                      is_written_by_blit(gl, &texels->image) && clgli_may_be_conditional(gl)))
        return gl_discarded("the blit to a renderbuffer");
    return CLGL_OK;
}

clgl_status clgli_texels_open(const struct gl *gl, GLuint name, const struct shape *shape,
                              struct layout layout, struct texels *texels)
{
    *texels = (struct texels){.layout = layout};
    TRY(clgli_image_open(gl, name, shape, &texels->image));
    texels->direct = is_direct(gl, texels);
    if (texels->direct)
        return CLGL_OK;
    texels->obstacle = clgli_converter_obstacle(gl, &texels->image, layout);
    if (texels->obstacle && !clgli_transfer_can_read(gl, &texels->image))
        return refuse(texels, CLGL_ERROR_UNSUPPORTED_FORMAT, texels->obstacle);
    if (!is_transferable(gl, texels))
        texels->host_reason = texels->obstacle ? texels->obstacle
                                               : clgli_converter_write_obstacle(gl, &texels->image);
    return CLGL_OK;
}

void clgli_texels_close(const struct gl *gl, struct texels *texels)
{
    clgli_converter_close(gl, &texels->converter);
    clgli_image_close(gl, &texels->image);
    free(texels->on_host);
    texels->on_host = NULL;
}

static clgl_status download(const struct gl *gl, struct texels *texels, void *data)
{
    if (clgli_transfer_can_read(gl, &texels->image))
        return clgli_host_read(gl, &texels->image, texels->layout, data);
    GLuint buffer = 0;
    TRY(clgli_buffer_create(gl, &(struct buffer_desc){.size = buffer_size(texels)}, &buffer));
    clgl_status status = clgli_texels_to_buffer(gl, texels, buffer);
    if (status == CLGL_OK)
        status = clgli_buffer_read(gl, buffer, 0, buffer_size(texels), data);
    clgli_buffer_delete(gl, &buffer);
    return status;
}

clgl_status clgli_texels_download(const struct gl *gl, GLuint name, const struct shape *shape,
                                  struct layout layout, void *data)
{
    struct texels texels;
    clgl_status status = clgli_texels_open(gl, name, shape, layout, &texels);
    if (status == CLGL_OK)
        status = download(gl, &texels, data);
    clgli_texels_close(gl, &texels);
    return status;
}

clgl_status clgli_texels_upload(const struct gl *gl, GLuint name, const struct shape *shape,
                                struct layout layout, const void *data)
{
    struct image image;
    clgl_status status = clgli_image_open(gl, name, shape, &image);
    if (status == CLGL_OK)
        status = clgli_host_write(gl, &image, layout, data, NULL);
    clgli_image_close(gl, &image);
    return status;
}
