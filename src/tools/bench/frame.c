#include "frame.h"

#include <stdlib.h>

static GLuint make_texture(GLsizei width, GLsizei height)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return texture;
}

static enum shader reader_of(const struct run *run)
{
    return run_dim(run, DIM_READER) ? SHADER_COMPUTE_DRAW : SHADER_DRAW;
}

static size_t round_up(uint64_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

bool frame_make_canvas(struct run *run, GLsizei width, GLsizei height)
{
    run->canvas = make_texture(width, height);
    glGenFramebuffers(1, &run->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, run->framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, run->canvas, 0);
    glDisable(GL_DITHER);
    glClear(GL_COLOR_BUFFER_BIT);
    return run_gl(run);
}

bool frame_open(struct run *run)
{
    if (!run_is_texture(run))
        return session_shader(run->session, SHADER_GL_STEP, run->reason) != 0;
    if (run->queue && !run->session->kernels[KERNEL_PAINT])
        return run_fail(run, "the CL device has no images");
    return session_shader(run->session, reader_of(run), run->reason) &&
           frame_make_canvas(run, (GLsizei)run_dim(run, DIM_WIDTH),
                             (GLsizei)run_dim(run, DIM_HEIGHT));
}

bool frame_open_with_objects(struct run *run)
{
    bool good = frame_open(run);
    run->owns_gl = true;
    for (size_t i = 0; i < run->count && good; i++) {
        if (run_is_texture(run))
            run->gl[i] =
                make_texture((GLsizei)run_dim(run, DIM_WIDTH), (GLsizei)run_dim(run, DIM_HEIGHT));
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

static void draw_by_triangle(const struct run *run)
{
    glBindFramebuffer(GL_FRAMEBUFFER, run->framebuffer);
    glViewport(0, 0, (GLsizei)run_dim(run, DIM_WIDTH), (GLsizei)run_dim(run, DIM_HEIGHT));
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_XOR);
    glBindVertexArray(run->session->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_COLOR_LOGIC_OP);
}

static void draw_by_compute(const struct run *run)
{
    glBindImageTexture(0, run->canvas, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
    glDispatchCompute((GLuint)(round_up(run_dim(run, DIM_WIDTH), TILE_SIZE) / TILE_SIZE),
                      (GLuint)(round_up(run_dim(run, DIM_HEIGHT), TILE_SIZE) / TILE_SIZE), 1);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
}

// Draws are combined by exclusive or, so that the canvas remembers one stale frame for good.
static void draw(struct run *run)
{
    glUseProgram(run->session->shaders[reader_of(run)]);
    glBindTexture(GL_TEXTURE_2D, run->gl[run->current]);
    if (reader_of(run) == SHADER_DRAW)
        draw_by_triangle(run);
    else
        draw_by_compute(run);
    run->drawn++;
}

void frame_gl_work(struct run *run)
{
    if (run_is_texture(run)) {
        draw(run);
        return;
    }
    GLuint program = run->session->shaders[SHADER_GL_STEP];
    frame_dispatch(run, program, program);
    run->steps[run->current] = affine_then(run->steps[run->current], GL_AFFINE);
}

static uint32_t stamp_of(uint32_t frame)
{
    uint32_t x = pattern_word(frame + 1);
    return (x ^ x >> 15) * 0x85ebca6bU;
}

uint32_t frame_next_stamp(struct run *run)
{
    return stamp_of(run->painted++);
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

static bool paint(struct run *run)
{
    cl_kernel kernel = run->session->kernels[KERNEL_PAINT];
    cl_uint numbers[] = {(cl_uint)run_dim(run, DIM_WIDTH), (cl_uint)run_dim(run, DIM_HEIGHT),
                         frame_next_stamp(run)};
    size_t local[] = {TILE_SIZE, TILE_SIZE};
    size_t global[] = {round_up(numbers[0], TILE_SIZE), round_up(numbers[1], TILE_SIZE)};
    return set_arguments(run, kernel, numbers, 3) &&
           run_cl(
               run, "clEnqueueNDRangeKernel",
               clEnqueueNDRangeKernel(run->queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
}

bool frame_launch_cl(struct run *run)
{
    if (run_is_texture(run))
        return paint(run);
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

bool frame_check_canvas(struct run *run)
{
    // An even number of draws would cancel the picture and leave only the stamps.
    if (run->drawn % 2 == 0 && !run->ops->round(run))
        return false;
    uint32_t stamps = 0;
    for (uint32_t frame = 0; frame < run->drawn; frame++)
        stamps ^= stamp_of(frame);

    size_t count = run->bytes / 4;
    uint32_t *pixels = cli_alloc(count, sizeof *pixels);
    glBindFramebuffer(GL_FRAMEBUFFER, run->framebuffer);
    glReadPixels(0, 0, (GLsizei)run_dim(run, DIM_WIDTH), (GLsizei)run_dim(run, DIM_HEIGHT), GL_RGBA,
                 GL_UNSIGNED_INT_8_8_8_8_REV, pixels);
    for (size_t i = 0; i < count; i++)
        pixels[i] ^= stamps;
    bool right = pattern_compare(run, pixels, count, 0, NO_STEPS);
    free(pixels);
    return right;
}

bool frame_check(struct run *run)
{
    return run_is_texture(run) ? frame_check_canvas(run) : pattern_check_all(run);
}
