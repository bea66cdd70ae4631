// The uniforms of a launch. Three uvec4 describe the dispatch, and then each argument has its own:
// a value's bytes, a buffer's address and size, or an image's size and level.
#include "program/shader.h"

#include "base/util.h"

#include <string.h>

enum {
    DISPATCH_SLOTS = 3
};

static uint32_t slots_of(const struct arg *arg)
{
    return arg->kind == ARG_VALUE ? (uint32_t)divide_up(arg->size, 16) : 1;
}

uint32_t shader_slot(const struct kernel_code *kernel, uint32_t arg)
{
    uint32_t slot = DISPATCH_SLOTS;
    for (uint32_t i = 0; i < arg && i < kernel->arg_count; i++)
        slot += slots_of(&kernel->args[i]);
    return slot;
}

static bool needs_address(const struct kernel_code *kernel, const struct launch *launch, uint32_t i)
{
    const struct arg *arg = &kernel->args[i];
    return (arg->kind == ARG_GLOBAL || arg->kind == ARG_CONSTANT) && arg->uses & USES_ADDRESS &&
           launch->args[i].buffer;
}

// Arguments in one GL buffer keep their distances, so that their pointers compare as they should.
// Only the low bits of an address have meaning to a kernel, so each buffer starts on a page.
static bool give_addresses(const struct kernel_code *kernel, const struct launch *launch,
                           uint32_t *words)
{
    const struct launch_arg *args = launch->args;
    uint64_t next = FIRST_BUFFER_ADDRESS;
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        if (!needs_address(kernel, launch, i) || words[4 * shader_slot(kernel, i)])
            continue;
        uint64_t start = args[i].offset, end = 0;
        for (uint32_t j = i; j < kernel->arg_count; j++)
            if (needs_address(kernel, launch, j) && args[j].buffer == args[i].buffer) {
                start = min_size(start, args[j].offset);
                end = max_size(end, (size_t)args[j].offset + args[j].bytes);
            }
        for (uint32_t j = i; j < kernel->arg_count; j++)
            if (needs_address(kernel, launch, j) && args[j].buffer == args[i].buffer) {
                words[4 * shader_slot(kernel, j)] = (uint32_t)(next + args[j].offset - start);
                words[4 * shader_slot(kernel, j) + 1] = args[j].bytes;
            }
        next += round_up(end - start + 1, 4096);
        if (next > UINT32_MAX)
            return false;
    }
    return true;
}

uint32_t shader_uniforms(const struct kernel_code *kernel, const struct launch *launch,
                         uint32_t words[MAX_UNIFORM_WORDS])
{
    const uint32_t slots = shader_slot(kernel, kernel->arg_count);
    if (slots > MAX_UNIFORM_WORDS / 4)
        return 0;
    memset(words, 0, 16 * (size_t)slots);
    memcpy(words, launch->first_group, sizeof launch->first_group);
    words[3] = launch->status_word;
    memcpy(words + 4, launch->offset, sizeof launch->offset);
    words[7] = launch->serial;
    memcpy(words + 8, launch->groups, sizeof launch->groups);
    words[11] = launch->dimensions;

    uint32_t *slot = words + 4 * DISPATCH_SLOTS;
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        const struct arg *arg = &kernel->args[i];
        if (arg->kind == ARG_VALUE && arg->size) {
            memcpy(slot, launch->args[i].value, arg->size);
        } else if (arg->kind == ARG_READ_IMAGE || arg->kind == ARG_WRITE_IMAGE) {
            memcpy(slot, launch->args[i].size, sizeof launch->args[i].size);
            slot[3] = launch->args[i].lod;
        }
        slot += 4 * slots_of(arg);
    }
    return give_addresses(kernel, launch, words) ? slots : 0;
}
