// An OpenCL loader that knows nothing of layers, as CUDA's does not.
#include <CL/cl.h>

cl_int CL_API_CALL clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms,
                                    cl_uint *num_platforms)
{
    (void)num_entries, (void)platforms;
    *num_platforms = 1;
    return CL_SUCCESS;
}
