#include "base/trace.h"

#include "base/os.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char opening[] =
    "[\n{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":1,\"tid\":0,\"args\":{\"name\":\"clgl\"}}";
static const char closing[] = "\n]\n";

// Guarded by the process's lock.
static FILE *file;
static char last_path[1024];
static size_t users;
static unsigned threads;

static _Thread_local unsigned thread;

// A later bridge of the same process carries on where the last one stopped.
static bool open_file(const char *path)
{
    file = strcmp(path, last_path) == 0 ? fopen(path, "r+b") : NULL;
    if (file && fseek(file, -(long)strlen(closing), SEEK_END) == 0)
        return true;
    if (file)
        fclose(file);
    file = fopen(path, "wb");
    if (!file)
        return false;
    fputs(opening, file);
    snprintf(last_path, sizeof last_path, "%s", path);
    return true;
}

clgl_status clgli_trace_open(const char *path)
{
    clgl_status status = CLGL_OK;
    clgli_lock_process();
    if (users || open_file(path))
        users++;
    else
        status =
            FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                 "CLGL_TRACE names %.400s, which cannot be written: %s", path, strerror(errno));
    clgli_unlock_process();
    return status;
}

void clgli_trace_close(void)
{
    clgli_lock_process();
    if (--users == 0) {
        fputs(closing, file);
        fclose(file);
        file = NULL;
    }
    clgli_unlock_process();
}

// Times are printed as integers, which no locale changes.
void clgli_trace(const char *name, uint64_t start, uint64_t end)
{
    const uint64_t duration = end - start;
    clgli_lock_process();
    if (!thread)
        thread = ++threads;
    fprintf(file,
            ",\n{\"name\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"ts\":%" PRIu64 ".%03u,"
            "\"dur\":%" PRIu64 ".%03u}",
            name, thread, start / 1000, (unsigned)(start % 1000), duration / 1000,
            (unsigned)(duration % 1000));
    clgli_unlock_process();
}
