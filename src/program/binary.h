// A module as bytes, which users may save and ship.
#ifndef CLGL_PROGRAM_BINARY_H
#define CLGL_PROGRAM_BINARY_H

#include "program/module.h"

// For the caller to free. NULL when out of memory.
uint8_t *binary_write(const struct module *module, size_t *size);

// Returns NULL, or why the bytes are refused.
const char *binary_read(const uint8_t *bytes, size_t size, struct module *module);

#endif
