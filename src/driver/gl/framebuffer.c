#include "driver/gl/framebuffer.h"

struct attachment {
    GLenum target;
    GLuint framebuffer, before;
};

static void attach_layer(const struct gl *gl, GLenum target, GLuint name, const struct shape *shape,
                         uint32_t layer)
{
    GLenum point = GL_COLOR_ATTACHMENT0;
    if (is_depth(shape->format))
        point = shape->format->class == FORMAT_DEPTH ? GL_DEPTH_ATTACHMENT
                                                     : GL_DEPTH_STENCIL_ATTACHMENT;
    if (shape->kind == CLGL_RENDERBUFFER)
        gl->fn.FramebufferRenderbuffer(target, point, GL_RENDERBUFFER, name);
    else if (is_array(shape))
        gl->fn.FramebufferTextureLayer(target, point, name, shape->level, (GLint)layer);
    else if (shape->target == GL_TEXTURE_1D)
        gl->fn.FramebufferTexture1D(target, point, shape->target, name, shape->level);
    else
        gl->fn.FramebufferTexture2D(target, point, shape->target, name, shape->level);
}

static struct attachment attach(const struct gl *gl, GLenum target, GLuint name,
                                const struct shape *shape)
{
    struct attachment attachment = {
        .target = target,
        .before = gl_binding(gl, target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                               : GL_DRAW_FRAMEBUFFER_BINDING),
    };
    gl->fn.GenFramebuffers(1, &attachment.framebuffer);
    gl->fn.BindFramebuffer(target, attachment.framebuffer);
    attach_layer(gl, target, name, shape, 0);

    // Before GL 4.1, naming a colour buffer that is not there makes a framebuffer incomplete.
    // The two are set through different bindings.
    if (is_depth(shape->format)) {
        const bool reading = target == GL_READ_FRAMEBUFFER;
        const GLenum other = reading ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER;
        const GLuint before =
            gl_binding(gl, reading ? GL_DRAW_FRAMEBUFFER_BINDING : GL_READ_FRAMEBUFFER_BINDING);
        gl->fn.BindFramebuffer(other, attachment.framebuffer);
        gl->fn.DrawBuffers(1, &(GLenum){GL_NONE});
        gl->fn.ReadBuffer(GL_NONE);
        gl->fn.BindFramebuffer(other, before);
    }
    return attachment;
}

static void detach(const struct gl *gl, const struct attachment *attachment)
{
    gl->fn.BindFramebuffer(attachment->target, attachment->before);
    gl->fn.DeleteFramebuffers(1, &attachment->framebuffer);
}

// Returns whether it was on. ES has no switch for sRGB.
static bool turn_off(const struct gl *gl, GLenum capability)
{
    if ((gl->es && capability == GL_FRAMEBUFFER_SRGB) || !gl->fn.IsEnabled(capability))
        return false;
    gl->fn.Disable(capability);
    return true;
}

bool clgli_framebuffer_accepts(const struct gl *gl, GLuint name, const struct shape *shape)
{
    const struct attachment attachment = attach(gl, GL_READ_FRAMEBUFFER, name, shape);
    const GLenum status = gl->fn.CheckFramebufferStatus(GL_READ_FRAMEBUFFER);
    detach(gl, &attachment);
    return status == GL_FRAMEBUFFER_COMPLETE;
}

void clgli_framebuffer_read(const struct gl *gl, GLuint name, const struct shape *shape,
                            GLenum format, GLenum type, void *pixels)
{
    const struct attachment attachment = attach(gl, GL_READ_FRAMEBUFFER, name, shape);
    const bool srgb = turn_off(gl, GL_FRAMEBUFFER_SRGB);
    const GLenum clamp = gl->es ? GL_FALSE : (GLenum)gl_integer(gl, GL_CLAMP_READ_COLOR);
    if (clamp)
        gl->fn.ClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);

    const uint32_t rows = shape->target == GL_TEXTURE_1D_ARRAY ? 1 : shape->height;
    const size_t layer_texels = (size_t)shape->width * rows;
    for (uint32_t layer = 0; layer < texel_count(shape) / layer_texels; layer++) {
        if (layer)
            attach_layer(gl, GL_READ_FRAMEBUFFER, name, shape, layer);
        // With a pack buffer bound, the pointer is only an offset, and may be null.
        const uintptr_t at = (uintptr_t)pixels + layer * layer_texels * sizeof(GLuint);
        gl->fn.ReadPixels(0, 0, (GLsizei)shape->width, (GLsizei)rows, format, type, (void *)at);
    }

    if (clamp)
        gl->fn.ClampColor(GL_CLAMP_READ_COLOR, clamp);
    if (srgb)
        gl->fn.Enable(GL_FRAMEBUFFER_SRGB);
    detach(gl, &attachment);
}

void clgli_framebuffer_blit(const struct gl *gl, GLuint name, const struct shape *shape,
                            GLuint texture)
{
    static const GLenum hindrances[] = {GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD,
                                        GL_FRAMEBUFFER_SRGB};
    // llvmpipe rounds a depth that is blitted without its stencil; the texture has both.
    GLbitfield mask = is_depth(shape->format) ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT;
    if (shape->format->class == FORMAT_DEPTH_STENCIL)
        mask |= GL_STENCIL_BUFFER_BIT;
    struct shape source = *shape;
    source.kind = CLGL_TEXTURE;
    source.target = GL_TEXTURE_2D;
    const struct attachment from = attach(gl, GL_READ_FRAMEBUFFER, texture, &source);
    const struct attachment to = attach(gl, GL_DRAW_FRAMEBUFFER, name, shape);
    bool was_on[COUNT(hindrances)];
    for (size_t i = 0; i < COUNT(hindrances); i++)
        was_on[i] = turn_off(gl, hindrances[i]);

    const GLint width = (GLint)shape->width;
    const GLint height = (GLint)shape->height;
    gl->fn.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, mask, GL_NEAREST);

    for (size_t i = 0; i < COUNT(hindrances); i++)
        if (was_on[i])
            gl->fn.Enable(hindrances[i]);
    detach(gl, &to);
    detach(gl, &from);
}
