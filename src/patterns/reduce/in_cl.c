#include "patterns/reduce/in_cl.h"

#include "api/program.h"
#include "driver/cl/memory.h"
#include "reduce.cl.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    GPU_GROUP_SIZE = 256,
};

// Offsets and strides count values, as in the kernel.
struct pass {
    cl_mem input;
    cl_ulong first, count, stride;
    cl_mem output;
    cl_ulong place;
    size_t groups;
};

// A CPU runs a group's items one after another, so there one item streams through its share.
static clgl_status choose_group_size(const struct cl *cl, size_t *size)
{
    size_t limit = 1;
    if (!cl->is_cpu)
        TRY(CALL_CL(cl, clGetDeviceInfo, cl->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof limit,
                    &limit, NULL));
    for (*size = GPU_GROUP_SIZE; *size > max_size(limit, 1);)
        *size /= 2;
    return CLGL_OK;
}

static clgl_status build(const struct cl *cl, const clgl_reduce_desc *desc, cl_kernel *kernel,
                         size_t *group_size)
{
    TRY(choose_group_size(cl, group_size));
    char options[64];
    snprintf(options, sizeof options, "-DOP=%d -DTYPE=%d -DGROUP=%zu", (int)desc->op,
             (int)desc->type, *group_size);
    cl_program program = NULL;
    char *log = NULL;
    const clgl_status status = clgli_program_build(cl, reduce_cl, options, &program, &log);
    if (log)
        clgli_set_cause("%s\n%s", clgli_cause(), log);
    free(log);
    if (status != CLGL_OK)
        return status;
    cl_int error = CL_SUCCESS;
    *kernel = cl->fn.clCreateKernel(program, "reduce", &error);
    cl->fn.clReleaseProgram(program);
    return cl_made("clCreateKernel", *kernel, error);
}

static clgl_status run_pass(const struct cl *cl, cl_command_queue queue, cl_kernel kernel,
                            size_t group_size, const struct pass *pass)
{
    const size_t items = pass->groups * group_size;
    TRY(CALL_CL(cl, clSetKernelArg, kernel, 0, sizeof pass->input, &pass->input));
    TRY(CALL_CL(cl, clSetKernelArg, kernel, 1, sizeof pass->first, &pass->first));
    TRY(CALL_CL(cl, clSetKernelArg, kernel, 2, sizeof pass->count, &pass->count));
    TRY(CALL_CL(cl, clSetKernelArg, kernel, 3, sizeof pass->stride, &pass->stride));
    TRY(CALL_CL(cl, clSetKernelArg, kernel, 4, sizeof pass->output, &pass->output));
    TRY(CALL_CL(cl, clSetKernelArg, kernel, 5, sizeof pass->place, &pass->place));
    TRY(clgli_cl_order(cl, queue));
    return CALL_CL(cl, clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &items, &group_size, 0, NULL,
                   NULL);
}

clgl_status clgli_reduce_in_cl(struct reducer *reducer, const clgl_reduce_desc *desc)
{
    const struct cl *cl = &reducer->resource.bridge->cl;
    cl_command_queue queue = desc->output->queue ? desc->output->queue : cl->queue;
    cl_kernel *kernel = &reducer->kernels[desc->op][desc->type].kernel;
    size_t *group_size = &reducer->kernels[desc->op][desc->type].group_size;
    if (!*kernel)
        TRY(build(cl, desc, kernel, group_size));
    if (reducer->queue != queue)
        clgli_cl_free_mem(cl, &reducer->cl_partials);
    reducer->queue = queue;
    if (!reducer->cl_partials)
        TRY(clgli_cl_plain_buffer(cl, MAX_PARTIALS * SCALAR_SIZE, &reducer->cl_partials));
    if (desc->input->queue && desc->input->queue != queue)
        TRY(clgli_cl_follow(cl, queue, desc->input->queue));

    const size_t groups = reduce_groups(desc->count, *group_size, MAX_PARTIALS);
    const struct pass spread = {
        .input = desc->input->storage.mem,
        .first = desc->offset / SCALAR_SIZE,
        .count = desc->count,
        .stride = desc->stride / SCALAR_SIZE,
        .output = reducer->cl_partials,
        .groups = groups,
    };
    const struct pass gather = {
        .input = reducer->cl_partials,
        .count = groups,
        .stride = 1,
        .output = desc->output->storage.mem,
        .place = desc->output_offset / SCALAR_SIZE,
        .groups = 1,
    };
    TRY(run_pass(cl, queue, *kernel, *group_size, &spread));
    // The input's release must come after the pass that reads it.
    if (desc->input->queue && desc->input->queue != queue)
        TRY(clgli_cl_follow(cl, desc->input->queue, queue));
    TRY(run_pass(cl, queue, *kernel, *group_size, &gather));
    if (clgli_cl_order(cl, queue) != CLGL_OK)
        clgli_cl_finish(cl, queue);
    return CLGL_OK;
}
