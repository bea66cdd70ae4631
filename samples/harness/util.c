#include "util.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

const char *program_name = "";

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments)
{
    fprintf(stderr, "%s: ", program_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    // The drivers' exit handlers are not safe while their threads still have work.
    fflush(NULL);
    _Exit(2);
}

void check(clgl_status status)
{
    if (status != CLGL_OK)
        die("%s", clgl_last_error());
}

void check_cl(cl_int error, const char *call)
{
    if (error != CL_SUCCESS)
        die("%s failed with OpenCL error %d", call, error);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        die("out of memory for %zu items of %zu bytes", count, size);
    return memory;
}

void *make_room(void *array, size_t *room, size_t index, size_t size)
{
    if (array && index < *room)
        return array;
    *room = 2 * index + 1024;
    void *larger = realloc(array, *room * size);
    if (!larger)
        die("out of memory for %zu items of %zu bytes", *room, size);
    return larger;
}

size_t check_input_file(const char *path, unsigned most_mib)
{
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        die("cannot open %s: %s", path, strerror(errno));
    if (!S_ISREG(file.st_mode))
        die("%s is %s", path, S_ISDIR(file.st_mode) ? "a folder, not a file" : "no regular file");
    if (file.st_size == 0)
        die("%s is empty", path);
    if (file.st_size > (off_t)most_mib << 20)
        die("%s is too large: %lld bytes, and the limit is %u MiB", path, (long long)file.st_size,
            most_mib);
    return (size_t)file.st_size;
}

void *read_file(const char *path, size_t size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    char *bytes = allocate(size + 1, 1);
    if (fread(bytes, 1, size, file) != size) {
        free(bytes);
        bytes = NULL;
    }
    fclose(file);
    return bytes;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

struct job {
    atomic_size_t next;
    size_t count;
    void (*work)(size_t index, void *data);
    void *data;
};

static void *take_work(void *shared)
{
    struct job *job = shared;
    for (size_t index = job->next++; index < job->count; index = job->next++)
        job->work(index, job->data);
    return NULL;
}

void parallel_for(size_t count, void (*work)(size_t index, void *data), void *data)
{
    struct job job = {.count = count, .work = work, .data = data};
    pthread_t threads[31];
    long started = 0, cores = sysconf(_SC_NPROCESSORS_ONLN);
    while (started < cores - 1 && started < (long)COUNT(threads) &&
           pthread_create(&threads[started], NULL, take_work, &job) == 0)
        started++;
    take_work(&job);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
