#include "compiler/ir/map.h"

struct map_entry {
    const void *key;
    void *value;
};

static struct map_entry *slot(const struct map *map, const void *key)
{
    size_t at = (size_t)((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32) % map->capacity;
    while (map->entries[at].key && map->entries[at].key != key)
        at = (at + 1) % map->capacity;
    return &map->entries[at];
}

void *map_get(const struct map *map, const void *key)
{
    return map->capacity ? slot(map, key)->value : NULL;
}

void map_put(struct compiler *c, struct map *map, const void *key, void *value)
{
    if (2 * map->count >= map->capacity) {
        const struct map old = *map;
        map->capacity = max_size(64, 4 * old.capacity);
        map->entries = allocate(c, map->capacity, sizeof *map->entries);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *slot(map, old.entries[i].key) = old.entries[i];
    }
    struct map_entry *entry = slot(map, key);
    map->count += !entry->key;
    *entry = (struct map_entry){key, value};
}
