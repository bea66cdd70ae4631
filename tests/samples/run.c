#include "run.h"

#include "util.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

void expect_run(int status, const char *expected, const char *format, ...)
{
    char command[4096] = "exec 2>&1; ", output[16384];
    size_t used = strlen(command);
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): clang-tidy 14 misses the va_start
    vsnprintf(command + used, sizeof command - used, format, arguments);
    va_end(arguments);

    FILE *pipe = popen(command, "r");
    assert_non_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int ended = pclose(pipe);
    if (!WIFEXITED(ended) || WEXITSTATUS(ended) != status || !strstr(output, expected))
        fail_msg("%s\nshould exit with %d and print '%s', but gave %d and\n%s", command, status,
                 expected, WEXITSTATUS(ended), output);
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

uint8_t *read_fixture(const char *name, size_t *size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", FILES, name);
    *size = check_input_file(path, 1);
    return read_file(path, *size);
}
