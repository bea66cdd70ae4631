#include "worker.h"

#include "describe.h"
#include "methods/methods.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define LAYER_FILE "libclgl_layer.so"

enum {
    PATIENCE_S = 300
};

struct worker {
    pid_t pid;
    int socket;
    char trace[PATH_MAX];
};

struct greeting {
    struct session_desc session;
    struct run_desc run;
};

// A request is a number of rounds, or this.
enum {
    REQUEST_CHECK = 0
};

struct reply {
    bool good;
    struct sample sample;
    char name[NAME_SIZE];
    char reason[REASON_SIZE];
};

static bool send_all(int socket, const void *data, size_t size)
{
    return send(socket, data, size, MSG_NOSIGNAL) == (ssize_t)size;
}

static bool receive_all(int socket, void *data, size_t size)
{
    ssize_t got;
    do {
        errno = 0;
        got = recv(socket, data, size, 0);
    } while (got < 0 && errno == EINTR);
    return got == (ssize_t)size;
}

static bool find_layer(struct run *run, const char *program, char path[PATH_MAX])
{
    // An installation has it in the first folder and a build tree in the second.
    static const char *const folders[] = {LIBRARY_FROM_PROGRAMS, "../lib"};
    int length = (int)(strrchr(program, '/') - program);
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char guess[2 * PATH_MAX];
        snprintf(guess, sizeof guess, "%.*s/%s/" LAYER_FILE, length, program, folders[i]);
        if (realpath(guess, path))
            return true;
    }
    return run_fail(run, "there is no %.*s/%s/" LAYER_FILE, length, program, folders[0]);
}

static bool make_trace_file(struct run *run, char path[PATH_MAX])
{
    const char *folder = getenv("TMPDIR");
    snprintf(path, PATH_MAX, "%s/clgl-bench-XXXXXX", folder && *folder ? folder : "/tmp");
    int file = mkstemp(path);
    if (file >= 0)
        return close(file) == 0;
    run_fail(run, "cannot create %s: %s", path, strerror(errno));
    path[0] = '\0';
    return false;
}

// This process's environment with one setting put in. A trace of the user's is left out, as two
// processes cannot write one file.
static char **environment_with(char *setting)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **list = cli_alloc(count + 2, sizeof *list);
    size_t used = 0;
    list[used++] = setting;
    for (size_t i = 0; i < count; i++) {
        if (strncmp(environ[i], setting, strcspn(setting, "=") + 1) != 0 &&
            strncmp(environ[i], "CLGL_TRACE=", strlen("CLGL_TRACE=")) != 0)
            list[used++] = environ[i];
    }
    return list;
}

static bool spawn(struct run *run, char *program, char *setting)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return run_fail(run, "socketpair: %s", strerror(errno));
    struct timeval patience = {.tv_sec = PATIENCE_S};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);

    // What a driver prints must not land in the JSON on standard output.
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    char *arguments[] = {program, WORKER_ARGUMENT, NULL};
    char **environment = environment_with(setting);
    pid_t pid = 0;
    int error = posix_spawn(&pid, program, &actions, NULL, arguments, environment);
    free(environment);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    run->worker->socket = ends[0];
    run->worker->pid = error ? 0 : pid;
    return !error || run_fail(run, "cannot start %s: %s", program, strerror(error));
}

// Closing the socket tells the child to end.
static bool reap(struct run *run)
{
    struct worker *worker = run->worker;
    int status = 0;
    if (worker->socket >= 0)
        close(worker->socket);
    if (worker->pid)
        waitpid(worker->pid, &status, 0);
    worker->socket = -1;
    worker->pid = 0;
    if (WIFSIGNALED(status))
        return run_fail(run, "the child process died: %s", strsignal(WTERMSIG(status)));
    return !status || run_fail(run, "the child process ended with status %d", WEXITSTATUS(status));
}

static bool ask(struct run *run, const void *request, size_t size, struct sample *sample)
{
    struct reply reply;
    if (!send_all(run->worker->socket, request, size) ||
        !receive_all(run->worker->socket, &reply, sizeof reply)) {
        if (errno == EAGAIN) {
            run_fail(run, "the child process did not answer in %d seconds", PATIENCE_S);
            kill(run->worker->pid, SIGKILL);
        }
        reap(run);
        return run_fail(run, "the child process ended early");
    }
    memcpy(run->name, reply.name, sizeof run->name);
    if (sample)
        *sample = reply.sample;
    return reply.good || run_fail(run, "%s", reply.reason);
}

static void aim_at_layer(struct session_desc *desc, cl_device_id device)
{
    cJSON *names = describe_cl(device, NULL);
    cli_copy_text(desc->platform, sizeof desc->platform, cli_get_text(names, "platform", ""));
    cli_copy_text(desc->device, sizeof desc->device, cli_get_text(names, "device", ""));
    cJSON_Delete(names);
    desc->through_layer = true;
    desc->system = CONTEXT_EGL;
}

bool worker_open(struct run *run)
{
    if (!run->session->device && !run->method->on_inline)
        return run_fail(run, "%s", run->session->no_cl);
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return run_fail(run, "cannot find this program's file: %s", strerror(errno));
    run->worker = cli_alloc(1, sizeof *run->worker);
    run->worker->socket = -1;

    struct greeting greeting = {run->session->desc, run->desc};
    if (run->method->on_inline)
        greeting.session = (struct session_desc){.system = run->session->desc.system,
                                                 .on_inline = true,
                                                 .one_thread = run->method->one_thread};
    char setting[PATH_MAX + 32] = "CLGL_DEVICE=inline";
    if (run->method->through_layer) {
        char layer[PATH_MAX];
        if (!find_layer(run, program, layer))
            return false;
        snprintf(setting, sizeof setting, "OPENCL_LAYERS=%s", layer);
        aim_at_layer(&greeting.session, run->session->device);
    } else if (run_dim(run, DIM_TRACE)) {
        if (!make_trace_file(run, run->worker->trace))
            return false;
        snprintf(setting, sizeof setting, "CLGL_TRACE=%s", run->worker->trace);
    }
    return spawn(run, program, setting) && ask(run, &greeting, sizeof greeting, NULL);
}

bool worker_batch(struct run *run, uint32_t rounds, struct sample *sample)
{
    return ask(run, &rounds, sizeof rounds, sample);
}

bool worker_check(struct run *run)
{
    if (!worker_batch(run, REQUEST_CHECK, NULL) || !reap(run))
        return false;
    struct stat trace;
    return !run->worker->trace[0] || (stat(run->worker->trace, &trace) == 0 && trace.st_size > 0) ||
           run_fail(run, "no trace was written");
}

void worker_close(struct run *run)
{
    reap(run);
    if (run->worker->trace[0])
        unlink(run->worker->trace);
    free(run->worker);
    run->worker = NULL;
}

static bool layer_is_loaded(struct run *run)
{
    void *layer = dlopen(getenv("OPENCL_LAYERS"), RTLD_LAZY | RTLD_NOLOAD);
    if (!layer)
        return run_fail(run, "the OpenCL loader in use ignores OPENCL_LAYERS");
    dlclose(layer);
    return true;
}

static bool answer(const struct run *run, struct reply *reply)
{
    memcpy(reply->name, run->name, sizeof reply->name);
    memcpy(reply->reason, run->reason, sizeof reply->reason);
    return send_all(STDIN_FILENO, reply, sizeof *reply) && reply->good;
}

int worker_main(void)
{
    struct greeting greeting;
    if (!receive_all(STDIN_FILENO, &greeting, sizeof greeting))
        cli_usage_error(WORKER_ARGUMENT " is for clgl-bench's own use");
    if (greeting.session.on_inline) {
        setenv("CLGL_DEVICE", "inline", 1);
        unsetenv("CLGL_ONE_THREAD");
    }
    struct session session;
    struct run run = {0};
    struct reply reply = {0};
    reply.good = session_open(&session, &greeting.session, run.reason) &&
                 (!greeting.session.through_layer || layer_is_loaded(&run)) &&
                 run_open_here(&run, &session, &greeting.run);
    uint32_t rounds = 0;
    while (answer(&run, &reply) && receive_all(STDIN_FILENO, &rounds, sizeof rounds))
        reply.good =
            rounds == REQUEST_CHECK ? run_check(&run) : run_batch(&run, rounds, &reply.sample);
    run_close(&run);
    session_close(&session);
    return EXIT_SUCCESS;
}
