// A body of masses and springs. Stiff springs need small steps, so a frame has many, and they all
// share one hand-off.
#include "softbody.h"

#include "springs.cl.h"
#include "springs.comp.h"

#include <stdio.h>

static const char *path;
static bool wants_tuning;
static struct mesh mesh;
static struct lattice lattice;
static struct input hand = {.w = -1};
static struct program *springs;

// Substeps go back and forth between the shared masses and a spare buffer. There is an even number
// of them, so the result ends up in the shared one.
static clgl_object *masses;
static cl_mem cl_spare, cl_links;
static GLuint gl_spare, gl_links;

static void load(void)
{
    mesh = path ? load_mesh(path) : tie_knot();
    refine_mesh(&mesh, CELL);
    lattice = build_lattice(&mesh);
}

static void reset(void)
{
    write_buffer(clgl_gl_name(masses), clgl_size(masses), lattice.masses);
}

static void run_cl(int substeps)
{
    clgl_use use = {.object = masses, .access = CLGL_READ_WRITE};
    cl_mem buffers[] = {clgl_mem(masses), cl_spare};
    check(clgl_acquire(app.bridge, &use, 1));
    for (int i = 0; i < substeps; i++) {
        struct argument arguments[] = {ARG(buffers[i % 2]), ARG(buffers[!(i % 2)]), ARG(cl_links),
                                       ARG(lattice.count), ARG(hand)};
        launch(springs, (size_t)lattice.count, 1, arguments, COUNT(arguments));
    }
    check(clgl_release(app.bridge, &use, 1));
}

static void run_gl(int substeps)
{
    GLuint buffers[] = {clgl_gl_name(masses), gl_spare};
    use_program(springs);
    glUniform1i(uniform("count"), lattice.count);
    glUniform4f(uniform("hand"), hand.x, hand.y, hand.z, hand.w);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, gl_links);
    for (int i = 0; i < substeps; i++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffers[i % 2]);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffers[!(i % 2)]);
        dispatch(springs, (size_t)lattice.count, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

static void run(int substeps)
{
    if (app.use_cl)
        run_cl(substeps);
    else
        run_gl(substeps);
}

static void start(void)
{
    size_t size = (size_t)lattice.count * sizeof *lattice.masses;
    size_t links_size = (size_t)lattice.count * DIRECTIONS * sizeof *lattice.links;
    check(clgl_create_buffer(app.bridge, size, NULL, &masses));
    if (app.use_cl) {
        cl_spare = create_cl_buffer(size, NULL);
        cl_links = create_cl_buffer(links_size, lattice.links);
        springs = load_program("softbody/springs.cl", springs_cl);
    } else {
        gl_spare = create_gl_buffer(GL_SHADER_STORAGE_BUFFER, size, NULL);
        gl_links = create_gl_buffer(GL_SHADER_STORAGE_BUFFER, links_size, lattice.links);
        springs = load_program("softbody/springs.comp", springs_comp);
    }
    if (wants_tuning)
        tune(springs, reset, run, masses);
    start_scene(&mesh, &lattice);

    app.shared = masses;
    app.camera = (struct camera){{0, 0.66f, 0}, 0.9f, 0.92f, .yaw = -0.2f, .pitch = 0.27f};
    snprintf(app.status, sizeof app.status, "%d masses", lattice.count);
    start_witness(size);
}

static void step(void)
{
    hand = follow_hand(clgl_gl_name(masses), lattice.count);
    record_input(app.frame, hand);
    run(SUBSTEPS);
}

static void draw(void)
{
    draw_scene(clgl_gl_name(masses));
}

static void witness(void)
{
    witness_buffer(clgl_gl_name(masses), 0);
}

static void verify(void)
{
    verify_springs(&lattice);
}

static void stop(void)
{
    if (app.use_cl) {
        clReleaseMemObject(cl_spare);
        clReleaseMemObject(cl_links);
    }
    free_lattice(&lattice);
    free_mesh(&mesh);
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {
        {"--mesh", "FILE", MESH_HELP, .text = &path},
        {"--tune", NULL, "time each work-group size, then run with the best", .on = &wants_tuning},
        {0},
    };
    static const struct sample sample = {
        .name = "clgl-softbody",
        .about = "A body of masses and springs that falls, bounces and can be dragged.",
        .mouse = "drags the body",
        .flags = flags,
        .headless_frames = 30,
        .solid = true,
        .load = load,
        .start = start,
        .reset = reset,
        .step = step,
        .draw = draw,
        .witness = witness,
        .verify = verify,
        .stop = stop,
    };
    return run_sample(&sample, argc, argv);
}
