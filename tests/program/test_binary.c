// Binaries, on a device that has no compiler.
#include "device.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct binary {
    unsigned char *bytes;
    size_t size;
};

static struct binary read_binary(const char *path)
{
    struct stat file;
    assert_int_equal(stat(path, &file), 0);
    return (struct binary){(unsigned char *)read_text(path), (size_t)file.st_size};
}

// NULL if it is refused. The copy lets a sanitizer see a read past the end.
static cl_program load(struct binary binary)
{
    cl_int status = CL_SUCCESS, error = CL_SUCCESS;
    unsigned char *copy = memcpy(allocate(binary.size), binary.bytes, binary.size);
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &binary.size,
                                                   (const unsigned char **)&copy, &status, &error);
    free(copy);
    assert_int_equal(error, program ? CL_SUCCESS : CL_INVALID_BINARY);
    assert_int_equal(status, error);
    return program;
}

static void run_reverse(struct binary binary)
{
    static const cl_int primes[] = {2, 3, 5, 7}, scale = 100;
    const size_t items = 16, group = 8;
    cl_int values[16];
    for (cl_int i = 0; i < 16; i++)
        values[i] = i;
    cl_program program = load(binary);
    CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "reverse", NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem mem = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    CL(clSetKernelArg(kernel, 0, sizeof mem, &mem));
    CL(clSetKernelArg(kernel, 1, group * sizeof *values, NULL));
    CL(clSetKernelArg(kernel, 2, sizeof scale, &scale));
    CL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
    CL(clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (cl_int i = 0; i < 16; i++)
        assert_int_equal(values[i], (i ^ 7) * scale + primes[i % 4]);
    CL(clReleaseMemObject(mem));
    CL(clReleaseCommandQueue(queue));
    CL(clReleaseKernel(kernel));
    CL(clReleaseProgram(program));
}

static void format_1_still_runs(void **state)
{
    (void)state;
    run_reverse(read_binary(FILES "/format-1.bin"));
}

static cl_mem make_image(cl_uchar texels[2][4])
{
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 1};
    return clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &desc, texels, NULL);
}

static void the_conventions_of_format_1_still_hold(void **state)
{
    (void)state;
    static const cl_uint expected[6][4] = {
        {15, 0x10010, 0x207, 8}, {15, 0x10010, 0x207, 8}, {15, 0x10010, 0x207, 8},
        {105, 2, 3, 1},          {50, 60, 70, 80},        {111, 105, 18, 1},
    };
    const size_t offset = 100, items = 6, group = 2;
    const cl_uint one = 1;
    const cl_double8 reals = {.s[7] = 1 + 0x1p-30};
    cl_uint got[6][4];
    cl_uchar texels[2][4] = {{10, 20, 30, 40}, {50, 60, 70, 80}};
    cl_program program = load(read_binary(FILES "/format-1-all.bin"));
    CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "every", NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_sampler sampler =
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    cl_mem mems[] = {clCreateBuffer(context, 0, sizeof got, NULL, NULL),
                     clCreateBuffer(context, 0, sizeof got, NULL, NULL), make_image(texels),
                     make_image(texels)};
    CL(clSetKernelArg(kernel, 0, sizeof *mems, &mems[0]));
    CL(clSetKernelArg(kernel, 1, sizeof *mems, &mems[1]));
    CL(clSetKernelArg(kernel, 2, sizeof got, NULL));
    CL(clSetKernelArg(kernel, 3, sizeof one, &one));
    CL(clSetKernelArg(kernel, 4, sizeof reals, &reals));
    CL(clSetKernelArg(kernel, 5, sizeof *mems, &mems[2]));
    CL(clSetKernelArg(kernel, 6, sizeof sampler, &sampler));
    CL(clSetKernelArg(kernel, 7, sizeof *mems, &mems[3]));
    CL(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &items, &group, 0, NULL, NULL));
    CL(clEnqueueReadBuffer(queue, mems[0], CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    CL(clEnqueueReadImage(queue, mems[3], CL_TRUE, (size_t[]){0, 0, 0}, (size_t[]){2, 1, 1}, 0, 0,
                          texels, 0, NULL, NULL));
    require_same_bytes(got, expected, sizeof got, "the results");
    require_same_bytes(texels, (cl_uchar[]){10, 20, 30, 40, 2, 1, 255, 4}, sizeof texels,
                       "the image");
    for (size_t i = 0; i < COUNT(mems); i++)
        CL(clReleaseMemObject(mems[i]));
    CL(clReleaseSampler(sampler));
    CL(clReleaseCommandQueue(queue));
    CL(clReleaseKernel(kernel));
    CL(clReleaseProgram(program));
}

static cl_kernel kernel_of_format_2(const char *name)
{
    cl_int error = CL_SUCCESS;
    cl_program program = load(read_binary(FILES "/format-2.bin"));
    CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, name, &error);
    CL(error);
    CL(clReleaseProgram(program));
    return kernel;
}

// Runs one work-item, and releases the kernel. Its first argument is a buffer of these 16 bytes.
static cl_int run_on(cl_kernel kernel, void *bytes)
{
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem mem = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, bytes, NULL);
    CL(clSetKernelArg(kernel, 0, sizeof mem, &mem));
    const cl_int error = clEnqueueTask(queue, kernel, 0, NULL, NULL);
    CL(clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, 16, bytes, 0, NULL, NULL));
    CL(clReleaseMemObject(mem));
    CL(clReleaseCommandQueue(queue));
    CL(clReleaseKernel(kernel));
    return error;
}

static void format_2_still_prints(void **state)
{
    (void)state;
    cl_kernel kernel = kernel_of_format_2("say");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    CL(clSetKernelArg(kernel, 0, sizeof(cl_int), &(cl_int){1}));
    fflush(stdout);
    const int before = dup(STDOUT_FILENO), file = creat("printed", 0600);
    dup2(file, STDOUT_FILENO);
    cl_int error = clEnqueueTask(queue, kernel, 0, NULL, NULL);
    error |= clFinish(queue);
    dup2(before, STDOUT_FILENO);
    close(before);
    close(file);
    CL(error);
    assert_string_equal(read_text("printed"), "-1 yes 0.25 1,2,-3 10000000000\n");
    CL(clReleaseCommandQueue(queue));
    CL(clReleaseKernel(kernel));
}

static void format_2_still_reads_many_buffers(void **state)
{
    (void)state;
    cl_mem inputs[20];
    cl_uint got[4] = {0}, expected[4] = {0};
    cl_kernel kernel = kernel_of_format_2("widths");
    CL(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){1}));
    for (cl_uint i = 0; i < COUNT(inputs); i++) {
        cl_uint words[8];
        for (cl_uint j = 0; j < COUNT(words); j++)
            words[j] = (8 * i + j + 1) * 2654435761U;
        inputs[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words, NULL);
        CL(clSetKernelArg(kernel, 2 + i, sizeof *inputs, &inputs[i]));
        expected[0] += words[0] >> 8 & 0xff;
        expected[1] += words[0] >> 16;
        expected[2] += words[1];
        expected[3] += words[3] ^ words[7];
    }
    CL(run_on(kernel, got));
    require_same_bytes(got, expected, sizeof got, "the sums");
    for (size_t i = 0; i < COUNT(inputs); i++)
        CL(clReleaseMemObject(inputs[i]));
}

// Its multisample kernel needs GL's textures, so tests/inline/depth.c runs that.
static void format_2_still_reads_depth(void **state)
{
    (void)state;
    float depths[] = {0.25F, 0.75F}, got[4] = {0.5F};
    const cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 1};
    cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR,
                                 &(cl_image_format){CL_DEPTH, CL_FLOAT}, &desc, depths, NULL);
    cl_kernel kernel = kernel_of_format_2("depth");
    CL(clSetKernelArg(kernel, 1, sizeof image, &image));
    CL(run_on(kernel, got));
    require_same_bytes(got, (float[]){0.75F, 1, CL_DEPTH, 0}, sizeof got, "the results");
    CL(clReleaseMemObject(image));
}

static void format_2_has_long_atomics_where_the_device_does(void **state)
{
    (void)state;
    char extensions[2048];
    cl_ulong longs[] = {0xffffffff, 0x100000001};
    CL(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    const cl_int error = run_on(kernel_of_format_2("longs"), longs);
    if (strstr(extensions, "cl_khr_int64_base_atomics")) {
        CL(error);
        assert_int_equal(longs[0], 0x200000000);
    } else {
        assert_int_equal(error, CL_OUT_OF_RESOURCES);
        assert_has(reason, "the GL driver lacks");
    }
}

static void a_new_binary_runs_and_comes_back_unchanged(void **state)
{
    (void)state;
    run(0, "'" COMPILER "' '" FILES "/format-1.cl' -o new.bin");
    const struct binary made = read_binary("new.bin");
    run_reverse(made);

    cl_program program = load(made);
    struct binary back = {allocate(made.size), 0};
    CL(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof back.size, &back.size, NULL));
    assert_int_equal(back.size, made.size);
    CL(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof back.bytes, &back.bytes, NULL));
    assert_memory_equal(back.bytes, made.bytes, made.size);
    free(back.bytes);
    CL(clReleaseProgram(program));
}

static void any_damage_is_refused_with_the_reason(void **state)
{
    (void)state;
    const struct binary binary = read_binary(FILES "/format-1.bin");
    for (size_t at = 1; at < binary.size; at++) {
        assert_null(load((struct binary){binary.bytes, at}));
        binary.bytes[at] ^= (unsigned char)(1U << at % 8);
        assert_null(load(binary));
        binary.bytes[at] ^= (unsigned char)(1U << at % 8);
    }
    assert_has(reason, "damaged");
    assert_null(load((struct binary){binary.bytes, binary.size + 1}));
    assert_null(load((struct binary){binary.bytes, binary.size - 1}));
    assert_has(reason, "cut short");
    assert_null(load(read_binary(FILES "/format-1.cl")));
    assert_has(reason, "not one of clgl-cc");
    binary.bytes[8] = 200;
    assert_null(load(binary));
    assert_has(reason, "newer");
}

static void set_checksum(struct binary binary)
{
    uint64_t sum = 0xcbf29ce484222325;
    for (size_t i = 0; i < binary.size - 8; i++)
        sum = (sum ^ binary.bytes[i]) * 0x100000001b3;
    for (size_t i = 0; i < 8; i++)
        binary.bytes[binary.size - 8 + i] = (unsigned char)(sum >> 8 * i);
}

// As a faulty writer would leave them. A changed letter of a text is no reason to refuse.
static void wrong_lengths_under_a_right_checksum_are_refused(void **state)
{
    (void)state;
    const struct binary binary = read_binary(FILES "/format-1.bin");
    size_t refused = 0;
    for (size_t at = 16; at < binary.size - 8; at++) {
        binary.bytes[at] ^= 0x80;
        set_checksum(binary);
        cl_program program = load(binary);
        if (program)
            CL(clReleaseProgram(program));
        refused += !program;
        binary.bytes[at] ^= 0x80;
    }
    // Each byte of the lengths of 10 texts and 3 arrays, of 3 kinds, and of a value's size but one.
    assert_true(refused >= 4 * (10 + 3 + 3) + 3);
    assert_true(refused < binary.size / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_still_runs),
        cmocka_unit_test(the_conventions_of_format_1_still_hold),
        cmocka_unit_test(format_2_still_prints),
        cmocka_unit_test(format_2_still_reads_many_buffers),
        cmocka_unit_test(format_2_still_reads_depth),
        cmocka_unit_test(format_2_has_long_atomics_where_the_device_does),
        cmocka_unit_test(a_new_binary_runs_and_comes_back_unchanged),
        cmocka_unit_test(any_damage_is_refused_with_the_reason),
        cmocka_unit_test(wrong_lengths_under_a_right_checksum_are_refused),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
