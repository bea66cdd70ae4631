#include "layer/registry.h"

#include <assert.h>
#include <pthread.h>
#include <stdint.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool locked;

void registry_lock(void)
{
    assert(!locked);
    pthread_mutex_lock(&lock);
    locked = true;
}

void registry_unlock(void)
{
    locked = false;
    pthread_mutex_unlock(&lock);
}

static struct entry **bucket_of(struct registry *registry, const void *handle)
{
    assert(locked);
    uint64_t hash = (uintptr_t)handle * UINT64_C(0x9E3779B97F4A7C15);
    return &registry->buckets[hash >> (64 - REGISTRY_BITS)];
}

void registry_add(struct registry *registry, struct entry *entry, const void *handle)
{
    struct entry **bucket = bucket_of(registry, handle);
    *entry = (struct entry){.next = *bucket, .handle = handle, .references = 1};
    *bucket = entry;
    atomic_fetch_add(&registry->count, 1);
}

void registry_remove(struct registry *registry, struct entry *entry)
{
    struct entry **link = bucket_of(registry, entry->handle);
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    atomic_fetch_sub(&registry->count, 1);
}

void *registry_find(struct registry *registry, const void *handle)
{
    struct entry *entry = *bucket_of(registry, handle);
    while (entry && entry->handle != handle)
        entry = entry->next;
    return entry;
}

void *registry_get(struct registry *registry, const void *handle)
{
    if (registry_is_empty(registry))
        return NULL;
    registry_lock();
    void *record = registry_find(registry, handle);
    registry_unlock();
    return record;
}

unsigned registry_references(const struct entry *entry)
{
    registry_lock();
    unsigned references = entry->references;
    registry_unlock();
    return references;
}

void registry_uncount(struct entry *entry)
{
    registry_lock();
    if (entry->references)
        entry->references--;
    registry_unlock();
}

void registry_retain(struct registry *registry, const void *handle)
{
    if (registry_is_empty(registry))
        return;
    registry_lock();
    struct entry *entry = registry_find(registry, handle);
    if (entry)
        entry->references++;
    registry_unlock();
}

void *registry_release(struct registry *registry, const void *handle)
{
    if (registry_is_empty(registry))
        return NULL;
    registry_lock();
    struct entry *entry = registry_find(registry, handle);
    if (entry && --entry->references == 0)
        registry_remove(registry, entry);
    else
        entry = NULL;
    registry_unlock();
    return entry;
}
