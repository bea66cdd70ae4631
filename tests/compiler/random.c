// Seeded random kernels give what they do on the reference.
#include "generate.h"
#include "rows.h"
#include "topics.h"

#include <stdlib.h>

static void check_seed(size_t index, uint32_t first)
{
    uint32_t seed = first + (uint32_t)index;
    set_case("--seed %u", seed);
    struct text source;
    begin_text(&source);
    generate_kernel(source.file, seed);
    end_text(&source);
    compare_source(source.chars, 0, source.chars);
    free(source.chars);
}

static void random_kernels_agree(void **state)
{
    (void)state;
    run_cases(check_seed, settings.seeds, settings.first_seed);
}

int test_random(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_kernels_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
