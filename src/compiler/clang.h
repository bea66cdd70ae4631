// The front end: clang, as a child process.
#ifndef CLGL_COMPILER_CLANG_H
#define CLGL_COMPILER_CLANG_H

#include "base/child.h"
#include "compiler/options.h"
#include "program/language.h"

// Compiles the file at `path`, or `source` if that is "-". The child's output is the bitcode, its
// errors are the log, and its extra lists the files that were included. It prints why clang could
// not run, or crashed. `headers` are as COMPILER_WITH_HEADERS has them, and hide files of their
// names.
enum compiler_exit clang_run(const char *path, struct bytes source, struct bytes headers,
                             const struct options *options, struct child *clang);

#endif
