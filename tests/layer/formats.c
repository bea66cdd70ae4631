// An image has the specification's format in every query, transfer and map, whatever the device
// has.
#include "fixture.h"

#include <string.h>

enum {
    WIDTH = 8,
    ROWS = 5,
    LAYERS = 3,
    ROOM = 2 * WIDTH * ROWS * LAYERS * 16,
    UNTOUCHED = 0xA5,
};

// clang-format off
#define FAMILY(suffix, integer, type, cl_type, size) \
    {GL_R##suffix, GL_RED##integer, type, {CL_R, cl_type}, size, 1}, \
    {GL_RG##suffix, GL_RG##integer, type, {CL_RG, cl_type}, size, 2}, \
    {GL_RGBA##suffix, GL_RGBA##integer, type, {CL_RGBA, cl_type}, size, 4}
// clang-format on

static const struct format {
    GLenum internal, channels, type;
    cl_image_format cl;
    size_t channel_size, channel_count;
} formats[] = {
    FAMILY(8, , GL_UNSIGNED_BYTE, CL_UNORM_INT8, 1),
    FAMILY(16, , GL_UNSIGNED_SHORT, CL_UNORM_INT16, 2),
    FAMILY(8_SNORM, , GL_BYTE, CL_SNORM_INT8, 1),
    FAMILY(16_SNORM, , GL_SHORT, CL_SNORM_INT16, 2),
    FAMILY(16F, , GL_HALF_FLOAT, CL_HALF_FLOAT, 2),
    FAMILY(32F, , GL_FLOAT, CL_FLOAT, 4),
    FAMILY(8I, _INTEGER, GL_BYTE, CL_SIGNED_INT8, 1),
    FAMILY(16I, _INTEGER, GL_SHORT, CL_SIGNED_INT16, 2),
    FAMILY(32I, _INTEGER, GL_INT, CL_SIGNED_INT32, 4),
    FAMILY(8UI, _INTEGER, GL_UNSIGNED_BYTE, CL_UNSIGNED_INT8, 1),
    FAMILY(16UI, _INTEGER, GL_UNSIGNED_SHORT, CL_UNSIGNED_INT16, 2),
    FAMILY(32UI, _INTEGER, GL_UNSIGNED_INT, CL_UNSIGNED_INT32, 4),
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_sRGBA, CL_UNORM_INT8}, 1, 4},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, {CL_DEPTH, CL_UNORM_INT16}, 2, 1},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, {CL_DEPTH, CL_FLOAT}, 4, 1},
};

static const size_t zero[3] = {0};

// The image under test, and the packed texels that it should have.
static struct {
    const struct format *format;
    GLenum target;
    GLuint name;
    cl_mem mem;
    size_t texel, size[3], bytes;
    size_t origin[3], part[3], part_bytes; // a region that touches no first row, column or layer
    uint8_t expected[ROOM];
} image;

// Values that a wider format keeps too: no NaN or tiny float, no depth outside 0 to 1, and not the
// second code for -1.
static void make_up(uint8_t *bytes, size_t size)
{
    static uint32_t seed = 1;
    const size_t step = image.format->channel_size;
    const cl_channel_type type = image.format->cl.image_channel_data_type;
    for (size_t i = 0; i + step <= size; i += step) {
        seed = seed * 1664525 + 1013904223;
        uint32_t value = seed >> (32 - 8 * step);
        if (type == CL_FLOAT)
            value = (value & 0x00FFFFFF) | 0x3E000000;
        if (type == CL_HALF_FLOAT)
            value = (value & 0xBFFF) | 0x0400;
        if (value == 1U << (8 * step - 1))
            value++;
        memcpy(bytes + i, &value, step);
    }
}

static void open_image(GLenum internal, GLenum target)
{
    const struct format *format = formats;
    while (format->internal != internal)
        format++;
    const bool line = target == GL_TEXTURE_1D || target == GL_TEXTURE_BUFFER;
    const bool solid = target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY;
    const size_t size[3] = {WIDTH, line ? 1 : ROWS, solid ? LAYERS : 1};
    image.format = format;
    image.target = target;
    image.bytes = image.part_bytes = image.texel = format->channel_size * format->channel_count;
    for (size_t i = 0; i < 3; i++) {
        image.bytes *= image.size[i] = size[i];
        image.origin[i] = size[i] > 1;
        image.part_bytes *= image.part[i] = size[i] > 3 ? size[i] - 2 : size[i] - image.origin[i];
    }
    make_up(image.expected, image.bytes);

    GLuint buffer;
    glGenTextures(1, &image.name);
    glBindTexture(target, image.name);
    if (target == GL_TEXTURE_BUFFER) {
        glGenBuffers(1, &buffer);
        glBindBuffer(target, buffer);
        glBufferData(target, (GLsizeiptr)image.bytes, image.expected, GL_STATIC_DRAW);
        glTexBuffer(target, internal, buffer);
    } else if (line) {
        glTexImage1D(target, 0, (GLint)internal, WIDTH, 0, format->channels, format->type,
                     image.expected);
    } else if (solid) {
        glTexImage3D(target, 0, (GLint)internal, WIDTH, ROWS, LAYERS, 0, format->channels,
                     format->type, image.expected);
    } else {
        glTexImage2D(target, 0, (GLint)internal, WIDTH, ROWS, 0, format->channels, format->type,
                     image.expected);
    }
    cl_int error;
    image.mem = clCreateFromGLTexture(fx.context, CL_MEM_READ_WRITE, target, 0, image.name, &error);
    CL(error);
    acquire(image.mem);
}

static void close_image(void)
{
    uint8_t seen[ROOM];
    release(image.mem);
    if (image.target == GL_TEXTURE_BUFFER)
        glGetBufferSubData(image.target, 0, (GLsizeiptr)image.bytes, seen);
    else
        glGetTexImage(image.target, 0, image.format->channels, image.format->type, seen);
    assert_memory_equal(seen, image.expected, image.bytes);
    CL(clReleaseMemObject(image.mem));
    glDeleteTextures(1, &image.name);
}

// Does to `expected` what a write of the part does, or to `host` what a read does. Pitches of 0
// mean packed.
static void model(uint8_t *host, size_t row, size_t slice, bool write)
{
    const size_t length = image.part[0] * image.texel, *at = image.origin;
    row = image.target == GL_TEXTURE_1D_ARRAY && slice ? slice : row ? row : length;
    slice = slice ? slice : row * image.part[1];
    for (size_t z = 0; z < image.part[2]; z++) {
        for (size_t y = 0; y < image.part[1]; y++) {
            const size_t first = ((at[2] + z) * image.size[1] + at[1] + y) * WIDTH + at[0];
            uint8_t *texels = image.expected + first * image.texel;
            uint8_t *line = host + z * slice + y * row;
            memcpy(write ? texels : line, write ? line : texels, length);
        }
    }
}

// Nothing but the part's texels may be written.
static void assert_part(const uint8_t *seen, size_t row, size_t slice)
{
    uint8_t wanted[ROOM];
    memset(wanted, UNTOUCHED, ROOM);
    model(wanted, row, slice, false);
    assert_memory_equal(seen, wanted, ROOM);
}

static void assert_image_has_it(cl_mem mem)
{
    uint8_t seen[ROOM];
    memset(seen, UNTOUCHED, ROOM);
    CL(clEnqueueReadImage(fx.queue, mem, CL_TRUE, zero, image.size, 0, 0, seen, 0, NULL, NULL));
    assert_memory_equal(seen, image.expected, image.bytes);
    assert_int_equal(seen[image.bytes], UNTOUCHED);
}

static size_t image_size(cl_image_info name)
{
    size_t value;
    CL(clGetImageInfo(image.mem, name, sizeof value, &value, NULL));
    return value;
}

static bool has_slices(void)
{
    return image.size[2] > 1 || image.target == GL_TEXTURE_1D_ARRAY;
}

static bool is_widened(void)
{
    size_t size;
    CL(driver()->clGetImageInfo(image.mem, CL_IMAGE_ELEMENT_SIZE, sizeof size, &size, NULL));
    return size > image.texel;
}

static void check_queries(void)
{
    cl_image_format format;
    CL(clGetImageInfo(image.mem, CL_IMAGE_FORMAT, sizeof format, &format, NULL));
    assert_memory_equal(&format, &image.format->cl, sizeof format);
    assert_int_equal(image_size(CL_IMAGE_ELEMENT_SIZE), image.texel);
    CL(driver()->clGetImageInfo(image.mem, CL_IMAGE_FORMAT, sizeof format, &format, NULL));
    if (memcmp(&format, &image.format->cl, sizeof format) == 0)
        return; // the rest is the driver's, which may pad
    assert_int_equal(image_size(CL_IMAGE_ROW_PITCH), WIDTH * image.texel);
    assert_int_equal(mem_uint(image.mem, CL_MEM_SIZE), image.bytes);
    const size_t slices = image.target == GL_TEXTURE_1D_ARRAY ? ROWS : LAYERS;
    assert_int_equal(image_size(CL_IMAGE_SLICE_PITCH), has_slices() ? image.bytes / slices : 0);
}

static void check_host_transfers(size_t row, size_t slice)
{
    uint8_t host[ROOM];
    make_up(host, ROOM);
    model(host, row, slice, true);
    CL(clEnqueueWriteImage(fx.queue, image.mem, CL_TRUE, image.origin, image.part, row, slice, host,
                           0, NULL, NULL));
    assert_image_has_it(image.mem);
    memset(host, UNTOUCHED, ROOM);
    CL(clEnqueueReadImage(fx.queue, image.mem, CL_TRUE, image.origin, image.part, row, slice, host,
                          0, NULL, NULL));
    assert_part(host, row, slice);
}

// The buffer has just the size that the part needs.
static void check_buffer_copies(void)
{
    uint8_t host[ROOM];
    const size_t offset = image.texel, size = offset + image.part_bytes;
    make_up(host, ROOM);
    cl_mem buffer = clCreateBuffer(fx.context, CL_MEM_COPY_HOST_PTR, size, host, NULL);
    model(host + offset, 0, 0, true);
    CL(clEnqueueCopyBufferToImage(fx.queue, buffer, image.mem, offset, image.origin, image.part, 0,
                                  NULL, NULL));
    assert_image_has_it(image.mem);
    CL(clEnqueueCopyImageToBuffer(fx.queue, image.mem, buffer, image.origin, image.part, 0, 0, NULL,
                                  NULL));
    memset(host, UNTOUCHED, ROOM);
    CL(clEnqueueReadBuffer(fx.queue, buffer, CL_TRUE, 0, image.part_bytes, host, 0, NULL, NULL));
    assert_part(host, 0, 0);
    CL(clReleaseMemObject(buffer));
}

static void check_map(cl_map_flags flags)
{
    uint8_t before[ROOM];
    size_t row, slice;
    cl_int error;
    uint8_t *map = clEnqueueMapImage(fx.queue, image.mem, CL_TRUE, flags, image.origin, image.part,
                                     &row, &slice, 0, NULL, NULL, &error);
    CL(error);
    if (is_widened())
        assert_int_equal(mem_uint(image.mem, CL_MEM_MAP_COUNT), 1);
    memcpy(before, image.expected, ROOM);
    if (flags & CL_MAP_READ)
        model(map, row, slice, true);
    assert_memory_equal(before, image.expected, ROOM);
    if (flags != CL_MAP_READ) {
        make_up(before, ROOM);
        model(before, 0, 0, true);
        model(map, row, slice, false);
    }
    CL(clEnqueueUnmapMemObject(fx.queue, image.mem, map, 0, NULL, NULL));
    assert_image_has_it(image.mem);
}

// To an image that the program makes in the format that it was told, and back to another place.
static void check_image_copies(void)
{
    uint8_t host[ROOM];
    const size_t row = (WIDTH + 1) * image.texel;
    make_up(host, ROOM);
    cl_int error;
    cl_mem twin = clCreateImage2D(fx.context, CL_MEM_COPY_HOST_PTR, &image.format->cl, WIDTH, ROWS,
                                  row, host, &error);
    CL(error);
    CL(clEnqueueCopyImage(fx.queue, twin, image.mem, zero, image.origin, image.part, 0, NULL,
                          NULL));
    model(host, row, 0, true);
    assert_image_has_it(image.mem);
    CL(clEnqueueCopyImage(fx.queue, image.mem, twin, zero, zero, image.size, 0, NULL, NULL));
    assert_image_has_it(twin);
    CL(clReleaseMemObject(twin));
}

static void check_fill(GLenum internal, const void *colour, const void *texel)
{
    uint8_t host[ROOM];
    open_image(internal, GL_TEXTURE_2D);
    for (size_t i = 0; i < image.part_bytes; i += image.texel)
        memcpy(host + i, texel, image.texel);
    model(host, 0, 0, true);
    CL(clEnqueueFillImage(fx.queue, image.mem, colour, image.origin, image.part, 0, NULL, NULL));
    assert_image_has_it(image.mem);
    close_image();
}

static void a_fill_is_converted_to_the_format(void)
{
    check_fill(GL_RG8, (float[4]){0.2F, 2, 0.5F, 0.5F}, (uint8_t[]){51, 255});
    check_fill(GL_RG8_SNORM, (float[4]){-1, 0.2F}, (int8_t[]){-127, 25});
    check_fill(GL_R16F, (float[4]){-2}, (uint16_t[]){0xC000});
    check_fill(GL_RG8I, (cl_int[4]){-100, 100}, (int8_t[]){-100, 100});
    check_fill(GL_RG32UI, (cl_uint[4]){0xFFFFFF00, 7, 8, 9}, (uint32_t[]){0xFFFFFF00, 7});
    check_fill(GL_SRGB8_ALPHA8, (float[4]){0.2F, 0, 1, 0.2F}, (uint8_t[]){124, 0, 255, 51});
    check_fill(GL_DEPTH_COMPONENT32F, &(float){0.25F}, &(float){0.25F});
}

static void every_format_is_the_specifications(void **state)
{
    (void)state;
    require_layer();
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        open_image(formats[i].internal, GL_TEXTURE_2D);
        check_queries();
        assert_image_has_it(image.mem);
        check_host_transfers((WIDTH + 3) * image.texel, 0);
        check_buffer_copies();
        check_map(CL_MAP_READ | CL_MAP_WRITE);
        check_image_copies();
        close_image();
    }
    a_fill_is_converted_to_the_format();
}

// The last slices are no whole number of rows apart.
static void check_target(GLenum target)
{
    open_image(target == GL_TEXTURE_BUFFER ? GL_RG8 : GL_RG8_SNORM, target);
    const size_t row = (WIDTH + 1) * image.texel;
    const size_t slice = has_slices() ? row * (image.size[2] > 1 ? ROWS : 1) : 0;
    check_queries();
    check_host_transfers(0, 0);
    check_host_transfers(row, 0);
    check_host_transfers(row, slice);
    check_host_transfers(row, slice ? slice + image.texel : 0);
    check_buffer_copies();
    check_map(CL_MAP_READ);
    check_map(CL_MAP_WRITE);
    check_map(CL_MAP_WRITE_INVALIDATE_REGION);
    close_image();
}

static void every_target_takes_regions_and_pitches(void)
{
    static const GLenum targets[] = {GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY, GL_TEXTURE_2D_ARRAY,
                                     GL_TEXTURE_3D, GL_TEXTURE_BUFFER};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        check_target(targets[i]);
}

// What GL lacks reads as 0, and as 1 in w.
static void a_kernel_sees_what_the_host_wrote(void)
{
    open_image(GL_RG8_SNORM, GL_TEXTURE_2D);
    const char *source = "kernel void look(read_only image2d_t image, global float4 *out)"
                         "{ *out = read_imagef(image, (int2)(0, 0)); }";
    cl_program program = clCreateProgramWithSource(fx.context, 1, &source, NULL, NULL);
    CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    fx.kernel = clCreateKernel(program, "look", NULL);
    float seen[4];
    cl_mem out = clCreateBuffer(fx.context, CL_MEM_READ_WRITE, sizeof seen, NULL, NULL);
    CL(clSetKernelArg(fx.kernel, 0, sizeof image.mem, &image.mem));
    CL(clSetKernelArg(fx.kernel, 1, sizeof out, &out));
    memcpy(image.expected, (int8_t[]){-127, 127}, 2);
    CL(clEnqueueWriteImage(fx.queue, image.mem, CL_FALSE, zero, (size_t[]){1, 1, 1}, 0, 0,
                           image.expected, 0, NULL, NULL));
    CL(clEnqueueTask(fx.queue, fx.kernel, 0, NULL, NULL));
    CL(clEnqueueReadBuffer(fx.queue, out, CL_TRUE, 0, sizeof seen, seen, 0, NULL, NULL));
    assert_memory_equal(seen, ((float[]){-1, 1, 0, 1}), sizeof seen);
    CL(clReleaseMemObject(out));
    CL(clReleaseProgram(program));
    close_image();
}

static void assert_ends_as(cl_event event, cl_command_type type)
{
    assert_int_equal(event_int(event, CL_EVENT_COMMAND_TYPE), type);
    CL(clWaitForEvents(1, &event));
    CL(clReleaseEvent(event));
}

// Only the events order them, and the host's texels are there only when the first is let go.
static void transfers_wait_for_their_lists(void)
{
    open_image(GL_RG8_SNORM, GL_TEXTURE_2D);
    cl_command_queue queue =
        clCreateCommandQueue(fx.context, fx.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!queue)
        queue = clCreateCommandQueue(fx.context, fx.device, 0, NULL);
    CL(clFinish(fx.queue));
    uint8_t source[ROOM] = {0}, seen[ROOM];
    memset(seen, UNTOUCHED, ROOM);
    cl_mem buffer = clCreateBuffer(fx.context, CL_MEM_READ_WRITE, ROOM, NULL, NULL);
    const size_t *origin = image.origin, *part = image.part;
    size_t row;
    cl_event held = clCreateUserEvent(fx.context, NULL), wrote, out, in, read, mapped, unmapped;
    CL(clEnqueueWriteImage(queue, image.mem, CL_FALSE, zero, part, 0, 0, source, 1, &held, &wrote));
    CL(clEnqueueCopyImageToBuffer(queue, image.mem, buffer, zero, part, 0, 1, &wrote, &out));
    CL(clEnqueueCopyBufferToImage(queue, buffer, image.mem, 0, origin, part, 1, &out, &in));
    CL(clEnqueueReadImage(queue, image.mem, CL_FALSE, origin, part, 0, 0, seen, 1, &in, &read));
    uint8_t *map = clEnqueueMapImage(queue, image.mem, CL_FALSE, CL_MAP_READ, origin, part, &row,
                                     NULL, 1, &in, &mapped, NULL);
    assert_true(event_int(read, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE);

    make_up(source, ROOM);
    memset(image.origin, 0, sizeof image.origin);
    model(source, 0, 0, true);
    image.origin[0] = image.origin[1] = 1;
    model(source, 0, 0, true);
    CL(clSetUserEventStatus(held, CL_COMPLETE));
    assert_ends_as(read, CL_COMMAND_READ_IMAGE);
    assert_part(seen, 0, 0);
    assert_ends_as(mapped, CL_COMMAND_MAP_IMAGE);
    assert_memory_equal(map, source, part[0] * image.texel);
    CL(clEnqueueUnmapMemObject(queue, image.mem, map, 0, NULL, &unmapped));
    assert_ends_as(unmapped, CL_COMMAND_UNMAP_MEM_OBJECT);
    assert_ends_as(wrote, CL_COMMAND_WRITE_IMAGE);
    assert_ends_as(out, CL_COMMAND_COPY_IMAGE_TO_BUFFER);
    assert_ends_as(in, CL_COMMAND_COPY_BUFFER_TO_IMAGE);
    assert_ends_as(held, CL_COMMAND_USER);
    CL(clReleaseMemObject(buffer));
    CL(clReleaseCommandQueue(queue));
    close_image();
}

static void a_release_behind_a_held_transfer_does_not_hang(void)
{
    open_image(GL_RG8_SNORM, GL_TEXTURE_2D);
    cl_event held = clCreateUserEvent(fx.context, NULL);
    make_up(image.expected, image.bytes);
    CL(clEnqueueWriteImage(fx.queue, image.mem, CL_FALSE, zero, image.size, 0, 0, image.expected, 1,
                           &held, NULL));
    release(image.mem);
    CL(clSetUserEventStatus(held, CL_COMPLETE));
    CL(clFinish(fx.queue));
    CL(clReleaseEvent(held));
    close_image();
}

static void bad_transfers_are_refused(void)
{
    open_image(GL_RG8_SNORM, GL_TEXTURE_2D);
    cl_command_queue queue = fx.queue;
    uint8_t host[ROOM] = {0};
    const size_t *all = image.size;
    cl_image_format wide;
    CL(driver()->clGetImageInfo(image.mem, CL_IMAGE_FORMAT, sizeof wide, &wide, NULL));
    if (is_inline())
        wide.image_channel_order = CL_RGBA;
    cl_mem other = clCreateImage2D(fx.context, 0, &wide, WIDTH, ROWS, 0, NULL, NULL);
    cl_mem small = clCreateBuffer(fx.context, 0, image.bytes - 1, NULL, NULL);
    const cl_int invalid[] = {
        clEnqueueWriteImage(queue, image.mem, CL_TRUE, image.origin, all, 0, 0, host, 0, NULL,
                            NULL),
        clEnqueueWriteImage(queue, image.mem, CL_TRUE, zero, zero, 0, 0, host, 0, NULL, NULL),
        clEnqueueWriteImage(queue, image.mem, CL_TRUE, zero, all, 1, 0, host, 0, NULL, NULL),
        clEnqueueReadImage(queue, image.mem, CL_TRUE, NULL, all, 0, 0, host, 0, NULL, NULL),
        clEnqueueReadImage(queue, image.mem, CL_TRUE, zero, all, 0, 0, NULL, 0, NULL, NULL),
        clEnqueueCopyBufferToImage(queue, small, image.mem, 0, zero, all, 0, NULL, NULL),
        clEnqueueCopyImageToBuffer(queue, image.mem, small, zero, all, 0, 0, NULL, NULL),
        clEnqueueUnmapMemObject(queue, image.mem, host, 0, NULL, NULL),
    };
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        assert_int_equal(invalid[i], CL_INVALID_VALUE);
    assert_int_equal(
        clEnqueueReadImage(queue, image.mem, CL_TRUE, zero, all, 0, 0, host, 1, NULL, NULL),
        CL_INVALID_EVENT_WAIT_LIST);
    assert_int_equal(clEnqueueCopyImage(queue, other, image.mem, zero, zero, all, 0, NULL, NULL),
                     CL_IMAGE_FORMAT_MISMATCH);
    assert_refused(clEnqueueMapImage(queue, image.mem, CL_TRUE, CL_MAP_READ, zero, all, NULL, NULL,
                                     0, NULL, NULL, &error),
                   CL_INVALID_VALUE);
    CL(clReleaseMemObject(small));
    CL(clReleaseMemObject(other));
    close_image();
}

// All in one context, as a GPU takes a second to make one.
static void a_format_that_the_device_lacks_takes_every_command(void **state)
{
    (void)state;
    require_layer();
    open_image(GL_RG8_SNORM, GL_TEXTURE_2D);
    const bool lacked = is_widened() || is_inline(); // whose commands are all clgl's own
    close_image();
    if (!lacked)
        skip();
    every_target_takes_regions_and_pitches();
    a_kernel_sees_what_the_host_wrote();
    transfers_wait_for_their_lists();
    a_release_behind_a_held_transfer_does_not_hang();
    bad_transfers_are_refused();
}

TOPIC(formats, TEST(every_format_is_the_specifications),
      TEST(a_format_that_the_device_lacks_takes_every_command))
