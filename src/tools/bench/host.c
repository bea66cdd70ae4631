#include "host.h"

#include "cli.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// Gives what follows `key` on the first line that has it, or an empty text.
static void read_after(const char *path, const char *key, char *text, size_t size)
{
    FILE *file = fopen(path, "r");
    char line[PATH_MAX];
    const char *found = NULL;
    while (file && !found && fgets(line, sizeof line, file))
        found = strstr(line, key);
    found = found ? found + strlen(key) : "";
    snprintf(text, size, "%.*s", (int)strcspn(found, "\n"), found);
    if (file)
        fclose(file);
}

// NaN if there is none, which fmin and fmax pass over.
static double read_number(const char *folder, const char *name, const char *key)
{
    char path[2 * PATH_MAX], text[64], *end = NULL;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    read_after(path, key, text, sizeof text);
    const double value = strtod(text, &end);
    return end == text ? NAN : value;
}

struct cgroup_files {
    const char *key, *root, *limit, *usage, *reclaimable;
};

// Each group above the process's may have a limit too.
static double free_in_cgroup(const struct cgroup_files *files)
{
    char group[PATH_MAX / 2], folder[PATH_MAX];
    read_after("/proc/self/cgroup", files->key, group, sizeof group);
    double least = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(folder, sizeof folder, "%s%s", files->root, group);
        least = fmin(least, read_number(folder, files->limit, "") -
                                read_number(folder, files->usage, "") +
                                fmax(read_number(folder, "memory.stat", files->reclaimable), 0));
    }
    return least;
}

static double free_under_limit(int resource, const char *used)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    return (double)limit.rlim_cur - 1024 * read_number("/proc/self", "status", used);
}

double host_free_bytes(void)
{
    static const struct cgroup_files versions[] = {
        {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
         "total_inactive_file "},
        {"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "},
    };
    double least = 1024 * read_number("/proc", "meminfo", "MemAvailable:");
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        least = fmin(least, free_in_cgroup(&versions[i]));
    least = fmin(least, free_under_limit(RLIMIT_AS, "VmSize:"));
    least = fmin(least, free_under_limit(RLIMIT_DATA, "VmData:"));
    return fmax(least, 0);
}

static double cpu_seconds(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double host_others_seconds(void)
{
    char text[256], *at = text;
    read_after("/proc/stat", "cpu ", text, sizeof text);
    if (!text[0])
        return NAN;
    double ticks = 0;
    for (int column = 0; column < 3; column++) // user, nice and system
        ticks += strtod(at, &at);
    return ticks / (double)sysconf(_SC_CLK_TCK) - cpu_seconds(RUSAGE_SELF) -
           cpu_seconds(RUSAGE_CHILDREN);
}
