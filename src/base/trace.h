// CLGL_TRACE: a JSON array in the Trace Event format. Perfetto also opens it without its closing
// bracket, which is how a program that never destroys its bridge leaves it.
#ifndef CLGL_BASE_TRACE_H
#define CLGL_BASE_TRACE_H

#include "base/error.h"

// All bridges of a process write to one file.
clgl_status clgli_trace_open(const char *path);
void clgli_trace_close(void);
void clgli_trace(const char *name, uint64_t start, uint64_t end);

#endif
