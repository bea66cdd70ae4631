// What the library needs of the operating system. C11's own threads are missing from MinGW, and
// hidden from ThreadSanitizer.
#ifndef CLGL_OS_H
#define CLGL_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
// Room for a CRITICAL_SECTION and a CONDITION_VARIABLE. windows.h stays out of other files, as
// its MemoryBarrier macro would rename a GL function.
struct mutex {
    void *handle[8];
};
struct condition {
    void *handle[1];
};
#else
#include <pthread.h>
struct mutex {
    pthread_mutex_t handle;
    unsigned depth;
};
struct condition {
    pthread_cond_t handle;
};
#endif

// Mutexes are recursive.
void clgli_mutex_init(struct mutex *mutex);
void clgli_mutex_destroy(struct mutex *mutex);
void clgli_lock(struct mutex *mutex);
bool clgli_try_lock(struct mutex *mutex);
void clgli_unlock(struct mutex *mutex);
// Whether the calling thread holds it. For asserts.
bool clgli_is_locked(struct mutex *mutex);

// One lock, not recursive, for what all bridges share.
void clgli_lock_process(void);
void clgli_unlock_process(void);

void clgli_condition_init(struct condition *condition);
void clgli_condition_destroy(struct condition *condition);
void clgli_condition_wake(struct condition *condition);
// The mutex must be held just once. May return early. `deadline` is a time of clgli_now, or
// UINT64_MAX.
void clgli_condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline);

// Monotonic nanoseconds.
uint64_t clgli_now(void);
void clgli_sleep(uint64_t nanoseconds);

typedef void (*any_function)(void);

void *clgli_library_load(const char *name);
// Takes a reference to a library only if the process has it already.
void *clgli_library_find(const char *name);
void clgli_library_close(void *library);
// A NULL library means the global scope.
any_function clgli_library_symbol(void *library, const char *name);

void *clgli_pages_alloc(size_t size);
void clgli_pages_free(void *pages);

// A file descriptor that is offered to a driver. A successful import owns it, but GL does not say
// whether its import succeeded, and the number may be reused at once. So the open file is marked,
// under the process's lock, which keeps another thread's mark from being taken for it.
struct descriptor {
    int fd;
    uint64_t device, inode;
};

struct descriptor clgli_descriptor_mark(int fd);
bool clgli_descriptor_is_open(const struct descriptor *descriptor);
// Closes it, unless a driver has.
void clgli_descriptor_reclaim(const struct descriptor *descriptor);
void clgli_descriptor_close(int fd);
// Gives it a number of at least `lowest`, if there is one to be had.
int clgli_descriptor_move(int fd, int lowest);
size_t clgli_descriptor_limit(void);

#endif
