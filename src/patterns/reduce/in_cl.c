#include "patterns/reduce/in_cl.h"

#include "api/program.h"
#include "driver/cl/memory.h"
#include "patterns/reduce/channel.h"
#include "reduce.cl.h"

#include <stdio.h>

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
    return clgli_program_kernel(cl, reduce_cl, options, "reduce", kernel);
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

// The kernels are built for the bridge's device alone.
static clgl_status choose_queue(const struct cl *cl, const clgl_object *output,
                                cl_command_queue *queue)
{
    bool out_of_order = false, foreign = false;
    if (output->queue && cl->has_other_devices)
        TRY(clgli_cl_check_queue(cl, output->queue, &out_of_order, &foreign));
    *queue = output->queue && !foreign ? output->queue : cl->queue;
    return CLGL_OK;
}

static bool is_elsewhere(const clgl_object *object, cl_command_queue queue)
{
    return object->queue && object->queue != queue;
}

clgl_status clgli_reduce_in_cl(struct reducer *reducer, const clgl_reduce_desc *desc)
{
    const struct cl *cl = &reducer->resource.bridge->cl;
    const bool image = is_image(&desc->input->storage);
    cl_command_queue queue = NULL;
    TRY(choose_queue(cl, desc->output, &queue));
    cl_kernel *kernel = &reducer->kernels[desc->op][desc->type].kernel;
    size_t *group_size = &reducer->kernels[desc->op][desc->type].group_size;
    if (!*kernel)
        TRY(build(cl, desc, kernel, group_size));
    if (reducer->queue != queue) {
        clgli_cl_free_mem(cl, &reducer->cl_partials);
        clgli_cl_free_mem(cl, &reducer->values);
    }
    reducer->queue = queue;
    if (!reducer->cl_partials)
        TRY(clgli_cl_plain_buffer(cl, MAX_PARTIALS * SCALAR_SIZE, &reducer->cl_partials));
    if (is_elsewhere(desc->input, queue))
        TRY(clgli_cl_follow(cl, queue, desc->input->queue));
    if (is_elsewhere(desc->output, queue))
        TRY(clgli_cl_follow(cl, queue, desc->output->queue));
    if (image)
        TRY(clgli_reduce_copy_channel(reducer, desc, queue));

    const size_t groups = reduce_groups(desc->count, *group_size, MAX_PARTIALS);
    const struct pass spread = {
        .input = image ? reducer->values : desc->input->storage.mem,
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
    if (is_elsewhere(desc->input, queue))
        TRY(clgli_cl_follow(cl, desc->input->queue, queue));
    TRY(run_pass(cl, queue, *kernel, *group_size, &gather));
    if ((is_elsewhere(desc->output, queue) ? clgli_cl_follow(cl, desc->output->queue, queue)
                                           : clgli_cl_order(cl, queue)) != CLGL_OK)
        clgli_cl_finish(cl, queue);
    return CLGL_OK;
}
