#include "cli.h"
#include "findings.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum {
    MIN_BATCHES = 3, // the range of fewer says little
};

// How far the switch's range may reach on either side, as a share of it, for it to count as known.
static const double tolerance = 0.25;
// The share of a round under which it does not matter.
static const double slight = 0.02;

struct voice {
    const struct report *report;
    void (*visit)(const char *sentence, void *user);
    void *user;
};

PRINTF_LIKE(2, 3) static void say(const struct voice *voice, const char *format, ...)
{
    char sentence[2048];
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

struct phrase {
    char text[LABEL_SIZE];
};

// "380 us (370 to 395)"
static struct phrase time_of(const struct result *result)
{
    const double *figure = result->figure;
    struct phrase phrase;
    if (result->batches == 1 || isnan(figure[FIGURE_MIN] + figure[FIGURE_MAX]))
        snprintf(phrase.text, sizeof phrase.text, "%.0f us", figure[FIGURE_ROUND]);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.0f us (%.0f to %.0f)", figure[FIGURE_ROUND],
                 figure[FIGURE_MIN], figure[FIGURE_MAX]);
    return phrase;
}

static struct phrase work_of(const struct result *result)
{
    struct phrase phrase;
    config_label(&result->config, phrase.text);
    return phrase;
}

// To end a sentence that sets two results side by side.
static const char *doubt_about(const struct result *a, const struct result *b)
{
    const bool overlap = a->figure[FIGURE_MIN] <= b->figure[FIGURE_MAX] &&
                         b->figure[FIGURE_MIN] <= a->figure[FIGURE_MAX];
    return overlap || a->batches == 1 ? " This run cannot tell the two apart." : "";
}

// A verified round of one of clgl's routes. Of those alone is a method the user's to choose.
static bool is_route(const struct result *result)
{
    return result->outcome == OUTCOME_VERIFIED && result_is_clgl(result) &&
           strchr(result->method, '/') && !result_is_inline(result) &&
           isnan(result_bandwidth(result)) && !result->config.dim[DIM_KIND];
}

static bool is_like(const struct result *result, const struct result *model)
{
    return is_route(result) && !strcmp(result->case_name, model->case_name) &&
           config_equal(&result->config, &model->config);
}

// NULL if there is none but `except`.
static const struct result *fastest_like(const struct report *report, const struct result *model,
                                         const struct result *except)
{
    const struct result *best = NULL;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *next = &report->results[i];
        if (next != except && is_like(next, model) && (!best || round_us(next) < round_us(best)))
            best = next;
    }
    return best;
}

// Beside the default, or if that is the fastest, beside the next.
static void say_fastest(const struct voice *voice, const struct result *best)
{
    const struct result *usual =
        report_find(voice->report, best->case_name, "default", &best->config);
    const bool beats_usual = usual != best && !isnan(round_us(usual));
    const struct result *rival = beats_usual ? usual : fastest_like(voice->report, best, best);
    char note[2 * LABEL_SIZE] = "";
    if (rival)
        snprintf(note, sizeof note, "; the %s, %s, takes %s", beats_usual ? "default" : "next",
                 rival->method, time_of(rival).text);
    say(voice, "At %s, clgl's fastest method is %s%s, at %s a round%s.%s", work_of(best).text,
        best->method, usual == best ? ", the default" : "", time_of(best).text, note,
        rival ? doubt_about(best, rival) : "");
}

// For each hand-off. The ends are NaN if the run has none.
struct range {
    double middle, low, high;
};

static struct range switch_of(const struct result *result)
{
    const double *figure = result->figure;
    const double count = (double)result->config.dim[DIM_HANDOFFS];
    struct range range = {figure[FIGURE_SWITCH], figure[FIGURE_SWITCH_MIN],
                          figure[FIGURE_SWITCH_MAX]};
    // Before 1.2, a saved run had only the round's own range.
    if (isnan(range.low + range.high)) {
        range.low = range.middle + figure[FIGURE_MIN] - figure[FIGURE_ROUND];
        range.high = range.middle + figure[FIGURE_MAX] - figure[FIGURE_ROUND];
    }
    return (struct range){range.middle / count, range.low / count, range.high / count};
}

static double machine_number(const struct report *report, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(report->machine, key));
}

static bool was_busy(const struct report *report)
{
    return machine_number(report, "busy_cores") >= machine_number(report, "cpu_cores") / 4;
}

// Why not even the range can be trusted, or NULL.
static const char *flaw_of(const struct report *report, const struct result *result,
                           struct range range)
{
    if (result->batches && result->batches < MIN_BATCHES)
        return "in too few batches; ask for more with --batches";
    // Without a GPU, the switch is the time that threads take to wake.
    if (was_busy(report) && !cJSON_IsTrue(cJSON_GetObjectItem(report->machine, "gpu")))
        return "beside other programs; try a quieter machine";
    return range.high < 0 ? "which is less than nothing, so the two runs were not alike" : NULL;
}

// Returns whether the run can tell.
static bool say_cost(const struct voice *voice, const struct result *result, struct range range,
                     const char *flaw)
{
    const struct phrase work = work_of(result);
    if (!flaw && isnan(range.low + range.high)) {
        say(voice, "At %s, switching to CL and back costs %.0f us on %s; the run has no range.",
            work.text, fmax(range.middle, 0), result->method);
        return true;
    }
    if (!flaw && range.low >= (1 - tolerance) * range.middle &&
        range.high <= (1 + tolerance) * range.middle) {
        say(voice, "At %s, switching to CL and back costs %.0f us (%.0f to %.0f) on %s.", work.text,
            range.middle, range.low, range.high, result->method);
        return true;
    }
    // CPU work or a ring can hide it.
    const double handoff_us = round_us(result) / (double)result->config.dim[DIM_HANDOFFS];
    if (!flaw && fmax(range.high, -range.low) < slight * handoff_us) {
        say(voice, "At %s, switching to CL and back costs at most %.0f us on %s, next to nothing.",
            work.text, ceil(range.high), result->method);
        return true;
    }
    say(voice,
        "At %s, this run cannot tell what switching to CL and back costs: on %s it measured from "
        "%.0f to %.0f us, %s.",
        work.text, result->method, fmin(range.low, range.middle), fmax(range.high, range.middle),
        flaw ? flaw : "which is too wide; try a smaller --size or a longer --batch-ms");
    return false;
}

// Even a wide range settles it for kernels that lie well outside.
static void say_bound(const struct voice *voice, double kernels_us, struct range range, bool known,
                      bool flawed)
{
    const double low = fmin(range.low, range.middle), high = fmax(range.high, range.middle);
    const double margin = known ? 0 : flawed ? INFINITY : high - low;
    const bool bound = kernels_us < low - margin;
    if (kernels_us > 0 && (bound || kernels_us > high + margin))
        say(voice, "%s with %.0f us of kernels in a hand-off, a frame is %sswitch-bound here.",
            known ? "So" : "Even so,", kernels_us, bound ? "" : "not ");
    else if (kernels_us > 0)
        say(voice,
            "It cannot tell whether a frame is switch-bound with %.0f us of kernels in a hand-off.",
            kernels_us);
    else if (!known)
        say(voice, "It cannot tell which frames are switch-bound here.");
    else if (low >= 1)
        say(voice,
            "So a frame is switch-bound here when its kernels take less than %.0f us in each "
            "hand-off.",
            range.middle);
    else
        say(voice, "So no frame like this one is switch-bound here.");
}

static void say_switch(const struct voice *voice, const struct result *best)
{
    const uint64_t *dim = best->config.dim;
    const struct range range = switch_of(best);
    if (!isnan(range.middle)) {
        const char *flaw = flaw_of(voice->report, best, range);
        const bool known = say_cost(voice, best, range, flaw);
        say_bound(voice, (double)dim[DIM_KERNEL_US] * (double)dim[DIM_KERNELS], range, known, flaw);
    }

    const struct result *compute =
        report_find(voice->report, best->case_name, "gl/compute", &best->config);
    if (!isnan(round_us(compute)))
        say(voice, "The same round as a compute shader, with no switch, takes %s.%s",
            time_of(compute).text, doubt_about(best, compute));
}

// For each kernel time that was run at the size of `model`.
static void say_size(const struct voice *voice, const struct result *model, bool with_switch)
{
    const struct report *report = voice->report;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        struct result asked = *model;
        asked.config.dim[DIM_KERNEL_US] = result->config.dim[DIM_KERNEL_US];
        if (!is_like(result, &asked) || result != fastest_like(report, result, NULL))
            continue;
        say_fastest(voice, result);
        if (with_switch || result->config.dim[DIM_KERNEL_US])
            say_switch(voice, result);
    }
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
    char promised[2 * LABEL_SIZE] = "";
    char note[2 * LABEL_SIZE] = "";
    if (!isnan(round_us(lone)))
        snprintf(promised, sizeof promised,
                 own == lone ? " with CLGL_ONE_THREAD" : ", and %s with CLGL_ONE_THREAD",
                 time_of(lone).text);
    if (!isnan(round_us(usual)))
        snprintf(note, sizeof note, "; the default, %s, takes %s", usual->method,
                 time_of(usual).text);
    say(voice, "At %s, the inline device (CLGL_DEVICE=inline) takes %s a round%s%s.%s",
        work_of(own).text, time_of(own).text, promised, note, *note ? doubt_about(own, usual) : "");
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
        if (isnan(round_us(base)))
            continue;
        const unsigned depth = (unsigned)result->config.dim[DIM_RING];
        char change[64] = "tracing", note[LABEL_SIZE] = "";
        if (dim == DIM_RING) {
            snprintf(change, sizeof change, "a ring of %u", depth);
            snprintf(note, sizeof note, ", for %u frame%s of latency", depth - 1,
                     depth > 2 ? "s" : "");
        } else if (dim == DIM_WAITS) {
            snprintf(change, sizeof change, "sleeping in waits");
            snprintf(note, sizeof note, ", and its CPU time from %.0f to %.0f us",
                     base->figure[FIGURE_CPU], result->figure[FIGURE_CPU]);
        }
        say(voice, "At %s, on %s, %s takes a round from %s to %s%s.%s", work_of(base).text,
            result->method, change, time_of(base).text, time_of(result).text, note,
            doubt_about(base, result));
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
    if (was_busy(report))
        say(&voice,
            "Other programs kept %.1f of the %.0f cores busy, so all times may be too long.",
            machine_number(report, "busy_cores"), machine_number(report, "cpu_cores"));
    if (first)
        say_size(&voice, first, true);
    if (last != first)
        say_size(&voice, last, false);
    say_inline(&voice);
    say_effect(&voice, "ring", DIM_RING);
    say_effect(&voice, "waits", DIM_WAITS);
    say_effect(&voice, "trace", DIM_TRACE);
}
