// A copy of the inline device in "a tree/lib" of a scratch folder, which is the working directory.
// Its cache is in "cache", and it has no compiler until a test gives it one.
#ifndef TESTS_PROGRAM_DEVICE_H
#define TESTS_PROGRAM_DEVICE_H

#include "check.h"
#include "command.h"

#include <CL/cl.h>

#define CC "'" COMPILER "'"

extern cl_device_id device;
extern cl_context context;
extern char reason[1024]; // the last that the context's callback got

// For a group's set-up and teardown. The first makes only the folder.
int enter_scratch(void **state);
int open_device(void **state);
int open_with_compiler(void **state);
int close_device(void **state);

// Lasts until the thread's next call.
const char *log_of(cl_program program);

#endif
