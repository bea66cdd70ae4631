// The linker's --wrap sends the program's and the library's calls of these functions here.
#include "system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

// Gives the linker's reserved names plain ones in C.
#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrapped_##name parameters __asm__("__wrap_" #name)

WRAP(void *, malloc, (size_t size));
WRAP(void *, calloc, (size_t count, size_t size));
WRAP(void *, realloc, (void *old, size_t size));
WRAP(void *, aligned_alloc, (size_t alignment, size_t size));
WRAP(void, free, (void *bytes));
WRAP(void *, memcpy, (void *to, const void *from, size_t size));
WRAP(int, close, (int fd));
WRAP(void *, dlopen, (const char *name, int flags));
WRAP(void *, dlsym, (void *library, const char *name));
WRAP(int, dlclose, (void *library));

static struct {
    struct payload *payload;
    bool imported;
} descriptors[4096];

static char vulkan_library;

void *system_calloc(size_t size)
{
    return real_calloc(1, size);
}

void system_free(void *bytes)
{
    real_free(bytes);
}

static void *counted(void *bytes)
{
    count_live(LIVE_ALLOCATION, bytes != NULL);
    totals.allocations++;
    host_memory += malloc_usable_size(bytes);
    return bytes;
}

static void forget(void *bytes)
{
    if (!bytes)
        return;
    order_free(span_of(bytes, malloc_usable_size(bytes)));
    host_memory -= malloc_usable_size(bytes);
    count_live(LIVE_ALLOCATION, -1);
}

void *wrapped_malloc(size_t size)
{
    return call_fails("malloc") ? NULL : counted(real_malloc(size));
}

void *wrapped_calloc(size_t count, size_t size)
{
    return call_fails("calloc") ? NULL : counted(real_calloc(count, size));
}

void *wrapped_aligned_alloc(size_t alignment, size_t size)
{
    return call_fails("aligned_alloc") ? NULL : counted(real_aligned_alloc(alignment, size));
}

void *wrapped_realloc(void *old, size_t size)
{
    if (call_fails("realloc"))
        return NULL;
    forget(old);
    return counted(real_realloc(old, size));
}

void wrapped_free(void *bytes)
{
    call("free");
    forget(bytes);
    real_free(bytes);
}

// The only sight that the driver gets of the host using mapped memory.
void *wrapped_memcpy(void *to, const void *from, size_t size)
{
    // Smaller ones are the compiler's, for structs.
    if (size >= 1024) {
        call("memcpy");
        count_host_bytes(size);
        order_host_touch(from, size, TOUCH_READ);
        order_host_touch(to, size, TOUCH_WRITE);
    }
    return real_memcpy(to, from, size);
}

// A real descriptor, so that the limit on them and fcntl behave as usual.
int descriptor_export(struct payload *payload)
{
    int fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (fd >= (int)COUNT(descriptors))
        real_close(fd);
    if (fd < 0 || fd >= (int)COUNT(descriptors))
        return -1;
    descriptors[fd].payload = payload;
    descriptors[fd].imported = false;
    count_live(LIVE_DESCRIPTOR, 1);
    return fd;
}

static bool is_exported(int fd)
{
    return fd >= 0 && fd < (int)COUNT(descriptors) && descriptors[fd].payload;
}

struct payload *descriptor_import(int fd, bool is_semaphore)
{
    if (!require(is_exported(fd) && !descriptors[fd].imported,
                 "imports a descriptor that the caller does not own") ||
        !require(descriptors[fd].payload->is_semaphore == is_semaphore,
                 "imports a descriptor of the wrong kind"))
        return NULL;
    descriptors[fd].imported = true;
    return descriptors[fd].payload;
}

void descriptor_close(int fd)
{
    descriptors[fd].payload = NULL;
    count_live(LIVE_DESCRIPTOR, -1);
    real_close(fd);
}

int wrapped_close(int fd)
{
    call("close");
    if (!is_exported(fd)) {
        int result = real_close(fd);
        require(result == 0, "closes a descriptor that is not open");
        return result;
    }
    if (require(!descriptors[fd].imported, "closes a descriptor that an import owns"))
        descriptor_close(fd);
    return 0;
}

void system_reset(void)
{
    for (int fd = 0; fd < (int)COUNT(descriptors); fd++)
        if (descriptors[fd].payload)
            descriptor_close(fd);
}

void semaphore_signal(struct payload *semaphore, const struct command *command,
                      const uint32_t *flushed, uint32_t number)
{
    if (require(!semaphore->signalled, "signals a semaphore twice with no wait between"))
        require(clock_follows(&command->clock, semaphore->last_wait),
                "signals a semaphore before its last wait is known to come first");
    semaphore->signalled = true;
    semaphore->signal = *command;
    semaphore->signal_flushed = flushed;
    semaphore->signal_number = number;
}

void semaphore_wait(struct payload *semaphore, struct clock *clock)
{
    if (!require(semaphore->signalled, "waits for ever: the semaphore has no signal"))
        return;
    require(*semaphore->signal_flushed >= semaphore->signal_number,
            "waits for a signal that has not been flushed");
    clock_join(clock, &semaphore->signal.clock);
    semaphore->signalled = false;
}

void *wrapped_dlopen(const char *name, int flags)
{
    (void)flags;
    // No real driver may come in beside this one.
    if (!name || strcmp(name, "libvulkan.so.1") != 0)
        return NULL;
    if (call_fails("dlopen") || machine.vulkan == VULKAN_ABSENT)
        return NULL;
    count_live(LIVE_VK_LIBRARY, 1);
    return &vulkan_library;
}

void *wrapped_dlsym(void *library, const char *name)
{
    if (library != &vulkan_library)
        return real_dlsym(library, name);
    return strcmp(name, "vkGetInstanceProcAddr") ? NULL : (void *)(uintptr_t)vulkan_entry();
}

int wrapped_dlclose(void *library)
{
    call("dlclose");
    require(library == &vulkan_library && driver_live(LIVE_VK_LIBRARY) > 0, "is not open");
    count_live(LIVE_VK_LIBRARY, -1);
    return 0;
}
