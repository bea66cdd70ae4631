#include "driver/gl/guard.h"

#include "driver/gl/texture.h"

struct guard clgli_guard_begin(const struct gl *gl, const struct shape *shape)
{
    struct guard guard = {.error = gl->fn.GetError()};
    if (shape->kind == CLGL_BUFFER) {
        guard.target = GL_ARRAY_BUFFER;
        guard.binding = gl_saved(gl, GL_ARRAY_BUFFER_BINDING, gl->fn.IsBuffer);
    } else if (shape->kind == CLGL_RENDERBUFFER) {
        guard.target = GL_RENDERBUFFER;
        guard.binding = gl_saved(gl, GL_RENDERBUFFER_BINDING, gl->fn.IsRenderbuffer);
    } else {
        guard.target = clgli_texture_object_target(shape->target);
        guard.binding = gl_saved(gl, clgli_texture_binding(gl, guard.target), gl->fn.IsTexture);
    }
    return guard;
}

// An error comes back by a mistake that changes nothing else. The rarer kinds have no such mistake,
// and come back as GL_INVALID_OPERATION.
void clgli_guard_end(const struct gl *gl, struct guard guard)
{
    (guard.target == GL_ARRAY_BUFFER   ? gl->fn.BindBuffer
     : guard.target == GL_RENDERBUFFER ? gl->fn.BindRenderbuffer
                                       : gl->fn.BindTexture)(guard.target, guard.binding);
    if (guard.error == GL_INVALID_ENUM)
        gl->fn.GetStringi(GL_NONE, 0);
    else if (guard.error == GL_INVALID_VALUE)
        gl->fn.GetStringi(GL_EXTENSIONS, UINT32_MAX);
    else if (guard.error != GL_NO_ERROR)
        gl->fn.LinkProgram(gl->mark);
}
