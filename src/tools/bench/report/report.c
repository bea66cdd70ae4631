#include "report.h"

#include "cases.h"
#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct result result_empty(const char *case_name, const char *method)
{
    struct result result = {.config = config_usual()};
    cli_copy_text(result.case_name, sizeof result.case_name, case_name);
    cli_copy_text(result.method, sizeof result.method, method);
    for (size_t f = 0; f < FIGURE_COUNT; f++)
        result.figure[f] = NAN;
    return result;
}

static bool in_family(const struct result *result, const char *family)
{
    size_t length = strlen(family);
    return strncmp(result->method, family, length) == 0 && strchr("/", result->method[length]);
}

bool result_is_clgl(const struct result *result)
{
    return !in_family(result, "raw") && !in_family(result, "cuda") && !in_family(result, "gl") &&
           !in_family(result, "memcpy") && !in_family(result, "device/vendor");
}

bool result_is_inline(const struct result *result)
{
    return in_family(result, "inline");
}

double result_bandwidth(const struct result *result)
{
    double passes = in_family(result, "memcpy") ? 2 : in_family(result, "reduce") ? 1 : NAN;
    return passes * (double)result->config.dim[DIM_BYTES] / result->figure[FIGURE_ROUND] / 1e3;
}

void report_add(struct report *report, const struct result *result)
{
    report->results = cli_grow(report->results, report->count, sizeof *result);
    report->results[report->count++] = *result;
}

void report_free(struct report *report)
{
    cJSON_Delete(report->machine);
    free(report->results);
}

size_t report_count(const struct report *report, enum outcome outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++)
        count += report->results[i].outcome == outcome;
    return count;
}

void report_keep_cases(struct report *report, uint32_t cases)
{
    size_t kept = 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct bench_case *known = case_named(report->results[i].case_name);
        if (known ? cases >> (known - bench_cases) & 1 : cases == ALL_CASES)
            report->results[kept++] = report->results[i];
    }
    report->count = kept;
}

const struct result *report_find(const struct report *report, const char *case_name,
                                 const char *method, const struct config *config)
{
    bool by_default = strcmp(method, "default") == 0;
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        if (config_equal(&result->config, config) && strcmp(result->case_name, case_name) == 0 &&
            (by_default ? result->is_default : strcmp(result->method, method) == 0))
            return result;
    }
    return NULL;
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double sort_for_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_numbers);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
