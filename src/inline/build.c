#include "inline/build.h"

bool build_is_available(void)
{
    return false;
}

cl_int build_module(const char *source, const char *options, struct module *module)
{
    (void)source;
    (void)options;
    *module = (struct module){0};
    return CL_COMPILER_NOT_AVAILABLE;
}
