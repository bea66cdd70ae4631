#include "inline/transfer.h"

#include "inline/image.h"

// What a program says of one side of a rectangular transfer.
struct rect {
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

static cl_int check_object(cl_command_queue queue, cl_mem mem, bool is_right_kind)
{
    if (!is_right_kind)
        return CL_INVALID_MEM_OBJECT;
    return mem->context == queue->context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int check_host_access(cl_mem mem, bool reads, bool writes)
{
    const cl_mem_flags flags = mem->flags;
    return (flags & CL_MEM_HOST_NO_ACCESS) || (reads && (flags & CL_MEM_HOST_WRITE_ONLY)) ||
                   (writes && (flags & CL_MEM_HOST_READ_ONLY))
               ? CL_INVALID_OPERATION
               : CL_SUCCESS;
}

cl_int buffer_place(cl_command_queue queue, cl_mem buffer, size_t offset, size_t size,
                    struct place *place, size_t box[3])
{
    CHECK(check_object(queue, buffer, is_buffer(buffer)));
    box[0] = size;
    box[1] = box[2] = 1;
    *place = (struct place){.mem = buffer, .rows = {offset, size, size}};
    return range_inside(offset, size, 0, buffer->size) ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int image_place(cl_command_queue queue, cl_mem image, const size_t *origin, const size_t *region,
                   struct place *place, size_t box[3])
{
    CHECK(check_object(queue, image, is_image(image)));
    if (!origin || !region)
        return CL_INVALID_VALUE;
    *place = (struct place){.mem = image};
    for (size_t i = 0; i < 3; i++) {
        if (region[i] == 0 || !range_inside(origin[i], region[i], 0, image->extent[i]))
            return CL_INVALID_VALUE;
        place->origin[i] = origin[i];
        box[i] = region[i];
    }
    box[0] *= image->texel;
    if (image->storage->shape.samples || image->format.image_channel_order == CL_DEPTH_STENCIL)
        return context_fail(image->context, CL_INVALID_OPERATION,
                            "only a kernel can use an image that has samples or stencil");
    return CL_SUCCESS;
}

static cl_int rect_rows(struct rect rect, const size_t *region, struct rows *rows, size_t box[3])
{
    if (!rect.origin || !region || !region[0] || !region[1] || !region[2])
        return CL_INVALID_VALUE;
    memcpy(box, region, 3 * sizeof *box);
    const size_t row = rect.row_pitch ? rect.row_pitch : box[0];
    size_t least;
    if (row < box[0] || __builtin_mul_overflow(row, box[1], &least) ||
        (rect.slice_pitch && (rect.slice_pitch < least || rect.slice_pitch % row)))
        return CL_INVALID_VALUE;
    *rows = (struct rows){0, row, rect.slice_pitch ? rect.slice_pitch : least};
    // The origin is the end of a box that reaches up to it.
    rows->offset =
        rows_end(*rows, (size_t[]){rect.origin[0], rect.origin[1] + 1, rect.origin[2] + 1});
    return rows_end(*rows, box) == SIZE_MAX ? CL_INVALID_VALUE : CL_SUCCESS;
}

static cl_int rect_place(cl_command_queue queue, cl_mem buffer, struct rect rect,
                         const size_t *region, struct place *place, size_t box[3])
{
    CHECK(check_object(queue, buffer, is_buffer(buffer)));
    place->mem = buffer;
    CHECK(rect_rows(rect, region, &place->rows, box));
    return rows_end(place->rows, box) <= buffer->size ? CL_SUCCESS : CL_INVALID_VALUE;
}

// The move is set up as a read, and is turned round for a write.
static cl_int with_host(cl_command_queue queue, cl_command_type type, struct move *move,
                        const void *host, cl_bool blocking, struct wait_list list)
{
    const bool writes = type == CL_COMMAND_WRITE_BUFFER || type == CL_COMMAND_WRITE_BUFFER_RECT ||
                        type == CL_COMMAND_WRITE_IMAGE;
    if (!host)
        return CL_INVALID_VALUE;
    CHECK(check_host_access(move->from.mem, !writes, writes));
    move->to.host = (uint8_t *)host;
    if (writes) {
        const struct place object = move->from;
        move->from = move->to;
        move->to = object;
    }
    return enqueue_move(queue, type, move, blocking, list);
}

static cl_int host_buffer(cl_command_queue queue, cl_command_type type, cl_mem buffer,
                          cl_bool blocking, size_t offset, size_t size, const void *host,
                          struct wait_list list)
{
    struct move move = {.to.rows = {0, size, size}};
    CHECK(queue_check(queue, list));
    CHECK(buffer_place(queue, buffer, offset, size, &move.from, move.box));
    return with_host(queue, type, &move, host, blocking, list);
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      size_t offset, size_t size, void *host, cl_uint count,
                                      const cl_event *events, cl_event *event)
{
    return host_buffer(queue, CL_COMMAND_READ_BUFFER, buffer, blocking, offset, size, host,
                       (struct wait_list){count, events, event});
}

static cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                       size_t offset, size_t size, const void *host, cl_uint count,
                                       const cl_event *events, cl_event *event)
{
    return host_buffer(queue, CL_COMMAND_WRITE_BUFFER, buffer, blocking, offset, size, host,
                       (struct wait_list){count, events, event});
}

static cl_int host_rect(cl_command_queue queue, cl_command_type type, cl_mem buffer,
                        cl_bool blocking, struct rect in_buffer, struct rect in_host,
                        const size_t *region, const void *host, struct wait_list list)
{
    struct move move = {0};
    CHECK(queue_check(queue, list));
    CHECK(rect_place(queue, buffer, in_buffer, region, &move.from, move.box));
    CHECK(rect_rows(in_host, region, &move.to.rows, move.box));
    return with_host(queue, type, &move, host, blocking, list);
}

static cl_int CL_API_CALL read_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                    const size_t *origin, const size_t *host_origin,
                                    const size_t *region, size_t row, size_t slice, size_t host_row,
                                    size_t host_slice, void *host, cl_uint count,
                                    const cl_event *events, cl_event *event)
{
    return host_rect(queue, CL_COMMAND_READ_BUFFER_RECT, buffer, blocking,
                     (struct rect){origin, row, slice},
                     (struct rect){host_origin, host_row, host_slice}, region, host,
                     (struct wait_list){count, events, event});
}

static cl_int CL_API_CALL write_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                     const size_t *origin, const size_t *host_origin,
                                     const size_t *region, size_t row, size_t slice,
                                     size_t host_row, size_t host_slice, const void *host,
                                     cl_uint count, const cl_event *events, cl_event *event)
{
    return host_rect(queue, CL_COMMAND_WRITE_BUFFER_RECT, buffer, blocking,
                     (struct rect){origin, row, slice},
                     (struct rect){host_origin, host_row, host_slice}, region, host,
                     (struct wait_list){count, events, event});
}

static cl_int host_image(cl_command_queue queue, cl_command_type type, cl_mem image,
                         cl_bool blocking, struct rect rect, const size_t *region, const void *host,
                         struct wait_list list)
{
    struct move move = {0};
    CHECK(queue_check(queue, list));
    CHECK(image_place(queue, image, rect.origin, region, &move.from, move.box));
    CHECK(image_host_rows(image, move.box, rect.row_pitch, rect.slice_pitch, &move.to.rows));
    return with_host(queue, type, &move, host, blocking, list);
}

static cl_int CL_API_CALL read_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                     const size_t *origin, const size_t *region, size_t row,
                                     size_t slice, void *host, cl_uint count,
                                     const cl_event *events, cl_event *event)
{
    return host_image(queue, CL_COMMAND_READ_IMAGE, image, blocking,
                      (struct rect){origin, row, slice}, region, host,
                      (struct wait_list){count, events, event});
}

static cl_int CL_API_CALL write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                      const size_t *origin, const size_t *region, size_t row,
                                      size_t slice, const void *host, cl_uint count,
                                      const cl_event *events, cl_event *event)
{
    return host_image(queue, CL_COMMAND_WRITE_IMAGE, image, blocking,
                      (struct rect){origin, row, slice}, region, host,
                      (struct wait_list){count, events, event});
}

static cl_int between_buffers(cl_command_queue queue, cl_command_type type, const struct move *move,
                              struct wait_list list)
{
    struct rows from = move->from.rows, to = move->to.rows;
    from.offset += move->from.mem->offset;
    to.offset += move->to.mem->offset;
    if (root_of(move->from.mem) == root_of(move->to.mem) && rows_overlap(from, to, move->box))
        return CL_MEM_COPY_OVERLAP;
    return enqueue_move(queue, type, move, false, list);
}

static cl_int CL_API_CALL copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                      size_t from_offset, size_t to_offset, size_t size,
                                      cl_uint count, const cl_event *events, cl_event *event)
{
    const struct wait_list list = {count, events, event};
    struct move move = {0};
    CHECK(queue_check(queue, list));
    CHECK(buffer_place(queue, from, from_offset, size, &move.from, move.box));
    CHECK(buffer_place(queue, to, to_offset, size, &move.to, move.box));
    return between_buffers(queue, CL_COMMAND_COPY_BUFFER, &move, list);
}

static cl_int CL_API_CALL copy_rect(cl_command_queue queue, cl_mem from, cl_mem to,
                                    const size_t *from_origin, const size_t *to_origin,
                                    const size_t *region, size_t from_row, size_t from_slice,
                                    size_t to_row, size_t to_slice, cl_uint count,
                                    const cl_event *events, cl_event *event)
{
    const struct wait_list list = {count, events, event};
    struct move move = {0};
    CHECK(queue_check(queue, list));
    CHECK(rect_place(queue, from, (struct rect){from_origin, from_row, from_slice}, region,
                     &move.from, move.box));
    CHECK(rect_place(queue, to, (struct rect){to_origin, to_row, to_slice}, region, &move.to,
                     move.box));
    if (from == to && move.from.rows.row_pitch != move.to.rows.row_pitch &&
        move.from.rows.slice_pitch != move.to.rows.slice_pitch)
        return CL_INVALID_VALUE;
    return between_buffers(queue, CL_COMMAND_COPY_BUFFER_RECT, &move, list);
}

static cl_int CL_API_CALL copy_image(cl_command_queue queue, cl_mem from, cl_mem to,
                                     const size_t *from_origin, const size_t *to_origin,
                                     const size_t *region, cl_uint count, const cl_event *events,
                                     cl_event *event)
{
    const struct wait_list list = {count, events, event};
    struct move move = {0};
    CHECK(queue_check(queue, list));
    CHECK(image_place(queue, from, from_origin, region, &move.from, move.box));
    CHECK(image_place(queue, to, to_origin, region, &move.to, move.box));
    if (memcmp(&from->format, &to->format, sizeof to->format) != 0)
        return CL_IMAGE_FORMAT_MISMATCH;
    bool overlap = from == to;
    for (size_t i = 0; i < 3; i++)
        overlap &=
            from_origin[i] < to_origin[i] + region[i] && to_origin[i] < from_origin[i] + region[i];
    return overlap ? CL_MEM_COPY_OVERLAP
                   : enqueue_move(queue, CL_COMMAND_COPY_IMAGE, &move, false, list);
}

// The buffer holds the box tightly.
static cl_int packed_place(cl_command_queue queue, cl_mem buffer, size_t offset,
                           struct place *place, const size_t box[3])
{
    CHECK(buffer_place(queue, buffer, offset, box_bytes(box), place, (size_t[3]){0}));
    place->rows = tight_rows(box);
    place->rows.offset = offset;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL image_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                          const size_t *origin, const size_t *region, size_t offset,
                                          cl_uint count, const cl_event *events, cl_event *event)
{
    const struct wait_list list = {count, events, event};
    struct move move = {0};
    CHECK(queue_check(queue, list));
    CHECK(image_place(queue, image, origin, region, &move.from, move.box));
    CHECK(packed_place(queue, buffer, offset, &move.to, move.box));
    return enqueue_move(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, &move, false, list);
}

static cl_int CL_API_CALL buffer_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                          size_t offset, const size_t *origin, const size_t *region,
                                          cl_uint count, const cl_event *events, cl_event *event)
{
    const struct wait_list list = {count, events, event};
    struct move move = {0};
    CHECK(queue_check(queue, list));
    CHECK(image_place(queue, image, origin, region, &move.to, move.box));
    CHECK(packed_place(queue, buffer, offset, &move.from, move.box));
    return enqueue_move(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, &move, false, list);
}

static cl_int CL_API_CALL fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                      size_t pattern_size, size_t offset, size_t size,
                                      cl_uint count, const cl_event *events, cl_event *event)
{
    const struct wait_list list = {count, events, event};
    struct move move = {.pattern_size = pattern_size};
    CHECK(queue_check(queue, list));
    CHECK(buffer_place(queue, buffer, offset, size, &move.to, move.box));
    if (!pattern || !pattern_size || MAX_PATTERN % pattern_size || offset % pattern_size ||
        size % pattern_size)
        return CL_INVALID_VALUE;
    memcpy(move.pattern, pattern, pattern_size);
    return enqueue_move(queue, CL_COMMAND_FILL_BUFFER, &move, false, list);
}

static cl_int CL_API_CALL fill_image(cl_command_queue queue, cl_mem image, const void *colour,
                                     const size_t *origin, const size_t *region, cl_uint count,
                                     const cl_event *events, cl_event *event)
{
    const struct wait_list list = {count, events, event};
    struct move move = {0};
    CHECK(queue_check(queue, list));
    CHECK(image_place(queue, image, origin, region, &move.to, move.box));
    if (!colour)
        return CL_INVALID_VALUE;
    image_texel(image, colour, move.pattern);
    move.pattern_size = image->texel;
    return enqueue_move(queue, CL_COMMAND_FILL_IMAGE, &move, false, list);
}

// There is one device, and the host has only copies.
static cl_int CL_API_CALL migrate(cl_command_queue queue, cl_uint object_count,
                                  const cl_mem *objects, cl_mem_migration_flags flags,
                                  cl_uint count, const cl_event *events, cl_event *event)
{
    const struct wait_list list = {count, events, event};
    const cl_ulong known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    CHECK(queue_check(queue, list));
    if (!object_count || !objects || (flags & ~known))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < object_count; i++)
        CHECK(check_object(queue, objects[i], is_a(objects[i], KIND_MEMORY)));
    return enqueue_marker(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, list);
}

void add_transfer_calls(cl_icd_dispatch *table)
{
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueReadBufferRect = read_rect;
    table->clEnqueueWriteBufferRect = write_rect;
    table->clEnqueueReadImage = read_image;
    table->clEnqueueWriteImage = write_image;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueCopyBufferRect = copy_rect;
    table->clEnqueueCopyImage = copy_image;
    table->clEnqueueCopyImageToBuffer = image_to_buffer;
    table->clEnqueueCopyBufferToImage = buffer_to_image;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueFillImage = fill_image;
    table->clEnqueueMigrateMemObjects = migrate;
}
