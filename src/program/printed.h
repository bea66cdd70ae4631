// What a kernel's printf calls leave in their buffer, and how that becomes text.
//
// The first word counts the words that were asked for. A record for each call follows: its length
// in words, the format's address, and for each argument a tag and its bytes, in whole words. The
// first call that does not fit leaves a length of zero.
#ifndef CLGL_PROGRAM_PRINTED_H
#define CLGL_PROGRAM_PRINTED_H

#include "program/module.h"

#include <stdio.h>

enum {
    PRINTED_BYTES = 4 << 20,
    PRINTED_WORDS = PRINTED_BYTES / 4, // for the records; the buffer has two more
};

// An argument's tag is its lanes, times TAG_LANES, plus the bytes of each, plus TAG_FLOAT.
enum {
    TAG_FLOAT = 1 << 4,
    TAG_LANES = 1 << 5,
};

// Writes the records in the C locale. A conversion that does not suit its argument is written as
// it stands in the format. Returns NULL, or the first such fault.
const char *printed_write(FILE *out, const struct module *module, const uint32_t *records,
                          size_t words);

#endif
