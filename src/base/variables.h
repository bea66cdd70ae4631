// Environment variables.
#ifndef CLGL_BASE_VARIABLES_H
#define CLGL_BASE_VARIABLES_H

#include <stdbool.h>

// NULL if it is unset or empty.
const char *clgli_variable(const char *name);
// Whether it is set, to anything but a word for no.
bool clgli_variable_is_on(const char *name);

#endif
