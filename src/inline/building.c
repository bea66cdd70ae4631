#include "inline/building.h"

#include "inline/build.h"
#include "inline/device.h"
#include "inline/program.h"
#include "program/binary.h"

#include <stdlib.h>

typedef void(CL_CALLBACK *program_notify)(cl_program, void *);

static char *copy_text(const char *text)
{
    return text ? strdup(text) : NULL;
}

static cl_int add_bytes(struct bytes *input, const void *bytes, size_t size)
{
    char *grown = realloc(input->data, input->size + size + 1);
    if (!grown)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(grown + input->size, bytes, size);
    *input = (struct bytes){grown, input->size + size};
    return CL_SUCCESS;
}

static cl_int add_binary(struct bytes *input, const struct code *code)
{
    size_t size = 0;
    uint8_t *bytes = binary_write(&code->module, &size);
    const cl_int error = bytes ? add_bytes(input, bytes, size) : CL_OUT_OF_HOST_MEMORY;
    free(bytes);
    return error;
}

static cl_int check_call(cl_uint count, const cl_device_id *devices, program_notify function,
                         const void *data)
{
    return function || !data ? device_check_list(count, devices) : CL_INVALID_VALUE;
}

// From here to `end`, no other thread changes the program.
static cl_int begin(cl_program program, const char *options)
{
    context_lock(program->context);
    const bool busy = program->kernels || program->status == CL_BUILD_IN_PROGRESS;
    if (!busy) {
        program->status = CL_BUILD_IN_PROGRESS;
        free(program->options);
        program->options = copy_text(options);
    }
    context_unlock(program->context);
    return busy ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static cl_int end(cl_program program, cl_int error, program_notify function, void *data)
{
    context_lock(program->context);
    program->status = error ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    context_unlock(program->context);
    if (function)
        function(program, data);
    return error;
}

// The compiler runs without the lock. A binary outlasts a failure, as it has no source.
static cl_int run_step(cl_program program, enum build_step step, struct bytes input,
                       const char *options)
{
    struct module module = {0};
    cl_int error =
        build_module(step, input, options, program->context->limits.target.int64_atomics, &module);
    char *log = copy_text(module.log);
    struct code *code = error ? NULL : code_new(program->context, &module);
    if (!error && !code)
        error = CL_OUT_OF_HOST_MEMORY;
    module_free(&module);

    context_lock(program->context);
    struct code *old = code || program->source ? program->code : NULL;
    if (code || program->source)
        program->code = code;
    free(program->log);
    program->log = log;
    context_unlock(program->context);
    object_drop(old);
    return error;
}

// The binary of an object or a library is linked by itself.
static cl_int build_binary(cl_program program)
{
    if (program->code->module.kind == MODULE_EXECUTABLE)
        return CL_SUCCESS;
    struct bytes input = {0};
    cl_int error = add_binary(&input, program->code);
    if (!error)
        error = run_step(program, STEP_LINK, input, NULL);
    free(input.data);
    return error == CL_LINK_PROGRAM_FAILURE   ? CL_BUILD_PROGRAM_FAILURE
           : error == CL_LINKER_NOT_AVAILABLE ? CL_COMPILER_NOT_AVAILABLE
                                              : error;
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, program_notify function, void *data)
{
    if (!is_a(program, KIND_PROGRAM))
        return CL_INVALID_PROGRAM;
    CHECK(check_call(count, devices, function, data));
    CHECK(program->is_linked ? CL_INVALID_OPERATION : begin(program, options));
    char *source = program->source;
    const cl_int error =
        source ? run_step(program, STEP_BUILD, (struct bytes){source, strlen(source)}, options)
               : build_binary(program);
    return end(program, error, function, data);
}

static cl_int add_sources(struct bytes *input, cl_program program, cl_uint count,
                          const cl_program *headers, const char **names)
{
    CHECK(add_bytes(input, program->source, strlen(program->source)));
    for (cl_uint i = 0; i < count; i++) {
        if (!is_a(headers[i], KIND_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (!names[i] || !headers[i]->source)
            return names[i] ? CL_INVALID_OPERATION : CL_INVALID_VALUE;
        CHECK(add_bytes(input, "", 1));
        CHECK(add_bytes(input, names[i], strlen(names[i]) + 1));
        CHECK(add_bytes(input, headers[i]->source, strlen(headers[i]->source)));
    }
    return CL_SUCCESS;
}

static cl_int CL_API_CALL compile(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, cl_uint header_count,
                                  const cl_program *headers, const char **names,
                                  program_notify function, void *data)
{
    if (!is_a(program, KIND_PROGRAM))
        return CL_INVALID_PROGRAM;
    CHECK(check_call(count, devices, function, data));
    if (header_count ? !headers || !names : headers || names)
        return CL_INVALID_VALUE;
    if (!program->source)
        return CL_INVALID_OPERATION;
    struct bytes input = {0};
    cl_int error = add_sources(&input, program, header_count, headers, names);
    if (!error)
        error = begin(program, options);
    if (!error)
        error = end(program, run_step(program, STEP_COMPILE, input, options), function, data);
    free(input.data);
    return error;
}

static cl_int add_parts(struct bytes *input, cl_context context, cl_uint count,
                        const cl_program *parts)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!is_a(parts[i], KIND_PROGRAM) || parts[i]->context != context)
            return CL_INVALID_PROGRAM;
        const struct code *code = parts[i]->code;
        if (!code || code->module.kind == MODULE_EXECUTABLE ||
            parts[i]->status == CL_BUILD_IN_PROGRESS)
            return context_fail(context, CL_INVALID_OPERATION,
                                "program %u to link is neither a compiled object nor a library", i);
        CHECK(add_binary(input, code));
    }
    return CL_SUCCESS;
}

// A link that fails still gives a program, which has the log.
static cl_program CL_API_CALL link_parts(cl_context context, cl_uint count,
                                         const cl_device_id *devices, const char *options,
                                         cl_uint part_count, const cl_program *parts,
                                         program_notify function, void *data, cl_int *error_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return created(NULL, CL_INVALID_CONTEXT, error_ret);
    cl_int error =
        part_count && parts ? check_call(count, devices, function, data) : CL_INVALID_VALUE;
    if (error != CL_SUCCESS)
        return created(NULL, error, error_ret);
    struct bytes input = {0};
    context_lock(context);
    error = add_parts(&input, context, part_count, parts);
    context_unlock(context);
    cl_program program = error ? NULL : program_new(context);
    if (program) {
        program->is_linked = true;
        program->options = copy_text(options);
        error = run_step(program, STEP_LINK, input, options);
    }
    free(input.data);
    if (!program)
        return created(NULL, error ? error : CL_OUT_OF_HOST_MEMORY, error_ret);
    if (error == CL_SUCCESS || error == CL_LINK_PROGRAM_FAILURE)
        return created(program, end(program, error, function, data), error_ret);
    context_fail(context, error, "%s", program->log ? program->log : "the host is out of memory");
    object_drop(program);
    return created(NULL, error, error_ret);
}

void add_building_calls(cl_icd_dispatch *table)
{
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_parts;
}
