// The headers that clCompileProgram embeds. clang gets them in memory, with an overlay that makes
// each seem to lie in the working directory, where it looks first.
#ifndef CLGL_COMPILER_HEADERS_H
#define CLGL_COMPILER_HEADERS_H

#include "base/file.h"
#include "compiler/words.h"

// Adds clang's arguments for them. They are as COMPILER_WITH_HEADERS has them. On failure it
// prints the cause.
bool headers_add(struct words *arguments, struct bytes headers);

#endif
