// Commands that move bytes.
#include "cl.h"

#include <string.h>

// One end of a transfer: a cl_mem at a byte offset, or host memory.
struct end {
    cl_mem mem;
    size_t offset;
    const void *host;
};

static struct span touch_end(const struct enqueue *enqueue, struct end end, size_t size,
                             enum touch touch)
{
    if (!end.host)
        return mem_touch(enqueue, end.mem, end.offset, size, touch);
    count_host_bytes(size);
    order_touch(&enqueue->command, span_of(end.host, size), touch, USE_MAPPED);
    return span_of(end.host, size);
}

static cl_int transfer(struct enqueue enqueue, const char *name, struct end to, struct end from,
                       size_t size, cl_bool blocking)
{
    cl_int error = enqueue_begin(&enqueue, name);
    if (error || !require(size, "moves no bytes"))
        return error ? error : CL_INVALID_VALUE;
    enqueue_submit(&enqueue);
    struct span source = touch_end(&enqueue, from, size, TOUCH_READ);
    struct span target = touch_end(&enqueue, to, size, TOUCH_WRITE);
    if (source.size && target.size)
        memmove(target.bytes, source.bytes, size);
    return enqueue_end(&enqueue, blocking);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem mem, cl_bool blocking, size_t offset,
                           size_t size, void *host, ENQUEUE_PARAMETERS)
{
    return transfer(ENQUEUE(CL_COMMAND_READ_BUFFER), __func__, (struct end){.host = host},
                    (struct end){mem, offset, NULL}, size, blocking);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem mem, cl_bool blocking, size_t offset,
                            size_t size, const void *host, ENQUEUE_PARAMETERS)
{
    return transfer(ENQUEUE(CL_COMMAND_WRITE_BUFFER), __func__, (struct end){mem, offset, NULL},
                    (struct end){.host = host}, size, blocking);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, ENQUEUE_PARAMETERS)
{
    return transfer(ENQUEUE(CL_COMMAND_COPY_BUFFER), __func__, (struct end){to, to_offset, NULL},
                    (struct end){from, from_offset, NULL}, size, CL_FALSE);
}

// The bytes in a region, which must be whole rows from the start with no padding between them.
static size_t region_size(cl_mem image, const size_t *origin, const size_t *region,
                          size_t row_pitch, size_t slice_pitch)
{
    size_t row = region[0] * image->texel_size;
    bool plain = !origin[0] && !origin[1] && !origin[2] && region[0] == image->extent[0] &&
                 (region[2] == 1 || region[1] == image->extent[1]) &&
                 (!row_pitch || row_pitch == row) &&
                 (!slice_pitch || slice_pitch == row * region[1]);
    return require(plain, "the test driver lacks partial and padded image transfers")
               ? row * region[1] * region[2]
               : 0;
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *host, ENQUEUE_PARAMETERS)
{
    return transfer(ENQUEUE(CL_COMMAND_READ_IMAGE), __func__, (struct end){.host = host},
                    (struct end){.mem = image},
                    region_size(image, origin, region, row_pitch, slice_pitch), blocking);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                           const size_t *origin, const size_t *region, size_t row_pitch,
                           size_t slice_pitch, const void *host, ENQUEUE_PARAMETERS)
{
    return transfer(ENQUEUE(CL_COMMAND_WRITE_IMAGE), __func__, (struct end){.mem = image},
                    (struct end){.host = host},
                    region_size(image, origin, region, row_pitch, slice_pitch), blocking);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                  size_t offset, const size_t *origin, const size_t *region,
                                  ENQUEUE_PARAMETERS)
{
    return transfer(ENQUEUE(CL_COMMAND_COPY_BUFFER_TO_IMAGE), __func__, (struct end){.mem = image},
                    (struct end){buffer, offset, NULL}, region_size(image, origin, region, 0, 0),
                    CL_FALSE);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                  const size_t *origin, const size_t *region, size_t offset,
                                  ENQUEUE_PARAMETERS)
{
    return transfer(ENQUEUE(CL_COMMAND_COPY_IMAGE_TO_BUFFER), __func__,
                    (struct end){buffer, offset, NULL}, (struct end){.mem = image},
                    region_size(image, origin, region, 0, 0), CL_FALSE);
}

static cl_int fill(struct enqueue enqueue, const char *name, struct end to, size_t size,
                   const uint8_t *pattern, size_t pattern_size)
{
    cl_int error = enqueue_begin(&enqueue, name);
    if (error || !require((to.offset | size) % pattern_size == 0, "is misaligned"))
        return error ? error : CL_INVALID_VALUE;
    enqueue_submit(&enqueue);
    struct span span = touch_end(&enqueue, to, size, TOUCH_WRITE);
    for (size_t i = 0; i < span.size; i++)
        span.bytes[i] = pattern[i % pattern_size];
    return enqueue_end(&enqueue, CL_FALSE);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem mem, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, ENQUEUE_PARAMETERS)
{
    return fill(ENQUEUE(CL_COMMAND_FILL_BUFFER), __func__, (struct end){mem, offset, NULL}, size,
                pattern, pattern_size);
}

// The colour is not converted: every byte gets its first.
cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour,
                          const size_t *origin, const size_t *region, ENQUEUE_PARAMETERS)
{
    return fill(ENQUEUE(CL_COMMAND_FILL_IMAGE), __func__, (struct end){.mem = image},
                region_size(image, origin, region, 0, 0), colour, 1);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem mem, cl_bool blocking, cl_map_flags flags,
                         size_t offset, size_t size, ENQUEUE_PARAMETERS, cl_int *error)
{
    struct enqueue enqueue = ENQUEUE(CL_COMMAND_MAP_BUFFER);
    cl_int code = enqueue_begin(&enqueue, __func__);
    if (code ||
        !require(size && mem->map_count < (int)COUNT(mem->maps), "maps too much or nothing"))
        return created(NULL, code ? code : CL_MAP_FAILURE, error);
    enqueue_submit(&enqueue);
    struct span span =
        mem_touch(&enqueue, mem, offset, size, flags == CL_MAP_READ ? TOUCH_READ : TOUCH_WRITE);
    uint8_t *pointer = mem->host ? mem->host + offset : span.bytes;
    if (pointer != span.bytes && !(flags & CL_MAP_WRITE_INVALIDATE_REGION)) {
        touch_end(&enqueue, (struct end){.host = pointer}, span.size, TOUCH_WRITE);
        memmove(pointer, span.bytes, span.size);
    }
    mem->maps[mem->map_count++] = (struct mapping){pointer, offset, span.size, flags};
    return created(pointer, enqueue_end(&enqueue, blocking), error);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem mem, void *pointer,
                               ENQUEUE_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(CL_COMMAND_UNMAP_MEM_OBJECT);
    cl_int error = enqueue_begin(&enqueue, __func__);
    if (error || !handle_check(mem, LIVE_CL_MEM))
        return error ? error : CL_INVALID_MEM_OBJECT;
    int i = 0;
    while (i < mem->map_count && mem->maps[i].pointer != pointer)
        i++;
    if (!require(i < mem->map_count, "unmaps what is not mapped"))
        return CL_INVALID_VALUE;
    struct mapping map = mem->maps[i];
    mem->maps[i] = mem->maps[--mem->map_count];
    enqueue_submit(&enqueue);
    // A buffer that works in place has nothing to write back.
    if (map.flags != CL_MAP_READ && pointer != mem->span.bytes + map.offset) {
        struct span span = mem_touch(&enqueue, mem, map.offset, map.size, TOUCH_WRITE);
        count_host_bytes(span.size);
        mem->stale = !order_try_read(&enqueue.command, span_of(pointer, span.size), USE_MAPPED);
        memmove(span.bytes, pointer, span.size);
    }
    return enqueue_end(&enqueue, CL_FALSE);
}

void apply_step(struct span span, struct step step)
{
    for (size_t i = 0; i < span.size; i++)
        span.bytes[i] = (uint8_t)(span.bytes[i] * step.multiplier + step.addend);
}

void driver_run_kernel(cl_command_queue queue, cl_mem mem, struct step step)
{
    struct enqueue enqueue = {.queue = queue, .type = CL_COMMAND_NDRANGE_KERNEL};
    if (enqueue_begin(&enqueue, "the application's kernel") || !handle_check(mem, LIVE_CL_MEM))
        return;
    enqueue_submit(&enqueue);
    size_t size = step.size ? step.size : mem->span.size - step.offset;
    apply_step(mem_touch(&enqueue, mem, step.offset, size, TOUCH_WRITE), step);
}

void driver_host_read(const void *bytes, size_t size)
{
    call("the application's read");
    order_host_touch(bytes, size, TOUCH_READ);
}
