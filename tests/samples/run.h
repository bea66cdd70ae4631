// What the samples' tests share: running a sample, and scratch files in the working folder.
#ifndef TESTS_SAMPLES_RUN_H
#define TESTS_SAMPLES_RUN_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Runs a shell command. Fails unless it exits with `status` and prints `expected`, on either
// stream. The samples are on the PATH.
__attribute__((format(printf, 3, 4))) void expect_run(int status, const char *expected,
                                                      const char *format, ...);

void write_file(const char *path, const void *bytes, size_t size);

// The contents of one of tests/samples/files, for the caller to free.
uint8_t *read_fixture(const char *name, size_t *size);

#endif
