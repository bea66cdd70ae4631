// Every way that the benchmark has to get a round done.
#ifndef CLGL_BENCH_METHODS_H
#define CLGL_BENCH_METHODS_H

#include "run.h"

struct method {
    const char *name;
    const struct method_ops *ops;
    unsigned workloads;
    clgl_route route; // with `sync`, what the bridge is forced to, or how raw calls synchronise
    clgl_sync sync;
    bool through_layer;
    bool on_inline, one_thread;
};

// The two that have a role. The second is never reported: it is what the switch cost leaves out.
enum {
    METHOD_DEFAULT,
    METHOD_UNSWITCHED
};

extern const struct method methods[];
extern const size_t method_count;

// Why no machine could run the combination, or NULL; whether this one can shows when it is opened.
// For a baseline, what only clgl has is set back to the usual.
const char *method_misfit(const struct method *method, enum workload workload,
                          struct config *config);

// Whether a round of it goes from GL to another API and back.
bool method_switches(const struct method *method);

extern const struct method_ops library_ops, ring_ops;
extern const struct method_ops sharing_ops, naive_copy_ops, cuda_ops;
extern const struct method_ops compute_ops, feedback_ops, unswitched_ops;
extern const struct method_ops reduce_cl_ops, reduce_gl_ops;
extern const struct method_ops copy_cl_ops, copy_kernel_ops, copy_gl_ops;
extern const struct method_ops inline_kernels_ops, vendor_kernels_ops;

// For library_ops and ring_ops: what the run's objects are made from, and taking one into the run.
clgl_object_desc library_object_desc(const struct run *run);
bool library_adopt(struct run *run, size_t index, const clgl_object *object);

#endif
