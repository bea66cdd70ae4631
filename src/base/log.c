#include "base/log.h"

#include "base/os.h"
#include "base/text.h"
#include "base/variables.h"

#include <stdarg.h>
#include <stdio.h>

static const char *name_of(clgl_log_level level)
{
    return level == CLGL_LOG_ERROR ? "error" : level == CLGL_LOG_WARNING ? "warning" : "info";
}

// Guarded by the process's lock.
static struct listener {
    clgl_log_callback callback;
    void *user;
} listener;

void clgl_set_log_callback(clgl_log_callback callback, void *user)
{
    clgli_lock_process();
    listener = (struct listener){callback, user};
    clgli_unlock_process();
}

static struct listener find_listener(void)
{
    clgli_lock_process();
    const struct listener found = listener;
    clgli_unlock_process();
    return found;
}

// Errors come only under CLGL_DEBUG, which asks for them.
static bool is_printed(clgl_log_level level, struct listener to)
{
    if (!clgli_variable_is_on("CLGL_LOG"))
        return level == CLGL_LOG_ERROR && !to.callback;
    for (clgl_log_level most = CLGL_LOG_ERROR; most < level; most++)
        if (clgli_same_word(clgli_variable("CLGL_LOG"), name_of(most)))
            return false;
    return true;
}

bool clgli_log_is_on(clgl_log_level level)
{
    const struct listener to = find_listener();
    return to.callback || is_printed(level, to);
}

PRINTF_LIKE(3, 0)
static void say(const char *speaker, clgl_log_level level, const char *format, va_list arguments)
{
    const struct listener to = find_listener();
    char line[1024];
    vsnprintf(line, sizeof line, format, arguments);
    if (is_printed(level, to))
        fprintf(stderr, "%s: %s: %s\n", speaker, name_of(level), line);
    if (to.callback)
        to.callback(level, line, to.user);
}

void clgli_log_at(clgl_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("clgl", level, format, arguments);
    va_end(arguments);
}

void clgli_log(const char *speaker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(speaker, CLGL_LOG_INFO, format, arguments);
    va_end(arguments);
}
