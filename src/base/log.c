#include "base/log.h"

#include "base/variables.h"

#include <stdarg.h>
#include <stdio.h>

void clgli_log(const char *speaker, const char *format, ...)
{
    if (!clgli_variable_is_on("CLGL_LOG"))
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", speaker, line);
}
