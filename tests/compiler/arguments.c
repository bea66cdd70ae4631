// What a launch gives a kernel: its arguments and its work-items' places.
#include "runner.h"
#include "topics.h"

#include "arguments.cl.h"

static cl_program program;

static void one_buffer_may_be_several_arguments(void **state)
{
    (void)state;
    cl_int to[8] = {3, 0, 3, 0, 3, 0, 3, 0}, other[8] = {0}, bytes[8] = {0};
    launch(&tested, program, "aliased", LINE(4, 4), ARGUMENTS(ARRAY(to), ALIAS(0), ALIAS(0)));
    for (size_t i = 0; i < COUNT(to); i++)
        assert_int_equal(to[i], i % 2 ? 1060707 : 7);

    launch(&tested, program, "aliased", LINE(4, 4),
           ARGUMENTS(ARRAY(to), ARRAY(other), ARRAY(bytes)));
    for (size_t i = 0; i < COUNT(to); i++) {
        assert_int_equal(to[i], 5);
        assert_int_equal(other[i], i % 2 ? 0 : 2);
    }
}

static void a_chosen_pointer_may_reach_past_a_sub_buffer(void **state)
{
    (void)state;
    cl_int out[4] = {0}, whole[4] = {1, 2, 3, 4}, first = 0;
    cl_mem parent = clCreateBuffer(tested.context, CL_MEM_COPY_HOST_PTR, sizeof whole, whole, NULL);
    cl_mem start = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                     &(cl_buffer_region){0, sizeof(cl_int)}, NULL);
    assert_non_null(start);
    launch(&tested, program, "either", LINE(1, 1),
           ARGUMENTS(ARRAY(out), VALUE(start), VALUE(parent), VALUE(first)));
    CL(clReleaseMemObject(start));
    CL(clReleaseMemObject(parent));
    require_same_bytes(out, whole, sizeof out, "the vector");
}

static void a_buffer_may_be_null(void **state)
{
    (void)state;
    cl_int out[2] = {0}, in[2] = {8, 9};
    launch(&tested, program, "optional", LINE(2, 2), ARGUMENTS(ARRAY(out), NO_BUFFER, NO_BUFFER));
    assert_int_equal(out[1], -1);
    launch(&tested, program, "optional", LINE(2, 2), ARGUMENTS(ARRAY(out), NO_BUFFER, ARRAY(in)));
    assert_int_equal(out[1], 9);
    in[1] = 10;
    launch(&tested, program, "optional", LINE(2, 2), ARGUMENTS(ARRAY(out), ARRAY(in), NO_BUFFER));
    assert_int_equal(out[1], 10);
}

static void values_of_each_size_arrive(void **state)
{
    (void)state;
    cl_char c = -3;
    cl_ushort s = 60000;
    cl_long l = -5000000000;
    cl_uchar3 bytes = {{1, 2, 200}};
    cl_float3 floats = {{1, 2, 0.5F}};
    struct {
        cl_char tag;
        cl_short list[3];
        cl_double real;
        cl_uchar last;
    } m = {-7, {10, -20, 30}, 0.1, 255};
    cl_double d = 1e300, out[2][12] = {0};
    cl_short16 shorts = {.s[15] = -9};
    cl_uchar u = 129;
    launch(&tested, program, "values", LINE(2, 2),
           ARGUMENTS(ARRAY(out), VALUE(c), VALUE(s), VALUE(l), VALUE(bytes), VALUE(floats),
                     VALUE(m), VALUE(d), VALUE(shorts), VALUE(u)));
    // Each work-item changes its own copy of the struct.
    const cl_double expected[2][12] = {{-3, 60000, -5e9, 200, 0.5, -7, 30, 0.1, 255, d, -9, 129},
                                       {-3, 60000, -5e9, 200, 0.5, -7, -19, 0.1, 255, d, -9, 129}};
    require_same_bytes(out, expected, sizeof out, "the values");
}

static void local_arguments_do_not_overlap(void **state)
{
    (void)state;
    for (size_t group = 7; group <= 63; group *= 9) {
        cl_long out[126] = {0};
        launch(&tested, program, "locals", LINE(COUNT(out), group),
               ARGUMENTS(ARRAY(out), LOCAL(group), LOCAL(group * sizeof(cl_long2))));
        for (size_t i = 0; i < COUNT(out); i++)
            assert_int_equal(out[i], (group - 1 - i % group) * 0x100000101);
    }
}

static void the_tail_of_an_odd_buffer_is_stored(void **state)
{
    (void)state;
    cl_uchar bytes[1001];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = 100;
    launch(&tested, program, "bytes", LINE(sizeof bytes, 7), ARGUMENTS(ARRAY(bytes)));
    for (size_t i = 0; i < sizeof bytes; i++)
        assert_int_equal(bytes[i], (cl_uchar)(100 + i));
}

static void work_items_know_their_places(void **state)
{
    (void)state;
    cl_uint asked = 4;
    for (cl_uint used = 1; used <= 3; used++) {
        struct range range = {used, {6, 8, 10}, {3, 2, 5}, {100, 20, 3}};
        static cl_uint out[6 * 8 * 10][4][8];
        launch(&tested, program, "places", range, ARGUMENTS(ARRAY(out), VALUE(asked)));
        size_t items = used == 1 ? 6 : used == 2 ? 6 * 8 : COUNT(out);
        for (size_t item = 0; item < items; item++) {
            for (size_t d = 0, rest = item; d < asked; d++) {
                size_t size = d < used ? range.items[d] : 1, group = d < used ? range.group[d] : 1;
                size_t offset = d < used ? range.offset[d] : 0, at = rest % size;
                size_t expected[] = {offset + at, at % group, at / group,   offset,
                                     size,        group,      size / group, used};
                for (size_t k = 0; k < COUNT(expected); k++)
                    REQUIRE(out[item][d][k] == expected[k],
                            "query %zu of dimension %zu of %u is %u", k, d, used, out[item][d][k]);
                rest /= size;
            }
        }
    }
}

static void names_and_bodies_do_not_matter(void **state)
{
    (void)state;
    cl_int out[1] = {0}, three = 3;
    launch(&tested, program, "main_", LINE(1, 1),
           ARGUMENTS(ARRAY(out), VALUE(three), VALUE(three), VALUE(three)));
    launch(&tested, program, "nothing", LINE(1, 1), ARGUMENTS(ARRAY(out)));
    assert_int_equal(out[0], 12);
}

static int set_up(void **state)
{
    (void)state;
    program = build(&tested, arguments_cl, "");
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    return clReleaseProgram(program);
}

int test_arguments(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_buffer_may_be_several_arguments),
        cmocka_unit_test(a_chosen_pointer_may_reach_past_a_sub_buffer),
        cmocka_unit_test(a_buffer_may_be_null),
        cmocka_unit_test(values_of_each_size_arrive),
        cmocka_unit_test(local_arguments_do_not_overlap),
        cmocka_unit_test(the_tail_of_an_odd_buffer_is_stored),
        cmocka_unit_test(work_items_know_their_places),
        cmocka_unit_test(names_and_bodies_do_not_matter),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
