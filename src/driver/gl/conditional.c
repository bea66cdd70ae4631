#include "driver/gl/conditional.h"

#include "driver/gl/draw.h"
#include "driver/gl/framebuffer.h"
#include "driver/gl/texture.h"
#include "driver/gl/transfer.h"

enum {
    NAME_GAP = 256,   // how far past the first free name to look
    MAX_NAMES = 4096, // past this it costs more than it saves
};

bool clgli_may_be_conditional(const struct gl *gl)
{
    if (gl->unconditional || (gl->es && !gl->fn.NV_conditional_render))
        return false;

    // Names that were generated and not yet used are no queries, but lie below a fresh name.
    GLuint fresh = 0;
    gl->fn.GenQueries(1, &fresh);
    gl->fn.DeleteQueries(1, &fresh);
    if (fresh > MAX_NAMES)
        return true;
    for (GLuint name = 1; name < fresh + NAME_GAP; name++)
        if (gl->fn.IsQuery(name))
            return true;
    return false;
}

// Every version of GL makes clears conditional, and none transfers.
bool clgli_is_discarding(const struct gl *gl)
{
    static const GLfloat white[4] = {1, 1, 1, 1};
    struct image image = {.shape = {.kind = CLGL_TEXTURE,
                                    .target = GL_TEXTURE_2D,
                                    .format = clgli_format_find(GL_RGBA8),
                                    .given_format = GL_RGBA8,
                                    .width = 1,
                                    .height = 1,
                                    .depth = 1}};
    const struct pixels pixels = clgli_stored_pixels(gl, image.shape.format);
    uint32_t texel = 0;
    if (clgli_texture_create(gl, &image.shape, 0, &image.name) != CLGL_OK)
        return true;
    clgli_transfer_from_host(gl, &image, pixels, &texel, NULL);

    struct draw_state saved;
    const struct attachment attachment = clgli_framebuffer_attach(gl, image.name, &image.shape);
    clgli_draw_begin(gl, 1, 1, &saved);
    gl->fn.ClearBufferfv(GL_COLOR, 0, white);
    clgli_draw_end(gl, &saved);
    clgli_framebuffer_detach(gl, &attachment);

    clgli_transfer_to_host(gl, &image, pixels, &texel);
    clgli_texture_delete(gl, &image.name);
    return texel == 0;
}
