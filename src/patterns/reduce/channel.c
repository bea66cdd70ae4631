#include "patterns/reduce/channel.h"

#include "api/program.h"
#include "channel.cl.h"
#include "driver/cl/image.h"
#include "driver/cl/memory.h"

#include <stdio.h>

enum {
    ROW = 64, // a multiple of this leaves the driver a good size for its groups
};

static clgl_status build(const struct cl *cl, size_t type, clgl_scalar scalar, cl_kernel *kernel)
{
    // In the order of CL's values, from CL_MEM_OBJECT_IMAGE2D on.
    static const char *const types[IMAGE_TYPE_COUNT] = {
        "image2d_t -DAT=(int2)(x,y)",           "image3d_t -DAT=(int4)(x,y,z,0)",
        "image2d_array_t -DAT=(int4)(x,y,z,0)", "image1d_t -DAT=x",
        "image1d_array_t -DAT=(int2)(x,y)",     "image1d_buffer_t -DAT=x",
    };
    static const char *const scalars[SCALARS] = {"f -DSCALAR=float", "i -DSCALAR=int",
                                                 "ui -DSCALAR=uint"};
    char defines[160];
    snprintf(defines, sizeof defines, "-DIMAGE=%s -DREAD=read_image%s", types[type],
             scalars[scalar]);
    return clgli_program_kernel(cl, channel_cl, defines, "copy_channel", kernel);
}

clgl_status clgli_reduce_copy_channel(struct reducer *reducer, const clgl_reduce_desc *desc,
                                      cl_command_queue queue)
{
    const struct cl *cl = &reducer->resource.bridge->cl;
    const struct storage *image = &desc->input->storage;
    const size_t type = clgli_cl_image_desc(&image->shape).image_type - CL_MEM_OBJECT_IMAGE2D;
    cl_kernel *kernel = &reducer->channel_kernels[type][desc->type];
    if (!*kernel)
        TRY(build(cl, type, desc->type, kernel));

    const size_t count = texel_count(&image->shape), items = round_up(count, ROW);
    if (count > reducer->value_capacity)
        clgli_cl_free_mem(cl, &reducer->values);
    if (!reducer->values) {
        TRY(clgli_cl_plain_buffer(cl, count * SCALAR_SIZE, &reducer->values));
        reducer->value_capacity = count;
    }
    const cl_uint4 size = {{image->shape.width, image->shape.height, image->shape.depth}};
    TRY(CALL_CL(cl, clSetKernelArg, *kernel, 0, sizeof image->mem, &image->mem));
    TRY(CALL_CL(cl, clSetKernelArg, *kernel, 1, sizeof size, &size));
    TRY(CALL_CL(cl, clSetKernelArg, *kernel, 2, sizeof desc->channel, &desc->channel));
    TRY(CALL_CL(cl, clSetKernelArg, *kernel, 3, sizeof reducer->values, &reducer->values));
    TRY(clgli_cl_order(cl, queue));
    return CALL_CL(cl, clEnqueueNDRangeKernel, queue, *kernel, 1, NULL, &items, NULL, 0, NULL,
                   NULL);
}
