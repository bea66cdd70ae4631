#include "inline/kernel.h"

#include "inline/device.h"
#include "inline/image.h"
#include "inline/sampler.h"

#include <stdlib.h>

static void destroy(void *handle)
{
    cl_kernel kernel = handle;
    cl_program program = kernel->program;
    context_lock(program->context);
    program->kernels--;
    context_unlock(program->context);
    object_drop(program);
    free(kernel);
}

static cl_int kernel_new(cl_program program, const struct kernel_code *code, cl_kernel *made)
{
    assert(clgli_is_locked(&program->context->lock));
    cl_kernel kernel = calloc(1, sizeof *kernel + code->arg_count * sizeof *kernel->args);
    if (!kernel)
        return CL_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < code->arg_count; i++) {
        kernel->args[i].offset = kernel->value_bytes;
        if (code->args[i].kind == ARG_VALUE)
            kernel->value_bytes += code->args[i].size;
    }
    if (code->arg_count > MAX_ARGS || kernel->value_bytes > MAX_ARG_BYTES) {
        free(kernel);
        return context_fail(program->context, CL_OUT_OF_RESOURCES,
                            "kernel %s has over %d arguments, or %d bytes of them", code->name,
                            MAX_ARGS, MAX_ARG_BYTES);
    }
    object_init(&kernel->object, KIND_KERNEL, destroy);
    kernel->program = object_hold(program);
    kernel->code = code;
    program->kernels++;
    *made = kernel;
    return CL_SUCCESS;
}

static cl_int create_named(cl_program program, const char *name, cl_kernel *kernel)
{
    if (!program_is_executable(program))
        return CL_INVALID_PROGRAM_EXECUTABLE;
    const struct module *module = &program->code->module;
    for (uint32_t i = 0; name && i < module->kernel_count; i++)
        if (strcmp(module->kernels[i].name, name) == 0)
            return kernel_new(program, &module->kernels[i], kernel);
    return name ? CL_INVALID_KERNEL_NAME : CL_INVALID_VALUE;
}

static cl_kernel CL_API_CALL create(cl_program program, const char *name, cl_int *error_ret)
{
    if (!is_a(program, KIND_PROGRAM))
        return created(NULL, CL_INVALID_PROGRAM, error_ret);
    cl_kernel kernel = NULL;
    context_lock(program->context);
    const cl_int error = create_named(program, name, &kernel);
    context_unlock(program->context);
    return created(kernel, error, error_ret);
}

static cl_int create_each(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count)
{
    if (!program_is_executable(program))
        return CL_INVALID_PROGRAM_EXECUTABLE;
    const struct module *module = &program->code->module;
    if (kernels && room < module->kernel_count)
        return CL_INVALID_VALUE;
    for (uint32_t i = 0; kernels && i < module->kernel_count; i++) {
        const cl_int error = kernel_new(program, &module->kernels[i], &kernels[i]);
        while (error != CL_SUCCESS && i > 0)
            object_drop(kernels[--i]);
        CHECK(error);
    }
    if (count)
        *count = module->kernel_count;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL create_all(cl_program program, cl_uint room, cl_kernel *kernels,
                                     cl_uint *count)
{
    if (!is_a(program, KIND_PROGRAM))
        return CL_INVALID_PROGRAM;
    context_lock(program->context);
    const cl_int error = create_each(program, room, kernels, count);
    context_unlock(program->context);
    return error;
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel source, cl_int *error_ret)
{
    if (!is_a(source, KIND_KERNEL))
        return created(NULL, CL_INVALID_KERNEL, error_ret);
    cl_kernel kernel = create(source->program, source->code->name, error_ret);
    if (kernel) {
        memcpy(kernel->values, source->values, source->value_bytes);
        memcpy(kernel->args, source->args, source->code->arg_count * sizeof *source->args);
    }
    return kernel;
}

static cl_int set_buffer(cl_context context, cl_mem buffer, struct kernel_arg *arg)
{
    if (buffer && (!is_buffer(buffer) || buffer->context != context))
        return CL_INVALID_MEM_OBJECT;
    arg->mem = buffer;
    arg->variant.is_null = !buffer;
    return CL_SUCCESS;
}

static cl_int set_image(cl_context context, const struct arg *declared, cl_mem image,
                        struct kernel_arg *arg)
{
    if (!is_image(image) || image->context != context)
        return CL_INVALID_MEM_OBJECT;
    if (image->type != declared->image_type ||
        (image->flags & (declared->kind == ARG_READ_IMAGE ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY)))
        return CL_INVALID_ARG_VALUE;
    CHECK(image_variant(image, declared, &arg->variant));
    arg->mem = image;
    return CL_SUCCESS;
}

static cl_int set_handle(cl_context context, const struct arg *declared, const void *value,
                         struct kernel_arg *arg)
{
    void *handle = NULL;
    if (value)
        memcpy(&handle, value, sizeof handle);
    if (declared->kind == ARG_GLOBAL || declared->kind == ARG_CONSTANT)
        return set_buffer(context, handle, arg);
    if (!value)
        return CL_INVALID_ARG_VALUE;
    if (declared->kind != ARG_SAMPLER)
        return set_image(context, declared, handle, arg);
    if (!is_a(handle, KIND_SAMPLER))
        return CL_INVALID_SAMPLER;
    arg->variant.sampler = sampler_bits(handle);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL set_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (!is_a(kernel, KIND_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->code->arg_count)
        return CL_INVALID_ARG_INDEX;
    const struct arg *declared = &kernel->code->args[index];
    struct kernel_arg *arg = &kernel->args[index];
    if (declared->kind == ARG_LOCAL) {
        if (value || size == 0)
            return value ? CL_INVALID_ARG_VALUE : CL_INVALID_ARG_SIZE;
        arg->variant.local_bytes = (uint32_t)min_size(size, UINT32_MAX);
    } else if (declared->kind == ARG_VALUE) {
        if (!value || size != declared->size)
            return value ? CL_INVALID_ARG_SIZE : CL_INVALID_ARG_VALUE;
        memcpy(kernel->values + arg->offset, value, size);
    } else {
        if (size != sizeof(void *))
            return CL_INVALID_ARG_SIZE;
        CHECK(set_handle(kernel->program->context, declared, value, arg));
    }
    arg->is_set = true;
    return CL_SUCCESS;
}

size_t kernel_local_bytes(cl_kernel kernel)
{
    size_t bytes = kernel->code->local_bytes;
    for (uint32_t i = 0; i < kernel->code->arg_count; i++)
        bytes += kernel->args[i].variant.local_bytes;
    return bytes;
}

static cl_int CL_API_CALL get_info(cl_kernel kernel, cl_kernel_info name, size_t size, void *value,
                                   size_t *size_ret)
{
    const struct query query = {size, value, size_ret};
    if (!is_a(kernel, KIND_KERNEL))
        return CL_INVALID_KERNEL;
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return answer_text(query, kernel->code->name);
    case CL_KERNEL_ATTRIBUTES:
        return answer_text(query, kernel->code->attributes);
    case CL_KERNEL_NUM_ARGS:
        return ANSWER(query, cl_uint, kernel->code->arg_count);
    case CL_KERNEL_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, kernel->object.references);
    case CL_KERNEL_CONTEXT:
        return ANSWER(query, cl_context, kernel->program->context);
    case CL_KERNEL_PROGRAM:
        return ANSWER(query, cl_program, kernel->program);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL get_group_info(cl_kernel kernel, cl_device_id device,
                                         cl_kernel_work_group_info name, size_t size, void *value,
                                         size_t *size_ret)
{
    const struct query query = {size, value, size_ret};
    if (!is_a(kernel, KIND_KERNEL))
        return CL_INVALID_KERNEL;
    CHECK(device ? device_check_list(1, &device) : CL_SUCCESS);
    const uint32_t *required = kernel->code->required_group;
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ANSWER(query, size_t, kernel->program->context->limits.group_items);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer(query, (size_t[]){required[0], required[1], required[2]}, 3 * sizeof(size_t));
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return ANSWER(query, cl_ulong, kernel_local_bytes(kernel));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return ANSWER(query, cl_ulong, kernel->code->private_bytes);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(query, size_t, PREFERRED_GROUP_MULTIPLE);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL get_arg_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                       size_t size, void *value, size_t *size_ret)
{
    static const struct {
        cl_uint space, access;
    } kinds[] = {
        [ARG_VALUE] = {CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE},
        [ARG_GLOBAL] = {CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE},
        [ARG_CONSTANT] = {CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ACCESS_NONE},
        [ARG_LOCAL] = {CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ACCESS_NONE},
        [ARG_READ_IMAGE] = {CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_READ_ONLY},
        [ARG_WRITE_IMAGE] = {CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
        [ARG_SAMPLER] = {CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE},
    };
    const struct query query = {size, value, size_ret};
    if (!is_a(kernel, KIND_KERNEL))
        return CL_INVALID_KERNEL;
    if (index >= kernel->code->arg_count)
        return CL_INVALID_ARG_INDEX;
    const struct arg *arg = &kernel->code->args[index];
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(query, cl_uint, kinds[arg->kind].space);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(query, cl_uint, kinds[arg->kind].access);
    case CL_KERNEL_ARG_TYPE_NAME:
        return answer_text(query, arg->type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_type_qualifier, arg->qualifiers);
    case CL_KERNEL_ARG_NAME:
        return answer_text(query, arg->name);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL retain(cl_kernel kernel)
{
    return object_retain(kernel, KIND_KERNEL, CL_INVALID_KERNEL);
}

static cl_int CL_API_CALL release(cl_kernel kernel)
{
    return object_release(kernel, KIND_KERNEL, CL_INVALID_KERNEL);
}

void add_kernel_calls(cl_icd_dispatch *table)
{
    table->clCreateKernel = create;
    table->clCreateKernelsInProgram = create_all;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_arg;
    table->clGetKernelInfo = get_info;
    table->clGetKernelWorkGroupInfo = get_group_info;
    table->clGetKernelArgInfo = get_arg_info;
    table->clRetainKernel = retain;
    table->clReleaseKernel = release;
}
