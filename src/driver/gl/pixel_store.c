#include "driver/gl/pixel_store.h"

static const struct {
    GLenum pack, unpack;
    GLint neutral;
    bool es_pack, es_unpack; // whether ES has it
} settings[PIXEL_STORE_SETTINGS] = {
    {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT, 1, true, true},
    {GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH, 0, true, true},
    {GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS, 0, true, true},
    {GL_PACK_SKIP_ROWS, GL_UNPACK_SKIP_ROWS, 0, true, true},
    {GL_PACK_IMAGE_HEIGHT, GL_UNPACK_IMAGE_HEIGHT, 0, false, true},
    {GL_PACK_SKIP_IMAGES, GL_UNPACK_SKIP_IMAGES, 0, false, true},
    {GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES, 0, false, false},
    {GL_PACK_INVERT_MESA, 0, 0, false, false},
    {GL_PACK_REVERSE_ROW_ORDER_ANGLE, 0, 0, true, false},
};

// Only compatibility contexts have these.
static const struct {
    GLenum name;
    GLfloat neutral;
} transfer[PIXEL_TRANSFER_SETTINGS] = {
    {GL_RED_SCALE, 1},   {GL_GREEN_SCALE, 1},  {GL_BLUE_SCALE, 1}, {GL_ALPHA_SCALE, 1},
    {GL_DEPTH_SCALE, 1}, {GL_RED_BIAS, 0},     {GL_GREEN_BIAS, 0}, {GL_BLUE_BIAS, 0},
    {GL_ALPHA_BIAS, 0},  {GL_DEPTH_BIAS, 0},   {GL_MAP_COLOR, 0},  {GL_MAP_STENCIL, 0},
    {GL_INDEX_SHIFT, 0}, {GL_INDEX_OFFSET, 0},
};

// 0 if this context has no such setting.
static GLenum setting_name(const struct gl *gl, bool packing, size_t i)
{
    const GLenum name = packing ? settings[i].pack : settings[i].unpack;
    if (gl->es && !(packing ? settings[i].es_pack : settings[i].es_unpack))
        return 0;
    if (name == GL_PACK_REVERSE_ROW_ORDER_ANGLE && !gl->fn.ANGLE_pack_reverse_row_order)
        return 0;
    return name == GL_PACK_INVERT_MESA && !gl->fn.MESA_pack_invert ? 0 : name;
}

void clgli_pixel_store_begin(const struct gl *gl, bool packing, GLuint buffer,
                             struct pixel_store *saved)
{
    saved->packing = packing;
    saved->compatibility = gl_is_compatibility(gl);
    saved->buffer =
        gl_saved(gl, packing ? GL_PIXEL_PACK_BUFFER_BINDING : GL_PIXEL_UNPACK_BUFFER_BINDING,
                 gl->fn.IsBuffer);
    gl->fn.BindBuffer(packing ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER, buffer);

    for (size_t i = 0; i < COUNT(settings); i++) {
        const GLenum name = setting_name(gl, packing, i);
        saved->settings[i] = name ? gl_integer(gl, name) : settings[i].neutral;
        if (saved->settings[i] != settings[i].neutral)
            gl->fn.PixelStorei(name, settings[i].neutral);
    }
    for (size_t i = 0; saved->compatibility && i < COUNT(transfer); i++) {
        gl->fn.GetFloatv(transfer[i].name, &saved->transfer[i]);
        if (saved->transfer[i] != transfer[i].neutral)
            gl->fn.PixelTransferf(transfer[i].name, transfer[i].neutral);
    }
}

void clgli_pixel_store_end(const struct gl *gl, const struct pixel_store *saved)
{
    gl->fn.BindBuffer(saved->packing ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER,
                      saved->buffer);
    for (size_t i = 0; i < COUNT(settings); i++)
        if (saved->settings[i] != settings[i].neutral)
            gl->fn.PixelStorei(setting_name(gl, saved->packing, i), saved->settings[i]);
    for (size_t i = 0; saved->compatibility && i < COUNT(transfer); i++)
        if (saved->transfer[i] != transfer[i].neutral)
            gl->fn.PixelTransferf(transfer[i].name, saved->transfer[i]);
}
