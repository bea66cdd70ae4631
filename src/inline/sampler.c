#include "inline/sampler.h"

#include <stdlib.h>

uint16_t sampler_bits(cl_sampler sampler)
{
    return (uint16_t)(sampler->normalized | (sampler->addressing - CL_ADDRESS_NONE) << 1 |
                      (sampler->filter == CL_FILTER_LINEAR ? 0x20 : 0x10));
}

static void destroy(void *handle)
{
    cl_sampler sampler = handle;
    object_drop(sampler->context);
    free(sampler);
}

static cl_sampler CL_API_CALL create(cl_context context, cl_bool normalized,
                                     cl_addressing_mode addressing, cl_filter_mode filter,
                                     cl_int *error_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    if (normalized > CL_TRUE || addressing < CL_ADDRESS_NONE ||
        addressing > CL_ADDRESS_MIRRORED_REPEAT ||
        (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR))
        return created(NULL, CL_INVALID_VALUE, error_ret);
    cl_sampler sampler = calloc(1, sizeof *sampler);
    if (!sampler)
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    object_init(&sampler->object, KIND_SAMPLER, destroy);
    sampler->context = object_hold(context);
    sampler->normalized = normalized;
    sampler->addressing = addressing;
    sampler->filter = filter;
    return created(sampler, CL_SUCCESS, error_ret);
}

static cl_sampler CL_API_CALL create_with(cl_context context, const cl_sampler_properties *list,
                                          cl_int *error_ret)
{
    // In the order of their names' values.
    cl_uint values[] = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    bool seen[COUNT(values)] = {false};
    size_t length = 0;
    for (; list && list[length]; length += 2) {
        const cl_ulong index = list[length] - CL_SAMPLER_NORMALIZED_COORDS;
        if (index >= COUNT(values) || seen[index] || list[length + 1] > UINT32_MAX)
            return created(NULL, CL_INVALID_VALUE, error_ret);
        seen[index] = true;
        values[index] = (cl_uint)list[length + 1];
    }
    cl_sampler sampler = create(context, values[0], values[1], values[2], error_ret);
    if (sampler && list) {
        sampler->given_size = (length + 1) * sizeof *list;
        memcpy(sampler->given, list, sampler->given_size);
    }
    return sampler;
}

static cl_int CL_API_CALL get_info(cl_sampler sampler, cl_sampler_info name, size_t size,
                                   void *value, size_t *size_ret)
{
    const struct query query = {size, value, size_ret};
    if (!is_a(sampler, KIND_SAMPLER))
        return CL_INVALID_SAMPLER;
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, sampler->object.references);
    case CL_SAMPLER_CONTEXT:
        return ANSWER(query, cl_context, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS:
        return ANSWER(query, cl_bool, sampler->normalized);
    case CL_SAMPLER_ADDRESSING_MODE:
        return ANSWER(query, cl_addressing_mode, sampler->addressing);
    case CL_SAMPLER_FILTER_MODE:
        return ANSWER(query, cl_filter_mode, sampler->filter);
    case CL_SAMPLER_PROPERTIES:
        return answer(query, sampler->given, sampler->given_size);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL retain(cl_sampler sampler)
{
    return object_retain(sampler, KIND_SAMPLER, CL_INVALID_SAMPLER);
}

static cl_int CL_API_CALL release(cl_sampler sampler)
{
    return object_release(sampler, KIND_SAMPLER, CL_INVALID_SAMPLER);
}

void add_sampler_calls(cl_icd_dispatch *table)
{
    table->clCreateSampler = create;
    table->clCreateSamplerWithProperties = create_with;
    table->clGetSamplerInfo = get_info;
    table->clRetainSampler = retain;
    table->clReleaseSampler = release;
}
