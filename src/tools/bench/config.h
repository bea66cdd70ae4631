// What a round consists of: one value on each dimension.
#ifndef CLGL_BENCH_CONFIG_H
#define CLGL_BENCH_CONFIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)
#define GIB ((uint64_t)1 << 30)

// Bits, so that methods and dimensions can name the ones that they apply to.
enum workload {
    WORK_BUFFER = 1,    // a shader and a kernel take turns on a buffer
    WORK_TEXTURE = 2,   // a kernel writes a texture and GL draws it
    WORK_BANDWIDTH = 4, // one side reduces or copies a buffer
    WORK_KERNELS = 8,   // plain OpenCL, on the inline device and on the vendor's
};

enum dim {
    DIM_BYTES,
    DIM_WIDTH,
    DIM_HEIGHT,
    DIM_FORMAT,
    DIM_OBJECTS,
    DIM_IDLE,
    DIM_HANDOFFS,
    DIM_KERNELS,
    DIM_KERNEL_US,
    DIM_RING,
    DIM_CPU_US,
    DIM_READER,
    DIM_ACCESS,
    DIM_STORAGE,
    DIM_READBACK,
    DIM_WAITS,
    DIM_TRACE,
    DIM_SOAK,
    DIM_KIND,
    DIM_COUNT,
};

enum {
    READBACK_NONE,
    READBACK_GL,
    READBACK_CL
};

struct dim_info {
    const char *flag;
    const char *key;            // in JSON
    const char *before, *after; // the words around a value in a label
    unsigned workloads;
    uint64_t usual, min, max;
    const char *words[4]; // the values' names, if they are not numbers, formats or kinds
};

extern const struct dim_info dims[DIM_COUNT];

struct config {
    uint64_t dim[DIM_COUNT];
};

enum {
    MAX_VALUES = 96,
    LABEL_SIZE = 256
};

struct values {
    size_t count;
    uint64_t at[MAX_VALUES];
};

// A list of values for each dimension; an empty one leaves the choice to someone else.
struct sweep {
    struct values dim[DIM_COUNT];
};

struct config config_usual(void);
bool config_equal(const struct config *a, const struct config *b);

// A texture's size in bytes follows from its width, height and format.
void config_derive_bytes(struct config *config);

// A buffer's bytes, or a texture's texels.
uint64_t config_extent(const struct config *config);

// Such as "16 MiB, ring of 4": the size, and whatever is not usual.
void config_label(const struct config *config, char label[LABEL_SIZE]);
void size_label(uint64_t bytes, char label[LABEL_SIZE]);

// NULL for a dimension of numbers.
const char *dim_word(const struct dim_info *dim, uint64_t value);
bool dim_parse_word(const struct dim_info *dim, const char *word, uint64_t *value);

// Appends a comma-separated list. A bad one ends the process with a usage error.
void values_parse(const struct dim_info *dim, const char *list, struct values *values);

// Reads "size=4K,1M ring=2,4", where the names are those of the flags.
struct sweep sweep_parse(const char *text);

// The usual configuration, with the first value of each list in such a text.
struct config config_parse(const char *text);

#endif
