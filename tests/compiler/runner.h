// Builds and runs kernels through the OpenCL API, on the inline device and on a reference.
#ifndef COMPILER_RUNNER_H
#define COMPILER_RUNNER_H

#include "check.h"

#include <CL/cl.h>
#include <stdio.h>

struct device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
};

// main opens these, and reads the settings from its command line.
extern struct device tested, reference;
extern struct settings {
    bool is_long;
    const char *record, *replay; // folders of the reference's results
    const char *only;            // a pattern for the names of cases
    uint32_t first_seed, seeds;
} settings;

// The first device of a platform whose name holds `platform`, or the inline device for NULL.
bool open_device(struct device *device, const char *platform);
void close_device(struct device *device);

// Whether this run takes a case. A short run takes those that are `usual`.
bool is_chosen(const char *name, bool usual);

// Source that is put together with fprintf. After end_text, the caller frees `chars`.
struct text {
    FILE *file;
    char *chars;
    size_t size;
};
void begin_text(struct text *text);
void end_text(struct text *text);

// Returns clBuildProgram's answer. The caller frees the program and the log either way.
cl_int try_build(const struct device *device, const char *source, const char *options,
                 cl_program *program, char **log);
cl_program build(const struct device *device, const char *source, const char *options);

struct argument {
    enum {
        AS_END,
        AS_BUFFER,
        AS_VALUE,
        AS_ALIAS
    } kind;
    void *data;
    size_t size;
};
// A buffer is copied to the device and back. An alias is the buffer of an earlier argument.
#define BUFFER(data, size) ((struct argument){AS_BUFFER, data, size})
#define ARRAY(array) BUFFER(array, sizeof(array))
#define VALUE(variable) ((struct argument){AS_VALUE, &(variable), sizeof(variable)})
#define LOCAL(size) ((struct argument){AS_VALUE, NULL, size})
#define NO_BUFFER ((struct argument){AS_VALUE, NULL, sizeof(cl_mem)})
#define ALIAS(index) ((struct argument){AS_ALIAS, NULL, index})
#define ARGUMENTS(...) ((const struct argument[]){__VA_ARGS__, {AS_END, NULL, 0}})

struct range {
    cl_uint dimensions;
    size_t items[3], group[3], offset[3];
};
#define LINE(items, group) ((struct range){1, {items}, {group}, {0}})

// Runs a kernel to its end.
void launch(const struct device *device, cl_program program, const char *name, struct range range,
            const struct argument *arguments);

// A repeatable stream of numbers.
uint64_t next_random(uint64_t *state);

#endif
