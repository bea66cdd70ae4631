#include "kinds.h"

#include "job.h"

#include "blend.cl.h"
#include "build.cl.h"
#include "bytes.cl.h"
#include "fractal.cl.h"
#include "grow.cl.h"
#include "histogram.cl.h"
#include "launches.cl.h"
#include "matrix.cl.h"
#include "median.cl.h"
#include "nbody.cl.h"
#include "options.cl.h"
#include "pyramid.cl.h"
#include "random.cl.h"
#include "rays.cl.h"
#include "scan.cl.h"
#include "sort.cl.h"
#include "sparse.cl.h"
#include "springs.cl.h"
#include "stencil.cl.h"
#include "stir.cl.h"
#include "stream.cl.h"
#include "sum.cl.h"
#include "transpose.cl.h"
#include "wave.cl.h"
#include "waves.cl.h"

#include <stdlib.h>

enum {
    GROUP = 256,
    TILE = 16
};

#define LAUNCH(job, kernel, ...) job_launch(job, kernel, (struct launch){__VA_ARGS__})
#define LINE(count) .global = {(count)}, .local = {GROUP}
#define SQUARE(side) .global = {(side), (side)}, .local = {TILE, TILE}
#define WITH(...) .arguments = {__VA_ARGS__}

static cl_mem output(struct job *job, size_t words)
{
    return job_buffer(job, words, (struct contents){UNWRITTEN, 0});
}

static cl_mem floats(struct job *job, size_t count)
{
    return job_buffer(job, count, (struct contents){RANDOM_FLOATS, 1});
}

static cl_mem words(struct job *job, size_t count, uint32_t bound)
{
    return job_buffer(job, count, (struct contents){RANDOM_WORDS, bound});
}

static void stream(struct job *job, struct scale scale)
{
    const size_t count = 2 * scale.side * scale.side;
    job_build(job, stream_cl, NULL);
    cl_mem out = output(job, count), a = floats(job, count), b = floats(job, count);
    LAUNCH(job, "triad", LINE(count), WITH(MEM(out), MEM(a), MEM(b), REAL(1.7F), WORD(count)));
}

static void transpose(struct job *job, struct scale scale)
{
    const size_t side = scale.side;
    job_build(job, transpose_cl, NULL);
    cl_mem out = output(job, side * side), in = floats(job, side * side);
    LAUNCH(job, "transpose", {side, side / 4}, {32, 8}, WITH(MEM(out), MEM(in), WORD(side)));
}

static void nbody(struct job *job, struct scale scale)
{
    const size_t count = 8 * scale.side;
    job_build(job, nbody_cl, NULL);
    cl_mem pulls = output(job, 4 * count), bodies = floats(job, 4 * count);
    LAUNCH(job, "attract", LINE(count),
           WITH(MEM(pulls), MEM(bodies), WORD(count), LOCAL(GROUP * sizeof(cl_float4))));
}

static void matrix(struct job *job, struct scale scale)
{
    const size_t side = scale.side / 2;
    job_build(job, matrix_cl, NULL);
    cl_mem c = output(job, side * side), a = floats(job, side * side), b = floats(job, side * side);
    LAUNCH(job, "multiply", SQUARE(side), WITH(MEM(c), MEM(a), MEM(b), WORD(side)));
}

static void stencil(struct job *job, struct scale scale)
{
    const size_t side = scale.side;
    job_build(job, stencil_cl, NULL);
    cl_mem out = output(job, side * side), in = floats(job, side * side), weights = floats(job, 25);
    LAUNCH(job, "convolve", SQUARE(side), WITH(MEM(out), MEM(in), MEM(weights), WORD(side)));
}

static void sparse(struct job *job, struct scale scale)
{
    const size_t rows = scale.side * scale.side / 8;
    job_build(job, sparse_cl, NULL);
    cl_mem out = output(job, rows), values = floats(job, 16 * rows);
    cl_mem columns = words(job, 16 * rows, 512), lengths = words(job, rows, 9);
    cl_mem vector = floats(job, rows);
    LAUNCH(job, "multiply", LINE(rows),
           WITH(MEM(out), MEM(values), MEM(columns), MEM(lengths), MEM(vector), WORD(rows)));
}

static void histogram(struct job *job, struct scale scale)
{
    const size_t count = 2 * scale.side * scale.side;
    job_build(job, histogram_cl, NULL);
    cl_mem bins = output(job, 256), in = words(job, count, 0);
    LAUNCH(job, "clear", LINE(256), WITH(MEM(bins)));
    LAUNCH(job, "count", LINE(count / 32), WITH(MEM(bins), MEM(in), WORD(count)));
}

static void sum(struct job *job, struct scale scale)
{
    const size_t count = scale.side * scale.side / 2, items = count / 8;
    job_build(job, sum_cl, NULL);
    cl_mem sums = output(job, items / GROUP), in = floats(job, 4 * count);
    LAUNCH(job, "sum_squares", LINE(items),
           WITH(MEM(sums), MEM(in), WORD(count), LOCAL(GROUP * sizeof(cl_float))));
}

static void scan(struct job *job, struct scale scale)
{
    const size_t count = scale.side * scale.side, blocks = count / 4 / GROUP;
    job_build(job, scan_cl, NULL);
    cl_mem out = output(job, count), in = words(job, count, 100), totals = output(job, blocks);
    LAUNCH(job, "scan_blocks", LINE(count / 4), WITH(MEM(out), MEM(in), MEM(totals)));
    LAUNCH(job, "scan_totals", LINE(GROUP), WITH(MEM(totals), WORD(blocks)));
    LAUNCH(job, "add_totals", LINE(count / 4), WITH(MEM(out), MEM(totals)));
}

static void sort(struct job *job, struct scale scale)
{
    const size_t count = scale.side * scale.side / 4, block = 2 * GROUP;
    job_build(job, sort_cl, NULL);
    cl_mem out = output(job, count), in = words(job, count, 0);
    LAUNCH(job, "merge_blocks", LINE(count / 2), WITH(MEM(out), MEM(in), WORD(2), WORD(block)));
    for (size_t size = 2 * block; size <= count; size *= 2) {
        for (size_t stride = size / 2; stride >= block; stride /= 2)
            LAUNCH(job, "merge_far", LINE(count / 2), WITH(MEM(out), WORD(size), WORD(stride)));
        LAUNCH(job, "merge_blocks", LINE(count / 2),
               WITH(MEM(out), MEM(out), WORD(size), WORD(size)));
    }
}

static void bytes(struct job *job, struct scale scale)
{
    const size_t side = 2 * scale.side;
    job_build(job, bytes_cl, NULL);
    cl_mem out = output(job, side * side / 4), in = words(job, side * side / 4, 0);
    LAUNCH(job, "edges", {side, side}, {32, 8}, WITH(MEM(out), MEM(in), WORD(side)));
}

static void blend(struct job *job, struct scale scale)
{
    const size_t count = scale.side * scale.side;
    job_build(job, blend_cl, NULL);
    cl_mem out = output(job, count), over = words(job, count, 0), under = words(job, count, 0);
    LAUNCH(job, "blend", LINE(count), WITH(MEM(out), MEM(over), MEM(under), REAL(1.2F)));
}

static void rays(struct job *job, struct scale scale)
{
    const size_t side = scale.side / 2, count = 32;
    job_build(job, rays_cl, NULL);
    cl_mem pixels = output(job, 4 * side * side), spheres = floats(job, 8 * count);
    LAUNCH(job, "render", SQUARE(side), WITH(MEM(pixels), MEM(spheres), WORD(count), WORD(side)));
}

static void fractal(struct job *job, struct scale scale)
{
    const size_t side = scale.side;
    job_build(job, fractal_cl, NULL);
    cl_mem out = output(job, side * side);
    LAUNCH(job, "escape", SQUARE(side), WITH(MEM(out), WORD(side), WORD(200)));
}

static void median(struct job *job, struct scale scale)
{
    const size_t side = scale.side / 2;
    job_build(job, median_cl, NULL);
    cl_mem out = output(job, side * side), in = floats(job, side * side);
    LAUNCH(job, "median", SQUARE(side), WITH(MEM(out), MEM(in), WORD(side)));
}

static void darts(struct job *job, struct scale scale)
{
    const size_t count = scale.side * scale.side / 4;
    job_build(job, random_cl, NULL);
    cl_mem hits = output(job, count);
    LAUNCH(job, "darts", LINE(count), WITH(MEM(hits), WORD(64), WORD(12345)));
}

static void options(struct job *job, struct scale scale)
{
    const size_t count = scale.side * scale.side / 4;
    job_build(job, options_cl, NULL);
    cl_mem calls = output(job, count), contracts = floats(job, 2 * count);
    LAUNCH(job, "price", LINE(count),
           WITH(MEM(calls), MEM(contracts), REAL(0.02F), REAL(0.3F), WORD(16)));
}

static void waves(struct job *job, struct scale scale)
{
    const size_t side = scale.side / 2, count = 12;
    job_build(job, waves_cl, NULL);
    cl_mem out = output(job, side * side), sources = floats(job, 4 * count);
    LAUNCH(job, "shine", SQUARE(side), WITH(MEM(out), MEM(sources), WORD(count), WORD(side)));
}

static void particles(struct job *job, struct scale scale)
{
    const size_t side = scale.side / 2;
    job_build(job, stir_cl, NULL);
    cl_mem state = floats(job, 4 * side * side);
    LAUNCH(
        job, "stir", {side, side}, {32, 8},
        WITH(MEM(state), PAIR(side, side), REAL(2.0F / (float)side), VECTOR(0.1F, 0.2F, 30, 0.4F)));
}

static void heightfield(struct job *job, struct scale scale)
{
    const size_t side = scale.side, count = 2 * side * side;
    char define[32];
    snprintf(define, sizeof define, "-DSIDE=%zu", side);
    job_build(job, wave_cl, define);
    cl_mem shown = output(job, count), before = floats(job, count), after = output(job, count);
    LAUNCH(job, "wave", SQUARE(side),
           WITH(MEM(before), MEM(after), MEM(shown), VECTOR(20, 30, 0.5F, 0)));
}

static void softbody(struct job *job, struct scale scale)
{
    const size_t count = scale.side * scale.side / 16;
    job_build(job, springs_cl, NULL);
    cl_mem after = output(job, 8 * count), before = floats(job, 8 * count);
    cl_mem links = job_buffer(job, 26 * count, (struct contents){NEIGHBOURS, (uint32_t)count});
    LAUNCH(job, "springs", LINE(count),
           WITH(MEM(before), MEM(after), MEM(links), WORD(count), VECTOR(0, 1, 0, 5)));
}

static void dilate(struct job *job, struct scale scale)
{
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    job_build(job, grow_cl, NULL);
    cl_mem after = job_image(job, scale.side, format, (struct contents){UNWRITTEN, 0});
    cl_mem before = job_image(job, scale.side, format, (struct contents){RANDOM_WORDS, 0});
    LAUNCH(job, "grow", SQUARE(scale.side), WITH(MEM(before), MEM(after)));
}

static void pyramid(struct job *job, struct scale scale)
{
    const cl_image_format format = {CL_R, CL_FLOAT};
    job_build(job, pyramid_cl, NULL);
    cl_mem coarser = job_image(job, scale.side / 2, format, (struct contents){UNWRITTEN, 0});
    cl_mem finer = job_image(job, scale.side, format, (struct contents){RANDOM_FLOATS, 1});
    LAUNCH(job, "shrink", SQUARE(scale.side / 2), WITH(MEM(finer), MEM(coarser)));
}

static void launches(struct job *job, struct scale scale)
{
    (void)scale;
    job_build(job, launches_cl, NULL);
    cl_mem values = words(job, 1024, 0);
    for (size_t turn = 0; turn < 1000; turn++)
        LAUNCH(job, "advance", LINE(1024), WITH(MEM(values), WORD(turn)));
}

// Each kernel writes its own part of the output.
static void build(struct job *job, uint32_t seed, size_t kernels, size_t bodies)
{
    char *source = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&source, &size);
    for (size_t k = 0; k < kernels && text; k++) {
        fprintf(text,
                "kernel void move%zu(global float4 *out, global const float4 *in, uint count)\n"
                "{\nuint id = get_global_id(0), hash = id;\nfloat4 state = in[id];\n",
                k);
        for (size_t b = 0; b < bodies; b++)
            fprintf(text, "#undef SEED\n#define SEED %uu\n%s", seed++, build_cl);
        fprintf(text, "out[%zu * count + id] = state;\n}\n", k);
    }
    if (!text || fclose(text) != 0)
        snprintf(job->reason, sizeof job->reason, "out of memory");
    job_build(job, source, NULL);
    free(source);
    cl_mem out = output(job, 4 * kernels * GROUP), in = floats(job, 4 * GROUP);
    for (size_t k = 0; k < kernels; k++) {
        char name[32];
        snprintf(name, sizeof name, "move%zu", k);
        LAUNCH(job, name, LINE(GROUP), WITH(MEM(out), MEM(in), WORD(GROUP)));
    }
}

static void build_short(struct job *job, struct scale scale)
{
    build(job, scale.seed, 1, 3);
}

static void build_long(struct job *job, struct scale scale)
{
    build(job, scale.seed, 1, 30);
}

static void build_many(struct job *job, struct scale scale)
{
    build(job, scale.seed, 10, 3);
}

// OpenCL lets each device round some functions in its own way, and fuse multiply-adds. So the
// error allowed for floats is some ulps, times the steps that they add up over.
#define EXACT .agreement = {AS_WORDS, 0, 0}
#define NEAR(error) .agreement = {AS_FLOATS, error, 0}

const struct kind kinds[KIND_COUNT] = {
    {.name = "none"},
    {"stream", stream, NEAR(2e-7)},
    {"transpose", transpose, EXACT},
    {"nbody", nbody, NEAR(2e-5)},
    {"matrix", matrix, NEAR(1e-5)},
    {"stencil", stencil, NEAR(2e-6)},
    {"sparse", sparse, NEAR(2e-6)},
    {"histogram", histogram, EXACT},
    {"sum", sum, NEAR(2e-6)},
    {"scan", scan, EXACT},
    {"sort", sort, EXACT},
    {"bytes", bytes, EXACT},
    {"blend", blend, .agreement = {AS_BYTES, 1, 0}},
    {"rays", rays, .agreement = {AS_FLOATS, 1e-3, 0.005}},
    {"fractal", fractal, .agreement = {AS_WORDS, 0, 0.01}},
    {"median", median, EXACT},
    {"random", darts, EXACT},
    {"options", options, NEAR(2e-6)},
    {"waves", waves, NEAR(1e-4)},
    {"particles", particles, NEAR(2e-6)},
    {"heightfield", heightfield, NEAR(1e-5)},
    {"softbody", softbody, NEAR(5e-4)},
    {"dilate", dilate, EXACT},
    {"pyramid", pyramid, EXACT},
    {"launches", launches, EXACT, .role = ROLE_LAUNCHES},
    {"build", build_short, NEAR(1e-5), .role = ROLE_BUILD},
    {"build-long", build_long, NEAR(1e-4), .role = ROLE_BUILD},
    {"build-many", build_many, NEAR(1e-5), .role = ROLE_BUILD},
};
