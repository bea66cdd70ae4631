#include "frame.h"

#include "picture.h"

static size_t round_up(uint64_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

bool frame_open(struct run *run)
{
    if (run_is_texture(run))
        return picture_open(run);
    return session_shader(run->session, SHADER_GL_STEP, run->reason) != 0;
}

bool frame_open_with_objects(struct run *run)
{
    bool good = frame_open(run);
    run->owns_gl = true;
    for (size_t i = 0; i < run->count && good; i++) {
        if (run_is_texture(run))
            run->gl[i] = picture_make_texture(run);
        else
            good = pattern_make_gl(run, pattern_place(run, i).first, &run->gl[i]);
    }
    glFinish();
    return good && run_gl(run);
}

void frame_dispatch(struct run *run, GLuint first, GLuint rest)
{
    size_t piece = run->session->gl_piece;
    for (size_t offset = 0; offset < run->bytes; offset += piece) {
        size_t size = run->bytes - offset < piece ? run->bytes - offset : piece;
        glUseProgram(offset ? rest : first);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, run->gl[run->current], (GLintptr)offset,
                          (GLsizeiptr)size);
        glDispatchCompute((GLuint)((size / 16 + GROUP_SIZE - 1) / GROUP_SIZE), 1, 1);
    }
}

void frame_gl_work(struct run *run)
{
    if (run_is_texture(run)) {
        picture_draw(run, false);
        return;
    }
    GLuint program = run->session->shaders[SHADER_GL_STEP];
    frame_dispatch(run, program, program);
    run->steps[run->current] = affine_then(run->steps[run->current], GL_AFFINE);
}

bool frame_enqueue(struct run *run, cl_kernel kernel)
{
    size_t local = GROUP_SIZE;
    size_t global = round_up(run->bytes / 16, local);
    return run_cl(
        run, "clEnqueueNDRangeKernel",
        clEnqueueNDRangeKernel(run->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
}

static bool set_arguments(struct run *run, cl_kernel kernel, const cl_uint *numbers, cl_uint count)
{
    cl_int error = clSetKernelArg(kernel, 0, sizeof(cl_mem), &run->mem[run->current]);
    for (cl_uint i = 0; i < count && !error; i++)
        error = clSetKernelArg(kernel, i + 1, sizeof(cl_uint), &numbers[i]);
    return run_cl(run, "clSetKernelArg", error);
}

bool frame_launch_cl(struct run *run)
{
    if (run_is_texture(run))
        return picture_paint_in_cl(run);
    struct chain chain = run->desc.chain;
    cl_kernel kernel = run->session->kernels[chain.laps ? KERNEL_LONG_STEP : KERNEL_STEP];
    cl_uint numbers[] = {(cl_uint)(run->bytes / 16), chain.laps, chain.end};
    return set_arguments(run, kernel, numbers, chain.laps ? 3 : 1) && frame_enqueue(run, kernel);
}

bool frame_kernels(struct run *run)
{
    for (uint64_t k = 0; k < run_dim(run, DIM_KERNELS); k++) {
        if (!run->ops->launch(run))
            return false;
        run->steps[run->current] = affine_then(run->steps[run->current], KERNEL_AFFINE);
    }
    return true;
}

bool frame_round(struct run *run)
{
    for (uint64_t h = 0; h < run_dim(run, DIM_HANDOFFS); h++) {
        if (!run_is_texture(run))
            frame_gl_work(run);
        if (run->ops->acquire && !run->ops->acquire(run))
            return false;
        bool launched = frame_kernels(run);
        if ((run->ops->release && !run->ops->release(run)) || !launched)
            return false;
        if (run_is_texture(run))
            frame_gl_work(run);
        run->current = (run->current + 1) % run->count;
    }
    return true;
}

bool frame_check(struct run *run)
{
    return run_is_texture(run) ? picture_check(run) : pattern_check_all(run);
}
