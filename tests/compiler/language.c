// The features of the language: each kernel of kernels/ gives what it does on the reference.
#include "rows.h"
#include "topics.h"

#include "floats.cl.h"
#include "flow.cl.h"
#include "groups.cl.h"
#include "integers.cl.h"
#include "memory.cl.h"

static void check_file(void **state)
{
    compare_source(*state, 0, "");
}

int test_language(void)
{
    const struct CMUnitTest tests[] = {
        {"integers", check_file, NULL, NULL, (void *)integers_cl},
        {"floats", check_file, NULL, NULL, (void *)floats_cl},
        {"memory", check_file, NULL, NULL, (void *)memory_cl},
        {"flow", check_file, NULL, NULL, (void *)flow_cl},
        {"groups", check_file, NULL, NULL, (void *)groups_cl},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
