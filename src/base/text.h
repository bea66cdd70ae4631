// Finding words in text.
#ifndef CLGL_BASE_TEXT_H
#define CLGL_BASE_TEXT_H

#include <stdbool.h>

// In a list that spaces divide, as one of extensions.
bool clgli_has_word(const char *list, const char *word);
// These two ignore case. `word` is in lower case.
bool clgli_same_word(const char *text, const char *word);
bool clgli_contains(const char *text, const char *part);

#endif
