// Runs the tools as a user would, in a scratch folder that is the working directory.
#ifndef CLGL_TESTS_TOOL_H
#define CLGL_TESTS_TOOL_H

#include "command.h"

#include <cJSON.h>
#include <stdbool.h>

#define INFO "'" INFO_PROGRAM "'"
#define BENCH "'" BENCH_PROGRAM "'"

// Batches so short that the times mean nothing, which no test looks at.
#define QUICK BENCH " --batches 2 --batch-ms 2"

// For a command's environment.
#define NO_DISPLAY "env -u DISPLAY -u WAYLAND_DISPLAY "
#define NO_DRIVER "OCL_ICD_VENDORS=no-such.icd "
#define NO_INLINE "LD_LIBRARY_PATH='" LONE_LIBRARY "':$LD_LIBRARY_PATH "
#define NO_CL NO_DRIVER NO_INLINE

// The group's set-up and teardown.
int tool_enter(void **state);
int tool_leave(void **state);

void need_display(void);

// These fail the test on what is missing or of another type. A parsed text lasts until tool_leave.
const cJSON *parse(const char *text);
const cJSON *member(const cJSON *object, const char *key);
const char *text_of(const cJSON *object, const char *key);
double number_of(const cJSON *object, const char *key);
bool truth_of(const cJSON *object, const char *key);

// The first element of a list with that string under that key, or NULL.
const cJSON *find(const cJSON *list, const char *key, const char *text);

#endif
