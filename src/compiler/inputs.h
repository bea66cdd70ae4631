// The files that a build depends on, for the device's cache.
#ifndef CLGL_COMPILER_INPUTS_H
#define CLGL_COMPILER_INPUTS_H

#include "compiler/options.h"

// Lists clang, libclc, the headers that were read, and each place where a new file would be read
// instead of one. `included` is clang's list. Lists nothing if more than files went into the build.
void inputs_list(const char *source, const struct options *options, const char *included,
                 struct words *inputs);

// The same for linking.
void inputs_of_link(struct words *inputs);

#endif
