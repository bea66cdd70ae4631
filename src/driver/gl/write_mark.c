#include "driver/gl/write_mark.h"

#include "driver/gl/buffer.h"
#include "driver/gl/texture.h"

// Making a buffer resident for writing counts as a write, and costs the GPU nothing. That access
// comes with NV_shader_buffer_store, which is not listed where NV_gpu_shader5 implies it.
static bool has_residency(const struct gl *gl)
{
    return gl->fn.NV_shader_buffer_load && gl->fn.NV_gpu_shader5;
}

bool clgli_can_mark_textures(const struct gl *gl)
{
    return !gl->quirks.stale_host_copies || gl->fn.CopyImageSubData;
}

clgl_status clgli_write_mark_open(const struct gl *gl, GLuint name, const struct shape *shape,
                                  struct write_mark *mark)
{
    *mark = (struct write_mark){0};
    if (!gl->quirks.stale_host_copies)
        return CLGL_OK;
    // Copying a few bytes out and back could undo what the host writes through its map.
    if (shape->kind == CLGL_BUFFER && !has_residency(gl) && clgli_buffer_is_persistent(gl, name))
        return CLGL_OK;
    mark->name = name;
    if (shape->kind == CLGL_BUFFER) {
        mark->size = (uint8_t)min_size(shape->size, sizeof(GLuint));
        return has_residency(gl)
                   ? CLGL_OK
                   : clgli_buffer_create(gl, &(struct buffer_desc){.size = mark->size},
                                         &mark->scratch);
    }
    struct shape texel = *shape;
    texel.width = texel.height = texel.depth = 1;
    mark->target = shape->target;
    mark->integer = is_integer(shape->format->layout.component);
    return clgli_texture_create(gl, &texel, 0, &mark->scratch);
}

void clgli_write_mark_close(const struct gl *gl, struct write_mark *mark)
{
    (mark->target ? clgli_texture_delete : clgli_buffer_delete)(gl, &mark->scratch);
}

// The copy refuses an integer texture that the application has given a linear filter.
static void mark_texture(const struct gl *gl, const struct write_mark *mark)
{
    static const GLenum filters[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER};
    const GLenum target = mark->target;
    const size_t changed = mark->integer ? COUNT(filters) : 0;
    GLint saved[COUNT(filters)];
    const GLuint before = clgli_texture_bind(gl, target, mark->name);
    for (size_t i = 0; i < changed; i++) {
        gl->fn.GetTexParameteriv(target, filters[i], &saved[i]);
        gl->fn.TexParameteri(target, filters[i], GL_NEAREST);
    }
    gl->fn.CopyImageSubData(mark->name, target, 0, 0, 0, 0, mark->scratch, target, 0, 0, 0, 0, 1, 1,
                            1);
    gl->fn.CopyImageSubData(mark->scratch, target, 0, 0, 0, 0, mark->name, target, 0, 0, 0, 0, 1, 1,
                            1);
    for (size_t i = 0; i < changed; i++)
        gl->fn.TexParameteri(target, filters[i], saved[i]);
    clgli_texture_bind(gl, target, before);
}

void clgli_mark_written(const struct gl *gl, const struct write_mark *mark)
{
    if (!mark->name)
        return;
    if (mark->target) {
        mark_texture(gl, mark);
    } else if (mark->scratch) {
        clgli_buffer_copy(gl, mark->name, 0, mark->scratch, 0, mark->size);
        clgli_buffer_copy(gl, mark->scratch, 0, mark->name, 0, mark->size);
    } else if (mark->resident && gl->fn.IsNamedBufferResidentNV(mark->name)) {
        gl->fn.MakeNamedBufferNonResidentNV(mark->name);
        gl->fn.MakeNamedBufferResidentNV(mark->name, GL_READ_WRITE);
    } else if (!mark->foreign || !gl->fn.IsNamedBufferResidentNV(mark->name)) {
        gl->fn.MakeNamedBufferResidentNV(mark->name, GL_READ_WRITE);
        gl->fn.MakeNamedBufferNonResidentNV(mark->name);
    } else {
        // The application's residency may be for reading only, and its access cannot be asked.
        GLuint scratch = 0;
        if (clgli_buffer_create(gl, &(struct buffer_desc){.size = mark->size}, &scratch) == CLGL_OK)
            clgli_mark_written(gl, &(struct write_mark){
                                       .name = mark->name, .scratch = scratch, .size = mark->size});
        clgli_buffer_delete(gl, &scratch);
    }
}

GLuint clgli_pin_buffer(const struct gl *gl, GLuint name)
{
    GLuint texture = 0;
    if (!gl->quirks.stale_host_copies || !gl->fn.TexBuffer)
        return 0;
    gl->fn.GenTextures(1, &texture);
    if (!texture)
        return 0;
    const GLuint before = clgli_texture_bind(gl, GL_TEXTURE_BUFFER, texture);
    gl->fn.TexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, name);
    clgli_texture_bind(gl, GL_TEXTURE_BUFFER, before);
    return texture;
}

// A memory barrier counts as a write to all that is resident for writing.
bool clgli_may_stay_resident(const struct gl *gl, GLuint *residency_marker)
{
    if (!gl->quirks.stale_host_copies || !has_residency(gl) || !gl->fn.MemoryBarrier)
        return false;
    if (!*residency_marker && clgli_buffer_create(gl, &(struct buffer_desc){.size = sizeof(GLuint)},
                                                  residency_marker) == CLGL_OK)
        gl->fn.MakeNamedBufferResidentNV(*residency_marker, GL_READ_ONLY);
    return *residency_marker && gl->fn.IsNamedBufferResidentNV(*residency_marker);
}

void clgli_stay_resident(const struct gl *gl, struct write_mark *mark)
{
    if (!mark->resident)
        gl->fn.MakeNamedBufferResidentNV(mark->name, GL_READ_WRITE);
    mark->resident = true;
}
