// Writes what comes before a kernel's GLSL: all that depends on the driver or on the launch.
//
//     layout(local_size_x = 64, local_size_y = 1, local_size_z = 1) in;
//     layout(std430, binding = 1) restrict readonly buffer arg0_block { uvec4 arg0_by16[]; };
//     #define arg0_load16(i) arg0_by16[i]
//     void main() { run_kernel(); ... }
#include "program/shader.h"

#include "base/util.h"
#include "program/printed.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// In the order that uniforms.c fills them.
static const char dispatch_macros[] =
    "#define GROUP_ID (gl_WorkGroupID + uniforms[0].xyz)\n"
    "#define STATUS_WORD uniforms[0].w\n"
    "#define GLOBAL_OFFSET uniforms[1].xyz\n"
    "#define SERIAL uniforms[1].w\n"
    "#define NUM_GROUPS uniforms[2].xyz\n"
    "#define WORK_DIM uniforms[2].w\n"
    "#define GLOBAL_ID "
    "(gl_GlobalInvocationID + (uniforms[0].xyz * gl_WorkGroupSize + GLOBAL_OFFSET))\n";

// Pieces of other widths in an array of words. Work-items may store neighbouring bytes of a word at
// once, so STORE1 and STORE2 change only their own bits; INSERT is for private arrays.
static const char width_macros[] =
    "#define LOAD1(a, i) (a[i / 4u] >> i % 4u * 8u & 0xffu)\n"
    "#define LOAD2(a, i) (a[i / 2u] >> i % 2u * 16u & 0xffffu)\n"
    "#define LOAD8(a, i) uvec2(a[2u * i], a[2u * i + 1u])\n"
    "#define LOAD16(a, i) uvec4(a[4u * i], a[4u * i + 1u], a[4u * i + 2u], a[4u * i + 3u])\n"
    "#define STORE8(a, i, v) { a[2u * i] = v.x; a[2u * i + 1u] = v.y; }\n"
    "#define STORE16(a, i, v) "
    "{ a[4u * i] = v.x; a[4u * i + 1u] = v.y; a[4u * i + 2u] = v.z; a[4u * i + 3u] = v.w; }\n"
    "#define STORE_BITS(word, v, mask, shift) "
    "{ atomicAnd(word, ~((v ^ mask) << shift)); atomicOr(word, v << shift); }\n"
    "#define STORE1(a, i, v) STORE_BITS(a[i / 4u], v, 0xffu, i % 4u * 8u)\n"
    "#define STORE2(a, i, v) STORE_BITS(a[i / 2u], v, 0xffffu, i % 2u * 16u)\n"
    "#define INSERT1(a, i, v) a[i / 4u] = bitfieldInsert(a[i / 4u], v, int(i % 4u * 8u), 8)\n"
    "#define INSERT2(a, i, v) a[i / 2u] = bitfieldInsert(a[i / 2u], v, int(i % 2u * 16u), 16)\n";

// The loads again, through a function that gives a word.
static const char fetch_macros[] =
    "#define FETCH4(word, i) word(i)\n"
    "#define FETCH1(word, i) (word(i / 4u) >> i % 4u * 8u & 0xffu)\n"
    "#define FETCH2(word, i) (word(i / 2u) >> i % 2u * 16u & 0xffffu)\n"
    "#define FETCH8(word, i) uvec2(word(2u * i), word(2u * i + 1u))\n"
    "#define FETCH16(word, i) uvec4(FETCH8(word, 2u * i), FETCH8(word, (2u * i + 1u)))\n";

// llvmpipe has one budget of turns for all of a shader's loops. Once that is spent, each loop ends
// after one turn. So a last loop, whose length the compiler cannot see, shows whether any was cut.
static const char cut_loop_check[] = "    uint turns = 0u;\n"
                                     "    for (uint n = WORK_DIM << 3 | 8u; n != 0u; n >>= 1)\n"
                                     "        turns++;\n"
                                     "    if (turns < 4u)\n"
                                     "        status[STATUS_WORD + 1u] = SERIAL;\n";

// The count stops growing once the buffer is full, so that it cannot wrap. A start of 0 is no room.
static const char print_functions[] =
    "uint print_room(uint words)\n"
    "{\n"
    "    if (printed[0] > PRINTED_WORDS)\n"
    "        return 0u;\n"
    "    uint used = atomicAdd(printed[0], words);\n"
    "    if (used + words <= PRINTED_WORDS)\n"
    "        return used + 1u;\n"
    "    printed[min(used, PRINTED_WORDS) + 1u] = 0u;\n"
    "    return 0u;\n"
    "}\n"
    "#define print_word(start, i, v) { if (start != 0u) printed[start + i] = v; }\n";

// Where GL's conversion of a texel is not CL's. In ENCODE_SRGB, rounding gives back the stored
// byte, whatever pow's precision.
static const char texel_macros[] =
    "#define ENCODE_SRGB(c) vec4(roundEven(255.0 * "
    "mix(1.055 * pow(c.rgb, vec3(1.0 / 2.4)) - 0.055, 12.92 * c.rgb, "
    "lessThan(c.rgb, vec3(0.0031308)))) / 255.0, c.a)\n"
    "#define FROM_SNORM8(t) floatBitsToUint(max(vec4(t) / 127.0, -1.0))\n"
    "#define FROM_SNORM16(t) floatBitsToUint(max(vec4(t) / 32767.0, -1.0))\n"
    "#define TO_SNORM8(v) ivec4(roundEven(clamp(uintBitsToFloat(v), -1.0, 1.0) * 127.0))\n"
    "#define TO_SNORM16(v) ivec4(roundEven(clamp(uintBitsToFloat(v), -1.0, 1.0) * 32767.0))\n";

struct source {
    FILE *out;
    const struct kernel_code *kernel;
    const struct shader_target *target;
    const struct variant *variant;
    struct shader *shader;
    uint32_t views[MAX_ARGS]; // of a buffer: the widths that have a block
    bool is_texture[MAX_ARGS];
    uint32_t blocks, textures, images;
};

static bool is_accessed_buffer(const struct arg *arg)
{
    return (arg->kind == ARG_GLOBAL || arg->kind == ARG_CONSTANT) && arg->uses & USES_WIDTHS;
}

static uint32_t count_bits(uint32_t bits)
{
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

static bool may_be_texture(const struct source *s, uint32_t i)
{
    const uint32_t uses = s->kernel->args[i].uses;
    const struct variant_arg *given = &s->variant->args[i];
    return is_accessed_buffer(&s->kernel->args[i]) && uses & USES_LOAD_MACROS &&
           !(uses & (USES_STORES | USES_VOLATILE)) && !given->is_aliased && !given->is_null;
}

// Each width has a view of its own while the driver's blocks last. Words can serve for any. If even
// those are too many, buffers that are only read become textures.
static bool choose_views(struct source *s)
{
    const struct kernel_code *kernel = s->kernel;
    uint32_t blocks = kernel->uses & KERNEL_CONSTANTS ? 2 : 1; // with the status
    blocks += kernel->uses & KERNEL_PRINTS ? 1 : 0;
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        if (is_accessed_buffer(&kernel->args[i]))
            blocks += kernel->args[i].uses & USES_INT64_ATOMICS ? 2 : 1;
    for (uint32_t i = 0; i < kernel->arg_count && blocks > s->target->max_blocks; i++)
        blocks -= s->is_texture[i] = may_be_texture(s, i);
    if (blocks > s->target->max_blocks)
        return false;
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        if (!is_accessed_buffer(&kernel->args[i]) || s->is_texture[i])
            continue;
        uint32_t views = kernel->args[i].uses & USES_WIDTHS;
        if (views & (USES_1 | USES_2) && !s->target->small_ints)
            views = (views & (USES_8 | USES_16)) | USES_4;
        if (kernel->args[i].uses & USES_VOLATILE ||
            blocks + count_bits(views) - 1 > s->target->max_blocks)
            views = USES_4;
        blocks += count_bits(views) - 1;
        s->views[i] = views;
    }
    return true;
}

// Past MAX_BINDINGS they are only counted.
static uint32_t bind(struct source *s, enum binding_kind kind, uint32_t arg, uint32_t *units)
{
    struct shader *shader = s->shader;
    if (shader->binding_count < MAX_BINDINGS)
        shader->bindings[shader->binding_count] =
            (struct binding){(uint8_t)kind, (uint8_t)*units, (uint8_t)arg};
    shader->binding_count++;
    return (*units)++;
}

static const char *buffer_qualifiers(const struct source *s, uint32_t index)
{
    const uint32_t uses = s->kernel->args[index].uses, views = s->views[index];
    const struct variant_arg *arg = &s->variant->args[index];
    if (uses & USES_VOLATILE)
        return "coherent volatile ";
    if (!(uses & USES_STORES) && !arg->is_aliased && !arg->is_null)
        return "restrict readonly ";
    const bool has_atomics = uses & USES_ATOMICS || uses & ~views & (USES_1 | USES_2);
    const bool is_coherent = has_atomics || s->kernel->uses & KERNEL_FENCES;
    if (arg->is_aliased || arg->is_null || count_bits(views) > 1 || uses & USES_INT64_ATOMICS)
        return is_coherent ? "coherent " : "";
    return is_coherent ? "restrict coherent " : "restrict ";
}

static void declare_buffer(struct source *s, uint32_t i)
{
    static const char *const types[] = {
        [1] = "uint8_t", [2] = "uint16_t", [8] = "uvec2", [16] = "uvec4"};
    // Were a null argument's unit left alone, a faulty kernel could write to the application's
    // buffer there. It gets the status block's.
    const uint32_t unit = s->variant->args[i].is_null ? 0 : bind(s, BIND_BUFFER, i, &s->blocks);
    if (s->kernel->args[i].uses & USES_INT64_ATOMICS)
        fprintf(s->out,
                "layout(std430, binding = %u) %sbuffer arg%u_block64 { int64_t arg%u_longs[]; };\n",
                unit, buffer_qualifiers(s, i), i, i);
    for (uint32_t bytes = 1; bytes <= 16; bytes *= 2) {
        const bool has_view = s->views[i] & bytes;
        if (has_view)
            fprintf(s->out, "layout(std430, binding = %u) %sbuffer arg%u_block%u ", unit,
                    buffer_qualifiers(s, i), i, bytes);
        if (has_view && bytes == 4) {
            fprintf(s->out, "{ uint arg%u[]; };\n#define arg%u_load4(i) arg%u[i]\n", i, i, i);
        } else if (has_view) {
            fprintf(s->out, "{ %s arg%u_by%u[]; };\n", types[bytes], i, bytes);
            fprintf(s->out, "#define arg%u_load%u(i) %s(arg%u_by%u[i])\n", i, bytes,
                    bytes < 4 ? "uint" : "", i, bytes);
            fprintf(s->out, "#define arg%u_store%u(i, v) arg%u_by%u[i] = %s(v)\n", i, bytes, i,
                    bytes, types[bytes]);
        } else if (s->kernel->args[i].uses & bytes) {
            fprintf(s->out, "#define arg%u_load%u(i) LOAD%u(arg%u, i)\n", i, bytes, bytes, i);
            fprintf(s->out, "#define arg%u_store%u(i, v) STORE%u(arg%u, i, v)\n", i, bytes, bytes,
                    i);
        }
    }
}

static void define_fetches(struct source *s, uint32_t i)
{
    for (uint32_t bytes = 1; bytes <= 16; bytes *= 2)
        if (s->kernel->args[i].uses & bytes)
            fprintf(s->out, "#undef arg%u_load%u\n#define arg%u_load%u(i) FETCH%u(arg%u_word, i)\n",
                    i, bytes, i, bytes, bytes, i);
}

static void declare_texture_buffer(struct source *s, uint32_t i)
{
    fprintf(s->out, "layout(binding = %u) uniform usamplerBuffer arg%u;\n",
            bind(s, BIND_TEXTURE, i, &s->textures), i);
    fprintf(s->out, "uint arg%u_word(uint i) { return texelFetch(arg%u, int(i)).x; }\n", i, i);
    define_fetches(s, i);
}

// NVIDIA may repeat a volatile load for each use of its value, so that the uses disagree. It never
// repeats an atomic.
static void declare_volatile_buffer(struct source *s, uint32_t i)
{
    declare_buffer(s, i);
    fprintf(s->out, "uint arg%u_word(uint i) { return atomicOr(arg%u[i], 0u); }\n", i, i);
    define_fetches(s, i);
}

struct image_shape {
    const char *name, *coordinates;
};

static struct image_shape shape_of(uint32_t image_type)
{
    switch (image_type) {
    case CL_MEM_OBJECT_IMAGE1D:
        return (struct image_shape){"1D", "int(i)"};
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return (struct image_shape){"Buffer", "int(i)"};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return (struct image_shape){"1DArray", "ivec2(i, j)"};
    case CL_MEM_OBJECT_IMAGE2D:
        return (struct image_shape){"2D", "ivec2(i, j)"};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return (struct image_shape){"2DArray", "ivec3(i, j, k)"};
    default:
        return (struct image_shape){"3D", "ivec3(i, j, k)"};
    }
}

struct texel_kind {
    const char *prefix, *to_bits, *from_bits;
};

static struct texel_kind kind_of(uint32_t image_type, uint32_t channel_type)
{
    if (image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER && channel_type == CL_SNORM_INT8)
        return (struct texel_kind){"i", "FROM_SNORM8", "TO_SNORM8"};
    if (image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER && channel_type == CL_SNORM_INT16)
        return (struct texel_kind){"i", "FROM_SNORM16", "TO_SNORM16"};
    if (channel_type >= CL_SIGNED_INT8 && channel_type <= CL_SIGNED_INT32)
        return (struct texel_kind){"i", "uvec4", "ivec4"};
    if (channel_type >= CL_UNSIGNED_INT8 && channel_type <= CL_UNSIGNED_INT32)
        return (struct texel_kind){"u", "uvec4", "uvec4"};
    return (struct texel_kind){"", "floatBitsToUint", "uintBitsToFloat"};
}

// Such an image is the program's own texture, as no other can hold a copy of its samples.
static void declare_multisample(struct source *s, uint32_t i, struct texel_kind kind)
{
    const struct arg *arg = &s->kernel->args[i];
    const bool is_srgb = s->variant->args[i].is_srgb;
    fprintf(s->out, "layout(binding = %u) uniform %ssampler2DMS%s arg%u;\n",
            bind(s, BIND_TEXTURE, i, &s->textures), kind.prefix,
            arg->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? "Array" : "", i);
    fprintf(s->out, "#define arg%u_fetch(i, j, k, n) %s(%s(texelFetch(arg%u, %s, int(n))))\n", i,
            kind.to_bits, is_srgb ? "ENCODE_SRGB" : "", i, shape_of(arg->image_type).coordinates);
}

static void declare_image(struct source *s, uint32_t i)
{
    const struct arg *arg = &s->kernel->args[i];
    const struct variant_arg *format = &s->variant->args[i];
    fprintf(s->out, "#define arg%u_channel_order 0x%xu\n", i, format->channel_order);
    fprintf(s->out, "#define arg%u_channel_type 0x%xu\n", i, format->channel_type);
    if (arg->uses & USES_SAMPLES)
        fprintf(s->out, "#define arg%u_samples %uu\n", i, format->samples);
    if (!(arg->uses & USES_TEXELS))
        return;
    const struct image_shape shape = shape_of(arg->image_type);
    const struct texel_kind kind = kind_of(arg->image_type, format->channel_type);
    if (arg->uses & USES_SAMPLES) {
        declare_multisample(s, i, kind);
        return;
    }
    if (arg->kind == ARG_WRITE_IMAGE) {
        fprintf(s->out, "layout(binding = %u) writeonly uniform %simage%s arg%u;\n",
                bind(s, BIND_IMAGE, i, &s->images), kind.prefix, shape.name, i);
        fprintf(s->out, "#define arg%u_store(i, j, k, v) imageStore(arg%u, %s, %s(v))\n", i, i,
                shape.coordinates, kind.from_bits);
        return;
    }
    fprintf(s->out, "layout(binding = %u) uniform %ssampler%s arg%u;\n",
            bind(s, BIND_TEXTURE, i, &s->textures), kind.prefix, shape.name, i);
    fprintf(s->out, "#define arg%u_fetch(i, j, k) %s(texelFetch(arg%u, %s", i, kind.to_bits, i,
            shape.coordinates);
    if (arg->image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        fprintf(s->out, ", int(uniforms[%u].w)", shader_slot(s->kernel, i));
    fputs("))\n", s->out);
}

static void declare_args(struct source *s)
{
    for (uint32_t i = 0; i < s->kernel->arg_count; i++) {
        const struct arg *arg = &s->kernel->args[i];
        const struct variant_arg *given = &s->variant->args[i];
        const size_t widest = arg->uses & USES_16 ? 16 : arg->uses & USES_8 ? 8 : 4;
        if (s->is_texture[i])
            declare_texture_buffer(s, i);
        else if (is_accessed_buffer(arg) && arg->uses & USES_VOLATILE)
            declare_volatile_buffer(s, i);
        else if (is_accessed_buffer(arg))
            declare_buffer(s, i);
        else if (arg->kind == ARG_READ_IMAGE || arg->kind == ARG_WRITE_IMAGE)
            declare_image(s, i);
        else if (arg->kind == ARG_SAMPLER)
            fprintf(s->out, "#define arg%u_bits %uu\n", i, given->sampler);
        else if (arg->kind == ARG_LOCAL)
            fprintf(s->out, "#define arg%u_bytes %zuu\n", i,
                    round_up(max_size(given->local_bytes, 1), widest));
    }
}

static bool needs_int64(const struct kernel_code *kernel, const struct shader_target *target)
{
    return kernel->uses & KERNEL_INT64 ||
           (kernel->uses & KERNEL_INT64_UNLESS_FUSED && !target->fused_fma);
}

static void write_source(struct source *s)
{
    const struct kernel_code *kernel = s->kernel;
    uint32_t views = 0;
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        views |= s->views[i];
    fputs("#version 430\n", s->out);
    if (needs_int64(kernel, s->target))
        fputs("#extension GL_ARB_gpu_shader_int64 : require\n", s->out);
    if (kernel->uses & KERNEL_INT64_ATOMICS)
        fputs("#extension GL_NV_shader_atomic_int64 : require\n", s->out);
    if (views & (USES_1 | USES_2))
        fputs("#extension GL_NV_gpu_shader5 : require\n", s->out);
    fprintf(s->out, "layout(local_size_x = %u, local_size_y = %u, local_size_z = %u) in;\n",
            s->variant->group[0], s->variant->group[1], s->variant->group[2]);
    fprintf(s->out, "layout(location = 0) uniform uvec4 uniforms[%u];\n",
            shader_slot(kernel, kernel->arg_count));
    // With a second exit, a loop's results pass through phis, which llvmpipe stores under a mask.
    // Each loop has a test of its own, or an inner one's would be known to hold.
    fprintf(s->out, "#define FOREVER(loop) %s\n",
            s->target->loses_loop_results ? "(WORK_DIM != 4u + loop)" : "true");
    // Without `precise`, Mesa's compiler takes it that a comparison meets no NaN.
    fprintf(s->out, "#define COMPARISON %s\n",
            s->target->slow_precise_comparisons ? "" : "precise");
    fprintf(s->out, "#define FUSED_FMA %d\n%s%s", s->target->fused_fma, dispatch_macros,
            width_macros);

    fprintf(s->out, "layout(std430, binding = %u) buffer status_block { uint status[]; };\n",
            bind(s, BIND_STATUS, 0, &s->blocks));
    if (kernel->uses & KERNEL_CONSTANTS)
        fprintf(s->out,
                "layout(std430, binding = %u) restrict readonly buffer constants_block "
                "{ uint constants[]; };\n",
                bind(s, BIND_CONSTANTS, 0, &s->blocks));
    if (kernel->uses & KERNEL_PRINTS)
        fprintf(s->out,
                "layout(std430, binding = %u) coherent buffer printed_block { uint printed[]; };\n"
                "#define PRINTED_WORDS %du\n%s",
                bind(s, BIND_PRINTED, 0, &s->blocks), PRINTED_WORDS, print_functions);
    fputs(texel_macros, s->out);
    fputs(fetch_macros, s->out);
    declare_args(s);

    fprintf(s->out,
            "\n%s\nvoid main()\n{\n"
            "    run_kernel();\n"
            "    if (gl_GlobalInvocationID == uvec3(0u))\n"
            "        status[STATUS_WORD] = SERIAL;\n"
            "%s}\n",
            kernel->glsl,
            s->target->cuts_loops && kernel->uses & KERNEL_LOOPS ? cut_loop_check : "");
}

static size_t count_loops(const struct kernel_code *kernel)
{
    size_t count = 0;
    for (const char *at = kernel->glsl; (at = strstr(at, "FOREVER(")); at++)
        count++;
    return count;
}

const char *shader_source(const struct kernel_code *kernel, const struct shader_target *target,
                          const struct variant *variant, struct shader *shader)
{
    struct source s = {.kernel = kernel, .target = target, .variant = variant, .shader = shader};
    *shader = (struct shader){0};
    if (kernel->arg_count > MAX_ARGS ||
        shader_slot(kernel, kernel->arg_count) > MAX_UNIFORM_WORDS / 4)
        return "it has too many arguments";
    if (needs_int64(kernel, target) && !target->int64)
        return "it needs 64-bit integers, and the GL driver lacks GL_ARB_gpu_shader_int64";
    if (kernel->uses & KERNEL_INT64_ATOMICS && !target->int64_atomics)
        return "it has atomics of 64 bits, and the GL driver lacks GL_NV_shader_atomic_int64";
    if (target->slow_compiler && kernel->private_bytes > 32 * KIB)
        return "it is too large for this driver's GLSL compiler, which takes minutes over private "
               "arrays of more than 32 KiB; keep them in a buffer";
    if (target->slow_compiler && count_loops(kernel) > 64)
        return "it is too large for this driver's GLSL compiler, which takes minutes over more "
               "than "
               "64 loops; split it into several kernels";
    if (!choose_views(&s))
        return "the buffers that it writes, or that overlap, are more than the GL driver has "
               "storage blocks";

    size_t length;
    s.out = open_memstream(&shader->source, &length);
    if (!s.out)
        return "out of memory";
    write_source(&s);
    const char *refusal = ferror(s.out) ? "out of memory" : NULL;
    if (fclose(s.out) != 0)
        refusal = "out of memory";
    if (s.textures > target->max_textures)
        refusal =
            "it reads more images and buffers than the GL driver has texture units and blocks";
    if (s.images > target->max_images)
        refusal = "it writes more images than the GL driver has image units";
    if (shader->binding_count > MAX_BINDINGS)
        refusal = "it uses too many buffers and images";
    if (refusal) {
        free(shader->source);
        *shader = (struct shader){0};
    }
    return refusal;
}
