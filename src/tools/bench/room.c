#include "room.h"

#include "describe.h"
#include "host.h"

#include <math.h>

static uint64_t one_copy(const struct run_desc *desc)
{
    const uint64_t *dim = desc->config.dim;
    return dim[DIM_BYTES] * (dim[DIM_OBJECTS] * dim[DIM_RING] + dim[DIM_IDLE]);
}

// A copy on each side. A texture also has its canvas, and may cross through a buffer.
uint64_t room_needed(const struct run_desc *desc)
{
    return (desc->workload == WORK_TEXTURE ? 4 : 2) * one_copy(desc);
}

// Any other device is taken to use the host's memory.
static bool has_own_memory(const struct session *session)
{
    cl_bool unified = CL_TRUE;
    if (session_has_gpu(session))
        clGetDeviceInfo(session->device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified,
                        NULL);
    return !unified;
}

// OpenCL tells only the total.
static double free_on_device(const struct session *session)
{
    double bytes = session->device
                       ? (double)cl_device_number(session->device, CL_DEVICE_GLOBAL_MEM_SIZE)
                       : 4.0 * GIB;
    if (has_own_memory(session) && GLAD_GL_NVX_gpu_memory_info) {
        GLint kib = 0;
        glGetIntegerv(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, &kib);
        bytes = fmin(bytes, kib * 1024.0);
    }
    return bytes;
}

uint64_t room_free(const struct session *session)
{
    return (uint64_t)fmin(free_on_device(session),
                          has_own_memory(session) ? INFINITY : host_free_bytes());
}

// A tenth is left for the drivers.
static bool fits(const struct run_desc *desc, uint64_t needed, double available, const char *whose,
                 char reason[REASON_SIZE])
{
    if ((double)needed <= 0.9 * available)
        return true;
    char label[LABEL_SIZE];
    config_label(&desc->config, label);
    snprintf(reason, REASON_SIZE, "%s needs up to %.2f GiB of the %s memory, and %.2f GiB is free",
             label, (double)needed / 0.9 / GIB, whose, available / GIB);
    return false;
}

bool room_fits(const struct session *session, const struct run_desc *desc, char reason[REASON_SIZE])
{
    // Some methods stage a further copy on the host.
    const uint64_t on_host = one_copy(desc) + (has_own_memory(session) ? 0 : room_needed(desc));
    return fits(desc, on_host, host_free_bytes(), "host's", reason) &&
           fits(desc, room_needed(desc), free_on_device(session), "device's", reason);
}
