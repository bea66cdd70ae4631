// Plain OpenCL work on one device: a program, its memory, and the launches that make a round.
#ifndef CLGL_BENCH_JOB_H
#define CLGL_BENCH_JOB_H

#include "cli.h"
#include "session.h"

enum {
    MAX_ARGUMENTS = 6,
    MAX_MEMORIES = 6,
    MAX_KERNELS = 10,
    // Memory is written and read in pieces, as fresh pages for all of it cost more than the
    // kernels.
    PIECE_WORDS = 1 << 20
};

// What memory holds before the first round. Inputs are the same on every device.
struct contents {
    enum {
        RANDOM_FLOATS, // from 0 to `bound`
        RANDOM_WORDS,  // below `bound`, or any if that is 0
        NEIGHBOURS,    // indices below `bound`, near their own modulo that; a few are -1
        UNWRITTEN,     // differs between devices, so that what no kernel wrote never matches
    } pattern;
    uint32_t bound;
};

struct memory {
    cl_mem mem;
    size_t words;
    size_t side; // of an image; 0 for a buffer
    struct contents contents;
};

struct argument {
    size_t size;
    bool is_local;
    union {
        cl_mem mem;
        cl_uint word;
        cl_float real;
        cl_int2 pair;
        cl_float4 vector;
    } value;
};

#define MEM(memory)                                                                                \
    {                                                                                              \
        sizeof(cl_mem), .value.mem = (memory)                                                      \
    }
#define WORD(number)                                                                               \
    {                                                                                              \
        sizeof(cl_uint), .value.word = (cl_uint)(number)                                           \
    }
#define REAL(number)                                                                               \
    {                                                                                              \
        sizeof(cl_float), .value.real = (number)                                                   \
    }
#define PAIR(x, y)                                                                                 \
    {                                                                                              \
        sizeof(cl_int2), .value.pair.s = {(cl_int)(x), (cl_int)(y) }                               \
    }
#define VECTOR(...)                                                                                \
    {                                                                                              \
        sizeof(cl_float4), .value.vector.s = { __VA_ARGS__ }                                       \
    }
#define LOCAL(bytes)                                                                               \
    {                                                                                              \
        (bytes), .is_local = true                                                                  \
    }

struct launch {
    size_t global[2], local[2]; // the second of each is 0 in one dimension
    struct argument arguments[MAX_ARGUMENTS];
    cl_kernel kernel; // job_launch sets it
};

struct job {
    cl_command_queue queue;
    cl_context context;
    uint32_t unwritten; // the word of UNWRITTEN
    cl_program program;
    struct {
        char name[32];
        cl_kernel kernel;
    } kernels[MAX_KERNELS];
    struct memory memories[MAX_MEMORIES]; // the first is the output
    struct launch *launches;
    size_t kernel_count, memory_count, launch_count;
    char reason[REASON_SIZE]; // the first failure, after which all but job_close do nothing
};

void job_open(struct job *job, cl_command_queue queue, uint32_t unwritten);
void job_close(struct job *job);

void job_build(struct job *job, const char *source, const char *options);
cl_mem job_buffer(struct job *job, size_t words, struct contents contents);
// A square image whose texel is one word.
cl_mem job_image(struct job *job, size_t side, cl_image_format format, struct contents contents);
// Adds a launch to the round.
void job_launch(struct job *job, const char *kernel, struct launch launch);

// Enqueues a round. These return whether the job is still well.
bool job_round(struct job *job);
bool job_finish(struct job *job);
// Gives the output what it had at first.
bool job_reset(struct job *job);

// Reads the piece of the output that starts at a word. Returns its length, or 0 on failure.
size_t job_read(struct job *job, size_t first, uint32_t words[PIECE_WORDS]);

#endif
