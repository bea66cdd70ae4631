#include "rows.h"

#include "prelude.cl.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// As in the prelude.
enum {
    ITEMS = 512,
    GROUP = 32,
    ROW = 128,
    INPUTS = 4
};

// The first 256 work-items get every pair of the edges as their first two inputs.
static uint32_t input(uint32_t which, uint32_t item)
{
    static const uint32_t edges[16] = {
        0,          1,          2,          7,          33,         0x80,
        0xff,       0x8000,     0x3f800000, 0x7f800000, 0x7fffffff, 0x80000000,
        0xff800000, 0xffffff7f, 0xfffffff9, 0xffffffff,
    };
    uint32_t random = hash32(which * ITEMS + item);
    if (item >= 256)
        return random;
    return edges[(which == 0 ? item : which == 1 ? item / 16 : random) % 16];
}

static uint32_t *run_rows(const struct device *device, cl_program program, const char *name)
{
    uint32_t in[INPUTS * ITEMS];
    for (uint32_t i = 0; i < COUNT(in); i++)
        in[i] = input(i / ITEMS, i % ITEMS);
    size_t size = ITEMS * ROW * sizeof(uint32_t);
    uint32_t *out = allocate(size), *spare = allocate(size);
    launch(device, program, name, LINE(ITEMS, GROUP),
           ARGUMENTS(BUFFER(out, size), BUFFER(spare, size), ARRAY(in), ARRAY(in)));
    free(spare);
    return out;
}

// The file is named by the source, so that another kernel's results cannot be taken for it.
static FILE *open_results(const char *folder, const char *source, const char *name,
                          const char *mode)
{
    uint32_t hash = 0;
    while (*source)
        hash = hash32(hash + (uint8_t)*source++);
    char path[4096];
    snprintf(path, sizeof path, "%s/%08x-%s", folder, hash, name);
    FILE *file = fopen(path, mode);
    REQUIRE(file, "cannot open %s", path);
    return file;
}

static uint32_t *expected_rows(cl_program program, const char *source, const char *name)
{
    const size_t size = ITEMS * ROW * sizeof(uint32_t);
    uint32_t *rows = settings.replay ? allocate(size) : run_rows(&reference, program, name);
    if (settings.replay) {
        FILE *file = open_results(settings.replay, source, name, "rb");
        REQUIRE(fread(rows, size, 1, file) == 1, "the saved results of %s are cut short", name);
        fclose(file);
    } else if (settings.record) {
        FILE *file = open_results(settings.record, source, name, "wb");
        REQUIRE(fwrite(rows, size, 1, file) == 1 && fclose(file) == 0, "cannot save %s", name);
    }
    return rows;
}

static bool agree(uint32_t got, uint32_t want, float tolerance)
{
    float x = 0, y = 0;
    memcpy(&x, &got, sizeof x);
    memcpy(&y, &want, sizeof y);
    return got == want || (tolerance > 0 && fabsf(x - y) <= tolerance * (1 + fabsf(y)));
}

static bool rows_agree(const uint32_t *got, const uint32_t *want, float tolerance)
{
    size_t wrong = 0, written = 0;
    for (uint32_t word = 0; word < ROW; word++) {
        size_t before = wrong;
        for (uint32_t item = 0; item < ITEMS; item++) {
            size_t i = item * ROW + word;
            written += want[i] != 0;
            if (!agree(got[i], want[i], tolerance) && wrong++ == before)
                printf("word %u of item %u (a 0x%x, b 0x%x) is 0x%x, not 0x%x\n", word, item,
                       input(0, item), input(1, item), got[i], want[i]);
        }
    }
    REQUIRE(written > 0, "a kernel wrote nothing on the reference");
    return wrong == 0;
}

void compare_source(const char *source, float tolerance, const char *legend)
{
    struct text whole;
    begin_text(&whole);
    fprintf(whole.file, "%s#line 1\n%s", prelude_cl, source);
    end_text(&whole);
    cl_program on_reference =
        settings.replay ? NULL : build(&reference, whole.chars, "-w -cl-opt-disable");
    cl_program on_tested = build(&tested, whole.chars, "-w");

    char names[2048], *rest = NULL;
    CL(clGetProgramInfo(on_reference ? on_reference : on_tested, CL_PROGRAM_KERNEL_NAMES,
                        sizeof names, names, NULL));
    REQUIRE(*names, "no kernels");
    size_t failures = 0;
    for (char *name = strtok_r(names, ";", &rest); name; name = strtok_r(NULL, ";", &rest)) {
        uint32_t *want = expected_rows(on_reference, whole.chars, name);
        uint32_t *got = run_rows(&tested, on_tested, name);
        if (!rows_agree(got, want, tolerance)) {
            printf("in the kernel %s\n", name);
            failures++;
        }
        free(want);
        free(got);
    }
    CL(clReleaseProgram(on_tested));
    if (on_reference)
        CL(clReleaseProgram(on_reference));
    free(whole.chars);
    REQUIRE(failures == 0, "%sthe results differ from the reference's", legend);
}
