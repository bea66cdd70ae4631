#include "plan.h"

#include "kernels/kinds.h"
#include "methods/methods.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_RUNS = 5000
};

static const char *case_name(size_t index)
{
    return bench_cases[index].name;
}

static const char *method_name(size_t index)
{
    return methods[index].workloads ? methods[index].name : "";
}

// A word is a whole name, its part before the slash, or "all".
static uint64_t parse_names(const char *list, const char *kind, const char *(*name)(size_t index),
                            size_t count)
{
    uint64_t set = 0;
    do {
        list += strspn(list, " ");
        size_t length = strcspn(list, ",");
        bool all = length == 3 && strncasecmp(list, "all", 3) == 0;
        uint64_t named = 0;
        for (size_t i = 0; i < count && length; i++) {
            if (all || (strncasecmp(list, name(i), length) == 0 && strchr("/", name(i)[length])))
                named |= (uint64_t)1 << i;
        }
        if (!named)
            cli_usage_error("there is no %s '%.*s'; --list has the names", kind, (int)length, list);
        set |= named;
        list += length;
    } while (*list++);
    return set;
}

uint32_t plan_parse_cases(const char *list)
{
    return (uint32_t)parse_names(list, "case", case_name, CASE_COUNT);
}

uint64_t plan_parse_methods(const char *list)
{
    return parse_names(list, "method", method_name, method_count);
}

struct config plan_unswitched(const struct config *config)
{
    static const enum dim work[] = {DIM_BYTES,     DIM_WIDTH,    DIM_HEIGHT,
                                    DIM_FORMAT,    DIM_HANDOFFS, DIM_KERNELS,
                                    DIM_KERNEL_US, DIM_READER,   DIM_ACCESS};
    struct config plain = config_usual();
    for (size_t i = 0; i < COUNT_OF(work); i++)
        plain.dim[work[i]] = config->dim[work[i]];
    return plain;
}

static int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_runs(const void *left, const void *right)
{
    const struct planned *a = left;
    const struct planned *b = right;
    int result = order((uintptr_t)a->bench_case, (uintptr_t)b->bench_case);
    if (!result)
        result = order(config_extent(&a->desc.config), config_extent(&b->desc.config));
    if (!result)
        result = order(a->desc.method == METHOD_UNSWITCHED, b->desc.method == METHOD_UNSWITCHED);
    for (size_t d = DIM_WIDTH; d < DIM_COUNT && !result; d++)
        result = order(a->desc.config.dim[d], b->desc.config.dim[d]);
    return result ? result : order(a->desc.method, b->desc.method);
}

static void add_run(struct plan *plan, const struct planned *run)
{
    for (size_t i = 0; i < plan->count; i++) {
        if (compare_runs(&plan->runs[i], run) == 0)
            return;
    }
    plan->runs = cli_grow(plan->runs, plan->count, sizeof *plan->runs);
    plan->runs[plan->count++] = *run;
}

static void add_method(struct plan *plan, struct planned run)
{
    const struct method *method = &methods[run.desc.method];
    run.misfit = method_misfit(method, run.desc.workload, &run.desc.config);
    config_derive_bytes(&run.desc.config);
    add_run(plan, &run);
    if (method_switches(method) && !run.misfit) {
        run.desc.method = METHOD_UNSWITCHED;
        run.desc.config = plan_unswitched(&run.desc.config);
        add_run(plan, &run);
    }
}

// Software drivers take a minute over the builds, which end the list, so those must be asked for.
static void shrink_kernels(struct sweep *sweep)
{
    struct values *list = &sweep->dim[DIM_KIND];
    while (kinds[list->at[list->count - 1]].role == ROLE_BUILD)
        list->count--;
    sweep->dim[DIM_BYTES].at[0] = 16 * KIB;
}

// `run` has the value of each dimension for which neither the line nor the options have a list.
static void add_line(struct plan *plan, struct planned run, const struct case_line *line,
                     const struct options *options, bool gpu)
{
    const bool formats = case_is_formats(run.bench_case);
    struct sweep sweep = sweep_parse(line->sweep);
    if (formats && !gpu) {
        sweep.dim[DIM_WIDTH].at[0] = 320;
        sweep.dim[DIM_HEIGHT].at[0] = 180;
    }
    if (sweep.dim[DIM_SOAK].count && !gpu)
        sweep.dim[DIM_SOAK].at[0] = 2000;
    if (run.desc.workload == WORK_KERNELS && !gpu)
        shrink_kernels(&sweep);
    size_t combinations = 1;
    for (size_t d = 0; d < DIM_COUNT; d++) {
        if (options->sweep.dim[d].count && dims[d].workloads & run.desc.workload)
            sweep.dim[d] = options->sweep.dim[d];
        combinations *= sweep.dim[d].count ? sweep.dim[d].count : 1;
        if (combinations + plan->count > MAX_RUNS)
            cli_usage_error("the lists come to more than %d runs; shorten them", MAX_RUNS);
    }
    uint64_t set = options->methods ? options->methods : plan_parse_methods(line->methods);
    run.precise = line->precise && !formats;
    for (size_t i = 0; i < combinations; i++) {
        size_t rest = i;
        for (size_t d = 0; d < DIM_COUNT; d++) {
            if (sweep.dim[d].count) {
                run.desc.config.dim[d] = sweep.dim[d].at[rest % sweep.dim[d].count];
                rest /= sweep.dim[d].count;
            }
        }
        for (run.desc.method = 0; run.desc.method < method_count; run.desc.method++) {
            if (!(set >> run.desc.method & 1))
                continue;
            add_method(plan, run);
            struct planned rgba8 = run;
            rgba8.desc.config.dim[DIM_FORMAT] = FORMAT_RGBA8;
            if (formats)
                add_method(plan, rgba8);
        }
    }
}

struct plan plan_make(const struct options *options, uint64_t bandwidth_bytes, bool gpu)
{
    unsigned workloads = 0;
    for (size_t c = 0; c < CASE_COUNT; c++)
        workloads |= options->cases >> c & 1 ? bench_cases[c].workload : 0;
    for (size_t d = 0; d < DIM_COUNT; d++) {
        if (options->sweep.dim[d].count && !(dims[d].workloads & workloads))
            cli_usage_error("--%s means nothing to the cases that would run; choose with --case",
                            dims[d].flag);
    }

    struct plan plan = {0};
    for (size_t c = 0; c < CASE_COUNT; c++) {
        const struct bench_case *bench_case = &bench_cases[c];
        struct planned run = {.bench_case = bench_case,
                              .desc = {.workload = bench_case->workload, .config = config_usual()}};
        if (bench_case->workload == WORK_BANDWIDTH)
            run.desc.config.dim[DIM_BYTES] = bandwidth_bytes;
        for (size_t l = 0; l < COUNT_OF(bench_case->lines); l++) {
            const struct case_line *line = &bench_case->lines[l];
            if (options->cases >> c & 1 && line->methods &&
                (line->precise || !options->targets_only))
                add_line(&plan, run, line, options, gpu);
        }
    }
    if (!plan.count)
        cli_usage_error("no target uses those cases and methods");
    size_t first_fit = 0;
    while (first_fit < plan.count && plan.runs[first_fit].misfit)
        first_fit++;
    if (first_fit == plan.count)
        cli_usage_error("none of those methods fits those cases and values; for %s, %s",
                        methods[plan.runs->desc.method].name, plan.runs->misfit);
    qsort(plan.runs, plan.count, sizeof *plan.runs, compare_runs);
    return plan;
}
