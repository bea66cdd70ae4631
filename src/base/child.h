// Running a program to its end, on Linux. For clgl-cc and the inline device.
#ifndef CLGL_BASE_CHILD_H
#define CLGL_BASE_CHILD_H

#include "base/file.h"

enum {
    // The process ignores SIGCHLD, or a handler of its own took the status.
    CHILD_STATUS_LOST = -1,
};

struct child {
    struct bytes output, errors;
    struct bytes extra; // what it wrote to descriptor 3
    int status;         // as waitpid gives it, or CHILD_STATUS_LOST
};

// `arguments` start with the program's path and end in NULL. Returns 0, or the errno that kept it
// from running. Any thread may call it, whatever the process does with signals. The caller frees
// `child` either way.
int clgli_child_run(const char *const *arguments, const void *input, size_t size,
                    struct child *child);
void clgli_child_free(struct child *child);

#endif
