// The C library as the driver sees it: allocations, descriptors and the loading of Vulkan.
#ifndef CLGL_FAKE_SYSTEM_H
#define CLGL_FAKE_SYSTEM_H

#include "order.h"
#include "record.h"

// The driver's own memory is neither counted nor made to fail.
void *system_calloc(size_t size);
void system_free(void *bytes);

// What a descriptor from Vulkan stands for.
struct payload {
    bool is_semaphore;

    struct span memory;
    bool dedicated;

    bool signalled;
    struct command signal;
    const uint32_t *signal_flushed; // the signal is submitted once this reaches the next field
    uint32_t signal_number;
    struct stamp last_wait;
};

int descriptor_export(struct payload *payload);

// Gives the descriptor to the importer, which closes it with descriptor_close. NULL after a
// violation.
struct payload *descriptor_import(int fd, bool is_semaphore);
void descriptor_close(int fd);

// A wait has two steps, as its command must follow the signal before it gets its place.
void semaphore_signal(struct payload *semaphore, const struct command *command,
                      const uint32_t *flushed, uint32_t number);
void semaphore_wait(struct payload *semaphore, struct clock *clock);

function vulkan_entry(void);

#endif
