// What the tools' command lines have in common.
#ifndef CLGL_TOOLS_CLI_H
#define CLGL_TOOLS_CLI_H

#include "context.h"

#include <cJSON.h>
#include <stdbool.h>
#include <stdio.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    EXIT_USAGE = 2
};

// Each tool defines its name.
extern const char cli_name[];

// Prints "NAME: message" on standard error, and returns false.
bool cli_error(const char *format, ...) PRINTF_LIKE(1, 2);

// Ends the process with EXIT_USAGE. A NULL format is for errors that getopt has printed.
_Noreturn void cli_usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

// Handles getopt's values for --egl ('e'), --glx ('x'), --help ('h') and --version ('v'); the last
// two end the process. Returns false for any other.
bool cli_common_flag(int flag, const char *help, enum context_system *system);

// Flushes standard output, and turns `status` into a failure if that lost anything.
int cli_finish(int status);

// Zeroed memory. A tool has nothing better to do without it than to end.
void *cli_alloc(size_t count, size_t size);

// Makes room for one more element after `count`, in an array that only this function sizes.
void *cli_grow(void *array, size_t count, size_t size);

// Copies as much as fits, as one line of valid UTF-8. Drivers and saved files promise neither.
void cli_copy_text(char *to, size_t size, const char *from);

void cli_add_text(cJSON *object, const char *key, const char *text);

// The string under `key`, or `fallback`.
const char *cli_get_text(const cJSON *object, const char *key, const char *fallback);

void cli_print_json(FILE *file, const cJSON *json);

#endif
