#include "run.h"

#include "methods/methods.h"
#include "worker.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double clock_us(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

double now_us(void)
{
    return clock_us(CLOCK_MONOTONIC);
}

bool run_fail(struct run *run, const char *format, ...)
{
    if (!run->reason[0]) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(run->reason, sizeof run->reason, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool run_cl(struct run *run, const char *call, cl_int error)
{
    return error == CL_SUCCESS || run_fail(run, "%s gave error %d", call, error);
}

bool run_clgl(struct run *run, clgl_status status)
{
    return status == CLGL_OK || run_fail(run, "%s", clgl_last_error());
}

bool run_gl(struct run *run)
{
    GLenum error = glGetError();
    return error == GL_NO_ERROR || run_fail(run, "OpenGL gave error 0x%04x", error);
}

bool run_fits_a_shader(struct run *run)
{
    return run->desc.chain.laps < 65535 ||
           !strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") ||
           run_fail(run, "llvmpipe ends a shader's loops before a kernel this long is done");
}

bool run_use_cl(struct run *run)
{
    run->queue = run->session->queue;
    return run->queue || run_fail(run, "%s", run->session->no_cl);
}

// clgl_create's message tells the reader to stop forcing the method, but here nobody asked for
// that.
static const char *plain_reason(struct run *run, const char *fallback)
{
    const char *reason = NULL;
    clgl_bridge *bridge = session_bridge(run->session, CLGL_ROUTE_AUTO, CLGL_SYNC_AUTO, 0, &reason);
    reason = NULL;
    if (bridge && run->method->route)
        clgl_check_method(bridge, run->method->route, run->method->sync, &reason);
    return reason && *reason ? reason : fallback;
}

clgl_bridge *run_use_bridge(struct run *run, uint32_t flags)
{
    const char *reason = NULL;
    flags |= run_dim(run, DIM_WAITS) ? CLGL_SLEEP_IN_WAITS : 0;
    clgl_bridge *bridge =
        session_bridge(run->session, run->method->route, run->method->sync, flags, &reason);
    if (!bridge) {
        // Making another bridge may move the text.
        char message[REASON_SIZE];
        cli_copy_text(message, sizeof message, reason);
        run_fail(run, "%s", plain_reason(run, message));
    }
    run->bridge = bridge;
    run->queue = clgl_queue(bridge);
    return bridge;
}

static void start(struct run *run, struct session *session, const struct run_desc *desc)
{
    *run = (struct run){.session = session, .desc = *desc, .method = &methods[desc->method]};
    snprintf(run->name, sizeof run->name, "%s", run->method->name);
}

bool run_open_here(struct run *run, struct session *session, const struct run_desc *desc)
{
    start(run, session, desc);
    run->ops = run_dim(run, DIM_RING) > 1 ? &ring_ops : run->method->ops;
    run->bytes = run_dim(run, DIM_BYTES);
    run->count = run_dim(run, DIM_OBJECTS) * run_dim(run, DIM_RING);
    run->gl = cli_alloc(run->count, sizeof *run->gl);
    run->mem = cli_alloc(run->count, sizeof *run->mem);
    run->steps = cli_alloc(run->count, sizeof *run->steps);
    for (size_t i = 0; i < run->count; i++)
        run->steps[i] = NO_STEPS;
    bool opened = run->ops->open(run);
    return run_gl(run) && opened;
}

bool run_open(struct run *run, struct session *session, const struct run_desc *desc)
{
    // The environment decides on layers and tracing for a whole process, and a session has one
    // device.
    const struct method *method = &methods[desc->method];
    if (!method->through_layer && !method->on_inline && !desc->config.dim[DIM_TRACE])
        return run_open_here(run, session, desc);
    start(run, session, desc);
    return worker_open(run);
}

// The application's own work, which keeps the thread busy.
static void work_on_cpu(double duration_us)
{
    double end = now_us() + duration_us;
    while (now_us() < end)
        continue;
}

static bool finish_both_sides(struct run *run)
{
    bool drained = !run->ops->drain || run->ops->drain(run);
    // With no work of GL's to wait for, that could still make the GPU change context.
    if (run->desc.workload != WORK_KERNELS)
        glFinish();
    return (!run->queue || run_cl(run, "clFinish", clFinish(run->queue))) && drained;
}

static double per_round_less(double total, uint32_t rounds, double own)
{
    return total / rounds > own ? total / rounds - own : 0;
}

static double host_waits(const struct run *run)
{
    clgl_stats stats;
    if (!run->bridge || clgl_get_stats(run->bridge, &stats) != CLGL_OK)
        return NAN;
    return (double)stats.host_waits;
}

static double resident_kib(void)
{
    char line[256] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    const char *field = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file)
        fclose(file);
    return field ? strtod(field, NULL) * (double)sysconf(_SC_PAGESIZE) / 1024 : NAN;
}

bool run_batch(struct run *run, uint32_t rounds, struct sample *sample)
{
    if (run->worker)
        return worker_batch(run, rounds, sample);
    double work_us = (double)run_dim(run, DIM_CPU_US);
    bool good = !run->ops->lead_in || run->ops->lead_in(run);
    double waits_before = host_waits(run);
    double cpu_start = clock_us(CLOCK_PROCESS_CPUTIME_ID);
    double start_us = now_us();
    for (uint32_t i = 0; i < rounds && good; i++) {
        if (work_us > 0)
            work_on_cpu(work_us);
        good = run->ops->round(run);
    }
    // The last wait is the benchmark's own, so it counts as neither held nor burnt.
    sample->held_us = per_round_less(now_us() - start_us, rounds, work_us);
    sample->cpu_us =
        per_round_less(clock_us(CLOCK_PROCESS_CPUTIME_ID) - cpu_start, rounds, work_us);
    sample->host_waits = (host_waits(run) - waits_before) / rounds;
    good = finish_both_sides(run) && good;
    sample->round_us = (now_us() - start_us) / rounds;
    sample->resident_kib = run_dim(run, DIM_SOAK) ? resident_kib() : NAN;
    sample->create_us = run->session->create_us;
    sample->build_us = run->session->build_us;
    return run_gl(run) && good;
}

bool run_check(struct run *run)
{
    if (run->worker)
        return worker_check(run);
    bool right = run->ops->check(run);
    return run_gl(run) && right;
}

void run_close(struct run *run)
{
    if (run->worker)
        worker_close(run);
    if (!run->ops)
        return;
    glFinish();
    if (run->queue)
        clFinish(run->queue);
    if (run->ops->close)
        run->ops->close(run);
    for (size_t i = 0; i < run->count && run->owns_mem; i++) {
        if (run->mem[i])
            clReleaseMemObject(run->mem[i]);
    }
    if (run->findings)
        clReleaseMemObject(run->findings);
    if (run->owns_gl)
        (run_is_texture(run) ? glDeleteTextures : glDeleteBuffers)((GLsizei)run->count, run->gl);
    glDeleteFramebuffers(1, &run->framebuffer);
    glDeleteTextures(1, &run->canvas);
    // An error left here would be blamed on the next run.
    run_gl(run);
    free(run->state);
    free(run->gl);
    free(run->mem);
    free(run->steps);
    run->ops = NULL;
}
