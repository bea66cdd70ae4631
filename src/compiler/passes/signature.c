//     kernel void k(global const float *in, int2 size)
// ->
//     "k": {"in", "float*", ARG_GLOBAL, const}, {"size", "int2", ARG_VALUE, 8 bytes}
//
// clang leaves the names and qualifiers in the function's metadata.
#include "compiler/passes/signature.h"

#include "compiler/ir/values.h"
#include "program/shader.h"

#include <CL/cl.h>
#include <string.h>

// The operands of the function's metadata of that name, or NULL.
static LLVMValueRef *metadata(struct compiler *c, LLVMValueRef function, const char *name)
{
    const unsigned kind = LLVMGetMDKindIDInContext(c->context, name, (unsigned)strlen(name));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    LLVMValueRef *operands = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) != kind)
            continue;
        LLVMValueRef node =
            LLVMMetadataAsValue(c->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
        operands = allocate(c, LLVMGetMDNodeNumOperands(node), sizeof *operands);
        LLVMGetMDNodeOperands(node, operands);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return operands;
}

static const char *arg_string(struct compiler *c, LLVMValueRef function, const char *name,
                              unsigned arg)
{
    LLVMValueRef *strings = metadata(c, function, name);
    if (!strings)
        fail(c, function, "clang gave no %s", name);
    unsigned length;
    const char *chars = LLVMGetMDString(strings[arg], &length);
    return format(c, "%.*s", (int)length, chars);
}

static void read_image_type(const char *name, struct arg *arg)
{
    static const struct {
        const char *name;
        uint32_t type, uses;
    } images[] = {
        {"image1d_t", CL_MEM_OBJECT_IMAGE1D, 0},
        {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, 0},
        {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 0},
        {"image2d_t", CL_MEM_OBJECT_IMAGE2D, 0},
        {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 0},
        {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 0},
        {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D, USES_DEPTH},
        {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, USES_DEPTH},
        {"image2d_msaa_t", CL_MEM_OBJECT_IMAGE2D, USES_SAMPLES},
        {"image2d_array_msaa_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, USES_SAMPLES},
        {"image2d_msaa_depth_t", CL_MEM_OBJECT_IMAGE2D, USES_SAMPLES | USES_DEPTH},
        {"image2d_array_msaa_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, USES_SAMPLES | USES_DEPTH},
    };
    for (size_t i = 0; i < COUNT(images); i++) {
        if (strcmp(name, images[i].name) == 0) {
            arg->image_type = images[i].type;
            arg->uses = images[i].uses;
        }
    }
}

LLVMTypeRef struct_by_value(LLVMValueRef function, unsigned arg)
{
    const unsigned kind = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(function, arg + 1, kind);
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

static void read_arg(struct compiler *c, LLVMValueRef function, unsigned index, struct arg *arg)
{
    arg->name = copy_result(arg_string(c, function, "kernel_arg_name", index));
    arg->type_name = copy_result(arg_string(c, function, "kernel_arg_type", index));
    const char *qualifiers = arg_string(c, function, "kernel_arg_type_qual", index);
    arg->qualifiers = (strstr(qualifiers, "const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
                      (strstr(qualifiers, "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
                      (strstr(qualifiers, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);

    const char *type = arg_string(c, function, "kernel_arg_base_type", index);
    const char *access = arg_string(c, function, "kernel_arg_access_qual", index);
    LLVMValueRef param = LLVMGetParam(function, index);
    LLVMTypeRef by_value = is_pointer(param) ? struct_by_value(function, index) : LLVMTypeOf(param);
    if (by_value) {
        arg->kind = ARG_VALUE;
        arg->size = (uint32_t)LLVMABISizeOfType(c->layout, by_value);
    } else if (strcmp(access, "none") != 0) {
        arg->kind = strcmp(access, "read_only") == 0 ? ARG_READ_IMAGE : ARG_WRITE_IMAGE;
        read_image_type(type, arg);
        if (!arg->image_type || strcmp(access, "read_write") == 0)
            fail(c, function, "the argument '%s' is a %s %s, which the device lacks", arg->name,
                 access, type);
    } else if (strcmp(type, "sampler_t") == 0) {
        arg->kind = ARG_SAMPLER;
    } else {
        const unsigned space = space_of(param);
        arg->kind = space == SPACE_GLOBAL  ? ARG_GLOBAL
                    : space == SPACE_LOCAL ? ARG_LOCAL
                                           : ARG_CONSTANT;
    }
}

static void read_group_size(struct compiler *c, LLVMValueRef function, const char *name,
                            uint32_t size[3], struct text *attributes)
{
    LLVMValueRef *values = metadata(c, function, name);
    if (!values)
        return;
    for (int i = 0; i < 3; i++)
        size[i] = (uint32_t)LLVMConstIntGetZExtValue(values[i]);
    append(c, attributes, " %s(%u,%u,%u)", name, size[0], size[1], size[2]);
}

static void read_type_hint(struct compiler *c, LLVMValueRef function, struct text *attributes)
{
    LLVMValueRef *hint = metadata(c, function, "vec_type_hint"); // a value, and whether signed
    if (!hint)
        return;
    LLVMTypeRef type = LLVMTypeOf(hint[0]);
    const unsigned bits = bits_of(c, lane_type(type));
    const char *name = bits == 16 ? "half" : bits == 32 ? "float" : "double";
    if (LLVMGetTypeKind(lane_type(type)) == LLVMIntegerTypeKind) {
        name = bits == 8 ? "uchar" : bits == 16 ? "ushort" : bits == 32 ? "uint" : "ulong";
        name += LLVMConstIntGetZExtValue(hint[1]);
    }
    // A precision of 0 prints nothing for the 0 of a scalar.
    append(c, attributes, " vec_type_hint(%s%.0u)", name,
           lane_count(type) > 1 ? lane_count(type) : 0);
}

void read_signature(struct compiler *c, struct kernel *kernel)
{
    LLVMValueRef function = kernel->function;
    struct kernel_code *code = kernel->code;
    code->name = copy_result(name_of(function));

    struct text attributes = {0};
    uint32_t hint[3];
    read_group_size(c, function, "reqd_work_group_size", code->required_group, &attributes);
    read_group_size(c, function, "work_group_size_hint", hint, &attributes);
    read_type_hint(c, function, &attributes);
    code->attributes = copy_result(attributes.length ? attributes.chars + 1 : "");

    const unsigned count = LLVMCountParams(function);
    if (count > MAX_ARGS)
        fail(c, function, "the kernel has %u arguments, and the limit is %d", count, MAX_ARGS);
    code->args = allocate_result(count, sizeof *code->args);
    code->arg_count = count;
    size_t bytes = 0;
    for (unsigned i = 0; i < count; i++) {
        read_arg(c, function, i, &code->args[i]);
        bytes += code->args[i].size;
    }
    if (bytes > MAX_ARG_BYTES)
        fail(c, function, "the kernel's arguments take %zu bytes, and the limit is %d", bytes,
             MAX_ARG_BYTES);
}
