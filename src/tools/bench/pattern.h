// What a buffer starts with, and what it must hold after any number of steps.
#ifndef CLGL_BENCH_PATTERN_H
#define CLGL_BENCH_PATTERN_H

#include "session.h"

struct run;

// x * mul + add. The two sides' steps do not commute, so one lost or early step changes every word
// for good, and one check at the end covers every round.
struct affine {
    uint32_t mul, add;
};

#define NO_STEPS ((struct affine){1, 0})
#define GL_AFFINE ((struct affine){3, 1})
#define KERNEL_AFFINE ((struct affine){5, 7})

static inline struct affine affine_then(struct affine first, struct affine second)
{
    return (struct affine){first.mul * second.mul, first.add * second.mul + second.add};
}

static inline uint32_t pattern_word(size_t index)
{
    return (uint32_t)index * 0x9e3779b1U;
}

// A buffer of the run's size on either side. `first` is the index of its first word's pattern.
struct place {
    GLuint gl;
    cl_mem mem;
    size_t first;
};

struct place pattern_place(const struct run *run, size_t object);

bool pattern_fill(struct run *run, struct place place);
bool pattern_check(struct run *run, struct place place, struct affine steps);

// The same for each of the run's buffers, after its own steps.
bool pattern_check_all(struct run *run);
bool pattern_compare(struct run *run, const uint32_t *words, size_t count, size_t first,
                     struct affine steps);

// Make a buffer of the run's size and fill it. `*mem` and `*gl` are set even if filling fails.
bool pattern_make_gl(struct run *run, size_t first, GLuint *gl);
bool pattern_make_cl(struct run *run, cl_mem *mem);

#endif
