// Errors. Inner code states a cause; only a public call that fails turns it into
// clgl_last_error, so a fallback that succeeds leaves the last error alone.
#ifndef CLGL_ERROR_H
#define CLGL_ERROR_H

#include "base/util.h"

#include <clgl/base.h>

// Records the cause and gives `status`. A macro, so that analysis sees which status that is.
#define FAIL(status, ...) (clgli_set_cause(__VA_ARGS__), (clgl_status)(status))

#define FAIL_NULL(argument) FAIL(CLGL_ERROR_NULL_ARGUMENT, "`%s` is NULL", (argument))
#define FAIL_MEMORY() FAIL(CLGL_ERROR_OUT_OF_MEMORY, "the host is out of memory")

// Passes a failure on, from a function that has nothing to free.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const clgl_status tried = (call);                                                          \
        if (tried != CLGL_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

// The old cause may be among the arguments.
void clgli_set_cause(const char *format, ...) PRINTF_LIKE(1, 2);
const char *clgli_cause(void);

// For clean-up that may fail in its turn.
struct saved_cause {
    char text[1280];
};
void clgli_save_cause(struct saved_cause *saved);

void clgli_set_last_error(const char *call);
void clgli_extend_last_error(const char *text);

// Ends a public call.
static inline clgl_status report(const char *call, clgl_status status)
{
    if (status != CLGL_OK)
        clgli_set_last_error(call);
    return status;
}

// For a public enum whose values go from 0 to `last`.
#define CHECK_ENUM(type, value, last)                                                              \
    ((unsigned)(value) <= (unsigned)(last)                                                         \
         ? CLGL_OK                                                                                 \
         : FAIL(CLGL_ERROR_INVALID_ARGUMENT, "%d is no " #type, (int)(value)))

// For the reserved fields of a public struct.
clgl_status clgli_check_reserved(const char *type, uint32_t word, const uint64_t *words,
                                 size_t count);

#endif
