// The kinds of work in the case `kernels`, which are the values of --kind.
#ifndef CLGL_BENCH_KINDS_H
#define CLGL_BENCH_KINDS_H

#include <stddef.h>
#include <stdint.h>

struct job;

enum kind_role {
    ROLE_KERNEL,   // a round is the job's launches
    ROLE_LAUNCHES, // the same, and a wait for them
    ROLE_BUILD,    // a round is a new job: a build, its launches and a wait
};

// How near two devices' outputs must be. All zero asks for the same bits.
struct agreement {
    enum {
        AS_WORDS,
        AS_BYTES,
        AS_FLOATS
    } reading;
    double error;    // of a byte; or of a float, relative to 1 plus its size
    double outliers; // the share that may differ more, where a rounding decides a branch
};

// What a kind's job is made from.
struct scale {
    size_t side;   // a power of two from 64 up; the work grows about as its square
    uint32_t seed; // of a build's source
};

struct kind {
    const char *name;
    void (*prepare)(struct job *job, struct scale scale);
    struct agreement agreement;
    enum kind_role role;
};

enum {
    KIND_COUNT = 28 // with the first, which is none
};

extern const struct kind kinds[KIND_COUNT];

#endif
