// The log. It goes to the application's callback, and under CLGL_LOG to stderr.
#ifndef CLGL_BASE_LOG_H
#define CLGL_BASE_LOG_H

#include "base/util.h"

#include <clgl/log.h>

// Whether a message of that level would go anywhere.
bool clgli_log_is_on(clgl_log_level level);

void clgli_log_at(clgl_log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

// Information from the layer or the inline device, which are libraries with logs of their own.
void clgli_log(const char *speaker, const char *format, ...) PRINTF_LIKE(2, 3);

#define LOG(...) clgli_log_at(CLGL_LOG_INFO, __VA_ARGS__)
#define WARN(...) clgli_log_at(CLGL_LOG_WARNING, __VA_ARGS__)

#endif
