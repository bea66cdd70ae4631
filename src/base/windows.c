#include "base/os.h"

#include <malloc.h>
#include <windows.h>

_Static_assert(sizeof(CRITICAL_SECTION) <= sizeof(struct mutex), "no room for the mutex");
_Static_assert(sizeof(CONDITION_VARIABLE) <= sizeof(struct condition), "no room for the condition");

enum {
    MILLISECOND = 1000000,
    SECOND = 1000000000,
    PAGE = 4096,
};

static SRWLOCK process_lock = SRWLOCK_INIT;

void clgli_mutex_init(struct mutex *mutex)
{
    InitializeCriticalSection((CRITICAL_SECTION *)mutex);
}

void clgli_mutex_destroy(struct mutex *mutex)
{
    DeleteCriticalSection((CRITICAL_SECTION *)mutex);
}

void clgli_lock(struct mutex *mutex)
{
    EnterCriticalSection((CRITICAL_SECTION *)mutex);
}

bool clgli_try_lock(struct mutex *mutex)
{
    return TryEnterCriticalSection((CRITICAL_SECTION *)mutex);
}

void clgli_unlock(struct mutex *mutex)
{
    LeaveCriticalSection((CRITICAL_SECTION *)mutex);
}

bool clgli_is_locked(struct mutex *mutex)
{
    return (uintptr_t)((CRITICAL_SECTION *)mutex)->OwningThread == GetCurrentThreadId();
}

void clgli_lock_process(void)
{
    AcquireSRWLockExclusive(&process_lock);
}

void clgli_unlock_process(void)
{
    ReleaseSRWLockExclusive(&process_lock);
}

void clgli_condition_init(struct condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void clgli_condition_destroy(struct condition *condition)
{
    (void)condition;
}

void clgli_condition_wake(struct condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static DWORD to_milliseconds(uint64_t nanoseconds)
{
    const uint64_t milliseconds = nanoseconds / MILLISECOND + (nanoseconds % MILLISECOND != 0);
    return milliseconds < INFINITE ? (DWORD)milliseconds : INFINITE;
}

void clgli_condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
    const uint64_t now = clgli_now();
    SleepConditionVariableCS((CONDITION_VARIABLE *)condition, (CRITICAL_SECTION *)mutex,
                             deadline > now ? to_milliseconds(deadline - now) : 0);
}

uint64_t clgli_now(void)
{
    LARGE_INTEGER counter, frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = (uint64_t)counter.QuadPart;
    const uint64_t rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * SECOND + ticks % rate * SECOND / rate;
}

void clgli_sleep(uint64_t nanoseconds)
{
    Sleep(to_milliseconds(nanoseconds));
}

void *clgli_library_load(const char *name)
{
    return LoadLibraryA(name);
}

void *clgli_library_find(const char *name)
{
    HMODULE library = NULL;
    GetModuleHandleExA(0, name, &library);
    return library;
}

void clgli_library_close(void *library)
{
    if (library)
        FreeLibrary(library);
}

any_function clgli_library_symbol(void *library, const char *name)
{
    return library ? (any_function)GetProcAddress(library, name) : NULL;
}

void *clgli_pages_alloc(size_t size)
{
    return _aligned_malloc(size, PAGE);
}

void clgli_pages_free(void *pages)
{
    _aligned_free(pages);
}

// Windows drivers share memory by handle and lack the _fd extensions, so `external` stops at its
// first check and there is never a descriptor.

struct descriptor clgli_descriptor_mark(int fd)
{
    return (struct descriptor){.fd = fd};
}

bool clgli_descriptor_is_open(const struct descriptor *descriptor)
{
    (void)descriptor;
    return false;
}

void clgli_descriptor_reclaim(const struct descriptor *descriptor)
{
    (void)descriptor;
}

void clgli_descriptor_close(int fd)
{
    (void)fd;
}

int clgli_descriptor_move(int fd, int lowest)
{
    (void)lowest;
    return fd;
}

size_t clgli_descriptor_limit(void)
{
    return 0;
}
