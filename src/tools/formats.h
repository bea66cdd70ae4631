// clgl-info's list of texture formats.
#ifndef CLGL_TOOLS_FORMATS_H
#define CLGL_TOOLS_FORMATS_H

#include "context.h"

#include <cJSON.h>

// Wraps a texture of each format, in a context and a bridge of its own. The list is empty if those
// cannot be had.
cJSON *describe_formats(enum context_system system);

void print_formats(const cJSON *formats);

#endif
