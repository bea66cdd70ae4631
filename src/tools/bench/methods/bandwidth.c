// clgl_reduce on each side, and the copies on the device that it is measured against.
#include "frame.h"
#include "methods.h"

// Rounds write their sums to these in turn, so that one good round cannot stand for all.
enum {
    SUMS = 1024
};

struct reduce {
    clgl_bridge *bridge;
    clgl_use uses[2]; // the input and the sums
    size_t rounds;
};

static bool reduce_open(struct run *run, uint32_t flags)
{
    struct reduce *reduce = run->state = cli_alloc(1, sizeof *reduce);
    clgl_bridge *bridge = reduce->bridge = run_use_bridge(run, flags);
    return bridge &&
           run_clgl(run, clgl_create_buffer(bridge, run->bytes, NULL, &reduce->uses[0].object)) &&
           run_clgl(run, clgl_create_buffer(bridge, SUMS * 4, NULL, &reduce->uses[1].object)) &&
           pattern_fill(run, (struct place){.gl = clgl_gl_name(reduce->uses[0].object)});
}

static bool reduce_gl_open(struct run *run)
{
    return reduce_open(run, CLGL_GL_ONLY);
}

static bool reduce_cl_open(struct run *run)
{
    if (!reduce_open(run, 0))
        return false;
    struct reduce *reduce = run->state;
    reduce->uses[0].access = CLGL_READ;
    return run_clgl(run, clgl_acquire(reduce->bridge, reduce->uses, 2));
}

static bool reduce_round(struct run *run)
{
    struct reduce *reduce = run->state;
    clgl_reduce_desc desc = {.op = CLGL_REDUCE_SUM,
                             .type = CLGL_SCALAR_UINT,
                             .input = reduce->uses[0].object,
                             .count = run->bytes / 4,
                             .output = reduce->uses[1].object,
                             .output_offset = reduce->rounds++ % SUMS * 4};
    return run_clgl(run, clgl_reduce(reduce->bridge, &desc));
}

static bool reduce_gl_check(struct run *run)
{
    struct reduce *reduce = run->state;
    uint64_t count = run->bytes / 4;
    uint32_t expected = pattern_word(count * (count - 1) / 2);
    uint32_t sums[SUMS] = {0};
    glBindBuffer(GL_COPY_READ_BUFFER, clgl_gl_name(reduce->uses[1].object));
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof sums, sums);
    for (size_t i = 0; i < SUMS && i < reduce->rounds; i++) {
        if (sums[i] != expected)
            return run_fail(run, "wrong output: a sum is 0x%08x, not 0x%08x", sums[i], expected);
    }
    return true;
}

static bool reduce_cl_check(struct run *run)
{
    struct reduce *reduce = run->state;
    return run_clgl(run, clgl_release(reduce->bridge, reduce->uses, 2)) && reduce_gl_check(run);
}

static void reduce_close(struct run *run)
{
    struct reduce *reduce = run->state;
    clgl_destroy_object(reduce->uses[0].object);
    clgl_destroy_object(reduce->uses[1].object);
}

const struct method_ops reduce_cl_ops = {
    .open = reduce_cl_open, .round = reduce_round, .check = reduce_cl_check, .close = reduce_close};
const struct method_ops reduce_gl_ops = {
    .open = reduce_gl_open, .round = reduce_round, .check = reduce_gl_check, .close = reduce_close};

// The source is the run's first object. The state is where the copy goes.

static bool copy_cl_open(struct run *run)
{
    struct place *to = run->state = cli_alloc(1, sizeof *to);
    run->owns_mem = true;
    if (!run_use_cl(run) || !pattern_make_cl(run, &run->mem[0]))
        return false;
    // New memory may still hold an earlier run's copy.
    cl_uint zero = 0;
    cl_int error = CL_SUCCESS;
    to->mem = clCreateBuffer(run->session->context, CL_MEM_READ_WRITE, run->bytes, NULL, &error);
    return run_cl(run, "clCreateBuffer", error) &&
           run_cl(run, "clEnqueueFillBuffer",
                  clEnqueueFillBuffer(run->queue, to->mem, &zero, 4, 0, run->bytes, 0, NULL, NULL));
}

static bool copy_cl_round(struct run *run)
{
    const struct place *to = run->state;
    return run_cl(
        run, "clEnqueueCopyBuffer",
        clEnqueueCopyBuffer(run->queue, run->mem[0], to->mem, 0, 0, run->bytes, 0, NULL, NULL));
}

static bool copy_kernel_round(struct run *run)
{
    const struct place *to = run->state;
    cl_kernel kernel = run->session->kernels[KERNEL_COPY];
    cl_uint count = (cl_uint)(run->bytes / 16);
    return run_cl(run, "clSetKernelArg", clSetKernelArg(kernel, 0, sizeof(cl_mem), &run->mem[0])) &&
           run_cl(run, "clSetKernelArg", clSetKernelArg(kernel, 1, sizeof(cl_mem), &to->mem)) &&
           run_cl(run, "clSetKernelArg", clSetKernelArg(kernel, 2, sizeof count, &count)) &&
           frame_enqueue(run, kernel);
}

static bool copy_gl_open(struct run *run)
{
    struct place *to = run->state = cli_alloc(1, sizeof *to);
    run->owns_gl = true;
    glGenBuffers(1, &to->gl);
    glBindBuffer(GL_COPY_WRITE_BUFFER, to->gl);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)run->bytes, NULL, GL_DYNAMIC_COPY);
    glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    return pattern_make_gl(run, 0, &run->gl[0]);
}

static bool copy_gl_round(struct run *run)
{
    const struct place *to = run->state;
    glBindBuffer(GL_COPY_READ_BUFFER, run->gl[0]);
    glBindBuffer(GL_COPY_WRITE_BUFFER, to->gl);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)run->bytes);
    return true;
}

static bool copy_check(struct run *run)
{
    const struct place *to = run->state;
    return pattern_check(run, *to, NO_STEPS);
}

static void copy_close(struct run *run)
{
    const struct place *to = run->state;
    if (to->mem)
        clReleaseMemObject(to->mem);
    glDeleteBuffers(1, &to->gl);
}

const struct method_ops copy_cl_ops = {
    .open = copy_cl_open, .round = copy_cl_round, .check = copy_check, .close = copy_close};
const struct method_ops copy_kernel_ops = {
    .open = copy_cl_open, .round = copy_kernel_round, .check = copy_check, .close = copy_close};
const struct method_ops copy_gl_ops = {
    .open = copy_gl_open, .round = copy_gl_round, .check = copy_check, .close = copy_close};
