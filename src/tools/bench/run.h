// A run: one method with one configuration, from making its objects to checking them.
#ifndef CLGL_BENCH_RUN_H
#define CLGL_BENCH_RUN_H

#include "cli.h"
#include "config.h"
#include "pattern.h"
#include "session.h"

enum {
    NAME_SIZE = 64
};

// The long kernel's extra work, and the value that it must come to.
struct chain {
    uint32_t laps, end;
};

// Plain data, so that it can be sent to a worker.
struct run_desc {
    size_t method; // in `methods`
    enum workload workload;
    struct config config;
    struct chain chain;
};

// One batch, in microseconds per round.
struct sample {
    double round_us, held_us, cpu_us;
    double host_waits;          // in a round, by clgl_stats; NaN with no bridge
    double resident_kib;        // of the process, after a batch of a soak
    double create_us, build_us; // the session's
};

struct run {
    struct session *session;
    struct run_desc desc;
    const struct method *method;
    const struct method_ops *ops;
    void *state;           // the method's own; freed after its `close`
    struct worker *worker; // if the run lives in another process

    char name[NAME_SIZE];     // the method's, or the route and sync that the objects really got
    char reason[REASON_SIZE]; // the first failure

    size_t bytes, count;  // of each object, and of objects
    GLuint *gl;           // each object's GL name
    cl_mem *mem;          // and its CL memory
    struct affine *steps; // and all that has been done to it
    bool owns_gl, owns_mem;
    size_t current;         // the object that this hand-off works on
    cl_command_queue queue; // if the method uses one
    clgl_bridge *bridge;    // likewise

    GLuint framebuffer, canvas;         // what draws go to
    uint32_t painted, inspected, drawn; // textures so far
    cl_mem findings;                    // of the inspections
    cl_uint moved;                      // the texel that GL has copied over the first
};

struct method_ops {
    bool (*open)(struct run *run);
    bool (*round)(struct run *run);

    // What frame_round is made of.
    bool (*acquire)(struct run *run);
    bool (*launch)(struct run *run);
    bool (*release)(struct run *run);

    bool (*lead_in)(struct run *run); // optional: comes before each batch, and is not timed
    bool (*drain)(struct run *run);   // optional: ends a batch, before GL and `queue` are finished
    bool (*check)(struct run *run);
    void (*close)(struct run *run); // optional; also follows a failed `open`
};

// Each returns false with a reason in the run. Call run_close whatever run_open gave.
bool run_open(struct run *run, struct session *session, const struct run_desc *desc);
bool run_batch(struct run *run, uint32_t rounds, struct sample *sample);
bool run_check(struct run *run);
void run_close(struct run *run);

// run_open for a worker, which must not start one of its own.
bool run_open_here(struct run *run, struct session *session, const struct run_desc *desc);

// These keep the first reason, and return whether all is well.
bool run_fail(struct run *run, const char *format, ...) PRINTF_LIKE(2, 3);
bool run_cl(struct run *run, const char *call, cl_int error);
bool run_clgl(struct run *run, clgl_status status);
bool run_gl(struct run *run);

// Whether GL can run a kernel as long as the run's.
bool run_fits_a_shader(struct run *run);

// Gives the run the baselines' queue, or fails with the reason why there is no CL.
bool run_use_cl(struct run *run);

// The bridge for the run's route, sync and kind of waits, whose queue becomes the run's.
clgl_bridge *run_use_bridge(struct run *run, uint32_t flags);

static inline uint64_t run_dim(const struct run *run, enum dim dim)
{
    return run->desc.config.dim[dim];
}

static inline bool run_is_texture(const struct run *run)
{
    return run->desc.workload == WORK_TEXTURE;
}

static inline const struct texture_format *run_format(const struct run *run)
{
    return &texture_formats[run_dim(run, DIM_FORMAT)];
}

double now_us(void);

#endif
