// For sanitizer builds. Closing the display unloads Mesa's driver, whose own static memory would
// then be reported as a leak from an unknown module.
#include <dlfcn.h>

int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
