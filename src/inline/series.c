#include "inline/series.h"

#include <string.h>

// All the ways in which a kernel reaches memory.
static const GLbitfield kernel_bits = GL_SHADER_STORAGE_BARRIER_BIT |
                                      GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                                      GL_TEXTURE_FETCH_BARRIER_BIT;

clgl_status series_next(const struct gl *gl, struct series *series, GLuint program, GLuint blocks)
{
    if (blocks > series->saved.binding_count)
        series_end(gl, series);
    if (series->program) {
        gl->fn.MemoryBarrier(kernel_bits);
        if (program != series->program)
            gl->fn.UseProgram(program);
    } else {
        TRY(clgli_compute_begin_with(gl, program, blocks, &series->saved));
        memset(series->bound, 0, blocks * sizeof *series->bound);
    }
    series->program = program;
    return CLGL_OK;
}

void series_bind(const struct gl *gl, struct series *series, GLuint unit, struct block_range range)
{
    struct block_range *bound = &series->bound[unit];
    if (range.buffer == bound->buffer && range.offset == bound->offset && range.size == bound->size)
        return;
    *bound = range;
    if (range.size)
        gl->fn.BindBufferRange(GL_SHADER_STORAGE_BUFFER, unit, range.buffer, (GLintptr)range.offset,
                               (GLsizeiptr)range.size);
    else
        gl->fn.BindBufferBase(GL_SHADER_STORAGE_BUFFER, unit, range.buffer);
}

void series_end(const struct gl *gl, struct series *series)
{
    if (!series->program)
        return;
    series->program = 0;
    gl_barrier(gl);
    clgli_compute_end(gl, &series->saved);
}
