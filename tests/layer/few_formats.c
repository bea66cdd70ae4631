// A layer under clgl's that lists only the image formats with 32-bit channels, so that all others
// need wider ones.
#include "shim.h"

static cl_int CL_API_CALL get_formats(cl_context context, cl_mem_flags flags,
                                      cl_mem_object_type type, cl_uint room,
                                      cl_image_format *formats, cl_uint *count_ret)
{
    enum {
        MOST = 512,
    };
    cl_image_format all[MOST];
    cl_uint total = 0, count = 0;
    const cl_int error =
        shim_next.clGetSupportedImageFormats(context, flags, type, MOST, all, &total);
    for (cl_uint i = 0; i < total && i < MOST; i++) {
        const cl_channel_type channel = all[i].image_channel_data_type;
        if (channel != CL_FLOAT && channel != CL_SIGNED_INT32 && channel != CL_UNSIGNED_INT32)
            continue;
        if (formats && count < room)
            formats[count] = all[i];
        count++;
    }
    if (count_ret)
        *count_ret = count;
    return error;
}

void shim_install(cl_icd_dispatch *hooks)
{
    hooks->clGetSupportedImageFormats = get_formats;
}
