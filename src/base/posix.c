#include "base/os.h"

#include <assert.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    SECOND = 1000000000,
    PAGE = 4096,
};

static pthread_mutex_t process_lock = PTHREAD_MUTEX_INITIALIZER;

void clgli_mutex_init(struct mutex *mutex)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&mutex->handle, &attributes);
    pthread_mutexattr_destroy(&attributes);
    mutex->depth = 0;
}

void clgli_mutex_destroy(struct mutex *mutex)
{
    pthread_mutex_destroy(&mutex->handle);
}

void clgli_lock(struct mutex *mutex)
{
    pthread_mutex_lock(&mutex->handle);
    mutex->depth++;
}

bool clgli_try_lock(struct mutex *mutex)
{
    if (pthread_mutex_trylock(&mutex->handle) != 0)
        return false;
    mutex->depth++;
    return true;
}

void clgli_unlock(struct mutex *mutex)
{
    mutex->depth--;
    pthread_mutex_unlock(&mutex->handle);
}

bool clgli_is_locked(struct mutex *mutex)
{
    if (pthread_mutex_trylock(&mutex->handle) != 0)
        return false;
    const bool locked = mutex->depth > 0;
    pthread_mutex_unlock(&mutex->handle);
    return locked;
}

void clgli_lock_process(void)
{
    pthread_mutex_lock(&process_lock);
}

void clgli_unlock_process(void)
{
    pthread_mutex_unlock(&process_lock);
}

void clgli_condition_init(struct condition *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&condition->handle, &attributes);
    pthread_condattr_destroy(&attributes);
}

void clgli_condition_destroy(struct condition *condition)
{
    pthread_cond_destroy(&condition->handle);
}

void clgli_condition_wake(struct condition *condition)
{
    pthread_cond_broadcast(&condition->handle);
}

static struct timespec to_timespec(uint64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
}

void clgli_condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
    assert(mutex->depth == 1);
    const struct timespec until = to_timespec(deadline);
    mutex->depth = 0;
    if (deadline == UINT64_MAX)
        pthread_cond_wait(&condition->handle, &mutex->handle);
    else
        pthread_cond_timedwait(&condition->handle, &mutex->handle, &until);
    mutex->depth = 1;
}

uint64_t clgli_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

void clgli_sleep(uint64_t nanoseconds)
{
    const struct timespec time = to_timespec(nanoseconds);
    nanosleep(&time, NULL);
}

void *clgli_library_load(const char *name)
{
    // Drivers leave threads and exit handlers behind, so their code has to stay.
    return dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
}

void *clgli_library_find(const char *name)
{
    // rusticl and Intel look for the window system in the global scope; GLFW loads it locally.
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

void clgli_library_close(void *library)
{
    if (library)
        dlclose(library);
}

any_function clgli_library_symbol(void *library, const char *name)
{
    void *address = dlsym(library ? library : RTLD_DEFAULT, name);
    any_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

void *clgli_pages_alloc(size_t size)
{
    return aligned_alloc(PAGE, (size + PAGE - 1) / PAGE * PAGE);
}

void clgli_pages_free(void *pages)
{
    free(pages);
}

// The mark is O_APPEND, which means nothing to a driver's handle. It tells this open file from
// others of the same device node.
struct descriptor clgli_descriptor_mark(int fd)
{
    struct stat file = {0};
    fstat(fd, &file);
    fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_APPEND);
    return (struct descriptor){fd, file.st_dev, file.st_ino};
}

bool clgli_descriptor_is_open(const struct descriptor *descriptor)
{
    struct stat file;
    return fstat(descriptor->fd, &file) == 0 && file.st_dev == descriptor->device &&
           file.st_ino == descriptor->inode && (fcntl(descriptor->fd, F_GETFL) & O_APPEND);
}

void clgli_descriptor_reclaim(const struct descriptor *descriptor)
{
    if (clgli_descriptor_is_open(descriptor))
        close(descriptor->fd);
}

void clgli_descriptor_close(int fd)
{
    close(fd);
}

int clgli_descriptor_move(int fd, int lowest)
{
    const int moved = fd < lowest ? fcntl(fd, F_DUPFD_CLOEXEC, lowest) : -1;
    if (moved < 0)
        return fd;
    close(fd);
    return moved;
}

size_t clgli_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur > SIZE_MAX)
        return SIZE_MAX;
    return (size_t)limit.rlim_cur;
}
