#include "compiler/options.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum effect {
    PASSED,      // to clang
    UNSAFE_MATH, // passed, and the back end needs it too
    IGNORED,     // it allows something, or asks for what is always done
    UNSUPPORTED,
};

static const struct {
    const char *name;
    enum effect effect;
    const char *reason;
} table[] = {
    {"-w", PASSED, NULL},
    {"-Werror", PASSED, NULL},
    {"-cl-std=CL1.0", PASSED, NULL},
    {"-cl-std=CL1.1", PASSED, NULL},
    {"-cl-std=CL1.2", PASSED, NULL},
    {"-cl-std=CL3.0", PASSED, NULL},
    {"-cl-single-precision-constant", PASSED, NULL},
    {"-cl-mad-enable", PASSED, NULL},
    {"-cl-no-signed-zeros", PASSED, NULL},
    {"-cl-finite-math-only", PASSED, NULL},
    {"-cl-unsafe-math-optimizations", UNSAFE_MATH, NULL},
    {"-cl-fast-relaxed-math", UNSAFE_MATH, NULL},
    {"-cl-denorms-are-zero", IGNORED, NULL},
    {"-cl-strict-aliasing", IGNORED, NULL},
    {"-cl-kernel-arg-info", IGNORED, NULL},
    {"-cl-uniform-work-group-size", IGNORED, NULL},
    {"-cl-no-subgroup-ifp", IGNORED, NULL},
    {"-g", IGNORED, NULL},
    // GLSL has no pointers, so the back end needs the passes that inline and remove them.
    {"-cl-opt-disable", IGNORED, NULL},
    {"-cl-std=CL2.0", UNSUPPORTED, "the inline device has OpenCL C 1.0 to 1.2 and 3.0, not 2.0"},
    {"-cl-fp32-correctly-rounded-divide-sqrt", UNSUPPORTED,
     "the inline device lacks CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"},
};

// These only allow something, and each part keeps the maths that it was compiled with.
static const char *const ignored_by_linker[] = {
    "-cl-denorms-are-zero", "-cl-no-signed-zeros",   "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only", "-cl-fast-relaxed-math", "-cl-no-subgroup-ifp",
};

static bool take_link_option(struct options *options, const char *word)
{
    if (strcmp(word, "-create-library") == 0)
        return options->makes_library = true;
    if (strcmp(word, "-enable-link-options") == 0)
        return options->library_takes_options = true;
    for (size_t i = 0; i < COUNT(ignored_by_linker); i++)
        if (strcmp(word, ignored_by_linker[i]) == 0)
            return true;
    fprintf(stderr, "clgl-cc: %.200s is no link option of OpenCL; see clgl-cc --help\n", word);
    return false;
}

bool options_take(struct options *options, char ***words)
{
    const char *word = *(*words)++;
    if (options->links)
        return take_link_option(options, word);
    if (strncmp(word, "-D", 2) == 0 || strncmp(word, "-I", 2) == 0) {
        const char *value = word[2] ? word + 2 : **words;
        if (!value || !*value) {
            fprintf(stderr, "clgl-cc: %s needs a value\n", word);
            return false;
        }
        *words += !word[2];
        words_add(&options->for_clang, "%.2s%s", word, value);
        return true;
    }
    for (size_t i = 0; i < COUNT(table); i++) {
        if (strcmp(word, table[i].name) != 0)
            continue;
        if (table[i].effect == PASSED || table[i].effect == UNSAFE_MATH)
            words_add(&options->for_clang, "%s", word);
        if (table[i].effect == UNSUPPORTED)
            options->unsupported = table[i].reason;
        options->unsafe_math |= table[i].effect == UNSAFE_MATH;
        return true;
    }
    fprintf(stderr, "clgl-cc: %.200s is no build option of OpenCL; see clgl-cc --help\n", word);
    return false;
}

// Spaces divide words, except between double quotes, which are dropped. A backslash keeps a quote
// or a space after it. Single quotes stay, as in -DLETTER='a'.
static bool split(const char *text, struct words *words)
{
    bool quoted = false;
    while (*(text += strspn(text, " \t\n\v\f\r"))) {
        const char *start = text;
        for (; *text && (quoted || !isspace((unsigned char)*text)); text++) {
            if (text[0] == '\\' && (text[1] == '"' || text[1] == ' '))
                text++;
            else if (text[0] == '"')
                quoted = !quoted;
        }
        words_add(words, "%.*s", (int)(text - start), start);

        char *to = words->list[words->count - 1];
        for (const char *from = start; from < text; from++) {
            if (from[0] == '\\' && (from[1] == '"' || from[1] == ' '))
                *to++ = *++from;
            else if (from[0] != '"')
                *to++ = *from;
        }
        *to = '\0';
    }
    if (quoted)
        fputs("clgl-cc: a quote in the build options is not closed\n", stderr);
    return !quoted;
}

bool options_parse(struct options *options, const char *text)
{
    struct words words = {0};
    bool good = split(text, &words);
    for (char **next = words.list; good && next && *next;)
        good = options_take(options, &next);
    words_free(&words);
    return good;
}
