// What a program does without sharing: through an array on the host, both ways.
#include "frame.h"
#include "methods.h"

static cl_mem make_memory(const struct run *run, cl_int *error)
{
    cl_context context = run->session->context;
    if (!run_is_texture(run))
        return clCreateBuffer(context, CL_MEM_READ_WRITE, run->bytes, NULL, error);
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc image = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = run_dim(run, DIM_WIDTH),
                           .image_height = run_dim(run, DIM_HEIGHT)};
    return clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &image, NULL, error);
}

static bool naive_open(struct run *run)
{
    if (!run_use_cl(run) || !frame_open_with_objects(run))
        return false;
    run->state = cli_alloc(run->count, run->bytes);
    run->owns_mem = true;
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < run->count && !error; i++)
        run->mem[i] = make_memory(run, &error);
    return run_cl(run, "creating CL memory", error);
}

static char *host_copy(const struct run *run, size_t object)
{
    return (char *)run->state + object * run->bytes;
}

static bool naive_acquire(struct run *run)
{
    // The kernel overwrites a texture, so nothing has to go to CL.
    if (run_is_texture(run))
        return true;
    cl_int error = CL_SUCCESS;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    for (size_t i = 0; i < run->count && !error; i++) {
        glBindBuffer(GL_COPY_READ_BUFFER, run->gl[i]);
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)run->bytes, host_copy(run, i));
        error = clEnqueueWriteBuffer(run->queue, run->mem[i], CL_FALSE, 0, run->bytes,
                                     host_copy(run, i), 0, NULL, NULL);
    }
    return run_cl(run, "clEnqueueWriteBuffer", error);
}

static bool release_texture(struct run *run)
{
    size_t origin[3] = {0};
    size_t region[3] = {run_dim(run, DIM_WIDTH), run_dim(run, DIM_HEIGHT), 1};
    cl_int error = clEnqueueReadImage(run->queue, run->mem[0], CL_TRUE, origin, region, 0, 0,
                                      run->state, 0, NULL, NULL);
    glBindTexture(GL_TEXTURE_2D, run->gl[0]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)region[0], (GLsizei)region[1], GL_RGBA,
                    GL_UNSIGNED_BYTE, run->state);
    return run_cl(run, "clEnqueueReadImage", error);
}

static bool naive_release(struct run *run)
{
    if (run_is_texture(run))
        return release_texture(run);
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < run->count && !error; i++)
        error = clEnqueueReadBuffer(run->queue, run->mem[i], i + 1 == run->count, 0, run->bytes,
                                    host_copy(run, i), 0, NULL, NULL);
    for (size_t i = 0; i < run->count && !error; i++) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, run->gl[i]);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)run->bytes, host_copy(run, i));
    }
    return run_cl(run, "clEnqueueReadBuffer", error);
}

const struct method_ops naive_copy_ops = {
    .open = naive_open,
    .round = frame_round,
    .acquire = naive_acquire,
    .launch = frame_launch_cl,
    .release = naive_release,
    .check = frame_check,
};
