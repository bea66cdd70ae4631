// Ranges and arguments.
#include "helpers.h"

static void check_range(cl_uint dimensions, const size_t offset[3], const size_t global[3],
                        const size_t *local)
{
    const size_t count = global[0] * global[1] * global[2];
    uint32_t *words = test_calloc(count, sizeof *words);
    cl_mem buffer = new_buffer(count * sizeof *words, words);
    SET(0, buffer);
    CL(clEnqueueNDRangeKernel(fx.queue, fx.kernel, dimensions, offset, global, local, 0, NULL,
                              NULL));
    for (size_t i = 0; i < count; i++)
        words[i] =
            (uint32_t)(i % global[0] + offset[0] + 1000 * (i / global[0] % global[1] + offset[1]) +
                       1000000 * (i / global[0] / global[1] + offset[2]) + dimensions);
    assert_contents(buffer, words, count * sizeof *words);
    CL(clReleaseMemObject(buffer));
    test_free(words);
}

// Every GL has a limit of 65,535 groups in y, and llvmpipe in x too.
static void every_work_item_runs_once(void **state)
{
    (void)state;
    const size_t ones[] = {1, 1, 1};
    use_kernel("count");
    check_range(3, (size_t[]){5, 6, 7}, (size_t[]){12, 10, 3}, NULL);
    check_range(1, (size_t[]){9, 0, 0}, (size_t[]){70001, 1, 1}, ones);
    check_range(2, (size_t[]){0, 3, 0}, (size_t[]){2, 65536, 1}, ones);
}

static void arguments_of_each_kind_arrive(void **state)
{
    (void)state;
    cl_mem out = new_buffer(16, NULL), in = new_buffer(16, (uint32_t[]){1, 10, 100, 1000});
    cl_uchar small = 3;
    cl_uint4 wide = {{0, 0, 0, 40000}};
    use_kernel("mirror");
    SET(0, out);
    SET(1, in);
    CL(clSetKernelArg(fx.kernel, 2, 16, NULL));
    SET(3, small);
    assert_int_equal(launch(4, NULL), CL_INVALID_KERNEL_ARGS);
    SET(4, wide);

    // A launch that is held back keeps the arguments that it was enqueued with.
    cl_kernel clone = clCloneKernel(fx.kernel, NULL);
    cl_event held = clCreateUserEvent(fx.context, NULL);
    CL(clEnqueueNDRangeKernel(fx.queue, clone, 1, NULL, &(size_t){4}, NULL, 1, &held, NULL));
    CL(clSetKernelArg(clone, 3, 1, &(cl_uchar){99}));
    CL(clReleaseKernel(clone));
    CL(clReleaseMemObject(in));
    CL(clSetUserEventStatus(held, CL_COMPLETE));
    assert_contents(out, (uint32_t[]){47003, 40503, 40033, 40005}, 16);
    CL(clReleaseEvent(held));
    CL(clReleaseMemObject(out));
}

static void arguments_may_alias_or_be_null(void **state)
{
    (void)state;
    cl_mem a = new_buffer(8, NULL), b = new_buffer(4, NULL), none = NULL;
    use_kernel("alias");
    SET(0, a);
    SET(1, b);
    SET(2, none);
    CL(launch(1, NULL));
    assert_contents(a, (uint32_t[]){1, 101}, 8);
    SET(1, a);
    SET(2, b);
    CL(launch(1, NULL));
    assert_contents(a, (uint32_t[]){2, 4}, 8);
    CL(clReleaseMemObject(a));
    CL(clReleaseMemObject(b));
}

static void a_buffer_may_end_inside_a_word(void **state)
{
    (void)state;
    uint8_t bytes[262] = {0}, seen[sizeof bytes];
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, sizeof bytes, bytes, GL_DYNAMIC_DRAW);
    cl_mem whole = clCreateFromGLBuffer(fx.context, 0, name, NULL);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){256, 5}, NULL);
    use_kernel("bump");
    acquire(whole);
    SET(0, whole);
    CL(launch(sizeof bytes, NULL));
    SET(0, part);
    CL(launch(5, NULL));
    release(whole);
    memset(bytes, 1, sizeof bytes);
    memset(bytes + 256, 2, 5);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof seen, seen);
    assert_memory_equal(seen, bytes, sizeof seen);
    CL(clReleaseMemObject(whole));
    CL(clReleaseMemObject(part));
}

// Each input is a part of one buffer, and each is read in all widths.
static void buffers_may_outnumber_the_storage_blocks(void **state)
{
    (void)state;
    enum {
        INPUTS = 20,
        LENGTH = 64, // of each
        ITEMS = 8,
    };
    use_kernel_of("#define FIVE(M, p) M(p##0) M(p##1) M(p##2) M(p##3) M(p##4)\n"
                  "#define ALL(M) FIVE(M, a) FIVE(M, b) FIVE(M, c) FIVE(M, d)\n"
                  "#define DECLARE(p) , global const uint *p\n"
                  "#define AS(type, p) ((global const type *)p)[i]\n"
                  "#define ADD(p) sum = 3 * sum + p[i] + AS(uchar, p) + AS(ushort, p) + \\\n"
                  "    mix2(AS(uint2, p)) + mix2(AS(uint4, p).lo ^ AS(uint4, p).hi * 7);\n"
                  "uint mix2(uint2 v) { return v.x + 5 * v.y; }\n"
                  "kernel void many(global uint *out ALL(DECLARE)) {\n"
                  "    uint i = get_global_id(0), sum = 0;\n"
                  "    ALL(ADD)\n"
                  "    out[i] = sum;\n"
                  "}\n",
                  "many");
    uint32_t words[INPUTS][LENGTH], sums[ITEMS] = {0};
    for (uint32_t i = 0; i < INPUTS * LENGTH; i++)
        words[i / LENGTH][i % LENGTH] = (i + 1) * 2654435761U;
    cl_mem whole = new_buffer(sizeof words, words), out = new_buffer(sizeof sums, NULL);
    cl_mem parts[INPUTS];
    SET(0, out);
    for (cl_uint p = 0; p < INPUTS; p++) {
        const cl_buffer_region region = {p * sizeof *words, sizeof *words};
        parts[p] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        SET(1 + p, parts[p]);
        const uint32_t *w = words[p];
        for (size_t i = 0; i < ITEMS; i++)
            sums[i] = 3 * sums[i] + w[i] + (uint8_t)(w[i / 4] >> i % 4 * 8) +
                      (uint16_t)(w[i / 2] >> i % 2 * 16) + w[2 * i] + 5 * w[2 * i + 1] +
                      (w[4 * i] ^ w[4 * i + 2] * 7) + 5 * (w[4 * i + 1] ^ w[4 * i + 3] * 7);
    }
    GLuint own;
    GLint bound;
    glGenTextures(1, &own);
    glBindTexture(GL_TEXTURE_BUFFER, own);
    CL(launch(ITEMS, NULL));
    assert_contents(out, sums, sizeof sums);
    glGetIntegerv(GL_TEXTURE_BINDING_BUFFER, &bound);
    assert_int_equal(bound, own);
    glDeleteTextures(1, &own);
    for (size_t p = 0; p < INPUTS; p++)
        CL(clReleaseMemObject(parts[p]));
    CL(clReleaseMemObject(whole));
    CL(clReleaseMemObject(out));
}

static void what_the_driver_would_compile_for_minutes_is_refused(void **state)
{
    (void)state;
    if (!strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
        skip();
    use_kernel_of("kernel void k(global uint *p) {\n"
                  "    uint own[8193];\n"
                  "    for (uint i = 0; i < p[0]; i++) own[i] = p[i];\n"
                  "    p[0] = own[p[1]];\n"
                  "}\n",
                  "k");
    cl_mem buffer = new_buffer(8, (uint32_t[]){2, 1});
    SET(0, buffer);
    assert_int_equal(launch(1, NULL), CL_OUT_OF_RESOURCES);
    assert_told("private arrays of more than 32 KiB");

    use_kernel_of("#define FOUR(x) x x x x\n"
                  "kernel void k(global volatile uint *p) {\n"
                  "    FOUR(FOUR(FOUR(while (p[0]) p[0]--;)))\n"
                  "    while (p[1]) p[1]--;\n"
                  "}\n",
                  "k");
    SET(0, buffer);
    assert_int_equal(launch(1, NULL), CL_OUT_OF_RESOURCES);
    assert_told("64 loops");
    CL(clReleaseMemObject(buffer));
}

static cl_int try_range(cl_uint dimensions, size_t offset, size_t global, size_t local)
{
    return clEnqueueNDRangeKernel(fx.queue, fx.kernel, dimensions, &offset, &global, &local, 0,
                                  NULL, NULL);
}

static void bad_launches_are_refused(void **state)
{
    (void)state;
    cl_mem buffer = new_buffer(16, NULL);
    use_kernel("mirror");
    assert_int_equal(clSetKernelArg(fx.kernel, 5, 4, &buffer), CL_INVALID_ARG_INDEX);
    assert_int_equal(clSetKernelArg(fx.kernel, 0, 4, &buffer), CL_INVALID_ARG_SIZE);
    assert_int_equal(clSetKernelArg(fx.kernel, 0, sizeof fx.queue, &fx.queue),
                     CL_INVALID_MEM_OBJECT);
    assert_int_equal(clSetKernelArg(fx.kernel, 2, 4, &buffer), CL_INVALID_ARG_VALUE);
    assert_int_equal(clSetKernelArg(fx.kernel, 3, 4, &buffer), CL_INVALID_ARG_SIZE);
    SET(0, buffer);
    SET(1, buffer);
    CL(clSetKernelArg(fx.kernel, 2, 1 << 20, NULL));
    CL(clSetKernelArg(fx.kernel, 3, 1, &(cl_uchar){0}));
    CL(clSetKernelArg(fx.kernel, 4, 16, &(cl_uint4){{0}}));
    assert_int_equal(try_range(1, 0, 4, 4), CL_OUT_OF_RESOURCES);
    assert_told("local memory");
    CL(clSetKernelArg(fx.kernel, 2, 16, NULL));
    assert_int_equal(try_range(0, 0, 4, 4), CL_INVALID_WORK_DIMENSION);
    assert_int_equal(try_range(1, 0, 6, 4), CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(try_range(1, 0, 4, 2), CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(try_range(1, 0, 1 << 20, 1 << 20), CL_INVALID_WORK_ITEM_SIZE);
    assert_int_equal(try_range(1, 0, (size_t)1 << 32, 4), CL_INVALID_GLOBAL_WORK_SIZE);
    assert_int_equal(try_range(1, UINT32_MAX, 4, 4), CL_INVALID_GLOBAL_OFFSET);
    CL(try_range(1, 0, 0, 4));
    CL(clReleaseMemObject(buffer));
}

TOPIC(launches, TEST(every_work_item_runs_once), TEST(arguments_of_each_kind_arrive),
      TEST(arguments_may_alias_or_be_null), TEST(a_buffer_may_end_inside_a_word),
      TEST(buffers_may_outnumber_the_storage_blocks),
      TEST(what_the_driver_would_compile_for_minutes_is_refused), TEST(bad_launches_are_refused))
