// A module as bytes, which users may save and ship.
#ifndef CLGL_PROGRAM_BINARY_H
#define CLGL_PROGRAM_BINARY_H

#include "program/module.h"

// Raise it when an older device could not read or run a new binary: with any change to module.h,
// or to what a kernel's GLSL expects of shader.c. Such a change may only add, as a module that was
// read from an old binary is written again in the newest format. So a new field means by zero what
// held before, a new need is a bit of `uses`, and a new uniform follows the last argument's.
enum {
    BINARY_FORMAT = 2
};

// For the caller to free. NULL when out of memory. A NULL text is written as an empty one.
uint8_t *binary_write(const struct module *module, size_t *size);

// Returns NULL, or why the bytes are refused, and then leaves the module empty. No text of a module
// that was read is NULL.
const char *binary_read(const uint8_t *bytes, size_t size, struct module *module);

// The length of the first of several binaries that follow one another, for binary_read. At most
// `size`.
size_t binary_length(const uint8_t *bytes, size_t size);

// Finds accidents, not forgeries.
uint64_t binary_checksum(const void *bytes, size_t size);

#endif
