#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    CAUSE_SIZE = sizeof(struct saved_cause),
    LOG_SIZE = 16000,
};

static _Thread_local char cause[CAUSE_SIZE];
static _Thread_local char last_error[CAUSE_SIZE + LOG_SIZE];

void clgli_set_cause(const char *format, ...)
{
    char text[CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(cause, text, strlen(text) + 1);
}

const char *clgli_cause(void)
{
    return cause;
}

void clgli_save_cause(struct saved_cause *saved)
{
    memcpy(saved->text, cause, strlen(cause) + 1);
}

void clgli_set_last_error(const char *call)
{
    snprintf(last_error, sizeof last_error, "%s: %s", call, cause);
}

void clgli_extend_last_error(const char *text)
{
    const size_t used = strlen(last_error);
    snprintf(last_error + used, sizeof last_error - used, "\n%s", text);
}

clgl_status clgli_check_reserved(const char *type, uint32_t word, const uint64_t *words,
                                 size_t count)
{
    uint64_t bits = word;
    for (size_t i = 0; i < count; i++)
        bits |= words[i];
    if (bits)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "a reserved field of %s is not zero; start from a zeroed struct", type);
    return CLGL_OK;
}

const char *clgl_last_error(void)
{
    return last_error;
}

const char *clgl_status_name(clgl_status status)
{
#define NAME(value)                                                                                \
    case value:                                                                                    \
        return #value

    switch (status) {
        NAME(CLGL_OK);
        NAME(CLGL_NOT_READY);
        NAME(CLGL_ERROR_NULL_ARGUMENT);
        NAME(CLGL_ERROR_INVALID_ARGUMENT);
        NAME(CLGL_ERROR_NO_GL_CONTEXT);
        NAME(CLGL_ERROR_WRONG_GL_CONTEXT);
        NAME(CLGL_ERROR_GL_VERSION);
        NAME(CLGL_ERROR_NO_DEVICE);
        NAME(CLGL_ERROR_UNAVAILABLE);
        NAME(CLGL_ERROR_FOREIGN_OBJECT);
        NAME(CLGL_ERROR_WRONG_KIND);
        NAME(CLGL_ERROR_ALREADY_ACQUIRED);
        NAME(CLGL_ERROR_NOT_ACQUIRED);
        NAME(CLGL_ERROR_DUPLICATE_OBJECT);
        NAME(CLGL_ERROR_OUT_OF_RANGE);
        NAME(CLGL_ERROR_ZERO_SIZE);
        NAME(CLGL_ERROR_TOO_LARGE);
        NAME(CLGL_ERROR_NOT_A_BUFFER);
        NAME(CLGL_ERROR_NOT_A_TEXTURE);
        NAME(CLGL_ERROR_NOT_A_RENDERBUFFER);
        NAME(CLGL_ERROR_UNSUPPORTED_FORMAT);
        NAME(CLGL_ERROR_BUFFER_MAPPED);
        NAME(CLGL_ERROR_RESPECIFIED);
        NAME(CLGL_ERROR_DELETED);
        NAME(CLGL_ERROR_OUT_OF_TURN);
        NAME(CLGL_ERROR_FULL);
        NAME(CLGL_ERROR_EMPTY);
        NAME(CLGL_ERROR_BUILD);
        NAME(CLGL_ERROR_OUT_OF_MEMORY);
        NAME(CLGL_ERROR_CL);
        NAME(CLGL_ERROR_GL);
    }
    return "unknown";
}

const char *clgl_version(void)
{
    return CLGL_VERSION_TEXT;
}
