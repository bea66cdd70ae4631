#include "layer/transfers.h"

#include "layer/convert.h"
#include "layer/events.h"
#include "layer/memory.h"

#include <math.h>
#include <stdlib.h>

// Each command waits for the one before, and the first for the program's list. After an error the
// steps do nothing.
struct chain {
    cl_command_queue queue;
    cl_uint count;
    const cl_event *waits;
    cl_event *event;

    struct context *context;
    struct event *record;
    size_t region[3];
    struct texels shown; // the region, packed, in the program's format
    size_t size;         // of that
    cl_event last, made;
    cl_int error;
};

#define WAITS cl_uint count, const cl_event *waits, cl_event *event
#define CHAIN                                                                                      \
    {                                                                                              \
        .queue = queue, .count = count, .waits = waits, .event = event                             \
    }
#define STEP(chain, name, ...)                                                                     \
    ((chain)->error                                                                                \
         ? (void)0                                                                                 \
         : advance(chain, below.clEnqueue##name((chain)->queue, __VA_ARGS__, (chain)->count,       \
                                                (chain)->waits, &(chain)->made)))

static cl_icd_dispatch below;

// NULL where the driver's texels are the program's.
static struct facade *widened(cl_mem image)
{
    struct facade *facade = memory_facade(image);
    return facade && !same_layout(facade->shown, facade->stored) ? facade : NULL;
}

static void advance(struct chain *chain, cl_int error)
{
    chain->error = error;
    if (error != CL_SUCCESS)
        return;
    if (chain->last)
        next.clReleaseEvent(chain->last);
    chain->last = chain->made;
    chain->count = 1;
    chain->waits = &chain->last;
}

static void require(struct chain *chain, bool condition, cl_int error)
{
    if (!condition && !chain->error)
        chain->error = error;
}

static cl_mem new_buffer(struct chain *chain, struct layout layout, cl_mem_flags flags)
{
    const size_t size = texels_in(chain->region) * clgli_texel_size(layout);
    return chain->error ? NULL
                        : next.clCreateBuffer(chain->context->desc.context,
                                              CL_MEM_READ_WRITE | flags, size, NULL, &chain->error);
}

// The region is checked first, as the driver would see it only after the program's memory is read.
static void begin(struct chain *chain, const struct facade *facade, const size_t *origin,
                  const size_t *region, cl_command_type type)
{
    context_hold(chain->context = facade->context);
    chain->record = event_new(chain->context, type);
    require(chain, chain->record, CL_OUT_OF_HOST_MEMORY);
    require(chain, origin && region, CL_INVALID_VALUE);
    for (size_t i = 0; i < 3 && origin && region; i++) {
        const size_t size = facade->size[i];
        require(chain, region[i] && origin[i] < size && region[i] <= size - origin[i],
                CL_INVALID_VALUE);
        chain->region[i] = region[i];
    }
    chain->size = texels_in(chain->region) * clgli_texel_size(facade->shown);
    chain->shown.layout = facade->shown;
    if (type != CL_COMMAND_UNMAP_MEM_OBJECT)
        chain->shown.buffer = new_buffer(chain, facade->shown,
                                         type == CL_COMMAND_MAP_IMAGE ? CL_MEM_ALLOC_HOST_PTR : 0);
}

static cl_int end(struct chain *chain, bool blocking)
{
    if (blocking && !chain->error)
        chain->error = next.clWaitForEvents(1, &chain->last);
    if (chain->event && !chain->error) {
        event_add(chain->record, *chain->event = chain->last);
    } else {
        free(chain->record);
        if (chain->last)
            next.clReleaseEvent(chain->last);
    }
    if (chain->shown.buffer)
        next.clReleaseMemObject(chain->shown.buffer);
    context_drop(chain->context);
    return chain->error;
}

static void convert(struct chain *chain, struct texels from, struct texels to)
{
    struct launch launch = {0};
    if (!chain->error)
        chain->error =
            prepare_conversion(chain->context, from, to, texels_in(chain->region), &launch);
    STEP(chain, NDRangeKernel, launch.kernel, 1, NULL, &launch.global, &launch.local);
    if (launch.kernel)
        next.clReleaseKernel(launch.kernel);
}

static void *map_buffer(struct chain *chain, cl_mem buffer, cl_map_flags flags, size_t size)
{
    if (chain->error)
        return NULL;
    cl_int error = CL_SUCCESS;
    void *pointer = below.clEnqueueMapBuffer(chain->queue, buffer, CL_FALSE, flags, 0, size,
                                             chain->count, chain->waits, &chain->made, &error);
    advance(chain, error);
    return pointer;
}

// PoCL 3.1 crashes in a copy from such an image, and rusticl 22 counts its texels as bytes.
static void copy_through_buffer(struct chain *chain, cl_mem image, const size_t *origin,
                                struct texels texels, bool to_image)
{
    cl_mem buffer = NULL;
    size_t width = 0;
    next.clGetMemObjectInfo(image, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof buffer, &buffer, NULL);
    next.clGetImageInfo(image, CL_IMAGE_WIDTH, sizeof width, &width, NULL);
    const size_t count = texels_in(chain->region), texel = clgli_texel_size(texels.layout);
    require(chain,
            origin && !origin[1] && !origin[2] && count == chain->region[0] && origin[0] < width &&
                count <= width - origin[0],
            CL_INVALID_VALUE);
    if (to_image)
        STEP(chain, CopyBuffer, texels.buffer, buffer, 0, origin[0] * texel, count * texel);
    else
        STEP(chain, CopyBuffer, buffer, texels.buffer, origin[0] * texel, 0, count * texel);
}

// Copies the region between an image and a buffer that has the driver's texels.
static void copy(struct chain *chain, cl_mem image, const size_t *origin, struct texels texels,
                 bool to_image)
{
    cl_mem_object_type type = 0;
    next.clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof type, &type, NULL);
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        copy_through_buffer(chain, image, origin, texels, to_image);
    } else if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY && chain->context->quirks.no_copy_to_1d_array) {
        void *map = map_buffer(chain, texels.buffer, to_image ? CL_MAP_READ : CL_MAP_WRITE,
                               texels_in(chain->region) * clgli_texel_size(texels.layout));
        if (to_image)
            STEP(chain, WriteImage, image, CL_FALSE, origin, chain->region, 0, 0, map);
        else
            STEP(chain, ReadImage, image, CL_FALSE, origin, chain->region, 0, 0, map);
        STEP(chain, UnmapMemObject, texels.buffer, map);
    } else if (to_image) {
        STEP(chain, CopyBufferToImage, texels.buffer, image, 0, origin, chain->region);
    } else {
        STEP(chain, CopyImageToBuffer, image, texels.buffer, origin, chain->region, 0);
    }
}

// Likewise between any image and the chain's buffer.
static void transfer(struct chain *chain, cl_mem image, const size_t *origin, bool to_image)
{
    const struct facade *facade = widened(image);
    if (!facade) {
        copy(chain, image, origin, chain->shown, to_image);
        return;
    }
    const struct texels wide = {new_buffer(chain, facade->stored, 0), facade->stored};
    if (to_image)
        convert(chain, chain->shown, wide);
    copy(chain, image, origin, wide, to_image);
    if (!to_image)
        convert(chain, wide, chain->shown);
    if (wide.buffer)
        next.clReleaseMemObject(wide.buffer);
}

static void fetch(struct chain *chain, cl_mem image, const size_t *origin)
{
    transfer(chain, image, origin, false);
}

static void store(struct chain *chain, cl_mem image, const size_t *origin)
{
    transfer(chain, image, origin, true);
}

// The program's side of a read or a write. One of the pointers is NULL.
struct host {
    size_t row, slice;
    uint8_t *target;
    const uint8_t *source;
};

// Leaves the pitches as those of a buffer's rectangle, in which a 1D array's layers are rows.
static void check_host(struct chain *chain, const struct facade *facade, struct host *host)
{
    const size_t packed = chain->region[0] * clgli_texel_size(facade->shown);
    const bool lines = facade->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const size_t row = host->row ? host->row : packed;
    const size_t least = lines ? row : row * chain->region[1];
    const size_t slice =
        host->slice && facade_slice_pitch(facade, facade->size) ? host->slice : least;
    require(chain, (host->target || host->source) && row >= packed && slice >= least,
            CL_INVALID_VALUE);
    host->row = lines ? slice : row;
    host->slice = lines ? slice * chain->region[1] : slice;
}

// A rectangle's slices are a whole number of rows apart, and an image's need not be.
static void exchange_with_host(struct chain *chain, struct host host)
{
    if (chain->error)
        return;
    const size_t *region = chain->region, zero[3] = {0};
    const size_t box[3] = {region[0] * clgli_texel_size(chain->shown.layout), region[1],
                           host.slice % host.row ? 1 : region[2]};
    const size_t slice = box[2] > 1 ? host.slice : 0;
    for (size_t z = 0; z < region[2]; z += box[2]) {
        const size_t from[3] = {0, 0, z};
        if (host.target)
            STEP(chain, ReadBufferRect, chain->shown.buffer, CL_FALSE, from, zero, box, 0, 0,
                 host.row, slice, host.target + z * host.slice);
        else
            STEP(chain, WriteBufferRect, chain->shown.buffer, CL_FALSE, from, zero, box, 0, 0,
                 host.row, slice, host.source + z * host.slice);
    }
}

static cl_int CL_API_CALL read_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                     const size_t *origin, const size_t *region, size_t row,
                                     size_t slice, void *data, WAITS)
{
    const struct facade *facade = widened(image);
    if (!facade)
        return below.clEnqueueReadImage(queue, image, blocking, origin, region, row, slice, data,
                                        count, waits, event);
    struct chain chain = CHAIN;
    struct host host = {row, slice, data, NULL};
    begin(&chain, facade, origin, region, CL_COMMAND_READ_IMAGE);
    check_host(&chain, facade, &host);
    fetch(&chain, image, origin);
    exchange_with_host(&chain, host);
    return end(&chain, blocking);
}

static cl_int CL_API_CALL write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                      const size_t *origin, const size_t *region, size_t row,
                                      size_t slice, const void *data, WAITS)
{
    const struct facade *facade = widened(image);
    if (!facade)
        return below.clEnqueueWriteImage(queue, image, blocking, origin, region, row, slice, data,
                                         count, waits, event);
    struct chain chain = CHAIN;
    struct host host = {row, slice, NULL, data};
    begin(&chain, facade, origin, region, CL_COMMAND_WRITE_IMAGE);
    check_host(&chain, facade, &host);
    exchange_with_host(&chain, host);
    store(&chain, image, origin);
    return end(&chain, blocking);
}

static cl_int CL_API_CALL copy_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                         const size_t *origin, const size_t *region, size_t offset,
                                         WAITS)
{
    const struct facade *facade = widened(image);
    if (!facade)
        return below.clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, offset, count,
                                                waits, event);
    struct chain chain = CHAIN;
    begin(&chain, facade, origin, region, CL_COMMAND_COPY_IMAGE_TO_BUFFER);
    fetch(&chain, image, origin);
    STEP(&chain, CopyBuffer, chain.shown.buffer, buffer, 0, offset, chain.size);
    return end(&chain, false);
}

static cl_int CL_API_CALL copy_from_buffer(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                           size_t offset, const size_t *origin,
                                           const size_t *region, WAITS)
{
    const struct facade *facade = widened(image);
    if (!facade)
        return below.clEnqueueCopyBufferToImage(queue, buffer, image, offset, origin, region, count,
                                                waits, event);
    struct chain chain = CHAIN;
    begin(&chain, facade, origin, region, CL_COMMAND_COPY_BUFFER_TO_IMAGE);
    STEP(&chain, CopyBuffer, buffer, chain.shown.buffer, offset, 0, chain.size);
    store(&chain, image, origin);
    return end(&chain, false);
}

// An sRGB image goes with an RGBA one, and a depth image with an R one, as they do to a kernel.
static cl_int check_formats(const struct facade *facade, cl_mem other)
{
    const struct facade *its = memory_facade(other);
    cl_image_format format;
    struct layout layout;
    if (its)
        format = its->format;
    else if (next.clGetImageInfo(other, CL_IMAGE_FORMAT, sizeof format, &format, NULL))
        return CL_INVALID_MEM_OBJECT;
    return layout_of_format(format, &layout) && same_layout(layout, facade->shown)
               ? CL_SUCCESS
               : CL_IMAGE_FORMAT_MISMATCH;
}

static cl_int CL_API_CALL copy_image(cl_command_queue queue, cl_mem from, cl_mem to,
                                     const size_t *from_origin, const size_t *to_origin,
                                     const size_t *region, WAITS)
{
    const struct facade *source = memory_facade(from), *target = memory_facade(to);
    const struct facade *facade = source ? source : target;
    const cl_int error = facade ? check_formats(facade, source ? to : from) : CL_SUCCESS;
    if (error != CL_SUCCESS)
        return error;
    if (!facade || (source && target && same_layout(source->stored, target->stored)))
        return below.clEnqueueCopyImage(queue, from, to, from_origin, to_origin, region, count,
                                        waits, event);
    struct chain chain = CHAIN;
    begin(&chain, facade, source ? from_origin : to_origin, region, CL_COMMAND_COPY_IMAGE);
    fetch(&chain, from, from_origin);
    store(&chain, to, to_origin);
    return end(&chain, false);
}

// Gives a little over the nearest byte, as OpenCL leaves the rounding of a fill to the driver.
static float encode_srgb(float linear)
{
    const float encoded =
        linear > 0.0031308F ? 1.055F * powf(linear, 1 / 2.4F) - 0.055F : 12.92F * linear;
    return (roundf(encoded * 255) + 0.25F) / 255;
}

// A depth is one float. Channels that the program's format lacks stay as an acquire sets them.
static cl_int CL_API_CALL fill_image(cl_command_queue queue, cl_mem image, const void *colour,
                                     const size_t *origin, const size_t *region, WAITS)
{
    const struct facade *facade = colour ? memory_facade(image) : NULL;
    union {
        cl_float real[4];
        cl_uint whole[4];
    } own = {.real = {0, 0, 0, 1}};
    if (facade) {
        if (is_integer(facade->shown.component))
            own.whole[3] = 1;
        memcpy(&own, colour, facade->shown.channels * sizeof *own.real);
        for (size_t i = 0; i < 3 && facade->format.image_channel_order == CL_sRGBA; i++)
            own.real[i] = encode_srgb(own.real[i]);
    }
    return below.clEnqueueFillImage(queue, image, facade ? &own : colour, origin, region, count,
                                    waits, event);
}

static void add_map(struct facade *facade, struct map *map)
{
    registry_lock();
    map->next = facade->maps;
    facade->maps = map;
    registry_unlock();
}

static struct map *take_map(struct facade *facade, const void *pointer)
{
    registry_lock();
    struct map **link = &facade->maps;
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    struct map *map = *link;
    if (map)
        *link = map->next;
    registry_unlock();
    return map;
}

static void *CL_API_CALL map_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                   cl_map_flags flags, const size_t *origin, const size_t *region,
                                   size_t *row, size_t *slice, WAITS, cl_int *error_ret)
{
    struct facade *facade = widened(image);
    if (!facade)
        return below.clEnqueueMapImage(queue, image, blocking, flags, origin, region, row, slice,
                                       count, waits, event, error_ret);
    struct map *map = malloc(sizeof *map);
    if (!map || !row || (!slice && facade_slice_pitch(facade, facade->size))) {
        const cl_int error = map ? CL_INVALID_VALUE : CL_OUT_OF_HOST_MEMORY;
        free(map);
        return created(NULL, error, error_ret);
    }
    struct chain chain = CHAIN;
    begin(&chain, facade, origin, region, CL_COMMAND_MAP_IMAGE);
    if (!(flags & CL_MAP_WRITE_INVALIDATE_REGION))
        fetch(&chain, image, origin);
    void *pointer = map_buffer(&chain, chain.shown.buffer, flags, chain.size);
    *map = (struct map){.pointer = pointer, .writes = flags != CL_MAP_READ};
    if (pointer)
        next.clRetainMemObject(map->buffer = chain.shown.buffer);
    if (end(&chain, blocking) != CL_SUCCESS) {
        if (pointer)
            next.clReleaseMemObject(map->buffer);
        free(map);
        return created(NULL, chain.error, error_ret);
    }
    memcpy(map->origin, origin, sizeof map->origin);
    memcpy(map->region, region, sizeof map->region);
    add_map(facade, map);
    *row = region[0] * clgli_texel_size(facade->shown);
    if (slice)
        *slice = facade_slice_pitch(facade, region);
    return created(pointer, CL_SUCCESS, error_ret);
}

static cl_int CL_API_CALL unmap(cl_command_queue queue, cl_mem image, void *pointer, WAITS)
{
    struct facade *facade = widened(image);
    if (!facade)
        return below.clEnqueueUnmapMemObject(queue, image, pointer, count, waits, event);
    struct map *map = take_map(facade, pointer);
    if (!map)
        return CL_INVALID_VALUE;
    struct chain chain = CHAIN;
    begin(&chain, facade, map->origin, map->region, CL_COMMAND_UNMAP_MEM_OBJECT);
    STEP(&chain, UnmapMemObject, map->buffer, pointer);
    if (chain.error) {
        add_map(facade, map);
        return end(&chain, false);
    }
    chain.shown.buffer = map->buffer;
    if (map->writes)
        store(&chain, image, map->origin);
    free(map);
    return end(&chain, false);
}

void hook_transfers(cl_icd_dispatch *table)
{
    below = *table;
    table->clEnqueueReadImage = read_image;
    table->clEnqueueWriteImage = write_image;
    table->clEnqueueCopyImageToBuffer = copy_to_buffer;
    table->clEnqueueCopyBufferToImage = copy_from_buffer;
    table->clEnqueueCopyImage = copy_image;
    table->clEnqueueFillImage = fill_image;
    table->clEnqueueMapImage = map_image;
    table->clEnqueueUnmapMemObject = unmap;
}
