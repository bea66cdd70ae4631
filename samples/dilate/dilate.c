// Dark regions grow into their neighbours, on a shared texture.
//
// A step needs all of the step before it, and a barrier inside a kernel holds only one work-group.
// The one barrier across all groups is the end of a dispatch. So each step is a dispatch that
// reads one texture and writes the other, and all of a frame's steps share one hand-off.
#include "dilate.h"

#include "grow.cl.h"
#include "grow.comp.h"
#include "relief.glsl.h"

#include <stdio.h>
#include <stdlib.h>

static const char *path;
static unsigned steps_per_frame = 4;
static struct image image;
static clgl_object *textures[2];
static int newest; // which of them
static struct program *grow, *relief;

// What is transparent becomes white, which frees alpha to count steps.
static uint8_t over_white(uint8_t value, uint8_t alpha)
{
    return (uint8_t)(255 - ((255 - value) * alpha + 127) / 255);
}

static void load(void)
{
    image = path ? load_image(path) : scatter_seeds();
    for (struct pixel *p = image.pixels; p < image.pixels + pixel_count(&image); p++)
        *p = (struct pixel){over_white(p->r, p->a), over_white(p->g, p->a), over_white(p->b, p->a),
                            0};
}

static float half_width(void)
{
    return (float)image.width / hypotf((float)image.width, (float)image.height);
}

static float half_height(void)
{
    return half_width() * (float)image.height / (float)image.width;
}

static void start(void)
{
    for (int i = 0; i < 2; i++)
        check(clgl_create_texture(app.bridge, GL_RGBA8, (uint32_t)image.width,
                                  (uint32_t)image.height, 0, &textures[i]));
    grow = app.use_cl ? load_program("dilate/grow.cl", grow_cl)
                      : load_program("dilate/grow.comp", grow_comp);
    set_group(grow, 16, 8);
    relief = load_program("dilate/relief.glsl", relief_glsl);

    app.shared = textures[0];
    app.camera.half_width = half_width();
    app.camera.half_height = half_height();
    start_witness((size_t)image.width * sizeof(struct pixel));
}

static void bind_newest(void)
{
    glBindTexture(GL_TEXTURE_2D, clgl_gl_name(textures[newest]));
}

static void reset(void)
{
    bind_newest();
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    image.pixels);
}

static void step_cl(void)
{
    clgl_use uses[] = {
        {.object = textures[newest], .access = CLGL_READ_WRITE},
        {.object = textures[!newest], .access = CLGL_OVERWRITE},
    };
    check(clgl_acquire(app.bridge, uses, COUNT(uses)));
    for (unsigned i = 0; i < steps_per_frame; i++, newest = !newest) {
        cl_mem before = clgl_mem(textures[newest]), after = clgl_mem(textures[!newest]);
        struct argument arguments[] = {ARG(before), ARG(after)};
        // The queue is in order, so each kernel ends before the next begins.
        launch(grow, (size_t)image.width, (size_t)image.height, arguments, COUNT(arguments));
    }
    check(clgl_release(app.bridge, uses, COUNT(uses)));
}

static void step_gl(void)
{
    use_program(grow);
    for (unsigned i = 0; i < steps_per_frame; i++, newest = !newest) {
        bind_newest();
        glBindImageTexture(0, clgl_gl_name(textures[!newest]), 0, GL_FALSE, 0, GL_WRITE_ONLY,
                           GL_RGBA8);
        dispatch(grow, (size_t)image.width, (size_t)image.height);
        // GL keeps dispatches in order only when told to.
        glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    }
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
}

static double steps_so_far(void)
{
    return (double)app.frame * steps_per_frame;
}

static void step(void)
{
    if (app.use_cl)
        step_cl();
    else
        step_gl();
    // By now the darkest pixel has reached every other, so an open-ended run starts again.
    if (!app.frames && steps_so_far() > fmax(image.width, image.height))
        app.wants_reset = true;
}

static void draw(void)
{
    use_program(relief);
    glUniform2f(uniform("half_size"), half_width(), half_height());
    glUniform1f(uniform("steps"), (float)fmin(steps_so_far(), 255));
    bind_newest();
    draw_whole_screen();
}

static void witness(void)
{
    witness_row(clgl_gl_name(textures[newest]), image.height / 2);
}

static void verify(void)
{
    struct image seen = new_image(image.width, image.height);
    bind_newest();
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, seen.pixels);
    verify_dilation(&image, steps_per_frame, seen.pixels);
    free(seen.pixels);
}

static void report(void)
{
    snprintf(app.status, sizeof app.status, "%.0f dilations", steps_so_far());
}

static void stop(void)
{
    free(image.pixels);
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {
        {"--image", "FILE", IMAGE_HELP, .text = &path},
        {"--steps", "N", "in each frame's hand-off (default 4)", .number = &steps_per_frame,
         .most = 16384},
        {0},
    };
    static const struct sample sample = {
        .name = "clgl-dilate",
        .about = "Dark regions of a picture grow into their eight neighbours.",
        .flags = flags,
        .headless_frames = 6,
        .load = load,
        .start = start,
        .reset = reset,
        .step = step,
        .draw = draw,
        .witness = witness,
        .verify = verify,
        .report = report,
        .stop = stop,
    };
    return run_sample(&sample, argc, argv);
}
