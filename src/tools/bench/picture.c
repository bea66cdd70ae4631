#include "picture.h"

#include <stdlib.h>

// The locations in draw.glsl.
enum {
    UNIFORM_TOP,
    UNIFORM_STAMP,
    UNIFORM_SRGB
};

static GLsizei width_of(const struct run *run)
{
    return (GLsizei)run_dim(run, DIM_WIDTH);
}

static GLsizei height_of(const struct run *run)
{
    return (GLsizei)run_dim(run, DIM_HEIGHT);
}

static size_t tiles(GLsizei texels)
{
    return ((size_t)texels + TILE_SIZE - 1) / TILE_SIZE;
}

static GLuint make_texture(GLenum format, GLsizei width, GLsizei height)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

GLuint picture_make_texture(const struct run *run)
{
    return make_texture(run_format(run)->gl, width_of(run), height_of(run));
}

bool picture_make_canvas(struct run *run, GLsizei width, GLsizei height)
{
    run->canvas = make_texture(GL_RGBA8, width, height);
    glGenFramebuffers(1, &run->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, run->framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, run->canvas, 0);
    glDisable(GL_DITHER);
    glClear(GL_COLOR_BUFFER_BIT);
    return run_gl(run);
}

static GLuint typed_shader(struct run *run, enum shader first)
{
    return session_shader(run->session, first + run_format(run)->type, run->reason);
}

static GLuint reader_of(struct run *run)
{
    return typed_shader(run, run_dim(run, DIM_READER) ? SHADER_COMPUTE_DRAW : SHADER_DRAW);
}

bool picture_open(struct run *run)
{
    if (run->queue && !run->session->kernels[KERNEL_PAINT])
        return run_fail(run, "the CL device has no images");
    return reader_of(run) && picture_make_canvas(run, width_of(run), height_of(run));
}

static uint32_t stamp_of(uint32_t frame)
{
    uint32_t x = pattern_word(frame + 1);
    return (x ^ x >> 15) * 0x85ebca6bU;
}

uint32_t picture_next_stamp(struct run *run)
{
    return stamp_of(run->painted++);
}

static cl_kernel typed_kernel(const struct run *run, enum kernel first)
{
    return run->session->kernels[first + run_format(run)->type];
}

// Sets the arguments that painting and inspecting share.
static bool enqueue(struct run *run, cl_kernel kernel, cl_uint stamp)
{
    const cl_uint numbers[] = {(cl_uint)width_of(run), (cl_uint)height_of(run), stamp};
    const size_t local[] = {TILE_SIZE, TILE_SIZE};
    const size_t global[] = {tiles(width_of(run)) * TILE_SIZE, tiles(height_of(run)) * TILE_SIZE};
    const uint32_t *top = run_format(run)->top;
    cl_float4 step;
    for (size_t c = 0; c < 4; c++)
        step.s[c] = top[c] ? 1 / (float)top[c] : 0;
    cl_int error = clSetKernelArg(kernel, 0, sizeof(cl_mem), &run->mem[run->current]);
    for (cl_uint i = 0; i < COUNT_OF(numbers) && !error; i++)
        error = clSetKernelArg(kernel, i + 1, sizeof(cl_uint), &numbers[i]);
    return run_cl(run, "clSetKernelArg", error) &&
           run_cl(run, "clSetKernelArg", clSetKernelArg(kernel, 4, sizeof(cl_uint4), top)) &&
           run_cl(run, "clSetKernelArg", clSetKernelArg(kernel, 5, sizeof step, &step)) &&
           run_cl(
               run, "clEnqueueNDRangeKernel",
               clEnqueueNDRangeKernel(run->queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
}

bool picture_inspect(struct run *run)
{
    cl_kernel kernel = typed_kernel(run, KERNEL_INSPECT);
    cl_int error = CL_SUCCESS;
    if (!run->findings)
        run->findings = clCreateBuffer(run->session->context, CL_MEM_COPY_HOST_PTR,
                                       sizeof(cl_uint2), &(cl_uint2){0}, &error);
    run->inspected++;
    return run_cl(run, "clCreateBuffer", error) &&
           run_cl(run, "clSetKernelArg", clSetKernelArg(kernel, 6, sizeof(cl_uint), &run->moved)) &&
           run_cl(run, "clSetKernelArg",
                  clSetKernelArg(kernel, 7, sizeof(cl_mem), &run->findings)) &&
           enqueue(run, kernel, stamp_of(run->painted - 1));
}

bool picture_paint_in_cl(struct run *run)
{
    if (run_dim(run, DIM_ACCESS) && run->painted && !picture_inspect(run))
        return false;
    run->moved = 0;
    return enqueue(run, typed_kernel(run, KERNEL_PAINT), picture_next_stamp(run));
}

static void use_shader(const struct run *run, GLuint program, uint32_t stamp)
{
    glUseProgram(program);
    glUniform4uiv(UNIFORM_TOP, 1, run_format(run)->top);
    glUniform1ui(UNIFORM_STAMP, stamp);
}

static void dispatch(const struct run *run)
{
    glDispatchCompute((GLuint)tiles(width_of(run)), (GLuint)tiles(height_of(run)), 1);
}

bool picture_paint_in_gl(struct run *run)
{
    GLuint program = typed_shader(run, SHADER_PAINT);
    if (!program)
        return false;
    use_shader(run, program, picture_next_stamp(run));
    glBindImageTexture(0, run->gl[run->current], 0, GL_FALSE, 0, GL_WRITE_ONLY,
                       run_format(run)->gl);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    dispatch(run);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    return true;
}

static void draw_by_triangle(const struct run *run)
{
    glBindFramebuffer(GL_FRAMEBUFFER, run->framebuffer);
    glViewport(0, 0, width_of(run), height_of(run));
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_XOR);
    glBindVertexArray(run->session->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_COLOR_LOGIC_OP);
}

static void draw_by_compute(const struct run *run)
{
    glBindImageTexture(0, run->canvas, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
    dispatch(run);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
}

void picture_draw(struct run *run, bool still)
{
    use_shader(run, reader_of(run), still ? stamp_of(0) ^ stamp_of(run->drawn) : 0);
    if (run_format(run)->type == TEXEL_FLOAT)
        glUniform1i(UNIFORM_SRGB, (run_format(run)->traits & FORMAT_SRGB) != 0);
    glBindTexture(GL_TEXTURE_2D, run->gl[run->current]);
    if (run_dim(run, DIM_READER))
        draw_by_compute(run);
    else
        draw_by_triangle(run);
    run->drawn++;
}

// The timed rounds would pass if CL only kept what it painted. So before one more, GL copies the
// last texel over the first.
static bool change_in_gl(struct run *run)
{
    GLuint texture = run->gl[run->current];
    run->moved = (cl_uint)(width_of(run) * height_of(run) - 1);
    if (run->moved)
        glCopyImageSubData(texture, GL_TEXTURE_2D, 0, width_of(run) - 1, height_of(run) - 1, 0,
                           texture, GL_TEXTURE_2D, 0, 0, 0, 0, 1, 1, 1);
    return run->ops->round(run);
}

static bool check_findings(struct run *run)
{
    cl_uint found[2] = {0};
    if (run->findings && !run_cl(run, "clEnqueueReadBuffer",
                                 clEnqueueReadBuffer(run->queue, run->findings, CL_TRUE, 0,
                                                     sizeof found, found, 0, NULL, NULL)))
        return false;
    if (found[0] != run->inspected)
        return run_fail(run, "wrong output: %u of %u kernels read the texture", found[0],
                        run->inspected);
    return !found[1] || run_fail(run, "wrong output: a kernel misread texel %u", found[1] - 1);
}

bool picture_check(struct run *run)
{
    if (run_dim(run, DIM_ACCESS) && run->ops->acquire && !change_in_gl(run))
        return false;
    // An even number of draws would cancel the picture and leave only the stamps.
    if (run->drawn % 2 == 0 && !run->ops->round(run))
        return false;
    uint32_t stamps = 0;
    for (uint32_t frame = 0; frame < run->drawn; frame++)
        stamps ^= stamp_of(frame);

    size_t count = (size_t)width_of(run) * (size_t)height_of(run);
    uint32_t mask = format_mask(run_format(run));
    uint32_t *pixels = cli_alloc(count, sizeof *pixels);
    glBindFramebuffer(GL_FRAMEBUFFER, run->framebuffer);
    glReadPixels(0, 0, width_of(run), height_of(run), GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, pixels);
    for (size_t i = 0; i < count; i++)
        pixels[i] ^= (stamps & mask) | (pattern_word(i) & ~mask);
    bool right = pattern_compare(run, pixels, count, 0, NO_STEPS);
    free(pixels);
    return right && check_findings(run);
}
