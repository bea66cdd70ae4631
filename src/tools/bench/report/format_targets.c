// The targets of the case `formats`, which set every format beside RGBA8 of the same size and
// storage.
#include "cli.h"
#include "findings.h"
#include "formats.h"

#include <math.h>
#include <string.h>

#define TIME_LIMIT 2.5
#define PRO_RATA_FROM 8.0 // bytes in a texel

// What the formats beside one run of RGBA8 come to.
struct worst {
    double time, waits; // NaN until a format has one
    const char *slowest, *waiting, *failed, *missing;
};

static void add_format(struct worst *worst, const struct result *own, const struct result *base)
{
    const struct texture_format *format = &texture_formats[own->config.dim[DIM_FORMAT]];
    double time = own->figure[FIGURE_ROUND] / base->figure[FIGURE_ROUND] /
                  fmax(format->texel_size / PRO_RATA_FROM, 1);
    double waits = own->figure[FIGURE_WAITS];
    if (own->outcome == OUTCOME_FAILED)
        worst->failed = format->name;
    if (own->outcome == OUTCOME_SKIPPED)
        worst->missing = format->name;
    if (own != base && !isnan(time) && !(time <= worst->time)) {
        worst->time = time;
        worst->slowest = format->name;
    }
    if (!isnan(waits) && !(waits <= worst->waits)) {
        worst->waits = waits;
        worst->waiting = waits > 0 ? format->name : NULL;
    }
}

static struct worst find_worst(const struct report *report, const struct result *base)
{
    struct worst worst = {.time = NAN, .waits = NAN};
    struct config config = base->config;
    for (uint64_t f = 0; f < FORMAT_COUNT; f++) {
        config.dim[DIM_FORMAT] = f;
        config_derive_bytes(&config);
        const struct result *own = report_find(report, base->case_name, "default", &config);
        if (own && (config.dim[DIM_STORAGE] || !(texture_formats[f].traits & FORMAT_STENCIL)))
            add_format(&worst, own, base);
    }
    return worst;
}

// `obstacle` is why the figure does not count, or NULL. `culprit` is the format that gave it.
static void judge(struct target_result *target, const struct worst *worst, const char *obstacle,
                  const char *culprit, char reason[LABEL_SIZE])
{
    bool over = target->ratio > target->limit;
    target->status = "not measurable here";
    target->reason = reason;
    if (obstacle) {
        snprintf(reason, LABEL_SIZE, "%s", obstacle);
    } else if (worst->failed) {
        target->status = "missed";
        snprintf(reason, LABEL_SIZE, "%s failed", worst->failed);
    } else if (worst->missing && !over) {
        snprintf(reason, LABEL_SIZE, "%s is not available", worst->missing);
    } else if (isnan(target->ratio)) {
        snprintf(reason, LABEL_SIZE, "the run has no such figure");
    } else {
        target->status = over ? "missed" : "met";
        snprintf(reason, LABEL_SIZE, "%s%s", culprit ? "the worst is " : "",
                 culprit ? culprit : "");
    }
}

static bool is_target_size(const uint64_t *dim)
{
    return (dim[DIM_WIDTH] == 1920 && dim[DIM_HEIGHT] == 1080) ||
           (dim[DIM_WIDTH] == 3840 && dim[DIM_HEIGHT] == 2160);
}

void for_each_format_target(const struct report *report, bool gpu,
                            void (*visit)(const struct target_result *target, void *user),
                            void *user)
{
    for (size_t i = 0; i < report->count; i++) {
        const struct result *base = &report->results[i];
        if (strcmp(base->case_name, "formats") != 0 || !base->is_default ||
            base->config.dim[DIM_FORMAT] != FORMAT_RGBA8)
            continue;
        const struct worst worst = find_worst(report, base);
        const char *obstacle = gpu ? NULL : "no GPU";
        if (gpu && !is_target_size(base->config.dim))
            obstacle = "run at another size";
        char label[LABEL_SIZE];
        char name[2 * LABEL_SIZE];
        char reason[LABEL_SIZE];
        struct config shown = base->config;
        shown.dim[DIM_READER] = shown.dim[DIM_ACCESS] = 0;
        config_label(&shown, label);

        struct target_result target = {name, worst.time, TIME_LIMIT, .at_most = true, .unit = "x"};
        snprintf(name, sizeof name, "%s: any format's time against RGBA8", label);
        judge(&target, &worst, obstacle, worst.slowest, reason);
        visit(&target, user);

        if (!obstacle && base->outcome == OUTCOME_VERIFIED && !strstr(base->method, "/semaphore"))
            obstacle = "the sync is not semaphore";
        target = (struct target_result){name, worst.waits, 0, .at_most = true, .unit = ""};
        snprintf(name, sizeof name, "%s: any format's host waits in a round", label);
        judge(&target, &worst, obstacle, worst.waiting, reason);
        visit(&target, user);
    }
}
