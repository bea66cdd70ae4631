// Runs the tools as a user would, in a scratch folder that is the working directory.
#ifndef CLGL_TESTS_TOOL_H
#define CLGL_TESTS_TOOL_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cJSON.h>
#include <cmocka.h>

#define INFO "'" INFO_PROGRAM "'"
#define BENCH "'" BENCH_PROGRAM "'"

// Batches so short that the times mean nothing, which no test looks at.
#define QUICK BENCH " --batches 2 --batch-ms 2"

// For a command's environment.
#define NO_DISPLAY "env -u DISPLAY -u WAYLAND_DISPLAY "
#define NO_CL "OCL_ICD_VENDORS=no-such.icd "

// What the last command printed. All that these functions return lasts until tool_leave.
extern const char *out, *err;

// The group's set-up and teardown.
int tool_enter(void **state);
int tool_leave(void **state);

// Runs a shell command, and fails the test unless it exits with `status`.
void run(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

void need_display(void);
const char *read_file(const char *path);
void write_file(const char *path, const char *text);
void assert_has(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

// These fail the test on what is missing or of another type.
const cJSON *parse(const char *text);
const cJSON *member(const cJSON *object, const char *key);
const char *text_of(const cJSON *object, const char *key);
double number_of(const cJSON *object, const char *key);
bool truth_of(const cJSON *object, const char *key);

// The first element of a list with that string under that key, or NULL.
const cJSON *find(const cJSON *list, const char *key, const char *text);

#endif
