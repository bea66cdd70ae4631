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

enum {
    LEAD_IN_US = 4000
};

struct side {
    clgl_bridge *bridge; // of the inline device
    cl_command_queue queue;
    struct job job; // without a queue until its first round
    uint32_t seed;
    bool agrees; // with the vendor's, which checks both
};

struct comparison {
    struct side sides[DEVICE_COUNT];
    size_t runs;
};

static const struct kind *kind_of(const struct run *run)
{
    return &kinds[run_dim(run, DIM_KIND)];
}

// The one that the run compares with the vendor's.
static enum device inline_device(const struct run *run)
{
    return run->method->one_thread ? DEVICE_ONE_THREAD : DEVICE_INLINE;
}

static enum device own_device(const struct run *run)
{
    return run->method->ops == &vendor_kernels_ops ? DEVICE_VENDOR : inline_device(run);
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
    if (!open_device(run, DEVICE_VENDOR) || !open_device(run, inline_device(run)))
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

static void prepare(const struct run *run, enum device device, const struct kind *kind,
                    uint32_t seed)
{
    struct side *side = side_of(run, device);
    struct scale scale = {64, seed};
    while (scale.side < 8192 && 16 * scale.side * scale.side <= run->bytes)
        scale.side *= 2;
    job_close(&side->job);
    // Far apart as words, as bytes and as floats.
    job_open(&side->job, side->queue, device == DEVICE_VENDOR ? 0x70707070 : 0xe0e0e0e0);
    side->seed = seed;
    kind->prepare(&side->job, scale);
}

// One that no earlier build has had, in this process or another.
static uint32_t new_seed(void)
{
    return (uint32_t)(uint64_t)now_us() * 0x9e3779b1U + (uint32_t)getpid();
}

// The vendor builds what the inline device last did, which the check then finds done.
static uint32_t next_seed(const struct run *run)
{
    const struct side *own = side_of(run, own_device(run));
    const uint32_t last = side_of(run, inline_device(run))->seed;
    return last && last != own->seed ? last : new_seed();
}

static const struct kind *first_build(void)
{
    const struct kind *kind = kinds;
    while (kind->role != ROLE_BUILD)
        kind++;
    return kind;
}

static bool play_round(struct run *run)
{
    const enum kind_role role = kind_of(run)->role;
    struct side *side = side_of(run, own_device(run));
    struct job *job = &side->job;
    // The first round only warms the device up, so the shortest build will do.
    if (role == ROLE_BUILD && !job->queue)
        prepare(run, own_device(run), first_build(), new_seed());
    else if (role == ROLE_BUILD || !job->queue)
        prepare(run, own_device(run), kind_of(run), role == ROLE_BUILD ? next_seed(run) : 0);
    return (job_round(job) && (role == ROLE_KERNEL || job_finish(job))) ||
           run_fail(run, "%s", job->reason);
}

// The GPU was idle, or in the other device's context. It takes some milliseconds to settle.
static bool lead_in(struct run *run)
{
    struct job *job = &side_of(run, own_device(run))->job;
    bool good = true;
    for (const double end = now_us() + LEAD_IN_US; job->queue && good && now_us() < end;)
        good = job_round(job) && job_finish(job);
    return good || run_fail(run, "%s", job->reason);
}

// What the timed rounds left. Work in place depends on their number, so that starts again.
static struct job *job_to_check(struct run *run, enum device device, uint32_t seed)
{
    struct side *side = side_of(run, device);
    struct job *job = &side->job;
    if (!job->queue || side->seed != seed) {
        prepare(run, device, kind_of(run), seed);
        job_round(job);
    } else if (job->memories->contents.pattern != UNWRITTEN && job_reset(job)) {
        job_round(job);
    }
    return job;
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

// `words` has room for a piece of each.
static bool compare(struct run *run, struct job *own, struct job *vendor, uint32_t *words)
{
    const struct agreement *agreement = &kind_of(run)->agreement;
    const uint32_t *other = words + PIECE_WORDS;
    size_t done = 0, wrong = 0;
    char example[96] = "";
    do {
        const size_t count = job_read(own, done, words);
        if (!count)
            return run_fail(run, "on the inline device, %s", own->reason);
        if (!job_read(vendor, done, words + PIECE_WORDS))
            return run_fail(run, "on the vendor's device, %s", vendor->reason);
        for (size_t i = 0; i < count; i++) {
            if (!agree(agreement, words[i], other[i]) && !wrong++)
                snprintf(example, sizeof example,
                         "word %zu is 0x%08x inline and 0x%08x on the vendor's", done + i, words[i],
                         other[i]);
        }
        done += count;
    } while (done < own->memories->words);
    return (double)wrong <= agreement->outliers * (double)done ||
           run_fail(run, "wrong output: the devices differ in %zu of %zu words; %s", wrong, done,
                    example);
}

static bool check_run(struct run *run)
{
    struct side *side = side_of(run, inline_device(run));
    const uint32_t seed = side_of(run, own_device(run))->seed;
    if (side->agrees && side->seed == seed)
        return true;
    struct job *own = job_to_check(run, inline_device(run), seed);
    struct job *vendor = job_to_check(run, DEVICE_VENDOR, seed);
    uint32_t *words = cli_alloc(2 * PIECE_WORDS, sizeof *words);
    side->agrees = compare(run, own, vendor, words);
    free(words);
    return side->agrees;
}

const struct method_ops inline_kernels_ops = {.open = open_run,
                                              .round = play_round,
                                              .lead_in = lead_in,
                                              .check = check_run,
                                              .close = close_run};
const struct method_ops vendor_kernels_ops = {.open = open_run,
                                              .round = play_round,
                                              .lead_in = lead_in,
                                              .check = check_run,
                                              .close = close_run};
