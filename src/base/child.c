// The child's streams are files in memory. A pipe could fill up, raise SIGPIPE, or be held open by
// the child of another thread.
#include "base/child.h"

#include "base/util.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAMS = 4,
};

static int spawn(const char *const *arguments, const int streams[STREAMS], pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    // Their numbers ascend, so none is overwritten before it is copied.
    int error = 0;
    for (int i = 0; i < STREAMS && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);

    // Ignored and blocked signals would outlive the exec.
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    if (!error)
        error = posix_spawn(pid, arguments[0], &actions, &attributes, (char **)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int run(const char *const *arguments, const int streams[STREAMS], struct child *child)
{
    pid_t pid = 0;
    const int error = spawn(arguments, streams, &pid);
    if (error)
        return error;
    // Where the status is lost, the call still returns only when the child has ended.
    if (TEMP_FAILURE_RETRY(waitpid(pid, &child->status, 0)) < 0)
        child->status = CHILD_STATUS_LOST;

    struct bytes *results[STREAMS] = {NULL, &child->output, &child->errors, &child->extra};
    for (int i = 1; i < STREAMS; i++)
        if (lseek(streams[i], 0, SEEK_SET) < 0 ||
            !clgli_read_descriptor(streams[i], GIB, results[i]))
            return errno;
    return 0;
}

int clgli_child_run(const char *const *arguments, const void *input, size_t size,
                    struct child *child)
{
    *child = (struct child){0};
    int streams[STREAMS], count = 0;
    while (count < STREAMS && (streams[count] = memfd_create("clgl", MFD_CLOEXEC)) >= 0)
        count++;
    const bool ready = count == STREAMS && clgli_write_descriptor(streams[0], input, size) &&
                       lseek(streams[0], 0, SEEK_SET) == 0;
    const int error = ready ? run(arguments, streams, child) : errno;
    while (count)
        close(streams[--count]);
    return error;
}

void clgli_child_free(struct child *child)
{
    free(child->output.data);
    free(child->errors.data);
    free(child->extra.data);
    *child = (struct child){0};
}
