#include "inline/map.h"

#include "inline/image.h"
#include "inline/transfer.h"
#include "inline/worker.h"

#include <stdlib.h>

enum {
    ALIGNMENT = 128, // of long16, and room for a struct mapping
};

static_assert(sizeof(struct mapping) <= ALIGNMENT, "the bytes follow the mapping");

static struct mapping *mapping_new(const struct place *place, const size_t box[3])
{
    cl_mem mem = place->mem;
    const size_t bytes = mem->host ? 0 : round_up(box_bytes(box), ALIGNMENT);
    struct mapping *mapping = aligned_alloc(ALIGNMENT, ALIGNMENT + bytes);
    if (!mapping)
        return NULL;
    *mapping = (struct mapping){.pointer = (uint8_t *)mapping + ALIGNMENT, .rows = tight_rows(box)};
    memcpy(mapping->origin, place->origin, sizeof mapping->origin);
    memcpy(mapping->box, box, sizeof mapping->box);
    if (is_buffer(mem))
        mapping->origin[0] = place->rows.offset;
    if (mem->host && is_buffer(mem)) {
        mapping->pointer = mem->host + place->rows.offset;
    } else if (mem->host) {
        mapping->rows = mem->host_rows;
        mapping->pointer = mem->host +
                           row_offset(mem->host_rows, place->origin[1], place->origin[2]) +
                           place->origin[0] * mem->texel;
    }
    return mapping;
}

// Of those at one address, the newest.
static struct mapping *take_mapping(cl_mem mem, const void *pointer)
{
    context_lock(mem->context);
    struct mapping **link = &mem->mappings;
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    struct mapping *mapping = *link;
    if (mapping)
        *link = mapping->next;
    context_unlock(mem->context);
    return mapping;
}

static cl_int map(cl_command_queue queue, cl_command_type type, struct move *move,
                  cl_map_flags flags, cl_bool blocking, struct wait_list list)
{
    cl_mem mem = move->from.mem;
    const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
    if (box_bytes(move->box) == 0 ||
        (!discards && (flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE))))
        return CL_INVALID_VALUE;
    CHECK(check_host_access(mem, flags & CL_MAP_READ, flags & ~(cl_map_flags)CL_MAP_READ));
    struct mapping *mapping = mapping_new(&move->from, move->box);
    if (!mapping)
        return CL_OUT_OF_HOST_MEMORY;
    mapping->writes = flags != CL_MAP_READ;
    move->to = (struct place){.host = mapping->pointer, .rows = mapping->rows};
    if (discards)
        move->box[0] = 0;
    const cl_int error = enqueue_move(queue, type, move, blocking, list);
    if (error != CL_SUCCESS) {
        free(mapping);
        return error;
    }
    context_lock(mem->context);
    mapping->next = mem->mappings;
    mem->mappings = mapping;
    context_unlock(mem->context);
    return CL_SUCCESS;
}

static void *CL_API_CALL map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                    cl_map_flags flags, size_t offset, size_t size, cl_uint count,
                                    const cl_event *events, cl_event *event, cl_int *error_ret)
{
    const struct wait_list list = {count, events, event};
    struct move move = {0};
    cl_int error = queue_check(queue, list);
    if (error == CL_SUCCESS)
        error = buffer_place(queue, buffer, offset, size, &move.from, move.box);
    if (error == CL_SUCCESS)
        error = map(queue, CL_COMMAND_MAP_BUFFER, &move, flags, blocking, list);
    return created(error ? NULL : move.to.host, error, error_ret);
}

static void *CL_API_CALL map_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                   cl_map_flags flags, const size_t *origin, const size_t *region,
                                   size_t *row_pitch, size_t *slice_pitch, cl_uint count,
                                   const cl_event *events, cl_event *event, cl_int *error_ret)
{
    const struct wait_list list = {count, events, event};
    struct move move = {0};
    cl_int error = queue_check(queue, list);
    if (error == CL_SUCCESS)
        error = image_place(queue, image, origin, region, &move.from, move.box);
    if (error != CL_SUCCESS)
        return created(NULL, error, error_ret);
    if (!row_pitch || (!slice_pitch && image_slice_pitch(image, image->host_rows)))
        return created(NULL, CL_INVALID_VALUE, error_ret);
    error = map(queue, CL_COMMAND_MAP_IMAGE, &move, flags, blocking, list);
    *row_pitch = move.to.rows.row_pitch;
    if (slice_pitch)
        *slice_pitch = image_slice_pitch(image, move.to.rows);
    return created(error ? NULL : move.to.host, error, error_ret);
}

static cl_int CL_API_CALL unmap(cl_command_queue queue, cl_mem mem, void *pointer, cl_uint count,
                                const cl_event *events, cl_event *event)
{
    const struct wait_list list = {count, events, event};
    CHECK(queue_check(queue, list));
    if (!is_a(mem, KIND_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    if (mem->context != queue->context)
        return CL_INVALID_CONTEXT;
    CHECK(check_thread(mem->context));
    struct mapping *mapping = take_mapping(mem, pointer);
    if (!mapping)
        return CL_INVALID_VALUE;

    struct move move = {
        .from = {.host = pointer, .rows = mapping->rows}, .to.mem = mem, .memory = mapping};
    if (mapping->writes)
        memcpy(move.box, mapping->box, sizeof move.box);
    if (is_buffer(mem))
        move.to.rows = (struct rows){mapping->origin[0], move.box[0], move.box[0]};
    else
        memcpy(move.to.origin, mapping->origin, sizeof move.to.origin);
    return enqueue_move(queue, CL_COMMAND_UNMAP_MEM_OBJECT, &move, false, list);
}

void add_map_calls(cl_icd_dispatch *table)
{
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueMapImage = map_image;
    table->clEnqueueUnmapMemObject = unmap;
}
