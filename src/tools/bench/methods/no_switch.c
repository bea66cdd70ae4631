// Rounds without a switch: the kernel's step as a compute shader, the same by transform feedback,
// and the two sides' work with no hand-off between them.
#include "frame.h"
#include "methods.h"
#include "picture.h"

static GLuint kernel_shader(const struct run *run, enum shader plain)
{
    GLuint program = run->session->shaders[plain + (run->desc.chain.laps > 0)];
    if (run->desc.chain.laps)
        glProgramUniform2ui(program, 0, run->desc.chain.laps, run->desc.chain.end);
    return program;
}

static bool open_in_gl(struct run *run, enum shader plain)
{
    uint32_t laps = run->desc.chain.laps;
    return run_fits_a_shader(run) && session_shader(run->session, plain, run->reason) &&
           session_shader(run->session, plain + (laps > 0), run->reason) &&
           frame_open_with_objects(run);
}

static bool compute_open(struct run *run)
{
    return run_is_texture(run) ? frame_open_with_objects(run) : open_in_gl(run, SHADER_COMPUTE);
}

static bool compute_launch(struct run *run)
{
    if (run_is_texture(run))
        return picture_paint_in_gl(run);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    frame_dispatch(run, kernel_shader(run, SHADER_COMPUTE), run->session->shaders[SHADER_COMPUTE]);
    return true;
}

static bool storage_barrier(struct run *run)
{
    if (!run_is_texture(run))
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    return true;
}

const struct method_ops compute_ops = {
    .open = compute_open,
    .round = frame_round,
    .launch = compute_launch,
    .release = storage_barrier,
    .check = frame_check,
};

// Transform feedback cannot work in place, so the result and a spare buffer change roles.
struct feedback {
    GLuint spare, vertex_array;
};

static bool feedback_open(struct run *run)
{
    struct feedback *feedback = run->state = cli_alloc(1, sizeof *feedback);
    glGenVertexArrays(1, &feedback->vertex_array);
    glBindVertexArray(feedback->vertex_array);
    glEnableVertexAttribArray(0);
    glVertexAttribIFormat(0, 4, GL_UNSIGNED_INT, 0);
    return open_in_gl(run, SHADER_FEEDBACK) && pattern_make_gl(run, 0, &feedback->spare) &&
           picture_make_canvas(run, 1, 1);
}

static bool feedback_launch(struct run *run)
{
    struct feedback *feedback = run->state;
    GLuint source = run->gl[run->current];
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_TRANSFORM_FEEDBACK_BARRIER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, run->framebuffer);
    glUseProgram(kernel_shader(run, SHADER_FEEDBACK));
    glBindVertexArray(feedback->vertex_array);
    glBindVertexBuffer(0, source, 0, 16);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, feedback->spare);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, (GLsizei)(run->bytes / 16));
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    run->gl[run->current] = feedback->spare;
    feedback->spare = source;
    return true;
}

static void feedback_close(struct run *run)
{
    struct feedback *feedback = run->state;
    glDeleteVertexArrays(1, &feedback->vertex_array);
    glDeleteBuffers(1, &feedback->spare);
}

const struct method_ops feedback_ops = {
    .open = feedback_open,
    .round = frame_round,
    .launch = feedback_launch,
    .check = frame_check,
    .close = feedback_close,
};

// Each side has an object of its own. A batch does all of GL's steps, and then all the kernels.
struct unswitched {
    uint64_t kernels_due;
    struct affine cl_steps;
};

// clgl brings the first picture to GL's texture, and tells the format that CL's image should have.
static bool open_textures(struct run *run)
{
    clgl_use use = {.access = CLGL_OVERWRITE};
    clgl_texture_info info = {0};
    clgl_bridge *bridge = run_use_bridge(run, 0);
    bool good =
        bridge && frame_open_with_objects(run) &&
        run_clgl(run, clgl_wrap_texture(bridge, GL_TEXTURE_2D, run->gl[0], 0, &use.object)) &&
        run_clgl(run, clgl_get_texture_info(use.object, &info)) &&
        run_clgl(run, clgl_acquire(bridge, &use, 1));
    run->mem[0] = clgl_mem(use.object);
    good = good && picture_paint_in_cl(run) && run_clgl(run, clgl_release(bridge, &use, 1));
    clgl_destroy_object(use.object);
    run->mem[0] = NULL;
    run->painted = 0;
    if (!good)
        return false;

    cl_int error = CL_SUCCESS;
    cl_image_desc image = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = info.width,
                           .image_height = info.height};
    run->mem[0] = clCreateImage(run->session->context, 0, &info.cl_format, &image, NULL, &error);
    return run_cl(run, "clCreateImage", error);
}

static bool unswitched_open(struct run *run)
{
    struct unswitched *state = run->state = cli_alloc(1, sizeof *state);
    state->cl_steps = NO_STEPS;
    run->owns_mem = true;
    if (run_is_texture(run))
        return open_textures(run);
    return run_use_cl(run) && frame_open_with_objects(run) && pattern_make_cl(run, &run->mem[0]);
}

static bool unswitched_round(struct run *run)
{
    struct unswitched *state = run->state;
    for (uint64_t h = 0; h < run_dim(run, DIM_HANDOFFS); h++) {
        if (run_is_texture(run))
            picture_draw(run, true);
        else
            frame_gl_work(run);
        storage_barrier(run);
        state->kernels_due += run_dim(run, DIM_KERNELS);
    }
    return true;
}

static bool unswitched_drain(struct run *run)
{
    struct unswitched *state = run->state;
    glFinish();
    for (; state->kernels_due; state->kernels_due--) {
        if (!frame_launch_cl(run))
            return false;
        state->cl_steps = affine_then(state->cl_steps, KERNEL_AFFINE);
    }
    return true;
}

static bool unswitched_check(struct run *run)
{
    struct unswitched *state = run->state;
    if (run_is_texture(run))
        return picture_inspect(run) && picture_check(run);
    return frame_check(run) &&
           pattern_check(run, (struct place){.mem = run->mem[0]}, state->cl_steps);
}

const struct method_ops unswitched_ops = {
    .open = unswitched_open,
    .round = unswitched_round,
    .drain = unswitched_drain,
    .check = unswitched_check,
};
