// clgl-bench: what a switch between GL and CL costs on this machine, and what gets under it.
#include "cli.h"
#include "measure.h"
#include "report/page.h"
#include "worker.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char cli_name[] = "clgl-bench";

struct runs {
    struct report now, old;
    bool has_old;
};

// Leaves the file as it is, so that an interrupted run loses nothing.
static bool can_write(const char *path)
{
    struct stat status;
    if (!path)
        return true;
    bool good = false;
    if (stat(path, &status) == 0) {
        errno = EISDIR;
        good = !S_ISDIR(status.st_mode) && access(path, W_OK) == 0;
    } else {
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
        // What exists without a status is a link to a file that is yet to be made.
        good = file >= 0 ? close(file) == 0 && unlink(path) == 0 : errno == EEXIST;
    }
    return good || cli_error("cannot write %s: %s", path, strerror(errno));
}

static bool same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    if (!a || !b)
        return false;
    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return strcmp(a, b) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool check_outputs(const struct options *options)
{
    const char *paths[] = {options->report_path, options->chart_path, options->json_path,
                           options->load_path, options->compare_path};
    for (size_t i = 0; i < 3; i++) {
        // A new run may replace the one that it is compared with.
        size_t end = paths[i] == options->json_path ? COUNT_OF(paths) - 1 : COUNT_OF(paths);
        for (size_t j = i + 1; j < end; j++) {
            if (same_file(paths[i], paths[j]))
                cli_usage_error("%s is named twice, and one use would overwrite the other",
                                paths[i]);
        }
        if (!can_write(paths[i]))
            return false;
    }
    return true;
}

static void write_json(FILE *file, const struct runs *runs)
{
    cJSON *json = report_to_json(&runs->now);
    cli_print_json(file, json);
    cJSON_Delete(json);
}

static void write_html(FILE *file, const struct runs *runs)
{
    summary_write(&(struct page){file, true}, &runs->now, runs->has_old ? &runs->old : NULL);
}

static void write_chart(FILE *file, const struct runs *runs)
{
    const struct result *first = runs->now.results;
    while (first->outcome != OUTCOME_VERIFIED)
        first++;
    chart_write(file, &runs->now, first->case_name);
}

static bool write_file(const char *path, void (*write)(FILE *file, const struct runs *runs),
                       const struct runs *runs)
{
    if (!path)
        return true;
    FILE *file = fopen(path, "w");
    if (file) {
        write(file, runs);
        bool failed = ferror(file);
        if (fclose(file) == 0 && !failed)
            return true;
    }
    return cli_error("cannot write %s: %s", path, strerror(errno));
}

static bool write_outputs(const struct options *options, const struct runs *runs)
{
    size_t verified = report_count(&runs->now, OUTCOME_VERIFIED);
    size_t failed = report_count(&runs->now, OUTCOME_FAILED);
    // Files first: a closed pipe must not lose the run.
    bool good = write_file(options->json_path, write_json, runs);
    good &= write_file(options->report_path, write_html, runs);
    good &= !verified || write_file(options->chart_path, write_chart, runs);

    bool json_out = options->json && !options->json_path;
    summary_write(&(struct page){json_out ? stderr : stdout, false}, &runs->now,
                  runs->has_old ? &runs->old : NULL);
    if (json_out)
        write_json(stdout, runs);
    fflush(stdout);
    if (failed)
        return cli_error("%zu of %zu runs failed", failed, failed + verified);
    return verified ? good : cli_error("nothing was measured");
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], WORKER_ARGUMENT) == 0)
        return worker_main();
    struct options options;
    options_parse(&options, argc, argv);

    struct runs runs = {.has_old = options.compare_path != NULL};
    bool good =
        check_outputs(&options) && (!runs.has_old || report_load(&runs.old, options.compare_path));
    if (good && options.load_path) {
        good = report_load(&runs.now, options.load_path);
        report_keep_cases(&runs.now, options.cases);
    } else if (good) {
        good = measure(&options, &runs.now);
    }
    good = good && write_outputs(&options, &runs);
    report_free(&runs.now);
    report_free(&runs.old);
    return cli_finish(good ? EXIT_SUCCESS : EXIT_FAILURE);
}
