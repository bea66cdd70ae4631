#include "compiler/parts.h"

#include "program/binary.h"

#include <stdio.h>
#include <stdlib.h>

static const char *add_part(struct parts *parts, struct module *module)
{
    if (module->kind == MODULE_EXECUTABLE)
        return "it is an executable; compile its source with -c";
    struct bitcode *list = reallocarray(parts->list, parts->count + 1, sizeof *list);
    if (!list)
        return "the host is out of memory";
    parts->list = list;
    parts->list[parts->count++] = (struct bitcode){module->bitcode, module->bitcode_size};
    parts->unsafe_math &= module->unsafe_math != 0;
    module->bitcode = NULL;
    return NULL;
}

bool parts_read(struct bytes binaries, struct parts *parts)
{
    *parts = (struct parts){.unsafe_math = true};
    const uint8_t *at = (uint8_t *)binaries.data, *end = at + binaries.size;
    do {
        const size_t length = binary_length(at, (size_t)(end - at));
        struct module module;
        const char *refusal = binary_read(at, length, &module);
        refusal = refusal ? refusal : add_part(parts, &module);
        module_free(&module);
        if (refusal) {
            fprintf(stderr, "clgl-cc: cannot link part %zu: %s\n", parts->count + 1, refusal);
            return false;
        }
        at += length;
    } while (at < end);
    return true;
}

void parts_free(struct parts *parts)
{
    for (size_t i = 0; i < parts->count; i++)
        free((void *)parts->list[i].bytes);
    free(parts->list);
    *parts = (struct parts){0};
}
