#include "driver/gl/conditional.h"

#include "driver/gl/draw.h"
#include "driver/gl/framebuffer.h"
#include "driver/gl/texture.h"
#include "driver/gl/transfer.h"

enum {
    NAME_GAP = 256, // how far past the first free name to look
};

static _Thread_local struct {
    const void *context;
    GLuint end, next; // `next` is the fresh name, unless the application has taken it
} last;

static GLuint fresh_name(const struct gl *gl)
{
    GLuint name = 0;
    gl->fn.GenQueries(1, &name);
    gl->fn.DeleteQueries(1, &name);
    return name;
}

// All the names that the application has generated lie below this one, or within NAME_GAP of it.
// Mesa never gives a name out twice, so there the names that only these calls took must not count.
static GLuint end_of_names(const struct gl *gl)
{
    const void *context = gl->window.system->fn.get_context();
    const GLuint fresh = fresh_name(gl), again = fresh_name(gl);
    if (again == fresh || context != last.context || fresh != last.next)
        last.end = fresh;
    last.context = context;
    last.next = again == fresh ? 0 : again + 1;
    return last.end;
}

void clgli_make_own_queries(struct gl *gl, GLsizei count, GLuint *names)
{
    end_of_names(gl);
    gl->fn.GenQueries(count, names);
    for (GLsizei i = 0; i < count; i++) {
        last.next += names[i] == last.next;
        if (names[i] < MAX_QUERY_NAMES)
            gl->own_queries[names[i] / 8] |= (uint8_t)(1U << names[i] % 8);
    }
    gl->query_context = gl->window.system->fn.get_context();
}

bool clgli_may_be_conditional(const struct gl *gl)
{
    if (gl->unconditional || (gl->es && !gl->fn.NV_conditional_render))
        return false;

    // A name that was generated and not yet used is no query, so the first gap is not the end.
    const GLuint end = end_of_names(gl);
    if (end > MAX_QUERY_NAMES - NAME_GAP)
        return true;
    const bool has_own = gl->query_context == last.context;
    for (GLuint name = 1; name < end + NAME_GAP; name++)
        if (!(has_own && (gl->own_queries[name / 8] & 1U << name % 8)) && gl->fn.IsQuery(name))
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
