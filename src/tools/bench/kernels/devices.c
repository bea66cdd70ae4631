// The methods of the case `kernels`: one kind of work on the inline device or on the vendor's
// OpenCL. Each is checked against the other, so the runs of one kind share their jobs.
#include "describe.h"
#include "job.h"
#include "kinds.h"
#include "methods/methods.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum device {
    DEVICE_VENDOR,
    DEVICE_INLINE,
    DEVICE_ONE_THREAD,
    DEVICE_COUNT
};

struct side {
    clgl_bridge *bridge; // of the inline device
    cl_command_queue queue;
    struct job job; // without a queue until its first round
    uint32_t seed;
};

struct comparison {
    struct side sides[DEVICE_COUNT];
    size_t runs;
};

static const struct kind *kind_of(const struct run *run)
{
    return &kinds[run_dim(run, DIM_KIND)];
}

static enum device own_device(const struct run *run)
{
    if (run->method->ops == &vendor_kernels_ops)
        return DEVICE_VENDOR;
    return run->method->one_thread ? DEVICE_ONE_THREAD : DEVICE_INLINE;
}

static enum device other_device(const struct run *run)
{
    return own_device(run) == DEVICE_VENDOR ? DEVICE_INLINE : DEVICE_VENDOR;
}

static struct side *side_of(const struct run *run, enum device device)
{
    return &run->session->comparison->sides[device];
}

static bool open_vendor(struct run *run, struct side *side)
{
    const struct session *session = run->session;
    if (!session->device)
        return run_fail(run, "%s", session->no_cl);
    char platform[32] = "";
    clGetPlatformInfo(cl_device_platform(session->device), CL_PLATFORM_NAME, sizeof platform,
                      platform, NULL);
    if (strcmp(platform, "clgl inline") == 0)
        return run_fail(run, "there is no other OpenCL device to set beside the inline one");
    side->queue = session->queue;
    return true;
}

// The variable would win over the parameters. It has had its say on the session's device.
static bool open_inline(struct run *run, struct side *side, uint32_t flags)
{
    unsetenv("CLGL_DEVICE");
    unsetenv("CLGL_ONE_THREAD");
    const clgl_params params = {.device_name = "inline", .flags = flags};
    if (!run_clgl(run, clgl_create(&params, &side->bridge)))
        return false;
    side->queue = clgl_queue(side->bridge);
    return true;
}

static bool open_device(struct run *run, enum device device)
{
    struct side *side = side_of(run, device);
    if (side->queue)
        return true;
    return device == DEVICE_VENDOR
               ? open_vendor(run, side)
               : open_inline(run, side, device == DEVICE_ONE_THREAD ? CLGL_ONE_THREAD : 0);
}

static bool open_run(struct run *run)
{
    struct session *session = run->session;
    if (!session->comparison)
        session->comparison = cli_alloc(1, sizeof *session->comparison);
    session->comparison->runs++;
    if (!open_device(run, DEVICE_VENDOR) || !open_device(run, own_device(run)) ||
        !open_device(run, other_device(run)))
        return false;
    run->queue = side_of(run, own_device(run))->queue;
    return true;
}

static void close_run(struct run *run)
{
    struct comparison *comparison = run->session->comparison;
    if (--comparison->runs)
        return;
    for (size_t d = 0; d < DEVICE_COUNT; d++) {
        job_close(&comparison->sides[d].job);
        clgl_destroy(comparison->sides[d].bridge);
    }
    free(comparison);
    run->session->comparison = NULL;
}

static void prepare(const struct run *run, enum device device, uint32_t seed)
{
    struct side *side = side_of(run, device);
    struct scale scale = {64, seed};
    while (scale.side < 8192 && 16 * scale.side * scale.side <= run->bytes)
        scale.side *= 2;
    job_close(&side->job);
    // Far apart as words, as bytes and as floats.
    job_open(&side->job, side->queue, device == DEVICE_VENDOR ? 0x70707070 : 0xe0e0e0e0);
    side->seed = seed;
    kind_of(run)->prepare(&side->job, scale);
}

// One that no earlier build has had, in this process or another.
static uint32_t new_seed(void)
{
    return (uint32_t)(uint64_t)now_us() * 0x9e3779b1U + (uint32_t)getpid();
}

static bool play_round(struct run *run)
{
    const enum kind_role role = kind_of(run)->role;
    struct job *job = &side_of(run, own_device(run))->job;
    if (role == ROLE_BUILD || !job->queue)
        prepare(run, own_device(run), role == ROLE_BUILD ? new_seed() : 0);
    return (job_round(job) && (role == ROLE_KERNEL || job_finish(job))) ||
           run_fail(run, "%s", job->reason);
}

// What the timed rounds left. Work in place depends on their number, so that starts again.
static uint32_t *output_of(struct run *run, enum device device, uint32_t seed)
{
    struct side *side = side_of(run, device);
    struct job *job = &side->job;
    if (!job->queue || side->seed != seed) {
        prepare(run, device, seed);
        job_round(job);
    } else if (job->memories->contents.pattern != UNWRITTEN && job_reset(job)) {
        job_round(job);
    }
    uint32_t *words = job_output(job);
    if (!words)
        run_fail(run, "on the %s device, %s", device == DEVICE_VENDOR ? "vendor's" : "inline",
                 job->reason);
    return words;
}

static bool agree(const struct agreement *agreement, uint32_t a, uint32_t b)
{
    if (agreement->reading == AS_FLOATS) {
        float x, y;
        memcpy(&x, &a, sizeof x);
        memcpy(&y, &b, sizeof y);
        return fabs((double)x - y) <= agreement->error * (1 + fabsf(fabsf(x) < fabsf(y) ? x : y));
    }
    for (int shift = 0; shift < 32 && a != b; shift += 8) {
        if (abs((int)(a >> shift & 255) - (int)(b >> shift & 255)) > agreement->error)
            return false;
    }
    return true;
}

static bool compare(struct run *run, const uint32_t *own, const uint32_t *other, size_t count)
{
    const struct agreement *agreement = &kind_of(run)->agreement;
    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < count; i++) {
        if (!agree(agreement, own[i], other[i]) && !wrong++)
            first = i;
    }
    return (double)wrong <= agreement->outliers * (double)count ||
           run_fail(run,
                    "wrong output: the devices differ in %zu of %zu words; word %zu is 0x%08x "
                    "here and 0x%08x on the other",
                    wrong, count, first, own[first], other[first]);
}

static bool check_run(struct run *run)
{
    const struct side *side = side_of(run, own_device(run));
    uint32_t *own = output_of(run, own_device(run), side->seed);
    uint32_t *other = own ? output_of(run, other_device(run), side->seed) : NULL;
    const bool good = other && compare(run, own, other, side->job.memories->words);
    free(own);
    free(other);
    return good;
}

const struct method_ops inline_kernels_ops = {
    .open = open_run, .round = play_round, .check = check_run, .close = close_run};
const struct method_ops vendor_kernels_ops = {
    .open = open_run, .round = play_round, .check = check_run, .close = close_run};
