#include "driver/gl/framebuffer.h"

#include "driver/gl/draw.h"

static GLbitfield buffers_of(const struct format *format)
{
    if (format->base == GL_STENCIL_INDEX)
        return GL_STENCIL_BUFFER_BIT;
    if (format->class == FORMAT_DEPTH_STENCIL)
        return GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    return format->class == FORMAT_DEPTH ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT;
}

static GLenum attachment_point(const struct format *format)
{
    switch (buffers_of(format)) {
    case GL_COLOR_BUFFER_BIT:
        return GL_COLOR_ATTACHMENT0;
    case GL_DEPTH_BUFFER_BIT:
        return GL_DEPTH_ATTACHMENT;
    case GL_STENCIL_BUFFER_BIT:
        return GL_STENCIL_ATTACHMENT;
    default:
        return GL_DEPTH_STENCIL_ATTACHMENT;
    }
}

void clgli_framebuffer_attach_layer(const struct gl *gl, GLuint name, const struct shape *shape,
                                    uint32_t layer)
{
    const GLenum target = GL_READ_FRAMEBUFFER, point = attachment_point(shape->format);
    if (shape->kind == CLGL_RENDERBUFFER)
        gl->fn.FramebufferRenderbuffer(target, point, GL_RENDERBUFFER, name);
    else if (is_array(shape) || shape->target == GL_TEXTURE_3D)
        gl->fn.FramebufferTextureLayer(target, point, name, shape->level, (GLint)layer);
    else if (shape->target == GL_TEXTURE_1D)
        gl->fn.FramebufferTexture1D(target, point, shape->target, name, shape->level);
    else
        gl->fn.FramebufferTexture2D(target, point, shape->target, name, shape->level);
}

// It is bound for drawing even to be read. With nothing complete to draw to, as in a context that
// has no surface, NVIDIA 580 reads depth hundreds of times more slowly.
struct attachment clgli_framebuffer_attach(const struct gl *gl, GLuint name,
                                           const struct shape *shape)
{
    struct attachment attachment = {
        .read_before = gl_binding(gl, GL_READ_FRAMEBUFFER_BINDING),
        .draw_before = gl_binding(gl, GL_DRAW_FRAMEBUFFER_BINDING),
    };
    gl->fn.GenFramebuffers(1, &attachment.framebuffer);
    gl->fn.BindFramebuffer(GL_READ_FRAMEBUFFER, attachment.framebuffer);
    gl->fn.BindFramebuffer(GL_DRAW_FRAMEBUFFER, attachment.framebuffer);
    clgli_framebuffer_attach_layer(gl, name, shape, 0);

    // Before GL 4.1, naming a colour buffer that is not there makes a framebuffer incomplete.
    if (buffers_of(shape->format) != GL_COLOR_BUFFER_BIT) {
        gl->fn.DrawBuffers(1, &(GLenum){GL_NONE});
        gl->fn.ReadBuffer(GL_NONE);
    }
    return attachment;
}

void clgli_framebuffer_detach(const struct gl *gl, const struct attachment *attachment)
{
    gl->fn.BindFramebuffer(GL_READ_FRAMEBUFFER, attachment->read_before);
    gl->fn.BindFramebuffer(GL_DRAW_FRAMEBUFFER, attachment->draw_before);
    gl->fn.DeleteFramebuffers(1, &attachment->framebuffer);
}

// Returns whether it was on. ES has no switch for sRGB.
static bool turn_off(const struct gl *gl, GLenum capability)
{
    if ((gl->es && capability == GL_FRAMEBUFFER_SRGB) || !gl->fn.IsEnabled(capability))
        return false;
    clgli_flip(gl, capability);
    return true;
}

bool clgli_framebuffer_accepts(const struct gl *gl, GLuint name, const struct shape *shape)
{
    if (shape->target == GL_TEXTURE_BUFFER)
        return false;
    const struct attachment attachment = clgli_framebuffer_attach(gl, name, shape);
    const GLenum status = gl->fn.CheckFramebufferStatus(GL_READ_FRAMEBUFFER);
    clgli_framebuffer_detach(gl, &attachment);
    return status == GL_FRAMEBUFFER_COMPLETE;
}

void clgli_framebuffer_read(const struct gl *gl, GLuint name, const struct shape *shape,
                            struct pixels pixels, void *data)
{
    const struct attachment attachment = clgli_framebuffer_attach(gl, name, shape);
    const bool srgb = turn_off(gl, GL_FRAMEBUFFER_SRGB);
    const GLenum clamp = gl->es ? GL_FALSE : (GLenum)gl_integer(gl, GL_CLAMP_READ_COLOR);
    if (clamp)
        gl->fn.ClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);

    const uint32_t rows = layer_rows(shape);
    const size_t layer_size = clgli_coded_size(pixels.coding) * shape->width * rows;
    for (uint32_t layer = 0; layer < layer_count(shape); layer++) {
        if (layer)
            clgli_framebuffer_attach_layer(gl, name, shape, layer);
        // With a pack buffer bound, the pointer is only an offset, and may be null.
        const uintptr_t at = (uintptr_t)data + layer * layer_size;
        gl->fn.ReadPixels(0, 0, (GLsizei)shape->width, (GLsizei)rows, pixels.format, pixels.type,
                          (void *)at);
    }

    if (clamp)
        gl->fn.ClampColor(GL_CLAMP_READ_COLOR, clamp);
    if (srgb)
        gl->fn.Enable(GL_FRAMEBUFFER_SRGB);
    clgli_framebuffer_detach(gl, &attachment);
}

void clgli_framebuffer_blit(const struct gl *gl, GLuint from, const struct shape *from_shape,
                            GLuint to, const struct shape *to_shape)
{
    static const GLenum hindrances[] = {GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD,
                                        GL_FRAMEBUFFER_SRGB};
    const struct attachment source = clgli_framebuffer_attach(gl, from, from_shape);
    const struct attachment target = clgli_framebuffer_attach(gl, to, to_shape);
    gl->fn.BindFramebuffer(GL_READ_FRAMEBUFFER, source.framebuffer);
    bool was_on[COUNT(hindrances)];
    for (size_t i = 0; i < COUNT(hindrances); i++)
        was_on[i] = turn_off(gl, hindrances[i]);

    // llvmpipe rounds a depth that is blitted without its stencil.
    const GLint width = (GLint)to_shape->width;
    const GLint height = (GLint)to_shape->height;
    gl->fn.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers_of(to_shape->format),
                           GL_NEAREST);

    for (size_t i = 0; i < COUNT(hindrances); i++)
        if (was_on[i])
            clgli_flip(gl, hindrances[i]);
    clgli_framebuffer_detach(gl, &target);
    clgli_framebuffer_detach(gl, &source);
}
