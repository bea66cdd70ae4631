// Format 1. Every later release has to read it: add fields, and never change one.
#include "cli.h"
#include "findings.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FORMAT = 1,
    MAX_FILE_BYTES = 16 << 20
};

static const char *const figure_keys[FIGURE_COUNT] = {
    "round_us",      "round_min_us",  "round_max_us", "held_us",   "cpu_us",          "switch_us",
    "switch_min_us", "switch_max_us", "host_waits",   "create_us", "cached_build_us", "growth_kib",
};

static void add_figure(cJSON *object, const char *key, double value)
{
    cJSON_AddItemToObject(object, key,
                          isnan(value) ? cJSON_CreateNull()
                                       : cJSON_CreateNumber(round(value * 1e3) / 1e3));
}

static cJSON *result_to_json(const struct result *result)
{
    cJSON *json = cJSON_CreateObject();
    cli_add_text(json, "case", result->case_name);
    cli_add_text(json, "method", result->method);
    cJSON_AddBoolToObject(json, "default", result->is_default);
    for (size_t d = 0; d < DIM_COUNT; d++) {
        uint64_t value = result->config.dim[d];
        if (dim_word(&dims[d], value))
            cli_add_text(json, dims[d].key, dim_word(&dims[d], value));
        else if (value >= dims[d].min)
            cJSON_AddNumberToObject(json, dims[d].key, (double)value);
    }
    if (result->outcome != OUTCOME_VERIFIED)
        cli_add_text(json, "reason", result->reason);
    if (result->outcome == OUTCOME_SKIPPED)
        return json;
    cJSON_AddBoolToObject(json, "verified", result->outcome == OUTCOME_VERIFIED);
    for (size_t f = 0; f < FIGURE_COUNT; f++)
        add_figure(json, figure_keys[f], result->figure[f]);
    if (!isnan(result_bandwidth(result)))
        add_figure(json, "gb_per_s", result_bandwidth(result));
    cJSON_AddNumberToObject(json, "rounds", result->rounds);
    cJSON_AddNumberToObject(json, "batches", result->batches);
    return json;
}

static void add_target(const struct target_result *target, void *list)
{
    cJSON *json = cJSON_CreateObject();
    cli_add_text(json, "name", target->name);
    add_figure(json, "ratio", target->ratio);
    add_figure(json, target->at_most ? "at_most" : "at_least", target->limit);
    cli_add_text(json, "status", target->status);
    cli_add_text(json, "reason", target->reason);
    cJSON_AddItemToArray(list, json);
}

static void add_sentence(const char *sentence, void *list)
{
    cJSON_AddItemToArray(list, cJSON_CreateString(sentence));
}

cJSON *report_to_json(const struct report *report)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", FORMAT);
    cJSON_AddItemToObject(json, "machine", cJSON_Duplicate(report->machine, true));
    cJSON *results = cJSON_AddArrayToObject(json, "results");
    cJSON *skipped = cJSON_AddArrayToObject(json, "skipped");
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        cJSON_AddItemToArray(result->outcome == OUTCOME_SKIPPED ? skipped : results,
                             result_to_json(result));
    }
    for_each_target(report, add_target, cJSON_AddArrayToObject(json, "targets"));
    for_each_verdict(report, add_sentence, cJSON_AddArrayToObject(json, "verdict"));
    return json;
}

// Reads one result, and remembers the first field that is not what it must be.
struct reader {
    const cJSON *json;
    const char *bad_key, *wanted;
    bool unknown; // it has a value that only a later release knows
};

static void reject(struct reader *reader, const char *key, const char *wanted)
{
    if (!reader->bad_key) {
        reader->bad_key = key;
        reader->wanted = wanted;
    }
}

// NULL if it is absent, null, or of another type than `is`.
static const cJSON *field(struct reader *reader, const char *key, cJSON_bool (*is)(const cJSON *),
                          const char *wanted, bool required)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(reader->json, key);
    if (is(item))
        return item;
    if (required || (item && !cJSON_IsNull(item)))
        reject(reader, key, wanted);
    return NULL;
}

static cJSON_bool is_whole(const cJSON *item)
{
    return cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble < 0x1p53 &&
           item->valuedouble == floor(item->valuedouble);
}

static cJSON_bool is_count(const cJSON *item)
{
    return is_whole(item) && item->valuedouble <= UINT32_MAX;
}

static cJSON_bool is_time(const cJSON *item)
{
    return cJSON_IsNumber(item) && fabs(item->valuedouble) < 1e15;
}

static const char *read_text(struct reader *reader, const char *key, const char *fallback)
{
    const cJSON *item = field(reader, key, cJSON_IsString, "a string", !fallback);
    return item ? item->valuestring : fallback;
}

static uint32_t read_count(struct reader *reader, const char *key)
{
    const cJSON *item = field(reader, key, is_count, "a whole number", false);
    return item ? (uint32_t)item->valuedouble : 0;
}

static void read_config(struct reader *reader, struct config *config)
{
    for (size_t d = 0; d < DIM_COUNT; d++) {
        const struct dim_info *dim = &dims[d];
        if (dim_word(dim, 0)) {
            const char *word = read_text(reader, dim->key, dim_word(dim, 0));
            reader->unknown |= !dim_parse_word(dim, word, &config->dim[d]);
            continue;
        }
        const cJSON *item = field(reader, dim->key, is_whole, "a whole number", d == DIM_BYTES);
        if (item)
            config->dim[d] = (uint64_t)item->valuedouble;
    }
}

static void read_figures(struct reader *reader, struct result *result)
{
    bool verified = cJSON_IsTrue(field(reader, "verified", cJSON_IsBool, "true or false", true));
    result->outcome = verified ? OUTCOME_VERIFIED : OUTCOME_FAILED;
    result->rounds = read_count(reader, "rounds");
    result->batches = read_count(reader, "batches");
    for (size_t f = 0; f < FIGURE_COUNT && verified; f++) {
        const cJSON *item = field(reader, figure_keys[f], is_time, "a number", f == FIGURE_ROUND);
        result->figure[f] = item ? item->valuedouble : NAN;
    }
    if (result->figure[FIGURE_ROUND] < 1e-3)
        reject(reader, figure_keys[FIGURE_ROUND], "above zero");
}

static bool read_results(struct report *report, const cJSON *list, const char *path, bool measured)
{
    size_t number = 0;
    for (const cJSON *json = list->child; json; json = json->next) {
        struct reader reader = {.json = json};
        const char *method = read_text(&reader, "method", NULL);
        struct result result = result_empty(read_text(&reader, "case", "sizes"), method);
        result.is_default =
            cJSON_IsTrue(field(&reader, "default", cJSON_IsBool, "true or false", false));
        cli_copy_text(result.reason, sizeof result.reason,
                      read_text(&reader, "reason", "no reason was saved"));
        read_config(&reader, &result.config);
        if (measured)
            read_figures(&reader, &result);
        number++;
        if (reader.bad_key)
            return cli_error("%s: in entry %zu of \"%s\", \"%s\" must be %s", path, number,
                             list->string, reader.bad_key, reader.wanted);
        if (reader.unknown)
            cli_error("%s: leaving out entry %zu of \"%s\", which needs a later release", path,
                      number, list->string);
        else
            report_add(report, &result);
    }
    return true;
}

static bool read_report(struct report *report, cJSON *json, const char *path)
{
    const cJSON *format = cJSON_GetObjectItemCaseSensitive(json, "format");
    if (!is_whole(format) || format->valuedouble < 1)
        return cli_error("%s is not a run saved by --json: it has no \"format\" number", path);
    if (format->valuedouble > FORMAT)
        return cli_error("%s has format %.0f, and this release reads up to %d; use a newer %s",
                         path, format->valuedouble, FORMAT, cli_name);
    report->machine = cJSON_DetachItemFromObjectCaseSensitive(json, "machine");
    const cJSON *results = cJSON_GetObjectItemCaseSensitive(json, "results");
    const cJSON *skipped = cJSON_GetObjectItemCaseSensitive(json, "skipped");
    if (!cJSON_IsArray(results))
        return cli_error("%s has no \"results\" list", path);
    if (!cJSON_IsObject(report->machine))
        return cli_error("%s has no \"machine\" object", path);
    return read_results(report, results, path, true) &&
           (!cJSON_IsArray(skipped) || read_results(report, skipped, path, false));
}

static bool parse(struct report *report, const char *text, size_t size, const char *path)
{
    if (size > MAX_FILE_BYTES)
        return cli_error("%s is over %d MiB, too large for a saved run", path,
                         MAX_FILE_BYTES >> 20);
    if (size == 0)
        return cli_error("%s is empty", path);
    if (memchr(text, 0, size))
        return cli_error("%s is binary or UTF-16; a saved run is JSON in UTF-8", path);
    const char *end = text;
    cJSON *json = cJSON_ParseWithOpts(text, &end, true);
    if (!json) {
        size_t line = 1;
        for (const char *at = text; at < end; at++)
            line += *at == '\n';
        return cli_error("%s is not valid JSON: it %s line %zu", path,
                         *end ? "goes wrong on" : "is cut short at", line);
    }
    bool good = read_report(report, json, path);
    cJSON_Delete(json);
    return good;
}

bool report_load(struct report *report, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return cli_error("cannot read %s: %s", path, strerror(errno));
    char *text = cli_alloc(MAX_FILE_BYTES + 2, 1);
    size_t size = fread(text, 1, MAX_FILE_BYTES + 1, file);
    bool good = ferror(file) ? cli_error("cannot read %s: %s", path, strerror(errno))
                             : parse(report, text, size, path);
    free(text);
    fclose(file);
    return good;
}
