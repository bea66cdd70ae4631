// The targets of the case `kernels`, which set the inline device beside the vendor's OpenCL.
#include "cli.h"
#include "findings.h"
#include "kernels/kinds.h"

#include <math.h>
#include <string.h>

#define INLINE "device/inline"
#define VENDOR "device/vendor"

// The size of the case's own runs on a GPU.
#define TARGET_BYTES (64 * MIB)

struct judge {
    const struct report *report;
    struct config config; // of the runs, but for their kind
    bool gpu;
    void (*visit)(const struct target_result *target, void *user);
    void *user;
};

// A ratio, and what stands in the way of trusting it.
struct finding {
    double ratio;
    const char *failed, *missing; // kinds
    const char *note;
};

static const struct result *find(const struct judge *judge, const char *method, const char *kind)
{
    struct config config = judge->config;
    dim_parse_word(&dims[DIM_KIND], kind, &config.dim[DIM_KIND]);
    return report_find(judge->report, "kernels", method, &config);
}

// Whether both were asked for.
static bool divide(const struct result *own, const struct result *base, struct finding *finding)
{
    if (!own || !base)
        return false;
    const char *kind = kinds[own->config.dim[DIM_KIND]].name;
    if (own->outcome == OUTCOME_FAILED)
        finding->failed = kind;
    else if (own->outcome != OUTCOME_VERIFIED || base->outcome != OUTCOME_VERIFIED)
        finding->missing = kind;
    finding->ratio = own->figure[FIGURE_ROUND] / base->figure[FIGURE_ROUND];
    return true;
}

static void announce(const struct judge *judge, const char *name, const struct finding *finding,
                     double limit)
{
    char reason[LABEL_SIZE] = "";
    struct target_result target = {name, finding->ratio, limit, true, "not measurable here", reason,
                                   "x"};
    if (finding->failed) {
        target.status = "missed";
        snprintf(reason, sizeof reason, "%s failed", finding->failed);
    } else if (!judge->gpu) {
        target.reason = "no GPU";
    } else if (finding->missing) {
        snprintf(reason, sizeof reason, "%s has no time", finding->missing);
    } else if (judge->config.dim[DIM_BYTES] != TARGET_BYTES) {
        target.reason = "run at another size";
    } else {
        target.status = finding->ratio <= limit ? "met" : "missed";
        if (finding->note)
            snprintf(reason, sizeof reason, "the worst is %s", finding->note);
    }
    judge->visit(&target, judge->user);
}

static void judge_kernels(const struct judge *judge)
{
    struct finding all = {0};
    const char *slowest = NULL;
    double logarithms = 0, worst = NAN;
    size_t asked = 0, timed = 0;
    for (const struct kind *kind = kinds + 1; kind < kinds + KIND_COUNT; kind++) {
        if (kind->role != ROLE_KERNEL)
            continue;
        if (!divide(find(judge, INLINE, kind->name), find(judge, VENDOR, kind->name), &all)) {
            all.missing = kind->name;
            continue;
        }
        asked++;
        if (isnan(all.ratio))
            continue;
        timed++;
        logarithms += log(all.ratio);
        if (!(all.ratio <= worst)) {
            worst = all.ratio;
            slowest = kind->name;
        }
    }
    if (!asked)
        return;
    all.ratio = timed ? exp(logarithms / (double)timed) : NAN;
    announce(judge, "inline, kernels: mean time against the vendor's", &all, 1.15);
    all.ratio = worst;
    all.note = slowest;
    announce(judge, "inline, kernels: worst time against the vendor's", &all, 1.5);
}

static void judge_pairs(const struct judge *judge)
{
    static const struct {
        const char *name, *method, *kind, *base_method, *base_kind;
        double limit;
    } pairs[] = {
        {"inline, a first build and launch: time against the vendor's", INLINE, "build", VENDOR,
         "build", 3},
        {"inline, building a kernel ten times as long: time against one", INLINE, "build-long",
         INLINE, "build", 10},
        {"inline, building ten kernels: time against one", INLINE, "build-many", INLINE, "build",
         10},
        {"inline, 1,000 launches: time against the vendor's", INLINE, "launches", VENDOR,
         "launches", 1},
        {"inline/one-thread, 1,000 launches: time against the vendor's", "device/one-thread",
         "launches", VENDOR, "launches", 1},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct finding finding = {0};
        if (divide(find(judge, pairs[i].method, pairs[i].kind),
                   find(judge, pairs[i].base_method, pairs[i].base_kind), &finding))
            announce(judge, pairs[i].name, &finding, pairs[i].limit);
    }
}

// Of several sizes, the targets' own counts, or else the first.
void for_each_kernel_target(const struct report *report, bool gpu,
                            void (*visit)(const struct target_result *target, void *user),
                            void *user)
{
    const struct result *model = NULL;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *next = &report->results[i];
        if (strcmp(next->case_name, "kernels") == 0 &&
            (!model || next->config.dim[DIM_BYTES] == TARGET_BYTES))
            model = next;
    }
    if (!model)
        return;
    const struct judge judge = {report, model->config, gpu, visit, user};
    judge_kernels(&judge);
    judge_pairs(&judge);
}
