// The log, which CLGL_LOG turns on.
#ifndef CLGL_BASE_LOG_H
#define CLGL_BASE_LOG_H

#include "base/util.h"

// Prints "<speaker>: <line>" to stderr.
void clgli_log(const char *speaker, const char *format, ...) PRINTF_LIKE(2, 3);

#define LOG(...) clgli_log("clgl", __VA_ARGS__)

#endif
