// A particle for each pixel of a picture. A kernel moves them in the buffer that GL draws.
#include "particles.h"

#include "develop.glsl.h"
#include "splat.glsl.h"
#include "stir.cl.h"
#include "stir.comp.h"

#include <stdlib.h>

enum {
    WEATHER_FRAMES = 1500
}; // after which the wind repeats

static const char *path;
static struct image image;
static clgl_object *particles;
static struct program *stir, *splat, *develop;
static GLuint vertices, sums, sums_framebuffer;
static int sums_width, sums_height;

static void load(void)
{
    image = path ? load_image(path) : paint_sunset();
}

static void start(void)
{
    size_t count = pixel_count(&image);
    check(clgl_create_buffer(app.bridge, count * sizeof(struct particle), NULL, &particles));
    stir = app.use_cl ? load_program("particles/stir.cl", stir_cl)
                      : load_program("particles/stir.comp", stir_comp);
    splat = load_program("particles/splat.glsl", splat_glsl);
    develop = load_program("particles/develop.glsl", develop_glsl);

    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glBindBuffer(GL_ARRAY_BUFFER, clgl_gl_name(particles));
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    create_gl_buffer(GL_ARRAY_BUFFER, count * sizeof *image.pixels, image.pixels);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    glEnableVertexAttribArray(1);
    glGenTextures(1, &sums);
    glGenFramebuffers(1, &sums_framebuffer);

    app.shared = particles;
    app.camera.half_width = 0.67f * spacing_of(&image) * (float)image.width;
    app.camera.half_height = 0.67f * spacing_of(&image) * (float)image.height;
    start_witness((size_t)image.width * sizeof(struct particle));
}

static void reset(void)
{
    void *at_home = allocate(clgl_size(particles), 1);
    write_buffer(clgl_gl_name(particles), clgl_size(particles), at_home);
    free(at_home);
}

static void step_cl(struct input now)
{
    clgl_use use = {.object = particles, .access = CLGL_READ_WRITE};
    cl_mem mem = clgl_mem(particles);
    cl_int2 size = {{image.width, image.height}};
    float spacing = spacing_of(&image);
    struct argument arguments[] = {ARG(mem), ARG(size), ARG(spacing), ARG(now)};

    check(clgl_acquire(app.bridge, &use, 1));
    launch(stir, (size_t)image.width, (size_t)image.height, arguments, COUNT(arguments));
    check(clgl_release(app.bridge, &use, 1));
}

static void step_gl(struct input now)
{
    use_program(stir);
    glUniform2i(uniform("size"), image.width, image.height);
    glUniform1f(uniform("spacing"), spacing_of(&image));
    glUniform4f(uniform("now"), now.x, now.y, now.z, now.w);

    // A storage block may end at 128 MiB, so a large picture goes in bands. A multiple of 16 rows
    // keeps each band aligned to 256 bytes.
    GLsizeiptr row_bytes = image.width * (GLsizeiptr)sizeof(struct particle);
    int band = (int)((128 << 20) / row_bytes / 16 * 16);
    for (int row = 0; row < image.height; row += band) {
        int rows = image.height - row < band ? image.height - row : band;
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, clgl_gl_name(particles), row * row_bytes,
                          rows * row_bytes);
        glUniform1i(uniform("first_row"), row);
        dispatch(stir, (size_t)image.width, (size_t)rows);
    }
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
}

static void step(void)
{
    vec3 at = {0};
    bool pushing = app.pointer.inside && pointer_on_plane(at, (vec3){0, 0, 1}, &at);
    float strength = app.pointer.down ? 240 : 60;
    struct input now = {at.x, at.y, pushing ? strength : 0,
                        (float)((app.frame + WEATHER_FRAMES - 60) % WEATHER_FRAMES) /
                            WEATHER_FRAMES};
    record_input(app.frame, now);
    if (app.use_cl)
        step_cl(now);
    else
        step_gl(now);
}

static void bind_sums(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, sums_framebuffer);
    glBindTexture(GL_TEXTURE_2D, sums);
    if (sums_width == app.width && sums_height == app.height)
        return;
    sums_width = app.width;
    sums_height = app.height;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, app.width, app.height, 0, GL_RGBA, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, sums, 0);
}

static void draw(void)
{
    bind_sums();
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    use_program(splat);
    glUniform2i(uniform("size"), image.width, image.height);
    glUniform1f(uniform("spacing"), spacing_of(&image));
    glBindVertexArray(vertices);
    glDrawArrays(GL_POINTS, 0, (GLsizei)pixel_count(&image));
    glDisable(GL_BLEND);

    bind_canvas();
    use_program(develop);
    draw_whole_screen();
}

static void witness(void)
{
    witness_buffer(clgl_gl_name(particles),
                   (size_t)witnessed_row(&image) * (size_t)image.width * sizeof(struct particle));
}

static void verify(void)
{
    struct particle *seen = read_buffer(clgl_gl_name(particles), clgl_size(particles));
    verify_particles(&image, seen);
    free(seen);
}

static void stop(void)
{
    free(image.pixels);
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {{"--image", "FILE", IMAGE_HELP, .text = &path}, {0}};
    static const struct sample sample = {
        .name = "clgl-particles",
        .about = "A particle for each pixel of a picture, stirred by the wind and the pointer.",
        .mouse = "pushes harder",
        .flags = flags,
        .headless_frames = 90,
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
