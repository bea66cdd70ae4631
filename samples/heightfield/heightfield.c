// Waves in a ring of buffers: CL fills one slot while GL draws an earlier one.
//
// The simulation's own state stays in plain buffers, and a slot gets only what GL draws. The peak
// is reduced into the slot too, where the shader reads it. A readback brings it to the title.
#include "heightfield.h"

#include "water.glsl.h"
#include "wave.cl.h"
#include "wave.comp.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    RING_DEPTH = 4,
    READBACK_DEPTH = 512,
    STRIP = 2 * SIDE + 1
};

static clgl_ring *ring;
static bool holds_slot;
static clgl_object *surface; // the slot being drawn; the gl back end has just this one buffer
static cl_mem cl_cells[2];
static GLuint gl_cells[2], grid;
static unsigned simulated; // frames; the ring keeps this ahead of app.frame
static clgl_readback *readback;
static struct program *wave, *water;

static void create_grid(void)
{
    GLuint *indices = allocate(STRIP * (SIDE - 1), sizeof *indices), *next = indices;
    for (GLuint y = 0; y < SIDE - 1; y++) {
        for (GLuint i = 0; i < 2 * SIDE; i++)
            *next++ = (y + i % 2) * SIDE + i / 2;
        *next++ = CELLS;
    }
    glGenVertexArrays(1, &grid);
    glBindVertexArray(grid);
    create_gl_buffer(GL_ELEMENT_ARRAY_BUFFER, STRIP * (SIDE - 1) * sizeof *indices, indices);
    glPrimitiveRestartIndex(CELLS);
    glEnable(GL_PRIMITIVE_RESTART);
    free(indices);
}

static void start(void)
{
    if (app.use_cl) {
        clgl_ring_desc desc = {
            .object.size = sizeof(struct surface),
            .depth = RING_DEPTH,
            .access = CLGL_OVERWRITE,
        };
        check(clgl_create_ring(app.bridge, &desc, &ring));
        for (int i = 0; i < 2; i++)
            cl_cells[i] = create_cl_buffer(CELLS * sizeof(struct cell), NULL);
        wave = load_program("heightfield/wave.cl", wave_cl);
    } else {
        check(clgl_create_buffer(app.bridge, sizeof(struct surface), NULL, &surface));
        for (int i = 0; i < 2; i++)
            gl_cells[i] = create_gl_buffer(GL_ARRAY_BUFFER, CELLS * sizeof(struct cell), NULL);
        wave = load_program("heightfield/wave.comp", wave_comp);
    }
    check(clgl_create_readback(app.bridge, sizeof(float), READBACK_DEPTH, &readback));
    water = load_program("heightfield/water.glsl", water_glsl);
    create_grid();
    app.camera = (struct camera){{0, 0, 0.08f}, 0.88f, 0.5f, .pitch = 0.62f};
    start_witness(sizeof(struct surface));
}

// Runs on whichever side has the buffer, so it adds no switch.
static void reduce_peak(clgl_object *buffer)
{
    clgl_reduce_desc desc = {
        .op = CLGL_REDUCE_MAX,
        .type = CLGL_SCALAR_FLOAT,
        .input = buffer,
        .offset = offsetof(struct surface, cells[0].amplitude),
        .count = CELLS,
        .stride = 2 * sizeof(float),
        .output = buffer,
        .output_offset = offsetof(struct surface, peak),
    };
    check(clgl_reduce(app.bridge, &desc));
}

static struct input next_drip(void)
{
    struct input drip = drip_at(simulated);
    record_input(simulated++, drip);
    return drip;
}

static void fill_slot(void)
{
    clgl_slot slot;
    struct input drip = next_drip();
    check(clgl_ring_begin_fill(ring, 0, &slot));
    cl_mem shown = clgl_mem(slot.object);
    for (int i = 0; i < SUBSTEPS; i++) {
        struct argument arguments[] = {ARG(cl_cells[i % 2]), ARG(cl_cells[!(i % 2)]), ARG(shown),
                                       ARG(drip)};
        launch(wave, SIDE, SIDE, arguments, COUNT(arguments));
    }
    reduce_peak(slot.object);
    check(clgl_ring_end_fill(ring));
}

// The slot is held until the next step, so that a paused window can draw it again.
static void step_cl(void)
{
    clgl_slot slot;
    if (holds_slot)
        check(clgl_ring_end_draw(ring));
    fill_slot();
    check(clgl_ring_begin_draw(ring, 0, &slot));
    holds_slot = true;
    app.shared = surface = slot.object;
}

static void step_gl(void)
{
    struct input drip = next_drip();
    use_program(wave);
    glUniform4f(uniform("drip"), drip.x, drip.y, drip.z, drip.w);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, clgl_gl_name(surface));
    for (int i = 0; i < SUBSTEPS; i++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, gl_cells[i % 2]);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, gl_cells[!(i % 2)]);
        dispatch(wave, SIDE, SIDE);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    }
    reduce_peak(surface);
}

static void take_peaks(void)
{
    clgl_readback_result result;
    clgl_status status;
    while ((status = clgl_readback_take(readback, 0, &result)) == CLGL_OK) {
        float peak = *(const float *)result.data;
        snprintf(app.status, sizeof app.status, "peak %.4f", (double)peak);
        if (app.verify)
            note_peak((unsigned)result.frame, peak);
    }
    if (status != CLGL_NOT_READY)
        check(status);
}

// If the readback is full, the title goes without this frame's peak rather than wait for it.
static void request_peak(void)
{
    take_peaks();
    clgl_status status = clgl_readback_request(readback, surface, offsetof(struct surface, peak),
                                               sizeof(float), app.frame);
    if (status != CLGL_ERROR_FULL)
        check(status);
}

static void step(void)
{
    if (app.use_cl)
        step_cl();
    else
        step_gl();
    request_peak();
}

static void restart_ring(const struct cell *cells)
{
    clgl_slot slot;
    if (holds_slot)
        check(clgl_ring_end_draw(ring));
    holds_slot = false;
    while (clgl_ring_begin_draw(ring, 0, &slot) == CLGL_OK)
        check(clgl_ring_end_draw(ring));
    check_cl(clEnqueueWriteBuffer(clgl_queue(app.bridge), cl_cells[0], CL_TRUE, 0,
                                  CELLS * sizeof *cells, cells, 0, NULL, NULL),
             "clEnqueueWriteBuffer");
    // The slots filled ahead are what lets the two sides overlap.
    for (int i = 0; i < RING_DEPTH - 1; i++)
        fill_slot();
}

static void reset(void)
{
    struct cell *cells = allocate(CELLS, sizeof *cells);
    first_ripples(cells);
    simulated = 0;
    if (app.use_cl)
        restart_ring(cells);
    else
        write_buffer(gl_cells[0], CELLS * sizeof *cells, cells);
    free(cells);
    glFinish();
    take_peaks(); // those of the run before
}

static void draw(void)
{
    use_program(water);
    bind_buffer_texture(clgl_gl_name(surface), GL_R32F);
    glBindVertexArray(grid);
    glDrawElements(GL_TRIANGLE_STRIP, STRIP * (SIDE - 1), GL_UNSIGNED_INT, NULL);
}

static void witness(void)
{
    witness_buffer(clgl_gl_name(surface), 0);
}

static void stop(void)
{
    for (int i = 0; i < 2 && app.use_cl; i++)
        clReleaseMemObject(cl_cells[i]);
}

int main(int argc, char **argv)
{
    static const struct sample sample = {
        .name = "clgl-heightfield",
        .about = "Waves in a ring of buffers, coloured by a maximum that is reduced on the GPU.",
        .mouse = "makes waves",
        .headless_frames = 20,
        .solid = true,
        .start = start,
        .reset = reset,
        .step = step,
        .draw = draw,
        .witness = witness,
        .verify = verify_waves,
        .report = take_peaks,
        .stop = stop,
    };
    return run_sample(&sample, argc, argv);
}
