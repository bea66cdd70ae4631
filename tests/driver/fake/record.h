// What every part of the driver shares: the machine, the record of calls, faults and violations.
#ifndef CLGL_FAKE_RECORD_H
#define CLGL_FAKE_RECORD_H

#include "driver.h"

typedef void (*function)(void);

struct entry {
    const char *name;
    function address;
};

// Tables end in a zeroed entry.
#define ENTRY(name)                                                                                \
    {                                                                                              \
#name, (function)(name)                                                                    \
    }
function find_entry(const struct entry *table, const char *name);

extern struct machine machine;
extern struct totals totals;
extern size_t host_memory;

bool has_word(const char *list, const char *word);

// Every entry point starts with one of these. call_fails says whether to fail this time.
void call(const char *name);
bool call_fails(const char *name);
const char *current_call(void);

// Adds the current call to driver_sequence.
void sequence_call(void);
void count_host_wait(void);
void count_host_bytes(size_t size);

// Whether work that has now been polled `*polls` times is found finished.
bool poll_succeeds(int *polls, bool long_ago);

void violation(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Returns `holds`, after a violation if it is false.
static inline bool require(bool holds, const char *broken_rule)
{
    if (!holds)
        violation("%s", broken_rule);
    return holds;
}

// Zeroed memory that lasts until driver_stop, so that a stale handle can be recognised.
void *arena_new(size_t size);
bool arena_owns(const void *bytes);
char *arena_copy(const char *text, size_t length);

// The start of every CL and Vulkan object, and of GL's.
struct handle {
    enum resource kind;
    int references;
};

void *handle_new(enum resource kind, size_t size);

// Whether `handle` is a live one of that kind; a violation if not.
bool handle_check(const void *handle, enum resource kind);

// Returns true if that was the last reference.
bool handle_release(void *handle);

void count_live(enum resource resource, long change);

// Each part forgets the last machine.
void gl_reset(void);
void system_reset(void);

#endif
