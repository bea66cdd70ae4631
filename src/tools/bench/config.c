#include "config.h"

#include "cli.h"
#include "formats.h"
#include "kernels/kinds.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    FRAMES = WORK_BUFFER | WORK_TEXTURE
};

const struct dim_info dims[DIM_COUNT] = {
    [DIM_BYTES] = {"size",
                   "bytes",
                   "",
                   "",
                   WORK_BUFFER | WORK_BANDWIDTH | WORK_KERNELS,
                   4 * KIB,
                   16,
                   2 * GIB,
                   {0}},
    [DIM_WIDTH] = {"width", "width", "", "", WORK_TEXTURE, 0, 1, 16384, {0}},
    [DIM_HEIGHT] = {"height", "height", "", "", WORK_TEXTURE, 0, 1, 16384, {0}},
    [DIM_FORMAT] = {"format", "texture_format", "", "", WORK_TEXTURE, 0, 0, FORMAT_COUNT - 1, {0}},
    [DIM_OBJECTS] = {"objects", "objects", "", " objects", WORK_BUFFER, 1, 1, 16384, {0}},
    [DIM_IDLE] = {"idle", "idle_objects", "", " idle objects", WORK_BUFFER, 0, 0, 16384, {0}},
    [DIM_HANDOFFS] = {"handoffs", "handoffs", "", " hand-offs", WORK_BUFFER, 1, 1, 1000, {0}},
    [DIM_KERNELS] = {"kernels", "kernels", "", " kernels", WORK_BUFFER, 1, 1, 1000, {0}},
    [DIM_KERNEL_US] = {"kernel-us", "kernel_us", "", " us kernel", WORK_BUFFER, 0, 0, 100000, {0}},
    [DIM_RING] = {"ring", "ring", "ring of ", "", FRAMES, 1, 1, 32, {0}},
    [DIM_CPU_US] = {"cpu-us", "cpu_work_us", "", " us CPU work", FRAMES, 0, 0, 100000, {0}},
    [DIM_READER] = {"reader", "reader", "read by ", "", WORK_TEXTURE, 0, 0, 1, {"draw", "compute"}},
    [DIM_ACCESS] = {"access", "access", "", "", WORK_TEXTURE, 0, 0, 1, {"overwrite", "read-write"}},
    [DIM_STORAGE] = {"storage", "storage", "", "", FRAMES, 0, 0, 1, {"created", "wrapped"}},
    [DIM_READBACK] =
        {"readback", "readback", "", " readback", WORK_BUFFER, 0, 0, 2, {"none", "gl", "cl"}},
    [DIM_WAITS] = {"waits", "waits", "waits ", "", FRAMES, 0, 0, 1, {"spin", "sleep"}},
    [DIM_TRACE] = {"trace", "trace", "trace ", "", FRAMES, 0, 0, 1, {"off", "on"}},
    [DIM_SOAK] = {"soak", "soak_rounds", "soak of ", "", FRAMES, 0, 0, 100000000, {0}},
    [DIM_KIND] = {"kind", "kind", "", "", WORK_KERNELS, 0, 1, KIND_COUNT - 1, {0}},
};

struct config config_usual(void)
{
    struct config config;
    for (size_t d = 0; d < DIM_COUNT; d++)
        config.dim[d] = dims[d].usual;
    return config;
}

bool config_equal(const struct config *a, const struct config *b)
{
    return memcmp(a->dim, b->dim, sizeof a->dim) == 0;
}

void size_label(uint64_t bytes, char label[LABEL_SIZE])
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; bytes && bytes % 1024 == 0 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    snprintf(label, LABEL_SIZE, "%" PRIu64 " %s", bytes, units[unit]);
}

void config_label(const struct config *config, char label[LABEL_SIZE])
{
    const uint64_t *value = config->dim;
    if (value[DIM_WIDTH])
        snprintf(label, LABEL_SIZE, "%" PRIu64 "x%" PRIu64, value[DIM_WIDTH], value[DIM_HEIGHT]);
    else
        size_label(value[DIM_BYTES], label);
    for (size_t d = DIM_FORMAT; d < DIM_COUNT; d++) {
        if (value[d] == dims[d].usual)
            continue;
        char number[24];
        snprintf(number, sizeof number, "%" PRIu64, value[d]);
        const char *word = dim_word(&dims[d], value[d]);
        size_t used = strlen(label);
        snprintf(label + used, LABEL_SIZE - used, ", %s%s%s", dims[d].before, word ? word : number,
                 dims[d].after);
    }
}

const char *dim_word(const struct dim_info *dim, uint64_t value)
{
    if (dim == &dims[DIM_FORMAT])
        return texture_formats[value].name;
    if (dim == &dims[DIM_KIND])
        return kinds[value].name;
    return dim->words[0] ? dim->words[value] : NULL;
}

bool dim_parse_word(const struct dim_info *dim, const char *word, uint64_t *value)
{
    for (*value = 0; *value <= dim->max; ++*value) {
        if (strcasecmp(word, dim_word(dim, *value)) == 0)
            return true;
    }
    return false;
}

// 0 for what is no unit. K, KB and KiB all mean 1024, as they do for buffers everywhere.
static uint64_t size_unit(const char *text)
{
    static const char letters[] = "KMG";
    text += strspn(text, " ");
    if (!*text || strcasecmp(text, "B") == 0)
        return 1;
    const char *letter = strchr(letters, toupper((unsigned char)*text));
    bool ends = !text[1] || strcasecmp(text + 1, "B") == 0 || strcasecmp(text + 1, "iB") == 0;
    return letter && ends ? KIB << 10 * (letter - letters) : 0;
}

static uint64_t parse_value(const struct dim_info *dim, const char *word)
{
    uint64_t value = 0;
    if (dim == &dims[DIM_FORMAT]) {
        if (!dim_parse_word(dim, strncasecmp(word, "GL_", 3) == 0 ? word + 3 : word, &value))
            cli_usage_error("there is no format '%s'; --list has the names", word);
        return value;
    }
    if (dim == &dims[DIM_KIND]) {
        if (!dim_parse_word(dim, word, &value) || !value)
            cli_usage_error("there is no kind '%s'; --list has the names", word);
        return value;
    }
    if (dim->words[0]) {
        if (!dim_parse_word(dim, word, &value))
            cli_usage_error("--%s takes %s%s%s or %s, not '%s'", dim->flag, dim->words[0],
                            dim->max > 1 ? ", " : "", dim->max > 1 ? dim->words[1] : "",
                            dim->words[dim->max], word);
        return value;
    }
    bool is_size = dim == &dims[DIM_BYTES];
    char *end = NULL;
    value = strtoull(word, &end, 10);
    uint64_t unit = is_size ? size_unit(end) : !*end;
    bool good = isdigit((unsigned char)*word) && unit && value <= dim->max / unit &&
                value * unit >= dim->min;
    if (is_size && (!good || value * unit % 16))
        cli_usage_error("--size takes multiples of 16 bytes up to 2G, such as 4096, 64K or 16M, "
                        "not '%s'",
                        word);
    if (!good)
        cli_usage_error("--%s takes whole numbers from %" PRIu64 " to %" PRIu64 ", not '%s'",
                        dim->flag, dim->min, dim->max, word);
    return value * unit;
}

static void append(const struct dim_info *dim, struct values *values, uint64_t value)
{
    if (values->count == MAX_VALUES)
        cli_usage_error("--%s takes at most %d values", dim->flag, MAX_VALUES);
    values->at[values->count++] = value;
}

void values_parse(const struct dim_info *dim, const char *list, struct values *values)
{
    do {
        list += strspn(list, " ");
        size_t length = strcspn(list, ",");
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)length, list);
        if ((dim == &dims[DIM_FORMAT] || dim == &dims[DIM_KIND]) && strcasecmp(word, "all") == 0) {
            for (uint64_t value = dim->min; value <= dim->max; value++)
                append(dim, values, value);
        } else {
            append(dim, values, parse_value(dim, word));
        }
        list += length;
    } while (*list++);
}

struct sweep sweep_parse(const char *text)
{
    struct sweep sweep = {0};
    char flag[16];
    char list[256];
    for (int used = 0; sscanf(text, " %15[^=]=%255s%n", flag, list, &used) == 2; text += used) {
        for (size_t d = 0; d < DIM_COUNT; d++) {
            if (strcmp(flag, dims[d].flag) == 0)
                values_parse(&dims[d], list, &sweep.dim[d]);
        }
    }
    return sweep;
}

struct config config_parse(const char *text)
{
    struct sweep sweep = sweep_parse(text);
    struct config config = config_usual();
    for (size_t d = 0; d < DIM_COUNT; d++) {
        if (sweep.dim[d].count)
            config.dim[d] = sweep.dim[d].at[0];
    }
    config_derive_bytes(&config);
    return config;
}

void config_derive_bytes(struct config *config)
{
    if (config->dim[DIM_WIDTH])
        config->dim[DIM_BYTES] =
            config_extent(config) * texture_formats[config->dim[DIM_FORMAT]].texel_size;
}

uint64_t config_extent(const struct config *config)
{
    const uint64_t *dim = config->dim;
    return dim[DIM_WIDTH] ? dim[DIM_WIDTH] * dim[DIM_HEIGHT] : dim[DIM_BYTES];
}
