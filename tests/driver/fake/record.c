#include "record.h"

#include "order.h"
#include "system.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct machine machine;
struct totals totals;
size_t host_memory;

struct text {
    char chars[4096];
    size_t length;
};

struct block {
    struct block *next;
    void *bytes;
};

static struct {
    const char *call;
    struct {
        const char *name;
        size_t count;
    } calls[1024]; // hashed by the address of the name
    struct text sequence;
} record;

static struct {
    long countdown; // negative for no fault
    const char *failed;
} fault;

static struct text violations;
static struct block *blocks;
static long live[RESOURCES];
static bool in_application, devices_busy;

static const char *const resource_names[RESOURCES] = {
    "CL context",     "CL queue",     "cl_mem",        "cl_event",      "CL program",
    "CL kernel",      "CL semaphore", "Vulkan object", "Vulkan memory", "Vulkan library",
    "descriptor",     "allocation",   "GL buffer",     "GL texture",    "GL renderbuffer",
    "GL framebuffer", "GL shader",    "GL program",    "GLsync",        "GL memory object",
    "GL semaphore"};

// Text that does not fit is dropped.
static void append(struct text *text, const char *first, const char *second)
{
    size_t room = sizeof text->chars - text->length;
    size_t length = (size_t)snprintf(text->chars + text->length, room, "%s%s", first, second);
    text->length += length < room ? length : room - 1;
}

void driver_start(const struct machine *description)
{
    driver_stop();
    driver_fail_call(-1);
    machine = *description;
    host_memory = 0;
    memset(live, 0, sizeof live);
    violations = (struct text){0};
    in_application = devices_busy = false;
    driver_clear_record();
    gl_reset();
}

void driver_stop(void)
{
    fault.countdown = -1;
    order_reset();
    system_reset();
    while (blocks) {
        struct block *next = blocks->next;
        system_free(blocks);
        blocks = next;
    }
}

void *arena_new(size_t size)
{
    // GL promises no more than this alignment for a mapping, so it never gives more.
    const uintptr_t alignment = 64;
    struct block *block = system_calloc(sizeof *block + 3 * alignment + size);
    if (!block)
        abort();
    block->next = blocks;
    blocks = block;
    uintptr_t even = ((uintptr_t)(block + 1) + 2 * alignment - 1) & ~(2 * alignment - 1);
    return block->bytes = (void *)(even + alignment);
}

bool arena_owns(const void *bytes)
{
    const struct block *block = blocks;
    while (block && block->bytes != bytes)
        block = block->next;
    return block != NULL;
}

char *arena_copy(const char *text, size_t length)
{
    return memmove(arena_new(length + 1), text, length);
}

function find_entry(const struct entry *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->address;
}

bool has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

void driver_set_application(bool application)
{
    in_application = application;
}

void driver_set_busy(bool busy)
{
    devices_busy = busy;
}

bool poll_succeeds(int *polls, bool long_ago)
{
    if (++*polls < 1000)
        return !devices_busy && (long_ago || *polls >= 3);
    violation("polls without end while the devices are busy");
    return true;
}

void call(const char *name)
{
    record.call = name;
    if (in_application)
        return;
    size_t i = (uintptr_t)name % COUNT(record.calls);
    while (record.calls[i].name && record.calls[i].name != name)
        i = (i + 1) % COUNT(record.calls);
    record.calls[i].name = name;
    record.calls[i].count++;
}

bool call_fails(const char *name)
{
    call(name);
    if (in_application || fault.countdown < 0 || fault.countdown-- > 0)
        return false;
    fault.failed = name;
    return true;
}

const char *current_call(void)
{
    return record.call;
}

void driver_fail_call(long index)
{
    fault.countdown = index;
    fault.failed = NULL;
}

const char *driver_failed_call(void)
{
    return fault.failed;
}

void sequence_call(void)
{
    if (!in_application)
        append(&record.sequence, record.sequence.length ? " " : "", record.call);
}

void count_host_wait(void)
{
    totals.host_waits += !in_application;
}

void count_host_bytes(size_t size)
{
    totals.host_bytes += in_application ? 0 : size;
}

void driver_clear_record(void)
{
    memset(&record, 0, sizeof record);
    totals = (struct totals){0};
}

size_t driver_host_memory(void)
{
    return host_memory;
}

struct totals driver_totals(void)
{
    return totals;
}

size_t driver_calls(const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT(record.calls); i++)
        if (record.calls[i].name && !strcmp(record.calls[i].name, name))
            count += record.calls[i].count;
    return count;
}

const char *driver_sequence(void)
{
    return record.sequence.chars;
}

void violation(const char *format, ...)
{
    char rule[200];
    char line[300];
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is on the line above
    vsnprintf(rule, sizeof rule, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "%s: %s\n", record.call ? record.call : "the host", rule);
    if (!strstr(violations.chars, line))
        append(&violations, line, "");
}

const char *driver_take_violations(void)
{
    static struct text taken;
    if (!violations.length)
        return "";
    taken = violations;
    violations = (struct text){0};
    return taken.chars;
}

void count_live(enum resource resource, long change)
{
    live[resource] += change;
}

long driver_live(enum resource resource)
{
    return live[resource];
}

const char *driver_leaks(enum resource end)
{
    static struct text leaks;
    leaks = (struct text){0};
    for (size_t i = 0; i < (size_t)end; i++) {
        char count[32];
        snprintf(count, sizeof count, ": %ld; ", live[i]);
        if (live[i])
            append(&leaks, resource_names[i], count);
    }
    return leaks.chars;
}

void *handle_new(enum resource kind, size_t size)
{
    struct handle *handle = arena_new(size);
    *handle = (struct handle){kind, 1};
    live[kind]++;
    totals.objects += !in_application && kind != LIVE_CL_EVENT && kind != LIVE_GL_SYNC;
    return handle;
}

bool handle_check(const void *handle, enum resource kind)
{
    const struct handle *start = handle;
    if (start && start->kind == kind && start->references > 0)
        return true;
    violation("is given a %s %s", start ? "freed or wrong" : "null", resource_names[kind]);
    return false;
}

bool handle_release(void *handle)
{
    struct handle *start = handle;
    if (--start->references > 0)
        return false;
    live[start->kind]--;
    return true;
}
