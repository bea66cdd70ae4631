// A table from LLVM's values and blocks to what a pass knows of them.
#ifndef CLGL_COMPILER_IR_MAP_H
#define CLGL_COMPILER_IR_MAP_H

#include "compiler/ir/compiler.h"

// A zeroed one is empty.
struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

// NULL if absent.
void *map_get(const struct map *map, const void *key);
void map_put(struct compiler *c, struct map *map, const void *key, void *value);

#endif
