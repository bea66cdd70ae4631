#include "compiler/words.h"

#include "program/language.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void words_add(struct words *words, const char *format, ...)
{
    char *word = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&word, format, arguments);
    va_end(arguments);
    words->list = reallocarray(words->list, words->count + 2, sizeof *words->list);
    if (length < 0 || !words->list) {
        fputs("clgl-cc: out of memory\n", stderr);
        exit(COMPILER_FAILED);
    }
    words->list[words->count++] = word;
    words->list[words->count] = NULL;
}

static int compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void words_make_set(struct words *words)
{
    if (!words->count)
        return;
    qsort(words->list, words->count, sizeof *words->list, compare);
    size_t kept = 1;
    for (size_t i = 1; i < words->count; i++) {
        if (strcmp(words->list[i], words->list[kept - 1]) == 0)
            free(words->list[i]);
        else
            words->list[kept++] = words->list[i];
    }
    words->count = kept;
    words->list[kept] = NULL;
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->list[i]);
    free(words->list);
    *words = (struct words){0};
}
