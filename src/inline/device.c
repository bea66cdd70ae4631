#include "inline/device.h"

#include "inline/build.h"
#include "inline/gl_limits.h"
#include "inline/platform.h"
#include "inline/queue.h"
#include "program/language.h"
#include "program/printed.h"

#include <stdio.h>

#define EXTENSIONS PLATFORM_EXTENSIONS " " LANGUAGE_EXTENSIONS

struct _cl_device_id the_device = {{.dispatch = &dispatch_table, .kind = KIND_DEVICE}};

// clang-format off
#define UINT(name, value) {CL_DEVICE_##name, sizeof(cl_uint), value}
#define ULONG(name, value) {CL_DEVICE_##name, sizeof(cl_ulong), value}
#define SIZE(name, value) {CL_DEVICE_##name, sizeof(size_t), value}
#define EMPTY(name) {CL_DEVICE_##name, 0, 0}
#define WIDTH(type, value) \
    UINT(PREFERRED_VECTOR_WIDTH_##type, value), UINT(NATIVE_VECTOR_WIDTH_##type, value)
// clang-format on

struct number {
    cl_device_info name;
    size_t size;
    cl_ulong value;
};

// GL does not tell the compute units, the clock or the caches.
static const struct number constants[] = {
    ULONG(TYPE, CL_DEVICE_TYPE_GPU),
    UINT(VENDOR_ID, 0),
    UINT(MAX_COMPUTE_UNITS, 16),
    UINT(MAX_CLOCK_FREQUENCY, 1000),
    UINT(GLOBAL_MEM_CACHE_TYPE, CL_NONE),
    UINT(GLOBAL_MEM_CACHELINE_SIZE, 128),
    ULONG(GLOBAL_MEM_CACHE_SIZE, 0),
    UINT(MAX_WORK_ITEM_DIMENSIONS, 3),
    SIZE(PREFERRED_WORK_GROUP_SIZE_MULTIPLE, PREFERRED_GROUP_MULTIPLE),
    WIDTH(CHAR, 1),
    WIDTH(SHORT, 1),
    WIDTH(INT, 1),
    WIDTH(LONG, 1),
    WIDTH(FLOAT, 1),
    WIDTH(DOUBLE, 1),
    WIDTH(HALF, 0),
    UINT(ADDRESS_BITS, 32),
    UINT(IMAGE_SUPPORT, CL_TRUE),
    UINT(MAX_SAMPLERS, MAX_ARGS),
    SIZE(MAX_PARAMETER_SIZE, MAX_ARG_BYTES),
    UINT(MIN_DATA_TYPE_ALIGN_SIZE, sizeof(cl_long16)),
    ULONG(SINGLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN),
    // OpenCL C 1.2 asks for all of these. Only its conversions can choose a rounding.
    ULONG(DOUBLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF |
                                CL_FP_INF_NAN | CL_FP_DENORM | CL_FP_FMA),
    ULONG(HALF_FP_CONFIG, 0),
    UINT(LOCAL_MEM_TYPE, CL_LOCAL),
    UINT(ERROR_CORRECTION_SUPPORT, CL_FALSE),
    UINT(HOST_UNIFIED_MEMORY, CL_FALSE),
    SIZE(PROFILING_TIMER_RESOLUTION, 1),
    UINT(ENDIAN_LITTLE, CL_TRUE),
    UINT(AVAILABLE, CL_TRUE),
    SIZE(PRINTF_BUFFER_SIZE, PRINTED_BYTES),
    ULONG(EXECUTION_CAPABILITIES, CL_EXEC_KERNEL),
    ULONG(QUEUE_ON_HOST_PROPERTIES, QUEUE_PROPERTIES),
    UINT(PREFERRED_INTEROP_USER_SYNC, CL_FALSE),
    UINT(REFERENCE_COUNT, 1),
    UINT(NUMERIC_VERSION, CL_MAKE_VERSION(3, 0, 0)),
    ULONG(ATOMIC_MEMORY_CAPABILITIES,
          CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP),
    ULONG(ATOMIC_FENCE_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_RELAXED |
                                         CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                         CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP),

    // What OpenCL 3.0 makes optional.
    SIZE(PARENT_DEVICE, 0),
    UINT(PARTITION_MAX_SUB_DEVICES, 0),
    SIZE(PARTITION_PROPERTIES, 0),
    ULONG(PARTITION_AFFINITY_DOMAIN, 0),
    EMPTY(PARTITION_TYPE),
    UINT(IMAGE_PITCH_ALIGNMENT, 0),
    UINT(IMAGE_BASE_ADDRESS_ALIGNMENT, 0),
    UINT(MAX_READ_WRITE_IMAGE_ARGS, 0),
    SIZE(MAX_GLOBAL_VARIABLE_SIZE, 0),
    SIZE(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, 0),
    ULONG(QUEUE_ON_DEVICE_PROPERTIES, 0),
    UINT(QUEUE_ON_DEVICE_PREFERRED_SIZE, 0),
    UINT(QUEUE_ON_DEVICE_MAX_SIZE, 0),
    UINT(MAX_ON_DEVICE_QUEUES, 0),
    UINT(MAX_ON_DEVICE_EVENTS, 0),
    ULONG(DEVICE_ENQUEUE_CAPABILITIES, 0),
    ULONG(SVM_CAPABILITIES, 0),
    UINT(PIPE_SUPPORT, CL_FALSE),
    UINT(MAX_PIPE_ARGS, 0),
    UINT(PIPE_MAX_ACTIVE_RESERVATIONS, 0),
    UINT(PIPE_MAX_PACKET_SIZE, 0),
    UINT(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 0),
    UINT(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 0),
    UINT(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0),
    UINT(MAX_NUM_SUB_GROUPS, 0),
    UINT(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_FALSE),
    UINT(NON_UNIFORM_WORK_GROUP_SUPPORT, CL_FALSE),
    UINT(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_FALSE),
    UINT(GENERIC_ADDRESS_SPACE_SUPPORT, CL_FALSE),
    EMPTY(ILS_WITH_VERSION),
    EMPTY(BUILT_IN_KERNELS_WITH_VERSION),
};

static cl_int answer_number(struct query query, cl_device_info name, const struct number *numbers,
                            size_t count)
{
    for (const struct number *number = numbers; number < numbers + count; number++) {
        if (number->name == name && number->size == sizeof(cl_uint))
            return ANSWER(query, cl_uint, (cl_uint)number->value);
        if (number->name == name)
            return answer(query, &number->value, number->size);
    }
    return CL_INVALID_VALUE;
}

static cl_int answer_limit(struct query query, cl_device_info name, const struct limits *limits)
{
    const struct number numbers[] = {
        SIZE(MAX_WORK_GROUP_SIZE, limits->group_items),
        ULONG(LOCAL_MEM_SIZE, limits->local_bytes),
        ULONG(GLOBAL_MEM_SIZE, limits->memory_bytes),
        ULONG(MAX_MEM_ALLOC_SIZE, limits->buffer_bytes),
        ULONG(MAX_CONSTANT_BUFFER_SIZE, limits->buffer_bytes),
        // The status and the program's constants take a block each.
        UINT(MAX_CONSTANT_ARGS, limits->target.max_blocks - 2),
        UINT(MEM_BASE_ADDR_ALIGN, 8 * limits->alignment),
        UINT(MAX_READ_IMAGE_ARGS, limits->target.max_textures),
        UINT(MAX_WRITE_IMAGE_ARGS, limits->target.max_images),
        SIZE(IMAGE2D_MAX_WIDTH, limits->image_side),
        SIZE(IMAGE2D_MAX_HEIGHT, limits->image_side),
        SIZE(IMAGE3D_MAX_WIDTH, limits->image_3d_side),
        SIZE(IMAGE3D_MAX_HEIGHT, limits->image_3d_side),
        SIZE(IMAGE3D_MAX_DEPTH, limits->image_3d_side),
        SIZE(IMAGE_MAX_ARRAY_SIZE, limits->image_layers),
        SIZE(IMAGE_MAX_BUFFER_SIZE, limits->buffer_texels),
    };
    return answer_number(query, name, numbers, COUNT(numbers));
}

static cl_int CL_API_CALL get_info(cl_device_id device, cl_device_info name, size_t size,
                                   void *value, size_t *size_ret)
{
    static const cl_name_version languages[] = {{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}};
    const struct query query = {size, value, size_ret};
    const struct limits *limits = device == &the_device ? device_limits() : NULL;
    if (!limits)
        return CL_INVALID_DEVICE;
    const char *extensions =
        limits->target.int64_atomics ? EXTENSIONS " " INT64_ATOMICS_EXTENSIONS : EXTENSIONS;
    char text[sizeof limits->renderer + 16];
    switch (name) {
    case CL_DEVICE_NAME:
        snprintf(text, sizeof text, "inline on %s", limits->renderer);
        return answer_text(query, text);
    case CL_DEVICE_VENDOR:
        return answer_text(query, VENDOR);
    case CL_DRIVER_VERSION:
        return answer_text(query, CLGL_VERSION_TEXT);
    case CL_DEVICE_PROFILE:
        return answer_text(query, "FULL_PROFILE");
    case CL_DEVICE_VERSION:
        return answer_text(query, OPENCL_VERSION);
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer_text(query, "OpenCL C 1.2 " VENDOR);
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return answer(query, languages, sizeof languages);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return answer_versioned(query, LANGUAGE_FEATURES, 3);
    case CL_DEVICE_EXTENSIONS:
        return answer_text(query, extensions);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_versioned(query, extensions, 1);
    case CL_DEVICE_BUILT_IN_KERNELS:
    case CL_DEVICE_IL_VERSION:
        return answer_text(query, "");
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
        return answer_text(query, "v0000-01-01-00");
    case CL_DEVICE_PLATFORM:
        return ANSWER(query, cl_platform_id, &the_platform);
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
        return ANSWER(query, cl_bool, build_is_available());
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer(query, limits->group_size, sizeof limits->group_size);
    default:
        return answer_number(query, name, constants, COUNT(constants)) == CL_SUCCESS
                   ? CL_SUCCESS
                   : answer_limit(query, name, limits);
    }
}

cl_int device_find(cl_device_type type)
{
    const cl_device_type own = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU;
    const cl_device_type others =
        CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    if (!(type & (own | others)))
        return CL_INVALID_DEVICE_TYPE;
    return (type & own) && device_limits() ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int device_check_list(cl_uint count, const cl_device_id *devices)
{
    if (!count != !devices)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] != &the_device)
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL get_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                                  cl_device_id *devices, cl_uint *count)
{
    if (platform && platform != &the_platform)
        return CL_INVALID_PLATFORM;
    if (devices ? room == 0 : !count)
        return CL_INVALID_VALUE;
    const cl_int error = device_find(type);
    if (devices && error == CL_SUCCESS)
        *devices = &the_device;
    if (count)
        *count = error == CL_SUCCESS;
    return error;
}

static cl_int CL_API_CALL check_device(cl_device_id device)
{
    return device_check_list(1, &device);
}

void add_device_calls(cl_icd_dispatch *table)
{
    table->clGetDeviceIDs = get_ids;
    table->clGetDeviceInfo = get_info;
    table->clRetainDevice = table->clRetainDeviceEXT = check_device;
    table->clReleaseDevice = table->clReleaseDeviceEXT = check_device;
}
