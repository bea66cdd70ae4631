// The objects and libraries that are to be linked.
#ifndef CLGL_COMPILER_PARTS_H
#define CLGL_COMPILER_PARTS_H

#include "base/file.h"
#include "compiler/translate.h"

struct parts {
    struct bitcode *list;
    size_t count;
    bool unsafe_math; // the back end has one setting, so only if all were compiled with it
};

// From binaries that follow one another. It prints why it fails. The caller frees them either way.
bool parts_read(struct bytes binaries, struct parts *parts);
void parts_free(struct parts *parts);

#endif
