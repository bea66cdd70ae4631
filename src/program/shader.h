// How a kernel's GLSL becomes a shader, and what a launch must give that shader. The device knows
// the compiler's conventions only through this header.
#ifndef CLGL_PROGRAM_SHADER_H
#define CLGL_PROGRAM_SHADER_H

#include "program/module.h"

#include <stdbool.h>

enum {
    MAX_ARGS = 128,
    MAX_ARG_BYTES = 1024,
    MAX_BINDINGS = 64,
    MAX_UNIFORM_WORDS = 1024,
};

// The bits of arg.uses. An argument with neither a width nor USES_TEXELS is not bound.
enum {
    // It is accessed in pieces of so many bytes.
    USES_1 = 1,
    USES_2 = 2,
    USES_4 = 4,
    USES_8 = 8,
    USES_16 = 16,
    USES_WIDTHS = 31,
    USES_STORES = 1 << 5,
    USES_ATOMICS = 1 << 6,
    USES_VOLATILE = 1 << 7,
    USES_ADDRESS = 1 << 8, // of a sampler: its bits
    USES_TEXELS = 1 << 9,
    USES_INT64_ATOMICS = 1 << 10, // they take a view of their own
    USES_LOAD_MACROS = 1 << 11,   // even for words, so a texture can serve them. Since format 2.
    // An image is declared so, as image2d_msaa_depth_t is both. Since format 2.
    USES_DEPTH = 1 << 12,
    USES_SAMPLES = 1 << 13,
};

// The bits of kernel_code.uses.
enum {
    KERNEL_CONSTANTS = 1 << 0,
    KERNEL_LOOPS = 1 << 1,
    KERNEL_FENCES = 1 << 2, // of global memory
    KERNEL_INT64 = 1 << 3,
    KERNEL_INT64_UNLESS_FUSED = 1 << 4,
    KERNEL_PRINTS = 1 << 5,
    KERNEL_INT64_ATOMICS = 1 << 6,
};

// The constants lie between these addresses.
enum {
    CONSTANTS_ADDRESS = 1 << 20,
    FIRST_BUFFER_ADDRESS = 1 << 26,
};

// What the GL driver has.
struct shader_target {
    bool int64;         // ARB_gpu_shader_int64
    bool int64_atomics; // that, and NV_shader_atomic_int64
    bool small_ints;    // NV_gpu_shader5
    bool fused_fma;
    bool cuts_loops; // it ends long loops early, so the shader must look out for that
    bool loses_loop_results, slow_precise_comparisons, slow_compiler; // the quirks
    uint32_t max_blocks, max_textures, max_images;
};

// All that is compiled into a shader. Zero what does not apply, as equal bytes mean one shader.
struct variant_arg {
    uint32_t local_bytes;
    uint32_t channel_order, channel_type; // of an image, as CL names them
    uint16_t samples;                     // of a multisample image
    uint16_t is_srgb;                     // likewise: GL decodes it, and the shader must undo that
    uint16_t sampler;                     // CLK_NORMALIZED_COORDS_TRUE and so on, as clang has them
    uint8_t is_null;
    uint8_t is_aliased; // its bytes may overlap another argument's
};

struct variant {
    uint32_t group[3];
    struct variant_arg args[MAX_ARGS]; // only the kernel's count is read
};

enum binding_kind {
    // Storage blocks. An argument's range is rounded up to whole words. A null one is not listed.
    BIND_BUFFER,
    BIND_CONSTANTS,
    BIND_STATUS,
    BIND_PRINTED, // see printed.h
    // A texture that the shader reads with texelFetch. It must be complete, with nearest filters,
    // no comparison and no swizzle. It holds the channels in the order that CL stores them in.
    // For a buffer, it is a buffer texture of words.
    // A signed normalised buffer image is a texture of integers.
    BIND_TEXTURE,
    // An image unit, for stores, with the channels likewise.
    BIND_IMAGE,
};

struct binding {
    uint8_t kind; // a binding_kind
    uint8_t unit; // each of the three kinds of unit is numbered from 0
    uint8_t arg;
};

struct shader {
    char *source; // for the caller to free
    struct binding bindings[MAX_BINDINGS];
    uint32_t binding_count;
};

// Returns NULL, or why the target cannot run the kernel.
const char *shader_source(const struct kernel_code *kernel, const struct shader_target *target,
                          const struct variant *variant, struct shader *shader);

struct launch_arg {
    const void *value;
    // Of a buffer: the GL buffer that holds it, or 0 for null, and its range there. Pointers are
    // compared, and followed out of memory, by addresses that are made from these.
    uint32_t buffer, offset, bytes;
    uint32_t size[3]; // an image's width, height and depth, with its layers as the last that it has
    uint32_t lod;     // the level to fetch, counted from the texture's base level
};

// One dispatch. A launch with too many groups takes several.
struct launch {
    uint32_t dimensions;
    uint32_t offset[3];
    uint32_t groups[3];      // of the whole launch
    uint32_t first_group[3]; // of this dispatch
    // The shader stores `serial` in this word of the status block to show that it ran, and in the
    // next word if a loop was cut short.
    uint32_t status_word, serial;
    const struct launch_arg *args;
};

// Fills the array of uvec4 at uniform location 0, and returns its length. Returns 0 if the kernel
// needs its buffers' addresses, and 32 bits cannot hold them all.
uint32_t shader_uniforms(const struct kernel_code *kernel, const struct launch *launch,
                         uint32_t words[MAX_UNIFORM_WORDS]);

// Where in that array an argument starts; past the last one, the array's length.
uint32_t shader_slot(const struct kernel_code *kernel, uint32_t arg);

#endif
