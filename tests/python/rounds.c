// The C side of scripts/bench-python, which loads it and times the same rounds in Python.
#include <clgl/clgl.h>
#include <time.h>

struct work {
    clgl_bridge *bridge;
    clgl_object *written, *read;
    clgl_ring *ring;
    cl_kernel kernel;
    size_t items;
    cl_int (*launch)(const struct work *work); // PyOpenCL's
};

// Each runs one round, and gives its nanoseconds, or -1 if a call failed.
int64_t handoff_round(const struct work *work);
int64_t kernel_round(const struct work *work);
int64_t mixed_round(const struct work *work);
int64_t ring_round(const struct work *work);

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static cl_int launch(const struct work *work)
{
    cl_mem mem = clgl_mem(work->written);
    const cl_int error = clSetKernelArg(work->kernel, 0, sizeof mem, &mem);
    return error ? error
                 : clEnqueueNDRangeKernel(clgl_queue(work->bridge), work->kernel, 1, NULL,
                                          &work->items, NULL, 0, NULL, NULL);
}

static int64_t round_with(const struct work *work, cl_int (*step)(const struct work *))
{
    const int64_t start = now();
    const clgl_use uses[] = {{.object = work->written},
                             {.object = work->read, .access = CLGL_READ}};
    if (clgl_acquire(work->bridge, uses, 2) || (step && step(work)) ||
        clgl_release(work->bridge, uses, 2))
        return -1;
    return now() - start;
}

int64_t handoff_round(const struct work *work)
{
    return round_with(work, NULL);
}

int64_t kernel_round(const struct work *work)
{
    return round_with(work, launch);
}

int64_t mixed_round(const struct work *work)
{
    return round_with(work, work->launch);
}

int64_t ring_round(const struct work *work)
{
    const int64_t start = now();
    clgl_slot slot;
    if (clgl_ring_begin_fill(work->ring, CLGL_FOREVER, &slot) || clgl_ring_end_fill(work->ring) ||
        clgl_ring_begin_draw(work->ring, CLGL_FOREVER, &slot) || clgl_ring_end_draw(work->ring))
        return -1;
    return now() - start;
}
