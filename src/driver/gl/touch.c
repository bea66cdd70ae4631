// NVIDIA's GL keeps host copies of objects that it believes the GPU has not written, and updates
// them without waiting. It knows nothing of CL's work, whatever a semaphore names, so
// glGetBufferSubData, glGetTexImage and unaligned copies would give old bytes. It even lets a small
// glBufferSubData overtake its own copy or dispatch, barrier or no barrier. A write that changes
// nothing sets both right, so one goes before and after what CL or clgl does to a buffer.
#include "driver/gl/gl.h"

// Making a buffer resident for writing counts as a write, and costs the GPU nothing. NVIDIA does
// not list NV_shader_buffer_store, which brings that access; NV_gpu_shader5 implies it.
static bool has_residency(const struct gl *gl)
{
    return gl->fn.NV_shader_buffer_load && gl->fn.NV_gpu_shader5;
}

bool clgli_can_touch_textures(const struct gl *gl)
{
    return !gl->is_nvidia || gl->fn.CopyImageSubData;
}

clgl_status clgli_touch_open(const struct gl *gl, GLuint name, const struct shape *shape,
                             struct touch *touch)
{
    *touch = (struct touch){0};
    if (!gl->is_nvidia)
        return CLGL_OK;
    // Copying a few bytes out and back could undo what the host writes through its map.
    if (shape->kind == CLGL_BUFFER && !has_residency(gl) && clgli_buffer_is_persistent(gl, name))
        return CLGL_OK;
    touch->name = name;
    if (shape->kind == CLGL_BUFFER) {
        touch->size = min_size(shape->size, sizeof(GLuint));
        return has_residency(gl)
                   ? CLGL_OK
                   : clgli_buffer_create(gl, &(struct buffer_desc){.size = touch->size},
                                         &touch->scratch);
    }
    struct shape texel = *shape;
    texel.width = texel.height = texel.depth = 1;
    touch->target = shape->target;
    touch->integer = is_integer(shape->format->layout.component);
    return clgli_texture_create(gl, &texel, 0, &touch->scratch);
}

void clgli_touch_close(const struct gl *gl, struct touch *touch)
{
    (touch->target ? clgli_texture_delete : clgli_buffer_delete)(gl, &touch->scratch);
}

// The copy refuses an integer texture that the application has given a linear filter.
static void touch_texture(const struct gl *gl, const struct touch *touch)
{
    static const GLenum filters[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER};
    const GLenum target = touch->target;
    const size_t changed = touch->integer ? COUNT(filters) : 0;
    GLint saved[COUNT(filters)];
    const GLuint before = clgli_texture_bind(gl, target, touch->name);
    for (size_t i = 0; i < changed; i++) {
        gl->fn.GetTexParameteriv(target, filters[i], &saved[i]);
        gl->fn.TexParameteri(target, filters[i], GL_NEAREST);
    }
    gl->fn.CopyImageSubData(touch->name, target, 0, 0, 0, 0, touch->scratch, target, 0, 0, 0, 0, 1,
                            1, 1);
    gl->fn.CopyImageSubData(touch->scratch, target, 0, 0, 0, 0, touch->name, target, 0, 0, 0, 0, 1,
                            1, 1);
    for (size_t i = 0; i < changed; i++)
        gl->fn.TexParameteri(target, filters[i], saved[i]);
    clgli_texture_bind(gl, target, before);
}

void clgli_touch(const struct gl *gl, const struct touch *touch)
{
    if (!touch->name)
        return;
    if (touch->target) {
        touch_texture(gl, touch);
    } else if (touch->scratch) {
        clgli_buffer_copy(gl, touch->name, 0, touch->scratch, 0, touch->size);
        clgli_buffer_copy(gl, touch->scratch, 0, touch->name, 0, touch->size);
    } else if (touch->kept && gl->fn.IsNamedBufferResidentNV(touch->name)) {
        gl->fn.MakeNamedBufferNonResidentNV(touch->name);
        gl->fn.MakeNamedBufferResidentNV(touch->name, GL_READ_WRITE);
    } else if (!touch->foreign || !gl->fn.IsNamedBufferResidentNV(touch->name)) {
        gl->fn.MakeNamedBufferResidentNV(touch->name, GL_READ_WRITE);
        gl->fn.MakeNamedBufferNonResidentNV(touch->name);
    } else {
        // The application's residency may be for reading only, and its access cannot be asked.
        GLuint scratch = 0;
        if (clgli_buffer_create(gl, &(struct buffer_desc){.size = touch->size}, &scratch) ==
            CLGL_OK)
            clgli_touch(
                gl, &(struct touch){.name = touch->name, .scratch = scratch, .size = touch->size});
        clgli_buffer_delete(gl, &scratch);
    }
}

// A memory barrier counts as a write to all that is resident for writing. Residency belongs to one
// context, and that of the keeper tells which; a new context may have an old one's address.
bool clgli_touch_may_keep(const struct gl *gl, GLuint *keeper)
{
    if (!gl->is_nvidia || !has_residency(gl) || !gl->fn.MemoryBarrier)
        return false;
    if (!*keeper &&
        clgli_buffer_create(gl, &(struct buffer_desc){.size = sizeof(GLuint)}, keeper) == CLGL_OK)
        gl->fn.MakeNamedBufferResidentNV(*keeper, GL_READ_ONLY);
    return *keeper && gl->fn.IsNamedBufferResidentNV(*keeper);
}

void clgli_touch_keep(const struct gl *gl, struct touch *touch)
{
    if (!touch->kept)
        gl->fn.MakeNamedBufferResidentNV(touch->name, GL_READ_WRITE);
    touch->kept = true;
}
