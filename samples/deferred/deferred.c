// A deferred renderer whose kernels read its own attachments, in one hand-off for each frame.
//
// GL draws the depth of the towers that the last frame showed, from where the camera now is.
// Kernels make a pyramid of that depth, test every tower against it, and list those that may show
// for an indirect draw. Another meters the last picture; its sums come to the host frames later,
// and set the exposure. render.c has the drawing.
#include "deferred.h"

#include "cull.cl.h"
#include "cull.comp.h"
#include "meter.cl.h"
#include "meter.comp.h"
#include "pyramid.cl.h"
#include "pyramid.comp.h"

#include <stddef.h>
#include <stdio.h>

static bool draw_all;
static struct targets targets;
static clgl_object *hdr, *normals, *depth; // the targets, wrapped
static clgl_object *pyramid, *meter, *results;
static clgl_readback *readback;
static cl_mem towers;
static struct program *shrink, *cull, *measure;
static struct projection projection;
static float stops = NAN; // the logarithm of the light that the exposure is set for

static void share_targets(void)
{
    check(clgl_wrap_texture(app.bridge, GL_TEXTURE_2D, targets.hdr, 0, &hdr));
    check(clgl_wrap_texture(app.bridge, GL_TEXTURE_2D, targets.normals, 0, &normals));
    check(clgl_wrap_texture(app.bridge, GL_TEXTURE_2D, targets.depth, 0, &depth));
    clgl_object_desc chain = {
        .kind = CLGL_TEXTURE,
        .format = GL_R32F,
        .width = (uint32_t)level_size(targets.width, 0),
        .height = (uint32_t)level_size(targets.height, 0),
        .levels = CLGL_ALL_LEVELS,
    };
    check(clgl_create_object(app.bridge, &chain, &pyramid));
}

static void follow_window(void)
{
    if (targets.width == app.width && targets.height == app.height)
        return;
    struct targets old = targets;
    targets = create_targets();
    check(clgl_rewrap(hdr, targets.hdr));
    check(clgl_rewrap(normals, targets.normals));
    check(clgl_rewrap(depth, targets.depth));
    check(clgl_resize_texture(pyramid, (uint32_t)level_size(targets.width, 0),
                              (uint32_t)level_size(targets.height, 0), 0));
    delete_targets(old);
    start_record(targets);
    draw_scene(); // for the next step to meter
}

static const struct results *all_towers(void)
{
    static struct results all = {.summary = {TOWER_VERTICES, TOWERS}};
    for (uint32_t i = 0; i < TOWERS; i++)
        all.visible[i] = i;
    return &all;
}

static void start(void)
{
    if (!GLAD_GL_VERSION_4_3)
        die("this sample needs OpenGL 4.3, and this is %s", (const char *)glGetString(GL_VERSION));
    check(clgl_create_buffer(app.bridge, sizeof(struct results), NULL, &results));
    check(clgl_create_texture(app.bridge, GL_RG32F, METER_WIDTH, METER_HEIGHT, 0, &meter));
    check(clgl_create_readback(app.bridge, sizeof(struct summary), 0, &readback));
    start_renderer(draw_all
                       ? create_gl_buffer(GL_ARRAY_BUFFER, sizeof(struct results), all_towers())
                       : clgl_gl_name(results));
    targets = create_targets();
    share_targets();
    start_record(targets);

    if (app.use_cl) {
        towers = create_cl_buffer(TOWERS * sizeof(struct tower), city());
        shrink = load_program("deferred/pyramid.cl", pyramid_cl);
        cull = load_program("deferred/cull.cl", cull_cl);
        measure = load_program("deferred/meter.cl", meter_cl);
    } else {
        shrink = load_program("deferred/pyramid.comp", pyramid_comp);
        cull = load_program("deferred/cull.comp", cull_comp);
        measure = load_program("deferred/meter.comp", meter_comp);
    }
    set_group(shrink, 16, 8);
    app.shared = depth;
}

// Takes what has arrived, and never waits.
static void adapt(void)
{
    clgl_readback_result result;
    clgl_status status;
    while ((status = clgl_readback_take(readback, 0, &result)) == CLGL_OK) {
        const struct summary *summary = result.data;
        float wanted = summary->light / summary->weight;
        stops = isnan(stops) ? wanted : stops + 0.05f * (wanted - stops);
        snprintf(app.status, sizeof app.status, "%u of %d towers, exposure %+.2f",
                 summary->instances, TOWERS, (double)-stops);
        record_summary((unsigned)result.frame, *summary);
    }
    if (status != CLGL_NOT_READY)
        check(status);
}

static void reset(void)
{
    finish_all();
    adapt(); // to the end of the run before
    restart_record();
    app.camera = (struct camera){{0, 2.7f, 0}, 0, 7.2f, .yaw = -0.28f, .pitch = 0.1f};
    write_buffer(clgl_gl_name(results), sizeof(struct results), all_towers());
    follow_window();
    draw_scene();
}

static struct input row(vec3 axis, vec3 eye)
{
    return (struct input){axis.x, axis.y, axis.z, -dot(axis, eye)};
}

static void prepare(void)
{
    app.camera.yaw += 0.002f;
    app.camera.pitch = fmaxf(app.camera.pitch, 0); // stays above the ground
    struct view view = current_view();
    projection = (struct projection){{row(scale(view.right, view.focal_x), view.eye),
                                      row(scale(view.up, view.focal_y), view.eye),
                                      row(scale(view.back, -1), view.eye)}};
    follow_window();
    draw_occluders();
}

// The rest of a step runs on whichever side has the objects, so it adds no switch.
static void sum_and_request(void)
{
    for (uint32_t channel = 0; channel < 2; channel++) {
        clgl_reduce_desc desc = {
            .op = CLGL_REDUCE_SUM,
            .input = meter,
            .channel = channel,
            .output = results,
            .output_offset = offsetof(struct summary, light) + channel * sizeof(float),
        };
        check(clgl_reduce(app.bridge, &desc));
    }
    clgl_status status =
        clgl_readback_request(readback, results, 0, sizeof(struct summary), app.frame);
    if (status != CLGL_ERROR_FULL) // the device is far behind, so this frame goes unmetered
        check(status);
}

static void step_cl(void)
{
    clgl_use uses[] = {
        {.object = depth, .access = CLGL_READ},      {.object = hdr, .access = CLGL_READ},
        {.object = normals, .access = CLGL_READ},    {.object = pyramid, .access = CLGL_OVERWRITE},
        {.object = meter, .access = CLGL_OVERWRITE}, {.object = results, .access = CLGL_READ_WRITE},
    };
    check(clgl_acquire(app.bridge, uses, COUNT(uses)));
    cl_mem finer = clgl_mem(depth), list = clgl_mem(results);
    cl_int2 size = {{targets.width, targets.height}};
    check_cl(clEnqueueFillBuffer(clgl_queue(app.bridge), list, &(cl_uint){0}, sizeof(cl_uint),
                                 offsetof(struct summary, instances), sizeof(cl_uint), 0, NULL,
                                 NULL),
             "clEnqueueFillBuffer");
    for (cl_uint level = 0; level < clgl_level_count(pyramid); level++) {
        cl_mem image = clgl_mem(clgl_level(pyramid, level));
        struct argument pair[] = {ARG(finer), ARG(image)};
        launch(shrink, (size_t)level_size(targets.width, level),
               (size_t)level_size(targets.height, level), pair, COUNT(pair));
        struct argument arguments[] = {ARG(image),
                                       ARG(level),
                                       ARG(size),
                                       ARG(projection.rows[0]),
                                       ARG(projection.rows[1]),
                                       ARG(projection.rows[2]),
                                       ARG(towers),
                                       ARG(list)};
        launch(cull, TOWERS, 1, arguments, COUNT(arguments));
        finer = image;
    }
    cl_mem picture = clgl_mem(hdr), materials = clgl_mem(normals), readings = clgl_mem(meter);
    struct argument arguments[] = {ARG(picture), ARG(materials), ARG(readings)};
    launch(measure, METER_WIDTH, METER_HEIGHT, arguments, COUNT(arguments));
    sum_and_request();
    check(clgl_release(app.bridge, uses, COUNT(uses)));
}

static void step_gl(void)
{
    use_program(shrink);
    for (unsigned level = 0; level < clgl_level_count(pyramid); level++) {
        glBindTexture(GL_TEXTURE_2D, level ? clgl_gl_name(pyramid) : targets.depth);
        glUniform1i(uniform("level"), level ? (GLint)level - 1 : 0);
        glBindImageTexture(0, clgl_gl_name(pyramid), (GLint)level, GL_FALSE, 0, GL_WRITE_ONLY,
                           GL_R32F);
        dispatch(shrink, (size_t)level_size(targets.width, level),
                 (size_t)level_size(targets.height, level));
        glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    }

    use_program(cull);
    glUniform2i(uniform("size"), targets.width, targets.height);
    glUniform4fv(uniform("rows"), COUNT(projection.rows), (const float *)projection.rows);
    glBindTexture(GL_TEXTURE_2D, clgl_gl_name(pyramid));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, tower_buffer());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, clgl_gl_name(results));
    glClearBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, offsetof(struct summary, instances),
                         sizeof(uint32_t), GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    dispatch(cull, TOWERS, 1);

    use_program(measure);
    bind_texture(1, targets.normals);
    bind_texture(0, targets.hdr);
    glBindImageTexture(0, clgl_gl_name(meter), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RG32F);
    dispatch(measure, METER_WIDTH, METER_HEIGHT);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    sum_and_request();
}

static void step(void)
{
    adapt();
    if (app.use_cl)
        step_cl();
    else
        step_gl();
}

static void draw(void)
{
    follow_window(); // a paused window takes no step
    draw_scene();
    develop(isnan(stops) ? 1 : exp2f(-stops), clgl_gl_name(pyramid));
}

static void witness(void)
{
    record_step(projection, clgl_gl_name(pyramid), clgl_gl_name(results));
}

static void stop(void)
{
    if (towers)
        clReleaseMemObject(towers);
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {
        {"--draw-all", NULL, "draw every tower, whatever the culling finds", .on = &draw_all},
        {0},
    };
    static const struct sample sample = {
        .name = "clgl-deferred",
        .about = "A city at sunset, with occlusion culling and auto-exposure on its G-buffer.",
        .flags = flags,
        .headless_frames = 8,
        .start = start,
        .reset = reset,
        .prepare = prepare,
        .step = step,
        .draw = draw,
        .witness = witness,
        .verify = verify_steps,
        .report = adapt,
        .stop = stop,
    };
    return run_sample(&sample, argc, argv);
}
