// The built-in functions link and give what the reference's do. A long run calls each for every
// type, width and address space, and a short one for one of them.
#include "calls.h"
#include "rows.h"
#include "topics.h"

#include "overloads.cl.h"

#include <stdlib.h>

// A kernel takes calls until they have this many lanes, which keeps the drivers' compilers quick.
enum {
    BATCH_LANES = 96,
    MOST_FORMS = 8192
};

static const char *const spaces[] = {"private", "local", "global", "constant"};

static struct form {
    const struct call *call;
    enum type type;
    unsigned width, space;
} forms[MOST_FORMS];
static size_t batch_starts[MOST_FORMS + 1];

static bool exists(struct form f)
{
    unsigned has = f.call->forms, in_spaces = has / IN_PRIVATE % 16;
    unsigned barred = f.width == 1   ? NO_SCALAR
                      : f.width == 2 ? ONLY_SCALAR | NO_TWO
                      : f.width == 3 ? ONLY_SCALAR | NO_THREE
                      : f.width == 4 ? ONLY_SCALAR
                                     : ONLY_SCALAR | NO_WIDE;
    return width_names[f.width] && has >> f.type & 1 && !(has & barred) &&
           (in_spaces ? in_spaces >> f.space & 1 : f.space == 0);
}

// A form's name is as "uchar3:abs(x)".
static size_t add_forms(const struct call *call, size_t count)
{
    size_t first = count;
    for (unsigned width = 1; width < COUNT(width_names); width++) {
        for (unsigned i = 0; i < TYPE_COUNT * COUNT(spaces); i++) {
            struct form f = {call, i % TYPE_COUNT, width, i / TYPE_COUNT};
            if (!exists(f))
                continue;
            char name[256];
            snprintf(name, sizeof name, "%s%s:%s", type_names[f.type], width_names[width],
                     call->expression);
            REQUIRE(count < MOST_FORMS, "too many forms");
            if (is_chosen(name, width <= 4 && !(call->forms & RARE)))
                forms[count++] = f;
        }
    }
    if (settings.is_long || settings.only || count == first)
        return count;
    forms[first] = forms[first + hash32((uint32_t)(call - calls)) % (count - first)];
    return first + 1;
}

static void write_call(FILE *file, struct form f)
{
    const char *s = type_names[f.type], *us = type_names[unsigned_of(f.type)];
    const char *n = width_names[f.width];
    fprintf(file, "{\ntypedef %s S; typedef %s%s T; typedef %s US; typedef %s%s U;\n", s, s, n, us,
            us, n);
    fprintf(file, "typedef %s%s I; typedef int%s N;\n", type_names[signed_of(f.type)], n, n);
    fprintf(file, "#define AS as_%s%s\n#define TO convert_%s%s\n#define TO_N convert_int%s\n", s, n,
            s, n, n);
    fprintf(file, "#define WIDTH %u\n#define SPACE %s\n", f.width, spaces[f.space]);
    if (f.width == 1)
        fputs("#define W(f) f\n#define LOAD(p) *(p)\n#define STORE(x, p) *(p) = x\n", file);
    else
        fprintf(file,
                "#define W(f) f##%s\n#define LOAD(p) vload%s(0, p)\n"
                "#define STORE(x, p) vstore%s(x, 0, p)\n",
                n, n, n);
    bool near = f.call->forms & NEAR;
    fprintf(file, "OPERANDS(%s);\nSPACE T *p = %s_p;\n%s((%s));\n}\n", near ? "TAME" : "WILD",
            spaces[f.space], near ? "PUT_NEAR" : "put", f.call->expression);
    // The next call uses the same memory as another type.
    if (f.space)
        fputs("SYNC;\n", file);
}

static void check_batch(size_t batch, uint32_t unused)
{
    (void)unused;
    const struct form *first = &forms[batch_starts[batch]], *end = &forms[batch_starts[batch + 1]];
    struct text source, legend;
    begin_text(&source);
    begin_text(&legend);
    fprintf(source.file, "%sTEST(test) {\nSTART;\nlocal long16 shared[GROUP][2];\nevent_t event;\n",
            overloads_cl);
    for (const struct form *f = first; f < end; f++) {
        write_call(source.file, *f);
        fprintf(legend.file, "word %td: %s%s, %s: %s\n", f - first, type_names[f->type],
                width_names[f->width], spaces[f->space], f->call->expression);
    }
    fputs("}\n", source.file);
    end_text(&source);
    end_text(&legend);
    set_case("from %s", first->call->expression);
    compare_source(source.chars, first->call->forms & NEAR ? 2e-3F : 0, legend.chars);
    free(source.chars);
    free(legend.chars);
}

static void check_calls(unsigned near)
{
    size_t count = 0, batches = 0;
    for (const struct call *call = calls; call < calls + call_count; call++) {
        if ((call->forms & NEAR) == near)
            count = add_forms(call, count);
    }
    skip_unless(count > 0, "a call that matches");
    for (size_t i = 0, lanes = BATCH_LANES; i < count; i++) {
        if (lanes >= BATCH_LANES) {
            batch_starts[batches++] = i;
            lanes = 0;
        }
        // The maths is long, and that of doubles longer still where fma is emulated.
        unsigned weight = forms[i].type == DOUBLE ? 48 : 4;
        lanes += forms[i].width * (near && forms[i].call->forms & RARE ? weight : 1);
    }
    batch_starts[batches] = count;
    run_cases(check_batch, batches, 0);
    printf("%zu calls\n", count);
}

static void exact_functions_agree(void **state)
{
    (void)state;
    check_calls(0);
}

static void inexact_functions_are_near(void **state)
{
    (void)state;
    check_calls(NEAR);
}

int test_overloads(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_functions_agree),
        cmocka_unit_test(inexact_functions_are_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
