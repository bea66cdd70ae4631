// clCompileProgram and clLinkProgram.
#include "device.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Each part has a function `own`, and a variable `step`, that no other may see.
#define USER                                                                                       \
    "extern constant int primes[];\n"                                                              \
    "int scaled(global int *p);\n"                                                                 \
    "static constant int step = 1;\n"                                                              \
    "inline int own(int x) { return x + step; }\n"                                                 \
    "kernel void k(global int *p) { *p = own(scaled(p)) + primes[*p]; }\n"
#define SCALED                                                                                     \
    "static constant int step = 100;\n"                                                            \
    "inline int own(int x) { return x * step; }\n"                                                 \
    "int scaled(global int *p) { return own(popcount(*p)); }\n"
#define PRIMES "constant int primes[] = {2, 3, 5, 7};\n"
#define FAST "-cl-fast-relaxed-math"

enum {
    GIVEN = 3,
    RESULT = 2 * 100 + 1 + 7,
};

static cl_program made[32];
static size_t made_count;

static cl_program keep(cl_program program)
{
    assert_non_null(program);
    assert_true(made_count < COUNT(made));
    return made[made_count++] = program;
}

static int release_all(void **state)
{
    (void)state;
    while (made_count)
        CL(clReleaseProgram(made[--made_count]));
    return 0;
}

static cl_program from_source(const char *source)
{
    return keep(clCreateProgramWithSource(context, 1, &source, NULL, NULL));
}

static cl_int compile(cl_program program, const char *options)
{
    return clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL);
}

static cl_program object(const char *source)
{
    cl_program program = from_source(source);
    REQUIRE(compile(program, NULL) == CL_SUCCESS, "%s", log_of(program));
    return program;
}

static cl_program link_parts(cl_int expected, const char *options, cl_program first,
                             cl_program second)
{
    cl_int error = CL_SUCCESS;
    cl_program program = clLinkProgram(context, 0, NULL, options, second ? 2 : 1,
                                       (cl_program[]){first, second}, NULL, NULL, &error);
    REQUIRE(error == expected, "the link gave %d: %s", error, program ? log_of(program) : "");
    assert_int_equal(program != NULL, !error || error == CL_LINK_PROGRAM_FAILURE);
    return program ? keep(program) : NULL;
}

static cl_uint build_info(cl_program program, cl_program_build_info name)
{
    cl_uint value = 0;
    CL(clGetProgramBuildInfo(program, device, name, sizeof value, &value, NULL));
    return value;
}

static cl_program through_binary(cl_program program, cl_program_binary_type type)
{
    size_t size = 0;
    assert_int_equal(build_info(program, CL_PROGRAM_BINARY_TYPE), type);
    CL(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *bytes = allocate(size);
    CL(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    cl_program copy = keep(clCreateProgramWithBinary(context, 1, &device, &size,
                                                     (const unsigned char **)&bytes, NULL, NULL));
    free(bytes);
    assert_int_equal(build_info(copy, CL_PROGRAM_BINARY_TYPE), type);
    return copy;
}

static cl_int result_of(cl_program program)
{
    cl_int value = GIVEN;
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem mem = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    CL(clSetKernelArg(kernel, 0, sizeof mem, &mem));
    CL(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    CL(clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    CL(clReleaseMemObject(mem));
    CL(clReleaseCommandQueue(queue));
    CL(clReleaseKernel(kernel));
    return value;
}

static void objects_and_libraries_link_also_from_their_binaries(void **state)
{
    (void)state;
    cl_program user = object(USER);
    cl_program library = link_parts(CL_SUCCESS, "-create-library -enable-link-options",
                                    object(SCALED), object(PRIMES));
    assert_int_equal(result_of(link_parts(CL_SUCCESS, "-cl-no-signed-zeros", user, library)),
                     RESULT);

    user = through_binary(user, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    library = through_binary(library, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    cl_program whole = link_parts(CL_SUCCESS, NULL, library, user);
    assert_int_equal(result_of(through_binary(whole, CL_PROGRAM_BINARY_TYPE_EXECUTABLE)), RESULT);

    whole = through_binary(link_parts(CL_SUCCESS, "-create-library", library, user),
                           CL_PROGRAM_BINARY_TYPE_LIBRARY);
    CL(clBuildProgram(whole, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(result_of(whole), RESULT);

    assert_int_equal(clBuildProgram(user, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_has(log_of(user), "'scaled' is not defined");
    assert_int_equal(result_of(link_parts(CL_SUCCESS, NULL, library, user)), RESULT);
}

static void the_parts_of_format_2_still_link(void **state)
{
    (void)state;
    static const struct {
        const char *path;
        cl_program_binary_type type;
    } parts[] = {{FILES "/format-2-object.bin", CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT},
                 {FILES "/format-2-library.bin", CL_PROGRAM_BINARY_TYPE_LIBRARY}};
    cl_program caller = object("int triple(int n);\n"
                               "kernel void k(global int *p) { *p = triple(*p); }");
    for (size_t i = 0; i < COUNT(parts); i++) {
        struct stat file;
        assert_int_equal(stat(parts[i].path, &file), 0);
        const unsigned char *bytes = (const unsigned char *)read_text(parts[i].path);
        cl_program part = keep(clCreateProgramWithBinary(
            context, 1, &device, &(size_t){(size_t)file.st_size}, &bytes, NULL, NULL));
        assert_int_equal(build_info(part, CL_PROGRAM_BINARY_TYPE), parts[i].type);
        assert_int_equal(result_of(link_parts(CL_SUCCESS, NULL, caller, part)), 3 * GIVEN);
    }
}

static void a_kernel_calls_one_of_another_object(void **state)
{
    (void)state;
    cl_program caller = object("kernel void twice(global int *p);\n"
                               "kernel void k(global int *p) { twice(p); ++*p; }");
    cl_program both = link_parts(CL_SUCCESS, NULL, caller,
                                 object("kernel void twice(global int *p) { *p *= 2; }"));
    size_t count = 0;
    CL(clGetProgramInfo(both, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL));
    assert_int_equal(count, 2);
    assert_int_equal(result_of(both), 2 * GIVEN + 1);
}

static void one_relaxed_part_leaves_the_others_strict(void **state)
{
    (void)state;
    write_text("k.cl", "kernel void k(global float *p) { float x = p[0] * p[1]; *p = x + p[2]; }");
    write_text("none.cl", "");
    run(0, CC " k.cl --glsl >strict.glsl && " CC " -c k.cl -o strict");
    run(0, CC " k.cl --glsl " FAST " >fast.glsl && " CC " -c k.cl -o fast " FAST);
    run(0, CC " -c none.cl -o other " FAST " && ! cmp -s strict.glsl fast.glsl");
    run(0, "cat other strict other | " CC " --link - --glsl | cmp - strict.glsl");
    run(0, "cat other fast | " CC " --link - --glsl | cmp - fast.glsl");
    expect_run(1, "part 2: the binary is not one", "cat fast k.cl | " CC " --link - --glsl");
    expect_run(1, "part 1: it is an executable", CC " --link '" FILES "/format-1.bin' --glsl");
    expect_run(2, "has no GLSL", CC " -c k.cl --glsl");
}

static void embedded_headers_come_before_files(void **state)
{
    (void)state;
    run(0, "mkdir -p folder && echo '#error a file' | tee a.h >folder/c.h");
    write_text("folder/d.h", "#define D 4000\n");
    cl_program program = from_source("#include \"a.h\"\n#include \"d.h\"\n"
                                     "kernel void k(global int *p) { *p = A + B + C + D; }");
    const char *names[] = {"a.h", "my lib/b.h", "my lib/near.h", "c.h", "a.h"};
    cl_program headers[] = {
        from_source("\xef\xbb\xbf#include \"my lib/b.h\"\r\n#define A 1"),
        from_source("#include <c.h>\n#include \"near.h\"\n"),
        from_source("#define B 20"),
        NULL,
        from_source("#error the second of that name"),
    };
    for (int i = 0; i < 2; i++) {
        headers[3] = from_source(i ? "#define C 500" : "#define C 300");
        const cl_int error = clCompileProgram(program, 1, &device, "-I folder", COUNT(names),
                                              headers, names, NULL, NULL);
        REQUIRE(error == CL_SUCCESS, "%s", log_of(program));
        assert_int_equal(result_of(link_parts(CL_SUCCESS, "", program, NULL)), i ? 4521 : 4321);
    }
    assert_int_equal(clCompileProgram(program, 0, NULL, "", 1, &headers[4], names, NULL, NULL),
                     CL_COMPILE_PROGRAM_FAILURE);
    assert_has(log_of(program), "a.h:1:2: error: the second");
    names[0] = "";
    assert_int_equal(clCompileProgram(program, 0, NULL, "", 1, headers, names, NULL, NULL),
                     CL_COMPILE_PROGRAM_FAILURE);
    assert_has(log_of(program), "needs a name");
}

static void embedded_headers_are_found_as_files_would_be(void **state)
{
    (void)state;
    cl_program program = from_source("#include \"lib/a.h\"\n#include \"../up/c.h\"\n"
                                     "#include <d; \"\xc3\xa9\", #x: y}.h>\n#include </no/e.h>\n"
                                     "kernel void k(global int *p) { *p = B + C + D + E; }");
    const char *names[] = {"lib/a.h", "b.h", "../up/c.h", "d; \"\xc3\xa9\", #x: y}.h", "/no/e.h"};
    const cl_program headers[] = {
        from_source("#include \"../b.h\"\n#include \"../lib/.././b.h\""),
        from_source("#pragma once\nenum { B = 1 };"),
        from_source("#define C 20"),
        from_source("#define D 300"),
        from_source("#define E 4000"),
    };
    const cl_int error =
        clCompileProgram(program, 0, NULL, "", COUNT(names), headers, names, NULL, NULL);
    REQUIRE(error == CL_SUCCESS, "%s", log_of(program));
    assert_int_equal(result_of(link_parts(CL_SUCCESS, "", program, NULL)), 4321);
}

static void embedded_headers_need_no_working_directory(void **state)
{
    (void)state;
    run(0, "printf '#include \"a.h\"\\nint f(void) { return A; }\\0a.h\\0#define A 1' >parts");
    run(0, "(mkdir gone && cd gone && rmdir ../gone && " CC
           " --with-headers - -o -) <parts >object && test -s object");
}

static void a_failed_link_has_its_log(void **state)
{
    (void)state;
    cl_program user = object(USER), scaled = object(SCALED);
    cl_program failed = link_parts(CL_LINK_PROGRAM_FAILURE, NULL, user, NULL);
    assert_has(log_of(failed), ":5: error: the function 'scaled' is not defined");
    assert_int_equal((cl_int)build_info(failed, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
    assert_has(log_of(link_parts(CL_LINK_PROGRAM_FAILURE, NULL, user, scaled)), "'primes'");
    assert_has(log_of(link_parts(CL_LINK_PROGRAM_FAILURE, "-create-library", scaled, scaled)),
               "multiply defined");
    assert_has(log_of(link_parts(CL_LINK_PROGRAM_FAILURE, NULL, user,
                                 object(PRIMES "int scaled(int a, int b) { return a + b; }"))),
               "does not match its definition");

    assert_int_equal(clBuildProgram(failed, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    assert_int_equal(compile(failed, NULL), CL_INVALID_OPERATION);
    link_parts(CL_INVALID_OPERATION, NULL, user, failed);
    link_parts(CL_INVALID_OPERATION, NULL, user, from_source(PRIMES));
    link_parts(CL_INVALID_LINKER_OPTIONS, "-DA", user, NULL);
    link_parts(CL_INVALID_LINKER_OPTIONS, "-enable-link-options", user, NULL);
    cl_int error = CL_SUCCESS;
    assert_null(clCreateKernel(user, "k", &error));
    assert_int_equal(error, CL_INVALID_PROGRAM_EXECUTABLE);
    assert_int_equal(compile(user, "-create-library"), CL_INVALID_COMPILER_OPTIONS);
}

static void arguments_keep_their_info(void **state)
{
    (void)state;
    enum {
        NONE = CL_KERNEL_ARG_ACCESS_NONE,
        CONST = CL_KERNEL_ARG_TYPE_CONST,
        GLOBAL = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        PRIVATE = CL_KERNEL_ARG_ADDRESS_PRIVATE,
    };
    static const struct {
        const char *name, *type;
        cl_uint space, access;
        cl_kernel_arg_type_qualifier qualifiers;
    } args[] = {
        {"in", "float4*", GLOBAL, NONE, CONST | CL_KERNEL_ARG_TYPE_RESTRICT},
        {"flag", "uint*", CL_KERNEL_ARG_ADDRESS_LOCAL, NONE, CL_KERNEL_ARG_TYPE_VOLATILE},
        {"table", "pair*", CL_KERNEL_ARG_ADDRESS_CONSTANT, NONE, CONST},
        {"from", "image2d_t", GLOBAL, CL_KERNEL_ARG_ACCESS_READ_ONLY, 0},
        {"to", "image3d_t", GLOBAL, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0},
        {"sampler", "sampler_t", PRIVATE, NONE, 0},
        {"value", "struct two", PRIVATE, NONE, 0},
    };
    cl_program part = object("typedef struct two { int a, b; } pair;\n"
                             "kernel void k(global const float4 *restrict in,\n"
                             "    local volatile unsigned int *flag, constant pair *table,\n"
                             "    image2d_t from, write_only image3d_t to, sampler_t sampler,\n"
                             "    const struct two value) {}");
    cl_program program =
        through_binary(link_parts(CL_SUCCESS, NULL, part, NULL), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    for (cl_uint i = 0; i < COUNT(args); i++) {
        char text[32];
        cl_uint number;
        cl_kernel_arg_type_qualifier bits;
        CL(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
        assert_string_equal(text, args[i].name);
        CL(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
        assert_string_equal(text, args[i].type);
        CL(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof number, &number,
                              NULL));
        assert_int_equal(number, args[i].space);
        CL(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof number, &number,
                              NULL));
        assert_int_equal(number, args[i].access);
        CL(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof bits, &bits, NULL));
        assert_int_equal(bits, args[i].qualifiers);
    }
    CL(clReleaseKernel(kernel));
}

static void CL_CALLBACK note_type(cl_program program, void *type)
{
    *(cl_uint *)type = build_info(program, CL_PROGRAM_BINARY_TYPE);
}

static void both_call_back(void **state)
{
    (void)state;
    cl_uint type = CL_PROGRAM_BINARY_TYPE_NONE;
    cl_program program = from_source("");
    CL(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, note_type, &type));
    assert_int_equal(type, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    keep(clLinkProgram(context, 1, &device, NULL, 1, &program, note_type, &type, NULL));
    assert_int_equal(type, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
}

#define TEST(name) cmocka_unit_test_teardown(name, release_all)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(objects_and_libraries_link_also_from_their_binaries),
        TEST(the_parts_of_format_2_still_link),
        TEST(a_kernel_calls_one_of_another_object),
        TEST(one_relaxed_part_leaves_the_others_strict),
        TEST(embedded_headers_come_before_files),
        TEST(embedded_headers_are_found_as_files_would_be),
        TEST(embedded_headers_need_no_working_directory),
        TEST(a_failed_link_has_its_log),
        TEST(arguments_keep_their_info),
        TEST(both_call_back),
    };
    return cmocka_run_group_tests(tests, open_with_compiler, close_device);
}
