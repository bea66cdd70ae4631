#include "measure.h"

#include "chain.h"
#include "describe.h"
#include "host.h"
#include "methods/methods.h"
#include "plan.h"
#include "room.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MANY_BUFFERS = 1000, // objects in one run
    MAX_ROUNDS = 1000000,
    SOAK_BATCH = 1000,
    SLOW_ROUND_US = 200000,
    LONG_BUILD_US = 1000000
};

struct entry {
    const struct planned *planned;
    struct run run;
    struct result result;
    bool live; // open, and nothing has gone wrong
    bool needed;
    bool may_cut_short;
    double batch_us;
    double host_waits; // the most in a round of any batch
    double *times;     // a column of `batches` each for the round, the time held and the CPU time
};

struct bench {
    const struct options *options;
    struct session session;
    uint64_t memory; // that was free for the device at the start
};

static void stop(struct entry *entry, enum outcome outcome)
{
    entry->live = false;
    entry->result.outcome = outcome;
    for (size_t f = 0; f < FIGURE_COUNT; f++)
        entry->result.figure[f] = NAN;
    cli_copy_text(entry->result.reason, sizeof entry->result.reason, entry->run.reason);
}

static bool open_entry(struct bench *bench, struct entry *entry)
{
    struct run_desc desc = entry->planned->desc;
    if (entry->planned->misfit)
        return run_fail(&entry->run, "%s", entry->planned->misfit);
    if (!room_fits(&bench->session, &desc, entry->run.reason))
        return false;

    struct sample first;
    if (!chain_for(&bench->session, desc.config.dim[DIM_KERNEL_US], &desc.chain,
                   entry->run.reason) ||
        !run_open(&entry->run, &bench->session, &desc))
        return false;
    snprintf(entry->result.method, sizeof entry->result.method, "%s", entry->run.name);
    // The first round compiles and allocates, as does the second if only that has a texture to
    // read. A driver that refuses them cannot do the method.
    if (run_batch(&entry->run, desc.config.dim[DIM_ACCESS] ? 2 : 1, &first))
        return true;
    // clgl, though, had promised that it could.
    if (desc.method != METHOD_UNSWITCHED && result_is_clgl(&entry->result))
        entry->result.outcome = OUTCOME_FAILED;
    return false;
}

// Whether `plain` is the same work as `entry`, less the switch.
static bool is_unswitched_of(const struct entry *plain, const struct entry *entry)
{
    struct config work = plan_unswitched(&entry->planned->desc.config);
    return plain->planned->desc.method == METHOD_UNSWITCHED &&
           method_switches(&methods[entry->planned->desc.method]) &&
           config_equal(&plain->planned->desc.config, &work);
}

// Not if the default method turned out to be this one, or if it would serve no run that works.
static bool is_needed(const struct entry *group, size_t index)
{
    const struct entry *entry = &group[index];
    bool needed = entry->planned->desc.method != METHOD_UNSWITCHED;
    for (size_t i = 0; i < index; i++) {
        const struct result *earlier = &group[i].result;
        if (!strcmp(earlier->method, entry->result.method) &&
            config_equal(&earlier->config, &entry->result.config))
            return false;
        needed |= (group[i].live || earlier->outcome == OUTCOME_VERIFIED) &&
                  is_unswitched_of(entry, &group[i]);
    }
    return needed;
}

static void start_entry(struct bench *bench, struct entry *group, size_t index)
{
    struct entry *entry = &group[index];
    const struct planned *planned = entry->planned;
    const struct options *options = bench->options;
    struct result *result = &entry->result;
    *result = result_empty(planned->bench_case->name, methods[planned->desc.method].name);
    result->config = planned->desc.config;
    result->is_default = planned->desc.method == METHOD_DEFAULT;
    entry->needed = is_needed(group, index);
    if (!entry->needed)
        return;

    uint64_t usual_ms = planned->precise ? 60 : 20;
    uint32_t usual_batches = planned->precise ? 5 : 3;
    // The median of many short batches is the least disturbed by the GPU's other users.
    if (planned->desc.workload == WORK_KERNELS) {
        usual_ms = 12;
        usual_batches = 11;
    }
    entry->batch_us = 1e3 * (double)(options->batch_ms ? options->batch_ms : usual_ms);
    result->batches = options->batches ? (uint32_t)options->batches : usual_batches;
    entry->may_cut_short = !options->batches;
    entry->times = cli_alloc(result->batches, 3 * sizeof *entry->times);
    entry->live = open_entry(bench, entry);
    if (!entry->live) {
        stop(entry, result->outcome);
        run_close(&entry->run);
    }
}

// Batches grow until one is long enough. The shorter ones are the warm-up.
static bool first_batch(struct entry *entry, struct sample *sample)
{
    uint64_t depth = entry->result.config.dim[DIM_RING];
    double rounds = depth > 1 ? 4 * (double)depth : 1;
    for (;;) {
        entry->result.rounds = (uint32_t)rounds;
        if (!run_batch(&entry->run, entry->result.rounds, sample))
            return false;
        double wanted = fmin(ceil(entry->batch_us / sample->round_us), MAX_ROUNDS);
        if (rounds >= 0.7 * wanted)
            return true;
        rounds = fmin(wanted, 16 * rounds);
    }
}

static void time_batch(struct entry *entry, uint32_t batch)
{
    struct sample sample;
    bool good =
        batch ? run_batch(&entry->run, entry->result.rounds, &sample) : first_batch(entry, &sample);
    if (!good) {
        stop(entry, OUTCOME_FAILED);
        return;
    }
    // Keeps a software renderer's default run under a minute.
    if (!batch && entry->may_cut_short && sample.round_us > SLOW_ROUND_US)
        entry->result.batches = entry->planned->precise ? 3 : 2;
    if (!batch && entry->may_cut_short && entry->result.config.dim[DIM_KIND] &&
        sample.round_us > LONG_BUILD_US)
        entry->result.batches = 1;
    size_t batches = entry->result.batches;
    entry->host_waits = batch ? fmax(entry->host_waits, sample.host_waits) : sample.host_waits;
    entry->times[batch] = sample.round_us;
    entry->times[batches + batch] = sample.held_us;
    entry->times[2 * batches + batch] = sample.cpu_us;
    entry->result.figure[FIGURE_CREATE] = sample.create_us;
    entry->result.figure[FIGURE_BUILD] = sample.build_us;
}

// In batches, as frames would be. The first lets the drivers' queues grow to their size.
static bool soak(struct entry *entry)
{
    const uint64_t total = entry->result.config.dim[DIM_SOAK];
    const uint32_t batch = total < SOAK_BATCH ? (uint32_t)total : SOAK_BATCH;
    struct sample first, last;
    if (!total)
        return true;
    if (!run_batch(&entry->run, batch, &first))
        return false;
    for (uint64_t done = 0; done < total; done += batch) {
        if (!run_batch(&entry->run, total - done < batch ? (uint32_t)(total - done) : batch, &last))
            return false;
        entry->result.figure[FIGURE_GROWTH] = last.resident_kib - first.resident_kib;
    }
    return true;
}

static void finish_entry(struct entry *entry)
{
    struct result *result = &entry->result;
    size_t count = result->batches;
    if (entry->live && !(soak(entry) && run_check(&entry->run)))
        stop(entry, OUTCOME_FAILED);
    if (entry->live) {
        result->outcome = OUTCOME_VERIFIED;
        result->figure[FIGURE_ROUND] = sort_for_median(entry->times, count);
        result->figure[FIGURE_WAITS] = entry->host_waits;
        result->figure[FIGURE_MIN] = entry->times[0];
        result->figure[FIGURE_MAX] = entry->times[count - 1];
        result->figure[FIGURE_HELD] = sort_for_median(entry->times + count, count);
        result->figure[FIGURE_CPU] = sort_for_median(entry->times + 2 * count, count);
    }
    run_close(&entry->run);
    free(entry->times);
}

static void interleave(struct entry *entries, size_t count)
{
    bool more = true;
    for (uint32_t batch = 0; more; batch++) {
        more = false;
        for (size_t i = 0; i < count; i++) {
            if (entries[i].live && batch < entries[i].result.batches) {
                time_batch(&entries[i], batch);
                more = true;
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        finish_entry(&entries[i]);
}

// The range pairs the fastest batch of one run with the slowest of the other.
static void add_switch_cost(struct entry *entry, const struct entry *group, size_t count)
{
    double *figure = entry->result.figure;
    // With no switch, CPU work would overlap the device's.
    const double cpu_us = (double)entry->result.config.dim[DIM_CPU_US];
    for (size_t i = 0; i < count; i++) {
        const double *work = group[i].result.figure;
        if (!is_unswitched_of(&group[i], entry) || isnan(work[FIGURE_ROUND]))
            continue;
        figure[FIGURE_SWITCH] = figure[FIGURE_ROUND] - fmax(work[FIGURE_ROUND], cpu_us);
        figure[FIGURE_SWITCH_MIN] = figure[FIGURE_MIN] - fmax(work[FIGURE_MAX], cpu_us);
        figure[FIGURE_SWITCH_MAX] = figure[FIGURE_MAX] - fmax(work[FIGURE_MIN], cpu_us);
    }
}

// Thousands of live buffers can slow the other runs' memory barriers.
static bool runs_alone(const struct planned *run)
{
    return run->desc.config.dim[DIM_OBJECTS] + run->desc.config.dim[DIM_IDLE] >= MANY_BUFFERS;
}

// As many runs as fit in a third of the free memory take turns at a time.
static void measure_group(struct bench *bench, const struct planned *runs, size_t count,
                          struct report *report)
{
    struct entry *group = cli_alloc(count, sizeof *group);
    size_t first = 0;
    uint64_t in_use = 0;
    for (size_t i = 0; i < count; i++) {
        group[i].planned = &runs[i];
        const uint64_t needed = room_needed(&runs[i].desc);
        if (in_use && (in_use + needed > bench->memory / 3 || runs_alone(&runs[i]) ||
                       runs_alone(&runs[i - 1]))) {
            interleave(group + first, i - first);
            first = i;
            in_use = 0;
        }
        start_entry(bench, group, i);
        in_use += group[i].live ? needed : 0;
    }
    interleave(group + first, count - first);

    for (size_t i = 0; i < count; i++) {
        bool hidden = runs[i].desc.method == METHOD_UNSWITCHED;
        add_switch_cost(&group[i], group, count);
        if (group[i].needed && (!hidden || group[i].result.outcome == OUTCOME_FAILED))
            report_add(report, &group[i].result);
    }
    free(group);
}

static size_t group_length(const struct plan *plan, size_t first)
{
    const struct planned *head = &plan->runs[first];
    size_t end = first + 1;
    while (end < plan->count && plan->runs[end].bench_case == head->bench_case &&
           plan->runs[end].desc.config.dim[DIM_KIND] == head->desc.config.dim[DIM_KIND] &&
           config_extent(&plan->runs[end].desc.config) == config_extent(&head->desc.config))
        end++;
    return end - first;
}

static uint64_t bandwidth_bytes(const struct bench *bench)
{
    if (!session_has_gpu(&bench->session))
        return 64 * MIB;
    uint64_t bytes = GIB;
    cl_ulong largest = cl_device_number(bench->session.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    while (bytes > MIB && (bytes > largest || bytes > bench->memory / 5))
        bytes /= 2;
    return bytes;
}

static cJSON *start_machine(void)
{
    static const char *const variables[] = {"CLGL_ROUTE",    "CLGL_SYNC",      "CLGL_DEVICE",
                                            "CLGL_DEBUG",    "CLGL_TRACE",     "CLGL_LAYER_ROUTE",
                                            "OPENCL_LAYERS", "CLGL_ONE_THREAD"};
    cJSON *machine = cJSON_CreateObject();
    char date[32];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    cli_add_text(machine, "clgl", clgl_version());
    cli_add_text(machine, "date", date);
    cJSON_AddNumberToObject(machine, "cpu_cores", (double)sysconf(_SC_NPROCESSORS_ONLN));
    cJSON *environment = cJSON_AddObjectToObject(machine, "environment");
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (getenv(variables[i]))
            cli_add_text(environment, variables[i], getenv(variables[i]));
    }
    return machine;
}

static void measure_plan(struct bench *bench, struct report *report)
{
    struct plan plan =
        plan_make(bench->options, bandwidth_bytes(bench), session_has_gpu(&bench->session));
    double start_us = now_us();
    const double others = host_others_seconds();
    for (size_t first = 0; first < plan.count;) {
        const struct planned *head = &plan.runs[first];
        size_t count = group_length(&plan, first);
        char label[LABEL_SIZE];
        config_label(&head->desc.config, label);
        if (!bench->options->quiet)
            fprintf(stderr, "[%3zu%%, %2.0f s] %s, %.*s\n", 100 * first / plan.count,
                    (now_us() - start_us) / 1e6, head->bench_case->name,
                    (int)strcspn(label, head->desc.config.dim[DIM_KIND] ? "" : ","), label);
        measure_group(bench, head, count, report);
        first += count;
    }
    if (!bench->options->quiet)
        fprintf(stderr, "[100%%, %2.0f s]\n\n", (now_us() - start_us) / 1e6);
    // The system counts in ticks, so a short run cannot tell.
    const double seconds = (now_us() - start_us) / 1e6;
    const double busy = (host_others_seconds() - others) / seconds;
    if (seconds >= 0.25 && !isnan(busy))
        cJSON_AddNumberToObject(report->machine, "busy_cores", round(fmax(busy, 0) * 10) / 10);
    free(plan.runs);
}

bool measure(struct options *options, struct report *report)
{
    // Bad usage should not wait for the drivers to start.
    free(plan_make(options, MIB, true).runs);
    report->machine = start_machine();
    options_take_environment(options);

    struct bench bench = {.options = options};
    struct session *session = &bench.session;
    char reason[REASON_SIZE];
    bool opened = session_open(session, &options->session, reason);
    if (opened) {
        bench.memory = room_free(session);
        cJSON_AddBoolToObject(report->machine, "gpu", session_has_gpu(session));
        cJSON_AddItemToObject(report->machine, "gl", describe_gl(session->gl, NULL));
        cJSON_AddItemToObject(report->machine, "cl", describe_cl(session->device, session->no_cl));
        measure_plan(&bench, report);
    }
    session_close(session);
    return opened || cli_error("%s", reason);
}
