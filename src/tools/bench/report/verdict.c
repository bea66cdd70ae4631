#include "cli.h"
#include "findings.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

struct voice {
    const struct report *report;
    void (*visit)(const char *sentence, void *user);
    void *user;
};

PRINTF_LIKE(2, 3) static void say(const struct voice *voice, const char *format, ...)
{
    char sentence[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    voice->visit(sentence, voice->user);
}

static double round_us(const struct result *result)
{
    return result ? result->figure[FIGURE_ROUND] : NAN;
}

// A verified round of one of clgl's routes. Of those alone is a method the user's to choose.
static bool is_route(const struct result *result)
{
    return result->outcome == OUTCOME_VERIFIED && result_is_clgl(result) &&
           strchr(result->method, '/') && !result_is_inline(result) &&
           isnan(result_bandwidth(result)) && !result->config.dim[DIM_KIND];
}

static const struct result *fastest_like(const struct report *report, const struct result *model)
{
    const struct result *best = model;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *next = &report->results[i];
        if (is_route(next) && !strcmp(next->case_name, model->case_name) &&
            config_equal(&next->config, &model->config) && round_us(next) < round_us(best))
            best = next;
    }
    return best;
}

static void say_fastest(const struct voice *voice, const struct result *best)
{
    const struct result *usual =
        report_find(voice->report, best->case_name, "default", &best->config);
    char label[LABEL_SIZE];
    char note[160] = "";
    config_label(&best->config, label);
    if (usual == best)
        snprintf(note, sizeof note, ", which is the default");
    else if (!isnan(round_us(usual)))
        snprintf(note, sizeof note, "; the default, %s, takes %.0f us", usual->method,
                 round_us(usual));
    say(voice, "At %s, clgl's fastest method is %s, at %.0f us a round%s.", label, best->method,
        round_us(best), note);
}

static void say_switch(const struct voice *voice, const struct result *best)
{
    const uint64_t *dim = best->config.dim;
    double switch_us = best->figure[FIGURE_SWITCH] / (double)dim[DIM_HANDOFFS];
    if (switch_us >= 1)
        say(voice,
            "Switching to CL and back costs %.0f us, so a frame is switch-bound here when its "
            "kernels take less than %.0f us in each hand-off.",
            switch_us, switch_us);
    else if (!isnan(switch_us))
        say(voice, "Switching to CL and back costs nothing that this run could measure, so no "
                   "frame like these is switch-bound here.");

    double compute_us =
        round_us(report_find(voice->report, best->case_name, "gl/compute", &best->config));
    if (!isnan(compute_us))
        say(voice, "The same round as a compute shader, with no switch, takes %.0f us.",
            compute_us);
}

// At the first size that it ran.
static void say_inline(const struct voice *voice)
{
    const struct report *report = voice->report;
    const struct result *own = NULL;
    for (size_t i = 0; i < report->count && !own; i++) {
        if (result_is_inline(&report->results[i]) && report->results[i].outcome == OUTCOME_VERIFIED)
            own = &report->results[i];
    }
    if (!own)
        return;
    const struct result *lone =
        report_find(report, own->case_name, "inline/one-thread", &own->config);
    const struct result *usual = report_find(report, own->case_name, "default", &own->config);
    char label[LABEL_SIZE];
    char promised[96] = "";
    char note[160] = "";
    config_label(&own->config, label);
    if (!isnan(round_us(lone)))
        snprintf(promised, sizeof promised,
                 own == lone ? " with CLGL_ONE_THREAD" : ", and %.0f us with CLGL_ONE_THREAD",
                 round_us(lone));
    if (!isnan(round_us(usual)))
        snprintf(note, sizeof note, "; the default, %s, takes %.0f us", usual->method,
                 round_us(usual));
    say(voice, "At %s, the inline device (CLGL_DEVICE=inline) takes %.0f us a round%s%s.", label,
        round_us(own), promised, note);
}

// For each of the default's results in a case, what its one difference from the plain round does.
static void say_effect(const struct voice *voice, const char *case_name, enum dim dim)
{
    const struct report *report = voice->report;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        struct config plain = result->config;
        plain.dim[dim] = dims[dim].usual;
        if (!is_route(result) || strcmp(result->case_name, case_name) != 0 ||
            config_equal(&plain, &result->config))
            continue;
        const struct result *base = report_find(report, case_name, result->method, &plain);
        double before_us = round_us(base);
        if (isnan(before_us))
            continue;
        uint64_t depth = result->config.dim[DIM_RING];
        if (dim == DIM_RING)
            say(voice,
                "A ring of %u takes a round from %.0f to %.0f us, for %u frame%s of latency.",
                (unsigned)depth, before_us, round_us(result), (unsigned)depth - 1,
                depth > 2 ? "s" : "");
        else if (dim == DIM_TRACE)
            say(voice, "Tracing takes a round from %.0f to %.0f us.", before_us, round_us(result));
        else
            say(voice,
                "On %s, sleeping in waits takes a round from %.0f to %.0f us, and its CPU time "
                "from %.0f to %.0f us.",
                result->method, before_us, round_us(result), base->figure[FIGURE_CPU],
                result->figure[FIGURE_CPU]);
    }
}

void for_each_verdict(const struct report *report, void (*visit)(const char *sentence, void *user),
                      void *user)
{
    struct voice voice = {report, visit, user};
    size_t failed = report_count(report, OUTCOME_FAILED);
    if (failed)
        say(&voice, "%zu run%s failed or gave wrong output, and so %s no time.", failed,
            failed > 1 ? "s" : "", failed > 1 ? "have" : "has");

    // The smallest and the largest size of the first case.
    const struct result *first = NULL;
    const struct result *last = NULL;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        if (!is_route(result))
            continue;
        if (!first)
            first = last = result;
        if (!strcmp(result->case_name, first->case_name) &&
            config_extent(&result->config) > config_extent(&last->config))
            last = result;
    }
    if (first) {
        say_fastest(&voice, fastest_like(report, first));
        say_switch(&voice, fastest_like(report, first));
    }
    if (last != first)
        say_fastest(&voice, fastest_like(report, last));
    say_inline(&voice);
    say_effect(&voice, "ring", DIM_RING);
    say_effect(&voice, "waits", DIM_WAITS);
    say_effect(&voice, "trace", DIM_TRACE);
}
