// The frame loop, and what it reports.
#include "internal.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

struct app app;

static const struct sample *sample;
static struct options options;
static volatile sig_atomic_t interrupted;

// One part of a step, over the steps whose time the library knew.
struct total {
    double milliseconds, steps;
};

// Totals since the run began. Time spent paused, resetting or compiling is left out.
struct progress {
    unsigned frames;
    double seconds;
    uint64_t timed_steps;
    struct total work, switching, copies;
};

static void add_time(struct total *total, uint64_t nanoseconds, uint64_t steps)
{
    if (nanoseconds == CLGL_UNKNOWN_TIME)
        return;
    total->milliseconds += (double)nanoseconds * 1e-6 * (double)steps;
    total->steps += (double)steps;
}

static void take_times(struct progress *run)
{
    clgl_times times;
    clgl_status status = clgl_take_times(app.bridge, &times);
    if (status == CLGL_NOT_READY)
        return;
    check(status);
    run->timed_steps += times.frames;
    add_time(&run->work, app.use_cl ? times.kernel_ns : times.gl_ns, times.frames);
    add_time(&run->switching, times.switch_ns, times.frames);
    add_time(&run->copies, times.copy_ns, times.frames);
}

struct figure {
    char text[32];
};

static struct figure mean(struct total from, struct total to)
{
    struct figure figure = {"unknown"};
    if (to.steps > from.steps)
        snprintf(figure.text, sizeof figure.text, "%.3f ms",
                 (to.milliseconds - from.milliseconds) / (to.steps - from.steps));
    return figure;
}

static void describe_method(char *text, size_t size)
{
    clgl_sync to_cl = clgl_object_sync(app.shared, CLGL_TO_CL);
    clgl_sync to_gl = clgl_object_sync(app.shared, CLGL_TO_GL);
    if (app.use_cl)
        snprintf(text, size, "backend cl, route %s, sync %s%s%s",
                 clgl_route_name(clgl_object_route(app.shared)), clgl_sync_name(to_cl),
                 to_gl == to_cl ? "" : "+", to_gl == to_cl ? "" : clgl_sync_name(to_gl));
    else
        snprintf(text, size, "backend gl, route none, sync none");
}

// Gives the means between two points of the run.
static void describe(char *text, size_t size, struct progress from, struct progress to)
{
    char method[96];
    describe_method(method, sizeof method);
    if (sample->report)
        sample->report();
    double frames = fmax(to.frames - from.frames, 1);
    snprintf(text, size, "%s: %s, frame %.3f ms, step %s, switch %s, copies %s%s%s", sample->name,
             method, (to.seconds - from.seconds) / frames * 1e3, mean(from.work, to.work).text,
             mean(from.switching, to.switching).text, mean(from.copies, to.copies).text,
             app.status[0] ? ", " : "", app.status);
}

static void update_title(struct progress now, bool paused)
{
    static struct progress from, to;
    if (now.timed_steps != to.timed_steps && now.frames != to.frames) {
        from = to;
        to = now;
    }
    char text[400], title[420];
    describe(text, sizeof text, from, to);
    snprintf(title, sizeof title, "%s%s", text, paused ? " (paused)" : "");
    set_window_title(title);
}

static void print_summary(struct progress run)
{
    clgl_stats stats;
    char text[400];
    check(clgl_get_stats(app.bridge, &stats));
    describe(text, sizeof text, (struct progress){0}, run);
    printf("%s, %u frames, host copy %" PRIu64 " bytes, host waits %" PRIu64 "\n", text, run.frames,
           stats.host_copy_bytes, stats.host_waits);
    fflush(stdout);
}

static void reset(void)
{
    app.frame = 0;
    app.wants_reset = false;
    sample->reset();
}

static void step(void)
{
    if (sample->prepare)
        sample->prepare();
    check(clgl_begin_timing(app.bridge));
    sample->step();
    check(clgl_end_timing(app.bridge));
    if (app.verify)
        sample->witness();
    app.frame++;
}

static void draw(bool raster)
{
    if (!raster && app.headless)
        return;
    begin_canvas(sample->solid, raster);
    if (raster)
        sample->draw();
    resolve_canvas();
}

// Drivers compile and allocate at first use, which is no part of a frame's time.
static void warm_up(void)
{
    reset();
    step();
    draw(!options.no_raster);
    reset();
    finish_all();
    take_times(&(struct progress){0});
    clgl_reset_stats(app.bridge);
}

static void on_interrupt(int signal)
{
    interrupted = signal;
}

static struct progress run_frames(void)
{
    // The first Ctrl-C ends the run as Esc does, with its summary. The second ends the process.
    struct sigaction action = {.sa_handler = on_interrupt,
                               .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);

    struct progress run = {0};
    double next_look = 0;
    bool paused = false;
    while (!app.frames || run.frames < app.frames) {
        bool closed = !app.headless && !poll_window(&paused);
        if ((closed || interrupted) && run.frames)
            break;
        if (app.wants_reset)
            reset();
        if (seconds_now() >= next_look && run.frames) {
            reload_programs();
            if (!app.headless)
                update_title(run, paused);
            next_look = seconds_now() + 0.25;
        }

        double start = seconds_now();
        bool moving = !paused || app.frame == 0; // a sample has nothing to draw before a step
        if (moving)
            step();
        draw(!options.no_raster);
        if (!app.headless) {
            show_canvas();
            swap_window();
        }
        take_times(&run);
        run.frames += moving;
        run.seconds += moving ? seconds_now() - start : 0;
    }

    // The loop may be hundreds of frames ahead of the device.
    double start = seconds_now();
    finish_all();
    run.seconds += seconds_now() - start;
    take_times(&run);
    return run;
}

static void check_gl(const char *when)
{
    GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        die("GL ran out of memory %s", when);
    if (error != GL_NO_ERROR)
        die("GL reported error 0x%04x %s", error, when);
}

static struct context *open_context(void)
{
    if (!app.headless) {
        open_window(sample->name, options.system);
        return NULL;
    }
    struct context *context = context_create(&(struct context_desc){.system = options.system});
    if (!context)
        die("cannot create a GL context: %s", context_error());
    return context;
}

int run_sample(const struct sample *chosen, int argc, char **argv)
{
    sample = chosen;
    program_name = sample->name;
    options = parse_options(sample, argc, argv);
    if (sample->load)
        sample->load();

    struct context *context = open_context();
    open_bridge();
    start_programs(options.sources);
    sample->start();
    warm_up();
    check_gl("while setting up");

    print_summary(run_frames());
    if (options.screenshot) {
        if (options.no_raster || !app.headless)
            draw(true);
        save_canvas(options.screenshot);
    }
    bool right = !app.verify || run_verify(sample);
    check_gl("during the run");

    if (sample->stop)
        sample->stop();
    stop_programs();
    clgl_destroy(app.bridge);
    if (context)
        context_destroy(context);
    else
        close_window();
    return right ? 0 : 1;
}
