// A growing list of strings, for clgl-cc's arguments and paths. Running out of memory ends the
// process.
#ifndef CLGL_COMPILER_WORDS_H
#define CLGL_COMPILER_WORDS_H

#include "base/util.h"

struct words {
    char **list; // ends in NULL, unless it is empty
    size_t count;
};

void words_add(struct words *words, const char *format, ...) PRINTF_LIKE(2, 3);
// Sorts them, and drops those that repeat.
void words_make_set(struct words *words);
void words_free(struct words *words);

#endif
