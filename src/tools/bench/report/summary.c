// The sections of the report, for the terminal and for the HTML page alike.
#include "cases.h"
#include "findings.h"
#include "page.h"

#include <math.h>
#include <string.h>

const char *case_title(const char *name)
{
    const struct bench_case *known = case_named(name);
    return known ? known->title : name;
}

static void write_machine(const struct page *page, const cJSON *machine)
{
    const cJSON *gl = cJSON_GetObjectItemCaseSensitive(machine, "gl");
    const cJSON *cl = cJSON_GetObjectItemCaseSensitive(machine, "cl");
    const cJSON *environment = cJSON_GetObjectItemCaseSensitive(machine, "environment");
    struct table table = table_start("ll", "");
    table_cell(&table, "clgl");
    table_cell(&table, "%s, %s", cli_get_text(machine, "clgl", "?"),
               cli_get_text(machine, "date", "?"));
    table_cell(&table, "OpenGL");
    table_cell(&table, "%s; %s; %s", cli_get_text(gl, "renderer", "?"),
               cli_get_text(gl, "version", "?"), cli_get_text(gl, "window_system", "?"));
    table_cell(&table, "OpenCL");
    if (cli_get_text(cl, "reason", NULL))
        table_cell(&table, "none: %s", cli_get_text(cl, "reason", ""));
    else
        table_cell(&table, "%s; %s; driver %s", cli_get_text(cl, "device", "?"),
                   cli_get_text(cl, "platform", "?"), cli_get_text(cl, "driver", "?"));
    for (const cJSON *set = cJSON_IsObject(environment) ? environment->child : NULL; set;
         set = set->next) {
        table_cell(&table, "%s", set->string);
        table_cell(&table, "%s", cJSON_IsString(set) ? set->valuestring : "?");
    }
    page_table(page, &table);
}

static void add_names(struct table *table, const struct result *result)
{
    char label[LABEL_SIZE];
    config_label(&result->config, label);
    table_cell(table, "%s", label);
    table_cell(table, "%s%s", result->method, result->is_default ? " *" : "");
}

static void add_round(struct table *table, const struct result *result)
{
    if (result && result->outcome == OUTCOME_FAILED)
        table_cell(table, "FAILED");
    else
        table_number(table, result ? result->figure[FIGURE_ROUND] : NAN, "");
}

static void add_times(struct table *table, const struct result *result)
{
    const double *figure = result->figure;
    add_names(table, result);
    add_round(table, result);
    table_number(table, 100 * (figure[FIGURE_MAX] - figure[FIGURE_MIN]) / figure[FIGURE_ROUND],
                 "%");
    table_number(table, figure[FIGURE_HELD], "");
    table_number(table, figure[FIGURE_CPU], "");
}

static void add_ratio(struct table *table, double ratio)
{
    if (isnan(ratio))
        table_cell(table, "-");
    else
        table_cell(table, "%.2fx", ratio);
}

static bool is_in_case(const struct result *result, const char *name)
{
    return result->outcome != OUTCOME_SKIPPED && strcmp(result->case_name, name) == 0;
}

static void write_kernels(const struct page *page, const struct report *report)
{
    struct table table =
        table_start("llrrrrr", "work|method|round us|spread|held us|CPU us|against vendor");
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        if (!is_in_case(result, "kernels"))
            continue;
        const struct result *vendor =
            report_find(report, "kernels", "device/vendor", &result->config);
        add_times(&table, result);
        if (vendor && vendor != result)
            add_ratio(&table, result->figure[FIGURE_ROUND] / vendor->figure[FIGURE_ROUND]);
        else
            table_cell(&table, "%s", "");
    }
    page_heading(page, case_title("kernels"));
    page_table(page, &table);
}

static void add_switch_range(struct table *table, const double *figure)
{
    if (isnan(figure[FIGURE_SWITCH_MIN] + figure[FIGURE_SWITCH_MAX]))
        table_cell(table, "-");
    else
        table_cell(table, "%.0f to %.0f", figure[FIGURE_SWITCH_MIN], figure[FIGURE_SWITCH_MAX]);
}

static void write_case(const struct page *page, const struct report *report, const char *name)
{
    bool bandwidth = strcmp(name, "reduce") == 0;
    bool memory = strcmp(name, "memory") == 0;
    struct table table =
        bandwidth ? table_start("llrrrrr", "work|method|round us|spread|held us|CPU us|GB/s")
        : memory
            ? table_start("llrrrrrr", "work|method|round us|spread|held us|CPU us|growth KiB|waits")
            : table_start("llrrrrrrr",
                          "work|method|round us|spread|held us|CPU us|switch us|range|waits");
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        const double *figure = result->figure;
        if (!is_in_case(result, name))
            continue;
        add_times(&table, result);
        table_number(&table,
                     bandwidth ? result_bandwidth(result)
                               : figure[memory ? FIGURE_GROWTH : FIGURE_SWITCH],
                     "");
        if (!bandwidth && !memory)
            add_switch_range(&table, figure);
        if (!bandwidth)
            table_number(&table, figure[FIGURE_WAITS], "");
    }
    page_heading(page, case_title(name));
    if (page->html)
        chart_write(page->file, report, name);
    page_table(page, &table);
}

static void write_cases(const struct page *page, const struct report *report)
{
    for (size_t i = 0; i < report->count; i++) {
        const char *name = report->results[i].case_name;
        size_t first = 0;
        while (first <= i && !is_in_case(&report->results[first], name))
            first++;
        if (first == i && strcmp(name, "kernels") == 0)
            write_kernels(page, report);
        else if (first == i)
            write_case(page, report, name);
    }
    if (report_count(report, OUTCOME_SKIPPED) == report->count)
        return;
    page_heading(page, "Key");
    page_paragraph(
        page,
        "*: the method that clgl chose. round: the median over batches. spread: their range.");
    page_paragraph(page, "held: time inside the calls. CPU: time burnt by all threads. Both leave "
                         "out the frame's CPU work.");
    page_paragraph(page, "switch: the round less the same work with no hand-off. range: the least "
                         "and most that the batches allow.");
    page_paragraph(page, "waits: how often clgl held the thread in a round.");
}

// Each method and reason once, with the first run that it was given for.
static void write_reasons(const struct page *page, const struct report *report,
                          enum outcome outcome, const char *heading)
{
    if (!report_count(report, outcome))
        return;
    bool failed = outcome == OUTCOME_FAILED;
    struct table table =
        failed ? table_start("lll", "work|method|reason") : table_start("ll", "method|reason");
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        bool show = result->outcome == outcome;
        for (size_t j = 0; j < i && show && !failed; j++) {
            const struct result *earlier = &report->results[j];
            show = earlier->outcome != outcome || strcmp(earlier->method, result->method) != 0 ||
                   strcmp(earlier->reason, result->reason) != 0;
        }
        if (!show)
            continue;
        if (failed)
            add_names(&table, result);
        else
            table_cell(&table, "%s", result->method);
        table_cell(&table, "%s", result->reason);
    }
    page_heading(page, heading);
    page_table(page, &table);
}

static void write_comparison(const struct page *page, const struct report *report,
                             const struct report *old)
{
    struct table table = table_start("lllrrr", "case|work|method|saved us|now us|now/saved");
    size_t matched = 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *now = &report->results[i];
        if (now->outcome == OUTCOME_SKIPPED)
            continue;
        const struct result *then = report_find(old, now->case_name, now->method, &now->config);
        // Two machines may have no method in common but whichever is their default.
        if (now->is_default && (!then || then->outcome == OUTCOME_SKIPPED))
            then = report_find(old, now->case_name, "default", &now->config);
        matched += then && then->outcome != OUTCOME_SKIPPED;
        table_cell(&table, "%s", now->case_name);
        if (then && then->outcome != OUTCOME_SKIPPED && strcmp(then->method, now->method) != 0) {
            char label[LABEL_SIZE];
            config_label(&now->config, label);
            table_cell(&table, "%s", label);
            table_cell(&table, "%s * (was %s)", now->method, then->method);
        } else {
            add_names(&table, now);
        }
        add_round(&table, then);
        add_round(&table, now);
        add_ratio(&table, then ? now->figure[FIGURE_ROUND] / then->figure[FIGURE_ROUND] : NAN);
    }
    page_heading(page, "The saved run");
    write_machine(page, old->machine);
    page_heading(page, "Against the saved run");
    page_table(page, &table);
    char note[128];
    snprintf(note, sizeof note, "%zu of this run's results have a match among the %zu saved.",
             matched, old->count - report_count(old, OUTCOME_SKIPPED));
    page_paragraph(page, note);
}

static void add_target(const struct target_result *target, void *table)
{
    const char *unit = target->unit;
    table_cell(table, "%s", target->name);
    if (isnan(target->ratio))
        table_cell(table, "-");
    else
        table_cell(table, "%.3f%s", target->ratio, unit);
    table_cell(table, "%s %.2f%s", target->at_most ? "<=" : ">=", target->limit, unit);
    table_cell(table, "%s%s%s", target->status, *target->reason ? ": " : "", target->reason);
}

static void write_targets(const struct page *page, const struct report *report)
{
    struct table table = table_start("lrrl", "ratio|measured|target|status");
    for_each_target(report, add_target, &table);
    if (table.count > strlen(table.columns))
        page_heading(page, "Targets");
    page_table(page, &table);
}

struct verdict {
    const struct page *page;
    bool begun;
};

static void add_sentence(const char *sentence, void *user)
{
    struct verdict *verdict = user;
    if (!verdict->begun)
        page_heading(verdict->page, "Verdict");
    verdict->begun = true;
    page_paragraph(verdict->page, sentence);
}

// A page is read from the top, and a terminal from the bottom.
void summary_write(const struct page *page, const struct report *report, const struct report *old)
{
    page_begin(page, "clgl-bench");
    write_machine(page, report->machine);
    if (page->html)
        for_each_verdict(report, add_sentence, &(struct verdict){.page = page});
    write_cases(page, report);
    write_reasons(page, report, OUTCOME_SKIPPED, "Not available here");
    write_reasons(page, report, OUTCOME_FAILED, "Failed");
    if (old)
        write_comparison(page, report, old);
    write_targets(page, report);
    if (!page->html)
        for_each_verdict(report, add_sentence, &(struct verdict){.page = page});
    page_end(page);
}
