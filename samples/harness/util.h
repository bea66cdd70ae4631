// Errors, memory, files and the clock.
#ifndef SAMPLES_UTIL_H
#define SAMPLES_UTIL_H

#include <clgl/base.h>
#include <stdbool.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PI 3.14159265f

extern const char *program_name;

// Both print a line to stderr, after the program's name. `die` then exits with status 2.
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

void check(clgl_status status);
void check_cl(cl_int error, const char *call);

// Zeroed, and never NULL.
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

// Returns the array with room for the item at `index`, keeping its contents. It starts as NULL
// with no room.
__attribute__((returns_nonnull)) void *make_room(void *array, size_t *room, size_t index,
                                                 size_t size);

// Dies unless `path` is a readable file of 1 byte to `most_mib` MiB. Returns its size.
size_t check_input_file(const char *path, unsigned most_mib);

// The file's first `size` bytes and a zero, for the caller to free. NULL if it cannot be read.
void *read_file(const char *path, size_t size);

double seconds_now(void);

// Calls `work` for each index below `count`, on all cores.
void parallel_for(size_t count, void (*work)(size_t index, void *data), void *data);

// From 0 up to 1, and the same for the same seed on every machine.
static inline float random_unit(uint32_t seed)
{
    seed = (seed ^ seed >> 15) * 0x9e3779b1u;
    seed = (seed ^ seed >> 13) * 0x85ebca77u;
    return (float)((seed ^ seed >> 16) & 0xffffffu) / 0x1000000;
}

static inline float clamp(float x, float low, float high)
{
    x = x > low ? x : low;
    return x < high ? x : high;
}

#endif
