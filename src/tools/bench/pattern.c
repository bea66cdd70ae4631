#include "pattern.h"

#include "run.h"

struct place pattern_place(const struct run *run, size_t object)
{
    return (struct place){.gl = run->gl[object], .first = object * (run->bytes / 4)};
}

static size_t chunk_at(const struct run *run, size_t offset)
{
    return run->bytes - offset < SCRATCH_BYTES ? run->bytes - offset : SCRATCH_BYTES;
}

bool pattern_fill(struct run *run, struct place place)
{
    uint32_t *words = run->session->scratch;
    cl_int error = CL_SUCCESS;
    glBindBuffer(GL_COPY_WRITE_BUFFER, place.gl);
    for (size_t offset = 0; offset < run->bytes && !error; offset += SCRATCH_BYTES) {
        size_t size = chunk_at(run, offset);
        for (size_t i = 0; i < size / 4; i++)
            words[i] = pattern_word(place.first + offset / 4 + i);
        if (place.gl)
            glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, words);
        else
            error = clEnqueueWriteBuffer(run->queue, place.mem, CL_TRUE, offset, size, words, 0,
                                         NULL, NULL);
    }
    glBindBuffer(GL_COPY_WRITE_BUFFER, 0);
    return run_cl(run, "clEnqueueWriteBuffer", error) && run_gl(run);
}

bool pattern_compare(struct run *run, const uint32_t *words, size_t count, size_t first,
                     struct affine steps)
{
    // No early exit, so that the loop is vectorised.
    uint32_t difference = 0;
    for (size_t i = 0; i < count; i++)
        difference |= words[i] ^ (pattern_word(first + i) * steps.mul + steps.add);
    for (size_t i = 0; difference && i < count; i++) {
        uint32_t expected = pattern_word(first + i) * steps.mul + steps.add;
        if (words[i] != expected)
            return run_fail(run, "wrong output: word %zu is 0x%08x, not 0x%08x", first + i,
                            words[i], expected);
    }
    return true;
}

static bool check_one(struct run *run, struct place place, struct affine steps)
{
    uint32_t *words = run->session->scratch;
    bool right = true;
    glBindBuffer(GL_COPY_READ_BUFFER, place.gl);
    for (size_t offset = 0; offset < run->bytes && right; offset += SCRATCH_BYTES) {
        size_t size = chunk_at(run, offset);
        if (place.gl)
            glGetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)size, words);
        else
            right = run_cl(run, "clEnqueueReadBuffer",
                           clEnqueueReadBuffer(run->queue, place.mem, CL_TRUE, offset, size, words,
                                               0, NULL, NULL));
        right = right && pattern_compare(run, words, size / 4, place.first + offset / 4, steps);
    }
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
    return right;
}

bool pattern_check(struct run *run, struct place place, struct affine steps)
{
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    return check_one(run, place, steps);
}

bool pattern_check_all(struct run *run)
{
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    for (size_t i = 0; i < run->count; i++) {
        if (!check_one(run, pattern_place(run, i), run->steps[i]))
            return false;
    }
    return true;
}

bool pattern_make_gl(struct run *run, size_t first, GLuint *gl)
{
    glGenBuffers(1, gl);
    glBindBuffer(GL_COPY_WRITE_BUFFER, *gl);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)run->bytes, NULL, GL_DYNAMIC_COPY);
    return run_gl(run) && pattern_fill(run, (struct place){.gl = *gl, .first = first});
}

bool pattern_make_cl(struct run *run, cl_mem *mem)
{
    cl_int error = CL_SUCCESS;
    *mem = clCreateBuffer(run->session->context, CL_MEM_READ_WRITE, run->bytes, NULL, &error);
    return run_cl(run, "clCreateBuffer", error) && pattern_fill(run, (struct place){.mem = *mem});
}
