// Checks a reduction, and sends it to the side that has the objects.
#include "api/chain.h"
#include "api/checks.h"
#include "api/overlap.h"
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "patterns/reduce/in_cl.h"
#include "patterns/reduce/in_gl.h"

#include <stdlib.h>

static clgl_status check_channel(const clgl_reduce_desc *desc)
{
    static const char *const names[SCALARS] = {"FLOAT", "INT", "UINT"};
    const struct format *format = desc->input->storage.shape.format;
    if (!format)
        return desc->channel
                   ? FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                          "a buffer has no channels; choose its values by offset and stride")
                   : CLGL_OK;
    if (desc->offset || desc->count || desc->stride)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "an image is reduced whole; leave the offset, the count and the stride 0");
    if (desc->channel >= format->layout.channels)
        return FAIL(CLGL_ERROR_OUT_OF_RANGE, "%s has no channel %u; the first is 0", format->name,
                    desc->channel);
    const enum component wide = clgli_widest_component(format->layout.component);
    const clgl_scalar type = wide == SINT32   ? CLGL_SCALAR_INT
                             : wide == UINT32 ? CLGL_SCALAR_UINT
                                              : CLGL_SCALAR_FLOAT;
    if (desc->type != type)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "the values of %s take CLGL_SCALAR_%s",
                    format->name, names[type]);
    return CLGL_OK;
}

static clgl_status check_ranges(const clgl_reduce_desc *desc)
{
    if ((desc->offset | desc->stride | desc->output_offset) % SCALAR_SIZE)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "the offset (%zu), stride (%zu) and output offset (%zu) must be multiples of 4",
                    desc->offset, desc->stride, desc->output_offset);
    size_t span = 0;
    if (desc->count)
        span = desc->count - 1 > (SIZE_MAX - SCALAR_SIZE) / desc->stride
                   ? SIZE_MAX
                   : (desc->count - 1) * desc->stride + SCALAR_SIZE;
    TRY(clgli_object_check_range(desc->input, desc->offset, span));
    TRY(clgli_object_check_range(desc->output, desc->output_offset, SCALAR_SIZE));
    if (desc->output->owner == OWNER_CL)
        return CLGL_OK;
    const struct use in = {&desc->input->storage, CLGL_READ, desc->offset, span};
    const struct use out = {&desc->output->storage, CLGL_OVERWRITE, desc->output_offset,
                            SCALAR_SIZE};
    TRY(clgli_overlap_check(desc->input, &in, false));
    return clgli_overlap_check(desc->output, &out, false);
}

// Also fills in the defaults.
static clgl_status check(clgl_bridge *bridge, clgl_reduce_desc *desc)
{
    clgl_object *input = desc->input = first_level(desc->input);
    clgl_object *output = desc->output;
    TRY(clgli_check_reserved("clgl_reduce_desc", desc->reserved32, desc->reserved,
                             COUNT(desc->reserved)));
    TRY(CHECK_ENUM(clgl_reduce_op, desc->op, REDUCE_OPS - 1));
    TRY(CHECK_ENUM(clgl_scalar, desc->type, SCALARS - 1));
    if (!input || !output)
        return FAIL_NULL(input ? "desc.output" : "desc.input");
    TRY(clgli_object_check_usable(bridge, input));
    TRY(clgli_object_check_buffer(bridge, output));
    TRY(clgli_object_check_resolved(input));
    TRY(check_channel(desc));
    if (desc->stride == 0)
        desc->stride = SCALAR_SIZE;

    if (input->owner != output->owner)
        return FAIL(input->owner == OWNER_CL ? CLGL_ERROR_NOT_ACQUIRED
                                             : CLGL_ERROR_ALREADY_ACQUIRED,
                    "GL %s %u is acquired and GL %s %u is not; acquire both, or neither",
                    NAMED(input->owner == OWNER_CL ? input : output),
                    NAMED(input->owner == OWNER_CL ? output : input));
    if (output->owner == OWNER_CL && output->use.access == CLGL_READ)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "the output, GL buffer %u, was acquired as CLGL_READ; acquire it for writing",
                    output->storage.name);
    TRY(check_ranges(desc));
    if (output->owner == OWNER_CL)
        return CLGL_OK;
    TRY(clgli_bridge_require_gl(bridge));
    TRY(clgli_object_check_fresh(input));
    return clgli_object_check_fresh(output);
}

static void free_reducer(struct resource *resource, const struct gl *gl)
{
    struct reducer *reducer = (struct reducer *)resource;
    const struct cl *cl = &resource->bridge->cl;
    for (size_t op = 0; op < REDUCE_OPS; op++) {
        for (size_t type = 0; type < SCALARS; type++) {
            if (reducer->kernels[op][type].kernel)
                cl->fn.clReleaseKernel(reducer->kernels[op][type].kernel);
            if (gl && reducer->programs[op][type])
                gl->fn.DeleteProgram(reducer->programs[op][type]);
        }
    }
    for (size_t image = 0; image < IMAGE_TYPE_COUNT; image++)
        for (size_t type = 0; type < SCALARS; type++)
            if (reducer->channel_kernels[image][type])
                cl->fn.clReleaseKernel(reducer->channel_kernels[image][type]);
    clgli_cl_free_mem(cl, &reducer->values);
    clgli_cl_free_mem(cl, &reducer->cl_partials);
    clgli_buffer_delete(gl, &reducer->gl_partials);
    free(reducer);
}

static clgl_status reduce(clgl_bridge *bridge, clgl_reduce_desc desc)
{
    TRY(check(bridge, &desc));
    if (is_image(&desc.input->storage))
        desc.count = texel_count(&desc.input->storage.shape);
    if (desc.count < 2)
        desc.stride = SCALAR_SIZE;
    struct reducer *reducer = (struct reducer *)bridge->reducer;
    if (!reducer) {
        reducer = calloc(1, sizeof *reducer);
        if (!reducer)
            return FAIL_MEMORY();
        reducer->resource = (struct resource){.bridge = bridge, .free = free_reducer};
        bridge->reducer = &reducer->resource;
        clgli_resource_add(bridge->reducer);
    }
    return (desc.output->owner == OWNER_CL ? clgli_reduce_in_cl : clgli_reduce_in_gl)(reducer,
                                                                                      &desc);
}

clgl_status clgl_reduce(clgl_bridge *bridge, const clgl_reduce_desc *desc)
{
    if (!bridge || !desc)
        return report(__func__, FAIL_NULL(bridge ? "desc" : "bridge"));
    const uint64_t start = clgli_now();
    clgli_bridge_enter(bridge);
    const clgl_status status = reduce(bridge, *desc);
    clgli_bridge_leave(bridge);
    clgli_trace_call(&bridge->counters, "reduce", start);
    return report(__func__, status);
}
