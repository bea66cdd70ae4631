#include "cli.h"
#include "findings.h"

#include <math.h>
#include <string.h>

enum relation {
    TIME_AT_MOST,    // its time over the baseline's
    TIMES_AS_FAST,   // the baseline's time over its own
    BANDWIDTH_SHARE, // its bandwidth over the baseline's
    NO_GPU_AS_FAST,  // TIMES_AS_FAST, for a machine without a GPU
    // These are amounts of its own, and it is its own baseline.
    CREATE_MS,
    BUILD_MS,
    GROWTH_KIB,
};

struct target {
    const char *name;
    const char *case_name, *method, *config;
    const char *baselines[3];    // the fastest counts
    const char *baseline_config; // NULL for the same
    enum relation relation;
    double limit;
};

#define LIKE_CUDA(label, size)                                                                     \
    {                                                                                              \
        "default, " label ": time against cuda", "sizes", "default", size, {"cuda"}, NULL,         \
            TIME_AT_MOST, 1.03                                                                     \
    }
#define LIKE_RAW(label, size)                                                                      \
    {                                                                                              \
        "native/event, " label ": time against raw/event", "sizes", "native/event", size,          \
            {"raw/event"}, NULL, TIME_AT_MOST, 1.03                                                \
    }
#define OVER_NAIVE(method, note, case_name, relation, limit)                                       \
    {                                                                                              \
        method ", 16 MiB" note ": speed against raw/naive-copy", case_name, method, "size=16M",    \
            {"raw/naive-copy"}, NULL, relation, limit                                              \
    }
#define RING(depth, limit)                                                                         \
    {                                                                                              \
        "ring of " depth ": speed against cuda with no ring", "ring", "default", "ring=" depth,    \
            {"cuda"}, "", TIMES_AS_FAST, limit                                                     \
    }
#define READBACK(side)                                                                             \
    {                                                                                              \
        side " readback in a 1 ms frame: time against none", "readback", "default",                \
            "kernel-us=650 readback=" side, {"default"}, "kernel-us=650", TIME_AT_MOST, 1.05       \
    }
#define TEXTURE(note, reader)                                                                      \
    {                                                                                              \
        "3840x2160 texture" note ": time against cuda", "texture", "default",                      \
            "width=3840 height=2160 reader=" reader, {"cuda"}, NULL, TIME_AT_MOST, 1.05            \
    }
#define REDUCE(method)                                                                             \
    {                                                                                              \
        method ", 1 GiB: bandwidth against the best copy", "reduce", method, "size=1G",            \
            {"memcpy/cl", "memcpy/kernel", "memcpy/gl"}, NULL, BANDWIDTH_SHARE, 0.85               \
    }
#define OVER_CUDA(method, label, case_name, config, limit)                                         \
    {                                                                                              \
        method ", " label ": speed against cuda", case_name, method, config, {"cuda"}, NULL,       \
            TIMES_AS_FAST, limit                                                                   \
    }
#define NEVER_SLOWER(label, case_name, config)                                                     \
    {                                                                                              \
        "inline, " label ": time against external/semaphore", case_name, "inline", config,         \
            {"external/semaphore"}, NULL, TIME_AT_MOST, 1                                          \
    }
#define AMOUNT(method, label, case_name, config, relation, limit)                                  \
    {                                                                                              \
        method ": " label, case_name, method, config, {method}, NULL, relation, limit              \
    }

static const struct target targets[] = {
    LIKE_CUDA("4 KiB", "size=4K"),
    LIKE_CUDA("1 MiB", "size=1M"),
    LIKE_CUDA("16 MiB", "size=16M"),
    LIKE_CUDA("64 MiB", "size=64M"),
    {"default, 4 KiB: speed against raw/finish",
     "sizes",
     "default",
     "size=4K",
     {"raw/finish"},
     NULL,
     TIMES_AS_FAST,
     1.55},
    {"default, 400 us CPU work: speed against raw/finish",
     "cpu",
     "default",
     "size=64K cpu-us=400",
     {"raw/finish"},
     NULL,
     TIMES_AS_FAST,
     1.8},
    LIKE_RAW("4 KiB", "size=4K"),
    LIKE_RAW("64 MiB", "size=64M"),
    RING("4", 3),
    RING("8", 5),
    {"512 buffers in one acquire: time against one",
     "objects",
     "default",
     "objects=512",
     {"default"},
     "",
     TIME_AT_MOST,
     1.1},
    {"10,000 buffers in one acquire: time against 1,000",
     "objects",
     "default",
     "objects=10000",
     {"default"},
     "objects=1000",
     TIME_AT_MOST,
     10},
    {"one buffer beside 10,000 idle ones: time against alone",
     "objects",
     "default",
     "idle=10000",
     {"default"},
     "",
     TIME_AT_MOST,
     1.2},
    {"wrapped, 64 MiB: time against created",
     "wrapped",
     "default",
     "size=64M storage=wrapped",
     {"default"},
     "size=64M",
     TIME_AT_MOST,
     1.3},
    OVER_NAIVE("mapped/finish", "", "sizes", TIMES_AS_FAST, 12),
    OVER_NAIVE("copy/finish", "", "sizes", TIMES_AS_FAST, 3.5),
    OVER_NAIVE("mapped/finish", ", no GPU", "sizes", NO_GPU_AS_FAST, 1.25),
    READBACK("gl"),
    READBACK("cl"),
    TEXTURE("", "draw"),
    TEXTURE(", read by compute", "compute"),
    REDUCE("reduce/cl"),
    REDUCE("reduce/gl"),
    OVER_NAIVE("layer", "", "layer", TIMES_AS_FAST, 15),
    {"layer, 4 KiB: time against the driver's own sharing",
     "layer",
     "layer",
     "size=4K",
     {"raw/implicit", "raw/event"},
     NULL,
     TIME_AT_MOST,
     1},
    OVER_CUDA("inline", "4 KiB", "sizes", "size=4K", 10),
    OVER_CUDA("inline/one-thread", "4 KiB", "sizes", "size=4K", 30),
    OVER_CUDA("inline", "100 us kernel", "kernel", "kernel-us=100", 3),
    NEVER_SLOWER("4 KiB", "sizes", "size=4K"),
    NEVER_SLOWER("1 MiB", "sizes", "size=1M"),
    NEVER_SLOWER("16 MiB", "sizes", "size=16M"),
    NEVER_SLOWER("64 MiB", "sizes", "size=64M"),
    NEVER_SLOWER("256 MiB", "sizes", "size=256M"),
    NEVER_SLOWER("256x256 texture", "texture", "width=256 height=256 reader=compute"),
    NEVER_SLOWER("3840x2160 texture", "texture", "width=3840 height=2160 reader=draw"),
    NEVER_SLOWER("3840x2160 read by compute", "texture", "width=3840 height=2160 reader=compute"),
    AMOUNT("inline", "the first clgl_create", "sizes", "size=4K", CREATE_MS, 50),
    AMOUNT("inline", "a build from the cache", "sizes", "size=4K", BUILD_MS, 50),
    // The smallest leak in each round would be three times as much.
    AMOUNT("inline", "growth over 100,000 rounds", "memory", "soak=100000", GROWTH_KIB, 1024),
    AMOUNT("inline/one-thread", "growth over 100,000 rounds", "memory", "soak=100000", GROWTH_KIB,
           1024),
};

static const struct result *best_baseline(const struct report *report, const struct target *target,
                                          const struct config *config)
{
    const struct result *best = NULL;
    for (size_t i = 0; i < COUNT_OF(target->baselines) && target->baselines[i]; i++) {
        const struct result *next =
            report_find(report, target->case_name, target->baselines[i], config);
        if (next && (!best || next->outcome > best->outcome ||
                     next->figure[FIGURE_ROUND] < best->figure[FIGURE_ROUND]))
            best = next;
    }
    return best;
}

// A device that cannot hold the target's size still gets a ratio, at the size that it ran.
static bool shrink_to_fit(const struct report *report, const struct target *target,
                          struct config *config)
{
    if ((target->relation != BANDWIDTH_SHARE && target->relation != GROWTH_KIB) ||
        report_find(report, target->case_name, target->method, config))
        return false;
    for (size_t i = 0; i < report->count; i++) {
        if (strcmp(report->results[i].method, target->method) == 0 &&
            strcmp(report->results[i].case_name, target->case_name) == 0)
            *config = report->results[i].config;
    }
    return true;
}

static double ratio_of(const struct target *target, const struct result *own,
                       const struct result *baseline)
{
    if (target->relation == GROWTH_KIB)
        return own->figure[FIGURE_GROWTH];
    if (target->relation >= CREATE_MS)
        return own->figure[target->relation == CREATE_MS ? FIGURE_CREATE : FIGURE_BUILD] / 1e3;
    if (target->relation == BANDWIDTH_SHARE)
        return result_bandwidth(own) / result_bandwidth(baseline);
    double time = own->figure[FIGURE_ROUND] / baseline->figure[FIGURE_ROUND];
    return target->relation == TIME_AT_MOST ? time : 1 / time;
}

void for_each_target(const struct report *report,
                     void (*visit)(const struct target_result *target, void *user), void *user)
{
    bool gpu = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(report->machine, "gpu"));
    for (const struct target *target = targets; target < targets + COUNT_OF(targets); target++) {
        struct config config = config_parse(target->config);
        bool shrunk = shrink_to_fit(report, target, &config);
        const struct result *own = report_find(report, target->case_name, target->method, &config);
        if (target->baseline_config)
            config = config_parse(target->baseline_config);
        const struct result *baseline = best_baseline(report, target, &config);
        if (!own || !baseline)
            continue;

        char reason[128] = "";
        const bool is_amount = target->relation >= CREATE_MS;
        const char *amount_unit = target->relation == GROWTH_KIB ? " KiB" : " ms";
        struct target_result result = {target->name,
                                       ratio_of(target, own, baseline),
                                       target->limit,
                                       target->relation == TIME_AT_MOST || is_amount,
                                       "not measurable here",
                                       reason,
                                       is_amount ? amount_unit : "x"};
        const struct result *absent = own->outcome != OUTCOME_VERIFIED ? own : baseline;
        if (gpu == (target->relation == NO_GPU_AS_FAST))
            result.reason = gpu ? "this is a GPU" : "no GPU";
        else if (absent->outcome != OUTCOME_VERIFIED)
            snprintf(reason, sizeof reason, "%s %s", absent->method,
                     absent->outcome == OUTCOME_FAILED ? "failed" : "is not available");
        else if (shrunk)
            result.reason = "run at another size";
        else if (result.at_most ? result.ratio <= result.limit : result.ratio >= result.limit)
            result.status = "met";
        else
            result.status = "missed";
        if (own->outcome == OUTCOME_FAILED && reason[0])
            result.status = "missed";
        visit(&result, user);
    }
    for_each_format_target(report, gpu, visit, user);
    for_each_kernel_target(report, gpu, visit, user);
}
