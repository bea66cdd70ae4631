// Programs get the driver's own handles. A registry finds what the layer knows about one.
#ifndef CLGL_LAYER_REGISTRY_H
#define CLGL_LAYER_REGISTRY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    REGISTRY_BITS = 12,
};

// The first member of each record.
struct entry {
    struct entry *next;
    const void *handle;
    unsigned references; // the program's; the driver's count includes the layer's own
};

struct registry {
    atomic_size_t count;
    struct entry *buckets[1 << REGISTRY_BITS];
};

// Needs no lock. This test is all that a program without GL pays.
static inline bool registry_is_empty(struct registry *registry)
{
    return atomic_load(&registry->count) == 0;
}

// One lock guards all registries and the counts in their records. Drivers' callbacks take it too,
// so nothing that may block is called under it.
void registry_lock(void);
void registry_unlock(void);

// These need the lock. A new entry has one reference.
void registry_add(struct registry *registry, struct entry *entry, const void *handle);
void registry_remove(struct registry *registry, struct entry *entry);
void *registry_find(struct registry *registry, const void *handle);

// These take the lock themselves, unless the registry is empty.

// The record lasts as long as the caller's reference to the handle.
void *registry_get(struct registry *registry, const void *handle);
unsigned registry_references(const struct entry *entry);
void registry_uncount(struct entry *entry); // takes a reference away, and leaves the record
void registry_retain(struct registry *registry, const void *handle);

// If that was the last reference, removes the record and returns it.
void *registry_release(struct registry *registry, const void *handle);

#endif
