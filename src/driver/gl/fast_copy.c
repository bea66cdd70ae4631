#include "driver/gl/fast_copy.h"

#include "copy.comp.h"
#include "driver/gl/buffer.h"
#include "driver/gl/conditional.h"

enum {
    VECTOR = 16,
    GROUP_BYTES = 128 * VECTOR * 2, // as in the shader
};

// Below this, saving the state costs more than the shader gains.
static const size_t worthwhile = MIB;
static const size_t max_piece = 128 * MIB;

bool clgli_fast_copy_is_allowed(const struct gl *gl, const struct fast_copy *copy)
{
    return gl->compute && !copy->broken && !clgli_may_be_conditional(gl);
}

static bool start(const struct gl *gl, struct fast_copy *copy)
{
    if (!clgli_fast_copy_is_allowed(gl, copy))
        return false;
    if (!copy->program)
        copy->broken = clgli_compute_build(gl, "", copy_comp, &copy->program) != CLGL_OK;
    return !copy->broken && clgli_compute_begin(gl, copy->program, &copy->saved) == CLGL_OK;
}

void clgli_fast_copy(const struct gl *gl, struct fast_copy *copy, GLuint from, GLuint to,
                     size_t offset, size_t size)
{
    if (size >= worthwhile && copy->phase == FAST_COPY_IDLE)
        copy->phase = start(gl, copy) ? FAST_COPY_RUNNING : FAST_COPY_REFUSED;
    if (size < worthwhile || copy->phase != FAST_COPY_RUNNING) {
        clgli_buffer_copy(gl, from, offset, to, offset, size);
        return;
    }

    const size_t end = offset + size;
    const size_t first = round_up(offset, gl->storage_alignment);
    const size_t last = end / VECTOR * VECTOR;
    clgli_buffer_copy(gl, from, offset, to, offset, first - offset);
    clgli_buffer_copy(gl, from, last, to, last, end - last);

    const size_t step =
        min_size(gl->storage_limit, max_piece) / gl->storage_alignment * gl->storage_alignment;
    for (size_t at = first; at < last; at += step) {
        const size_t piece = min_size(step, last - at);
        gl->fn.BindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, from, (GLintptr)at, (GLsizeiptr)piece);
        gl->fn.BindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, to, (GLintptr)at, (GLsizeiptr)piece);
        gl->fn.Uniform1ui(0, (GLuint)(piece / VECTOR));
        gl->fn.DispatchCompute((GLuint)divide_up(piece, GROUP_BYTES), 1, 1);
    }
}

void clgli_fast_copy_end(const struct gl *gl, struct fast_copy *copy)
{
    if (copy->phase == FAST_COPY_RUNNING) {
        gl_barrier(gl);
        clgli_compute_end(gl, &copy->saved);
    }
    copy->phase = FAST_COPY_IDLE;
}
