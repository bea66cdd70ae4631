#include "patterns/reduce/in_gl.h"

#include "api/view.h"
#include "driver/gl/buffer.h"
#include "driver/gl/conditional.h"
#include "reduce.comp.h"

#include <stdio.h>

// The shader's bindings and uniform locations.
enum {
    VALUES,
    VECTORS,
    RESULTS,
};
enum {
    RANGE,
    PLACE,
};

// On an H100, more groups in flight than the card holds at once lose a third of the bandwidth.
enum {
    MAX_GROUPS = 1024,
};

// ES promises no more than 128.
static size_t group_size(const struct gl *gl)
{
    return gl->es ? 128 : 256;
}

// Binds from the aligned offset before `offset`, and returns how many values that adds in front.
static GLuint bind_range(const struct gl *gl, GLuint binding, GLuint buffer, size_t offset,
                         size_t size)
{
    const size_t start = offset / gl->storage_alignment * gl->storage_alignment;
    gl->fn.BindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, buffer, (GLintptr)start,
                           (GLsizeiptr)(offset - start + size));
    return (GLuint)((offset - start) / SCALAR_SIZE);
}

static void run_pass(const struct gl *gl, GLuint input, size_t offset, size_t count, size_t stride,
                     GLuint place, size_t groups)
{
    const size_t span = count ? (count - 1) * stride + SCALAR_SIZE : SCALAR_SIZE;
    const GLuint first = bind_range(gl, VALUES, input, offset, span);
    bind_range(gl, VECTORS, input, offset, span);
    gl->fn.Uniform3ui(RANGE, first, (GLuint)count, count > 1 ? (GLuint)(stride / SCALAR_SIZE) : 1);
    gl->fn.Uniform1ui(PLACE, place);
    gl->fn.DispatchCompute((GLuint)groups, 1, 1);
}

// A binding has a largest size, so a long range goes in pieces.
static size_t values_per_piece(const struct gl *gl, size_t stride)
{
    return max_size((gl->storage_limit - gl->storage_alignment) / stride, 1);
}

// Returns the number of partial results.
static size_t spread(const struct gl *gl, const clgl_reduce_desc *desc, GLuint input,
                     GLuint partials, size_t pieces)
{
    size_t made = 0;
    bind_range(gl, RESULTS, partials, 0, MAX_PARTIALS * SCALAR_SIZE);
    for (size_t piece = 0, done = 0; piece < pieces; piece++) {
        const size_t count = divide_up(desc->count - done, pieces - piece);
        const size_t groups = reduce_groups(count, group_size(gl), MAX_GROUPS / pieces);
        run_pass(gl, input, desc->offset + done * desc->stride, count, desc->stride, (GLuint)made,
                 groups);
        made += groups;
        done += count;
    }
    return made;
}

// Fails if conditional rendering discards dispatches. The trial reduces no values, which gives the
// operation's identity, and that is never `unwritten`.
static clgl_status confirm_dispatches(const struct reducer *reducer)
{
    const struct gl *gl = &reducer->resource.bridge->gl;
    if (!clgli_may_be_conditional(gl))
        return CLGL_OK;
    const uint32_t unwritten = 1;
    uint32_t result = unwritten;
    GLuint trial = 0;
    TRY(clgli_buffer_create(gl, &(struct buffer_desc){.size = SCALAR_SIZE}, &trial));
    clgli_buffer_write(gl, trial, 0, SCALAR_SIZE, &unwritten);
    bind_range(gl, RESULTS, trial, 0, SCALAR_SIZE);
    run_pass(gl, reducer->gl_partials, 0, 0, SCALAR_SIZE, 0, 1);
    gl_barrier(gl);

    const uint64_t start = clgli_now();
    const clgl_status status = clgli_buffer_read(gl, trial, 0, SCALAR_SIZE, &result);
    clgli_count_wait(&reducer->resource.bridge->counters, "wait for GL", start);
    clgli_buffer_delete(gl, &trial);
    TRY(status);
    return result == unwritten ? gl_discarded("a reduction in GL") : CLGL_OK;
}

static clgl_status prepare(struct reducer *reducer, const clgl_reduce_desc *desc)
{
    const struct gl *gl = &reducer->resource.bridge->gl;
    void *context = reducer->resource.bridge->transport.context;
    GLuint *program = &reducer->programs[desc->op][desc->type];
    if (!*program) {
        char defines[96];
        snprintf(defines, sizeof defines, "#define OP %d\n#define TYPE %d\n#define GROUP %zu\n",
                 (int)desc->op, (int)desc->type, group_size(gl));
        TRY(clgli_compute_build(gl, defines, reduce_comp, program));
    }
    if (reducer->context != context)
        clgli_buffer_delete(gl, &reducer->gl_partials);
    reducer->context = context;
    if (reducer->gl_partials)
        return CLGL_OK;
    return clgli_buffer_create(gl, &(struct buffer_desc){.size = MAX_PARTIALS * SCALAR_SIZE},
                               &reducer->gl_partials);
}

clgl_status clgli_reduce_in_gl(struct reducer *reducer, const clgl_reduce_desc *desc)
{
    const struct gl *gl = &reducer->resource.bridge->gl;
    TRY(prepare(reducer, desc));
    GLuint input = desc->input->storage.name;
    clgl_reduce_desc in_view = *desc;
    if (is_image(&desc->input->storage)) {
        TRY(clgli_view_read(desc->input, true, &input));
        in_view.offset = (size_t)desc->channel * SCALAR_SIZE;
        in_view.stride =
            (size_t)clgli_natural_layout(desc->input->storage.shape.format).channels * SCALAR_SIZE;
        desc = &in_view;
    }
    const size_t pieces = divide_up(desc->count, values_per_piece(gl, desc->stride));
    if (pieces > MAX_PARTIALS)
        return FAIL(CLGL_ERROR_TOO_LARGE,
                    "the range takes %zu of GL's bindings; reduce it in parts", pieces);
    TRY(clgli_compute_begin(gl, reducer->programs[desc->op][desc->type], &reducer->saved));

    gl_barrier(gl);
    clgli_storage_begin_gl(gl, &desc->input->storage);
    const size_t partials = spread(gl, desc, input, reducer->gl_partials, pieces);
    gl->fn.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    const GLuint place =
        bind_range(gl, RESULTS, desc->output->storage.name, desc->output_offset, SCALAR_SIZE);
    run_pass(gl, reducer->gl_partials, 0, partials, SCALAR_SIZE, place, 1);
    gl_barrier(gl);
    clgli_storage_end_gl(gl, &desc->input->storage);
    clgli_storage_end_gl(gl, &desc->output->storage);

    const clgl_status status = confirm_dispatches(reducer);
    clgli_compute_end(gl, &reducer->saved);
    return status;
}
