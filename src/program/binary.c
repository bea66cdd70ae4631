// A binary is "CLGLPROG", the format, the length of the whole, the module, and a 64-bit checksum of
// all before it. Numbers are 32-bit and little-endian. A text or an array follows its length.
#include "program/binary.h"

#include "program/shader.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAGIC_BYTES = 8,
    HEADER_BYTES = MAGIC_BYTES + 8,
    CHECKSUM_BYTES = 8,
};

static const char magic[] = "CLGLPROG";
static const char damaged[] = "the binary is damaged";
static const char no_memory[] = "the host is out of memory";

// One walk over a module measures it, writes it and reads it, so that those cannot disagree. With
// neither `from` nor `to`, it measures.
struct stream {
    const uint8_t *from;
    uint8_t *to;
    size_t at, end;
    const char *error;
};

// 64-bit FNV-1a.
uint64_t binary_checksum(const void *bytes, size_t size)
{
    uint64_t sum = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return sum;
}

static void store(uint8_t *to, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = (uint8_t)(value >> 8 * i);
}

static uint64_t load(const uint8_t *from, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)from[i] << 8 * i;
    return value;
}

static bool require(struct stream *stream, bool holds, const char *error)
{
    if (!holds && !stream->error)
        stream->error = error;
    return !stream->error;
}

static void walk_bytes(struct stream *stream, void *bytes, size_t size)
{
    if (!require(stream, size <= stream->end - stream->at, damaged) || !size)
        return;
    if (stream->from)
        memcpy(bytes, stream->from + stream->at, size);
    if (stream->to)
        memcpy(stream->to + stream->at, bytes, size);
    stream->at += size;
}

static void walk_number(struct stream *stream, uint32_t *number)
{
    uint8_t bytes[4];
    store(bytes, *number, sizeof bytes);
    walk_bytes(stream, bytes, sizeof bytes);
    if (stream->from)
        *number = (uint32_t)load(bytes, sizeof bytes);
}

// Walks the length, and returns the array. One that is being read is new, and has a spare item of
// zeros, which ends a text.
static void *walk_array(struct stream *stream, void *array, uint32_t *count, size_t item_size)
{
    walk_number(stream, count);
    if (!stream->from)
        return array;
    if (require(stream, *count <= stream->end - stream->at, damaged))
        array = calloc((size_t)*count + 1, item_size);
    if (!require(stream, array, no_memory))
        *count = 0;
    return array;
}

static void walk_text(struct stream *stream, char **text)
{
    uint32_t length = *text ? (uint32_t)strlen(*text) : 0;
    char *bytes = walk_array(stream, *text, &length, 1);
    walk_bytes(stream, bytes, length);
    if (bytes != *text)
        *text = bytes;
}

static void walk_data(struct stream *stream, uint8_t **data, uint32_t *size)
{
    uint8_t *bytes = walk_array(stream, *data, size, 1);
    walk_bytes(stream, bytes, *size);
    if (bytes != *data)
        *data = bytes;
}

static void walk_arg(struct stream *stream, struct arg *arg)
{
    walk_text(stream, &arg->name);
    walk_text(stream, &arg->type_name);
    walk_number(stream, &arg->kind);
    walk_number(stream, &arg->size);
    walk_number(stream, &arg->image_type);
    walk_number(stream, &arg->qualifiers);
    walk_number(stream, &arg->uses);
}

// The device sizes its arrays by these limits.
static bool is_within_limits(const struct kernel_code *kernel)
{
    uint64_t value_bytes = 0;
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        if (kernel->args[i].kind > ARG_SAMPLER)
            return false;
        if (kernel->args[i].kind == ARG_VALUE)
            value_bytes += kernel->args[i].size;
    }
    return kernel->arg_count <= MAX_ARGS && value_bytes <= MAX_ARG_BYTES;
}

static void walk_kernel(struct stream *stream, struct kernel_code *kernel)
{
    walk_text(stream, &kernel->name);
    walk_text(stream, &kernel->attributes);
    walk_text(stream, &kernel->glsl);
    struct arg *args = walk_array(stream, kernel->args, &kernel->arg_count, sizeof *args);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        walk_arg(stream, &args[i]);
    for (int i = 0; i < 3; i++)
        walk_number(stream, &kernel->required_group[i]);
    walk_number(stream, &kernel->local_bytes);
    walk_number(stream, &kernel->private_bytes);
    walk_number(stream, &kernel->uses);
    if (stream->from) {
        kernel->args = args;
        require(stream, is_within_limits(kernel), damaged);
    }
}

static void walk_module(struct stream *stream, uint64_t format, struct module *module)
{
    struct kernel_code *kernels =
        walk_array(stream, module->kernels, &module->kernel_count, sizeof *kernels);
    if (kernels != module->kernels)
        module->kernels = kernels;
    for (uint32_t i = 0; i < module->kernel_count && !stream->error; i++)
        walk_kernel(stream, &kernels[i]);
    walk_data(stream, &module->constants, &module->constants_size);
    walk_text(stream, &module->log);
    if (format < 2)
        return;
    walk_number(stream, &module->kind);
    walk_data(stream, &module->bitcode, &module->bitcode_size);
    walk_number(stream, &module->unsafe_math);
    require(stream, module->kind <= MODULE_LIBRARY, damaged);
}

uint8_t *binary_write(const struct module *module, size_t *size)
{
    struct module *walked = (struct module *)module; // only reading changes it
    struct stream stream = {.at = HEADER_BYTES, .end = UINT32_MAX - CHECKSUM_BYTES};
    walk_module(&stream, BINARY_FORMAT, walked);
    const size_t end = stream.at;
    uint8_t *bytes = stream.error ? NULL : malloc(end + CHECKSUM_BYTES);
    if (!bytes)
        return NULL;

    *size = end + CHECKSUM_BYTES;
    memcpy(bytes, magic, MAGIC_BYTES);
    store(bytes + MAGIC_BYTES, BINARY_FORMAT, 4);
    store(bytes + MAGIC_BYTES + 4, *size, 4);
    walk_module(&(struct stream){.to = bytes, .at = HEADER_BYTES, .end = end}, BINARY_FORMAT,
                walked);
    store(bytes + end, binary_checksum(bytes, end), CHECKSUM_BYTES);
    return bytes;
}

size_t binary_length(const uint8_t *bytes, size_t size)
{
    const uint64_t length = size < HEADER_BYTES ? size : load(bytes + MAGIC_BYTES + 4, 4);
    return length < HEADER_BYTES || length > size ? size : (size_t)length;
}

const char *binary_read(const uint8_t *bytes, size_t size, struct module *module)
{
    *module = (struct module){0};
    if (size < MAGIC_BYTES || memcmp(bytes, magic, MAGIC_BYTES) != 0)
        return "the binary is not one of clgl-cc";
    if (size < HEADER_BYTES + CHECKSUM_BYTES)
        return "the binary is cut short";
    const uint64_t format = load(bytes + MAGIC_BYTES, 4), length = load(bytes + MAGIC_BYTES + 4, 4);
    if (format > BINARY_FORMAT)
        return "the binary is of a newer clgl-cc; update clgl, or compile the source again";
    if (size < length)
        return "the binary is cut short";
    const size_t end = size - CHECKSUM_BYTES;
    if (!format || size != length ||
        load(bytes + end, CHECKSUM_BYTES) != binary_checksum(bytes, end))
        return damaged;

    struct stream stream = {.from = bytes, .at = HEADER_BYTES, .end = end};
    walk_module(&stream, format, module);
    if (!require(&stream, stream.at == end, damaged))
        module_free(module);
    return stream.error;
}
