#include "inline/launch.h"

#include "inline/dispatch.h"
#include "inline/kernel.h"
#include "inline/memory.h"
#include "inline/queue.h"
#include "inline/worker.h"

enum {
    CHOSEN_ITEMS = 256,
    CHOSEN_WIDTH = 32, // of a group that has rows
};

struct range {
    cl_uint dimensions;
    size_t offset[3], global[3], local[3];
};

static size_t largest_divisor(size_t number, size_t most)
{
    size_t divisor = min_size(number, most);
    while (divisor > 1 && number % divisor)
        divisor--;
    return max_size(divisor, 1);
}

static void choose_group(const struct limits *limits, struct range *range)
{
    size_t *local = range->local;
    local[0] = largest_divisor(range->global[0], CHOSEN_WIDTH);
    local[1] = largest_divisor(range->global[1], CHOSEN_ITEMS / local[0]);
    local[2] = largest_divisor(
        range->global[2], min_size(CHOSEN_ITEMS / (local[0] * local[1]), limits->group_size[2]));
    const size_t rows = local[1] * local[2];
    local[0] = largest_divisor(range->global[0], CHOSEN_ITEMS / rows);
    // A group that is too large wastes less than one that leaves most lanes idle.
    if (local[0] * rows < CHOSEN_WIDTH)
        local[0] = largest_divisor(range->global[0],
                                   min_size(limits->group_items / rows, limits->group_size[0]));
}

static cl_int find_group(cl_kernel kernel, const size_t *local, struct range *range)
{
    const struct limits *limits = &kernel->program->context->limits;
    const uint32_t *required = kernel->code->required_group;
    if (!local && !required[0]) {
        choose_group(limits, range);
        return CL_SUCCESS;
    }
    size_t items = 1;
    for (size_t i = 0; i < 3; i++) {
        const size_t size = !local ? required[i] : i < range->dimensions ? local[i] : 1;
        if (size > limits->group_size[i])
            return CL_INVALID_WORK_ITEM_SIZE;
        if (size == 0 || range->global[i] % size || (required[0] && size != required[i]))
            return CL_INVALID_WORK_GROUP_SIZE;
        items *= range->local[i] = size;
    }
    return items > limits->group_items ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

static bool overlaps(cl_mem a, cl_mem b)
{
    return a && b && a->storage->buffer && a->storage->buffer == b->storage->buffer &&
           a->offset < b->offset + round_up(b->size, sizeof(uint32_t)) &&
           b->offset < a->offset + round_up(a->size, sizeof(uint32_t));
}

static cl_int check_args(cl_kernel kernel)
{
    cl_context context = kernel->program->context;
    const struct kernel_code *code = kernel->code;
    for (uint32_t i = 0; i < code->arg_count; i++) {
        cl_mem mem = kernel->args[i].mem;
        if (!kernel->args[i].is_set)
            return context_fail(context, CL_INVALID_KERNEL_ARGS,
                                "argument %u of kernel %s is not set", i, code->name);
        if (is_buffer(mem) &&
            (mem->size > context->limits.buffer_bytes || mem->offset + mem->size > UINT32_MAX))
            return context_fail(
                context, CL_OUT_OF_RESOURCES,
                "argument %u of kernel %s has %zu bytes, and GL lets a shader reach "
                "%zu; pass a sub-buffer in the first 4 GiB",
                i, code->name, mem->size, context->limits.buffer_bytes);
    }
    if (kernel_local_bytes(kernel) > context->limits.local_bytes)
        return context_fail(context, CL_OUT_OF_RESOURCES,
                            "kernel %s needs %zu bytes of local memory, and GL has %zu", code->name,
                            kernel_local_bytes(kernel), context->limits.local_bytes);
    return CL_SUCCESS;
}

struct request {
    cl_kernel kernel;
    struct compiled *compiled;
    struct variant variant;
};

static cl_int compile(cl_context context, const struct gl *gl, void *argument)
{
    (void)context;
    struct request *request = argument;
    cl_kernel kernel = request->kernel;
    return code_compile(gl, kernel->program->code, kernel->code, &request->variant,
                        &request->compiled);
}

// It is compiled now, so that the call itself fails if GL refuses it.
static cl_int find_shader(cl_kernel kernel, const struct range *range, struct compiled **compiled)
{
    cl_context context = kernel->program->context;
    const uint32_t count = kernel->code->arg_count;
    struct request request;
    request.kernel = kernel;
    for (size_t i = 0; i < 3; i++)
        request.variant.group[i] = (uint32_t)range->local[i];
    for (uint32_t i = 0; i < count; i++) {
        struct variant_arg *arg = &request.variant.args[i];
        *arg = kernel->args[i].variant;
        for (uint32_t j = 0; j < count; j++)
            arg->is_aliased |= i != j && overlaps(kernel->args[i].mem, kernel->args[j].mem);
    }
    context_lock(context);
    request.compiled = code_find(kernel->program->code, kernel->code, &request.variant);
    context_unlock(context);
    const cl_int error = request.compiled ? CL_SUCCESS : with_gl(context, compile, &request);
    *compiled = request.compiled;
    return error;
}

static void take_args(struct dispatch *dispatch, cl_kernel kernel)
{
    const uint32_t count = kernel->code->arg_count;
    cl_mem *uses = (cl_mem *)(dispatch->args + count);
    uint8_t *values = memcpy(uses + count, kernel->values, kernel->value_bytes);
    dispatch->event.uses = uses;
    dispatch->event.use_count = count;
    dispatch->launch.args = dispatch->args;
    for (uint32_t i = 0; i < count; i++) {
        struct launch_arg *arg = &dispatch->args[i];
        cl_mem mem = uses[i] = object_hold(kernel->args[i].mem);
        arg->value = values + kernel->args[i].offset;
        if (!mem)
            continue;
        arg->buffer = mem->storage->buffer;
        arg->offset = (uint32_t)mem->offset;
        arg->bytes = (uint32_t)mem->size;
        for (size_t j = 0; j < 3; j++)
            arg->size[j] = (uint32_t)mem->extent[j];
    }
}

// A program that never acquires its GL objects may not release or flush either.
static bool has_unacquired(cl_event command)
{
    bool found = false;
    context_lock(command->context);
    for (size_t i = 0; i < command->use_count; i++) {
        cl_mem root = command->uses[i] ? root_of(command->uses[i]) : NULL;
        found |= root && root->storage->name && !root->acquired;
    }
    context_unlock(command->context);
    return found;
}

static cl_int enqueue_launch(cl_command_queue queue, cl_command_type type, cl_kernel kernel,
                             const struct range *range, struct wait_list list)
{
    const size_t each = sizeof(struct launch_arg) + sizeof(cl_mem);
    struct dispatch *dispatch =
        command_new(queue, type, &dispatch_kind,
                    sizeof *dispatch + kernel->code->arg_count * each + kernel->value_bytes);
    if (!dispatch)
        return CL_OUT_OF_HOST_MEMORY;
    const cl_int error = find_shader(kernel, range, &dispatch->compiled);
    if (error != CL_SUCCESS) {
        object_drop(dispatch);
        return error;
    }
    dispatch->code = object_hold(kernel->program->code);
    take_args(dispatch, kernel);
    dispatch->launch.dimensions = range->dimensions;
    for (size_t i = 0; i < 3; i++) {
        dispatch->launch.offset[i] = (uint32_t)range->offset[i];
        dispatch->launch.groups[i] = (uint32_t)(range->global[i] / range->local[i]);
    }
    return list.event_ret || has_unacquired(&dispatch->event)
               ? enqueue(&dispatch->event, list, UNTIL_ENQUEUED)
               : enqueue_gathering(&dispatch->event, list);
}

static cl_int launch(cl_command_queue queue, cl_command_type type, cl_kernel kernel,
                     cl_uint dimensions, const size_t *offset, const size_t *global,
                     const size_t *local, struct wait_list list)
{
    CHECK(queue_check(queue, list));
    if (!is_a(kernel, KIND_KERNEL))
        return CL_INVALID_KERNEL;
    if (kernel->program->context != queue->context)
        return CL_INVALID_CONTEXT;
    if (dimensions < 1 || dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    CHECK(check_args(kernel));
    struct range range = {.dimensions = dimensions, .global = {1, 1, 1}};
    for (cl_uint i = 0; i < dimensions; i++) {
        range.global[i] = global ? global[i] : 0;
        range.offset[i] = offset ? offset[i] : 0;
        if (range.global[i] > UINT32_MAX)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        if (range.offset[i] > UINT32_MAX - range.global[i])
            return CL_INVALID_GLOBAL_OFFSET;
    }
    if (!range.global[0] || !range.global[1] || !range.global[2])
        return enqueue_marker(queue, type, list);
    CHECK(find_group(kernel, local, &range));
    return enqueue_launch(queue, type, kernel, &range, list);
}

static cl_int CL_API_CALL launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *global,
                                       const size_t *local, cl_uint count, const cl_event *events,
                                       cl_event *event)
{
    return launch(queue, CL_COMMAND_NDRANGE_KERNEL, kernel, dimensions, offset, global, local,
                  (struct wait_list){count, events, event});
}

static cl_int CL_API_CALL launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint count,
                                      const cl_event *events, cl_event *event)
{
    const size_t one = 1;
    return launch(queue, CL_COMMAND_TASK, kernel, 1, NULL, &one, &one,
                  (struct wait_list){count, events, event});
}

void add_launch_calls(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = launch_range;
    table->clEnqueueTask = launch_task;
}
