#include "layer/convert.h"

enum {
    GROUP_SIZE = 64, // always the same, as some drivers compile a kernel for each size
};

// A layout is its channels, their size, their least value, and their greatest. That is 0 for
// floats. Components that differ are a narrow one and a 32-bit one.
static const char source[] =
    "int load(global const uchar *p, int4 f) {"
    "  if (f.y == 4) return *(global const int *)p;"
    "  if (f.y == 2) return f.z ? *(global const short *)p : *(global const ushort *)p;"
    "  return f.z ? *(global const char *)p : *p;"
    "}"
    "int widen(global const uchar *p, int4 f, int4 t) {"
    "  if (!f.w) return as_int(vload_half(0, (global const half *)p));"
    "  int v = load(p, f);"
    "  return t.w ? v : as_int(v == f.w ? 1.0f : v <= -f.w ? -1.0f : (float)v / f.w);"
    "}"
    "int narrow(int v, int4 f, int4 t) {"
    "  if (!f.w) return clamp(convert_int_sat_rte(as_float(v) * t.w), max(t.z, -t.w), t.w);"
    "  return t.z ? clamp(v, t.z, t.w) : (int)min((uint)v, (uint)t.w);"
    "}"
    "kernel void convert(global const uchar *from, global uchar *to, int4 f, int4 t, int one,"
    "                    uint count) {"
    "  size_t i = get_global_id(0);"
    "  for (int c = 0; c < t.x && i < count; c++) {"
    "    global const uchar *p = from + (i * f.x + c) * f.y;"
    "    global uchar *q = to + (i * t.x + c) * t.y;"
    "    int v = c == 3 ? one : 0;"
    "    if (c < f.x) v = f.y < t.y ? widen(p, f, t) : load(p, f);"
    "    if (f.y > t.y && t.w) v = narrow(v, f, t);"
    "    if (f.y > t.y && !t.w) vstore_half_rte(as_float(v), 0, (global half *)q);"
    "    else if (t.y == 4) *(global int *)q = v;"
    "    else if (t.y == 2) *(global ushort *)q = v;"
    "    else *q = v;"
    "  }"
    "}";

static const struct {
    cl_int least, greatest, one;
} ranges[COMPONENT_COUNT] = {
    [UNORM8] = {0, UINT8_MAX, UINT8_MAX},
    [UNORM16] = {0, UINT16_MAX, UINT16_MAX},
    [SNORM8] = {INT8_MIN, INT8_MAX, INT8_MAX},
    [SNORM16] = {INT16_MIN, INT16_MAX, INT16_MAX},
    [FLOAT16] = {0, 0, 0x3C00},
    [FLOAT32] = {0, 0, 0x3F800000},
    [SINT8] = {INT8_MIN, INT8_MAX, 1},
    [SINT16] = {INT16_MIN, INT16_MAX, 1},
    [SINT32] = {INT32_MIN, INT32_MAX, 1},
    [UINT8] = {0, UINT8_MAX, 1},
    [UINT16] = {0, UINT16_MAX, 1},
    [UINT32] = {0, INT32_MAX, 1}, // nothing is narrowed to it
};

static cl_int4 describe(struct layout layout)
{
    return (cl_int4){{(cl_int)layout.channels, (cl_int)(clgli_texel_size(layout) / layout.channels),
                      ranges[layout.component].least, ranges[layout.component].greatest}};
}

static cl_int build(struct context *context)
{
    cl_int error;
    cl_program none = NULL, program = next.clCreateProgramWithSource(
                                context->desc.context, 1, &(const char *){source}, NULL, &error);
    if (!program)
        return error;
    error = next.clBuildProgram(program, 0, NULL, "-w", NULL, NULL);
    if (error != CL_SUCCESS || !atomic_compare_exchange_strong(&context->converter, &none, program))
        next.clReleaseProgram(program);
    if (error == CL_SUCCESS)
        return error;
    LAYER_LOG("the kernel that converts texels could not be built (%d)", error);
    return CL_OUT_OF_RESOURCES;
}

// Each launch has a kernel of its own, as only one thread may set a kernel's arguments.
cl_int prepare_conversion(struct context *context, struct texels from, struct texels to,
                          size_t count, struct launch *launch)
{
    *launch = (struct launch){NULL, (count + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE, GROUP_SIZE};
    if (count > UINT32_MAX)
        return CL_OUT_OF_RESOURCES;
    cl_int error = context->converter ? CL_SUCCESS : build(context);
    if (error == CL_SUCCESS)
        launch->kernel = next.clCreateKernel(context->converter, "convert", &error);

    const cl_int4 layouts[] = {describe(from.layout), describe(to.layout)};
    const cl_uint total = (cl_uint)count;
    const struct {
        size_t size;
        const void *value;
    } arguments[] = {
        {sizeof(cl_mem), &from.buffer},
        {sizeof(cl_mem), &to.buffer},
        {sizeof(cl_int4), &layouts[0]},
        {sizeof(cl_int4), &layouts[1]},
        {sizeof(cl_int), &ranges[to.layout.component].one},
        {sizeof total, &total},
    };
    for (cl_uint i = 0; i < COUNT(arguments) && error == CL_SUCCESS; i++)
        error = next.clSetKernelArg(launch->kernel, i, arguments[i].size, arguments[i].value);
    return error;
}
