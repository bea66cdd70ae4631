#include "inline/program.h"

#include "inline/device.h"
#include "program/binary.h"

#include <stdlib.h>

static void destroy(void *handle)
{
    cl_program program = handle;
    object_drop(program->code);
    object_drop(program->context);
    free(program->source);
    free(program->options);
    free(program->log);
    free(program);
}

cl_program program_new(cl_context context)
{
    cl_program program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    object_init(&program->object, KIND_PROGRAM, destroy);
    program->context = object_hold(context);
    program->status = CL_BUILD_NONE;
    return program;
}

bool program_is_executable(cl_program program)
{
    return program->code && program->code->module.kind == MODULE_EXECUTABLE &&
           program->status != CL_BUILD_IN_PROGRESS;
}

// Programs often count a string's final zero in its length.
static size_t length_of(const char **strings, const size_t *lengths, cl_uint i)
{
    return lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]);
}

static cl_program CL_API_CALL from_source(cl_context context, cl_uint count, const char **strings,
                                          const size_t *lengths, cl_int *error_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    if (!count || !strings)
        return created(NULL, CL_INVALID_VALUE, error_ret);
    size_t total = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return created(NULL, CL_INVALID_VALUE, error_ret);
        total += length_of(strings, lengths, i);
    }
    char *source = malloc(total + 1);
    cl_program program = source ? program_new(context) : NULL;
    if (!program) {
        free(source);
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    }
    program->source = source;
    for (cl_uint i = 0; i < count; i++)
        source = mempcpy(source, strings[i], length_of(strings, lengths, i));
    *source = '\0';
    return created(program, CL_SUCCESS, error_ret);
}

static cl_int read_binary(cl_context context, const unsigned char *bytes, size_t size,
                          struct module *module)
{
    if (!bytes || !size)
        return CL_INVALID_VALUE;
    const char *refusal = binary_read(bytes, size, module);
    return refusal ? context_fail(context, CL_INVALID_BINARY, "%s", refusal) : CL_SUCCESS;
}

static cl_program CL_API_CALL from_binary(cl_context context, cl_uint count,
                                          const cl_device_id *devices, const size_t *sizes,
                                          const unsigned char **binaries, cl_int *statuses,
                                          cl_int *error_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    cl_int error =
        count && sizes && binaries ? device_check_list(count, devices) : CL_INVALID_VALUE;
    if (error != CL_SUCCESS)
        return created(NULL, error, error_ret);
    struct module module = {0};
    error = read_binary(context, binaries[0], sizes[0], &module);
    for (cl_uint i = 0; statuses && i < count; i++)
        statuses[i] = error;
    if (error != CL_SUCCESS)
        return created(NULL, error, error_ret);

    struct code *code = code_new(context, &module);
    cl_program program = code ? program_new(context) : NULL;
    if (!program) {
        object_drop(code);
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error_ret);
    }
    program->code = code;
    return created(program, CL_SUCCESS, error_ret);
}

static cl_int answer_binary(struct query query, const struct code *code, bool size_only)
{
    size_t size = 0;
    uint8_t *bytes = code ? binary_write(&code->module, &size) : NULL;
    cl_int error = code && !bytes ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    if (!error && size_only)
        error = ANSWER(query, size_t, size);
    if (!error && !size_only) {
        // The value is a list of the program's own buffers.
        uint8_t *target =
            query.value && query.size >= sizeof target ? *(uint8_t **)query.value : NULL;
        error = ANSWER(query, uint8_t *, target);
        if (target && bytes)
            memcpy(target, bytes, size);
    }
    free(bytes);
    return error;
}

static cl_int answer_names(struct query query, const struct module *module)
{
    size_t size = 1;
    for (uint32_t i = 0; i < module->kernel_count; i++)
        size += strlen(module->kernels[i].name) + 1;
    char *names = calloc(1, size), *end = names;
    if (!names)
        return CL_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < module->kernel_count; i++)
        end = stpcpy(stpcpy(end, i ? ";" : ""), module->kernels[i].name);
    const cl_int error = answer_text(query, names);
    free(names);
    return error;
}

static cl_int answer_info(cl_program program, cl_program_info name, struct query query)
{
    const bool built = program_is_executable(program);
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, program->object.references);
    case CL_PROGRAM_CONTEXT:
        return ANSWER(query, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return ANSWER(query, cl_uint, 1);
    case CL_PROGRAM_DEVICES:
        return ANSWER(query, cl_device_id, &the_device);
    case CL_PROGRAM_SOURCE:
        return answer_text(query, program->source);
    case CL_PROGRAM_IL:
        return answer(query, NULL, 0);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return answer_binary(query, program->code, name == CL_PROGRAM_BINARY_SIZES);
    case CL_PROGRAM_NUM_KERNELS:
        return built ? ANSWER(query, size_t, program->code->module.kernel_count)
                     : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_KERNEL_NAMES:
        return built ? answer_names(query, &program->code->module) : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return ANSWER(query, cl_bool, CL_FALSE);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL get_info(cl_program program, cl_program_info name, size_t size,
                                   void *value, size_t *size_ret)
{
    if (!is_a(program, KIND_PROGRAM))
        return CL_INVALID_PROGRAM;
    context_lock(program->context);
    const cl_int error = answer_info(program, name, (struct query){size, value, size_ret});
    context_unlock(program->context);
    return error;
}

static cl_int answer_build_info(cl_program program, cl_program_build_info name, struct query query)
{
    static const cl_program_binary_type types[] = {
        [MODULE_EXECUTABLE] = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        [MODULE_OBJECT] = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        [MODULE_LIBRARY] = CL_PROGRAM_BINARY_TYPE_LIBRARY,
    };
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return ANSWER(query, cl_build_status, program->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_text(query, program->options);
    case CL_PROGRAM_BUILD_LOG:
        return answer_text(query, program->log);
    case CL_PROGRAM_BINARY_TYPE:
        return ANSWER(query, cl_program_binary_type,
                      program->code ? types[program->code->module.kind]
                                    : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return ANSWER(query, size_t, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL get_build_info(cl_program program, cl_device_id device,
                                         cl_program_build_info name, size_t size, void *value,
                                         size_t *size_ret)
{
    if (!is_a(program, KIND_PROGRAM))
        return CL_INVALID_PROGRAM;
    CHECK(device_check_list(1, &device));
    context_lock(program->context);
    const cl_int error = answer_build_info(program, name, (struct query){size, value, size_ret});
    context_unlock(program->context);
    return error;
}

static cl_int CL_API_CALL retain(cl_program program)
{
    return object_retain(program, KIND_PROGRAM, CL_INVALID_PROGRAM);
}

static cl_int CL_API_CALL release(cl_program program)
{
    return object_release(program, KIND_PROGRAM, CL_INVALID_PROGRAM);
}

void add_program_calls(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = from_source;
    table->clCreateProgramWithBinary = from_binary;
    table->clGetProgramInfo = get_info;
    table->clGetProgramBuildInfo = get_build_info;
    table->clRetainProgram = retain;
    table->clReleaseProgram = release;
}
