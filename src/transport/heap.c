#include "transport/heap.h"

#include "driver/cl/image.h"
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "driver/gl/texture.h"
#include "driver/vulkan/vulkan.h"

#include <stdlib.h>

enum {
    EXTERNAL_MEMORY_HANDLE_OPAQUE_FD = 0x2060, // headers before 2022 lack it
    UNPOOLED_BLOCKS = 32,

    // For the quirk slow_sub_buffers: how many a small pool has, and how many such pools there are.
    MAX_SUB_BUFFERS = 256,
    SMALL_POOLS = 48,
};

static const size_t min_block = 2 * MIB; // drivers round less up to this
static const size_t max_block = GIB;

// Descriptors belong to the process, so all bridges count together.
static atomic_size_t process_blocks, process_pools;

struct block {
    struct vulkan_memory memory;
    GLuint gl;
    struct descriptor offered; // to GL, until an object in the memory proves the import
    bool proven;
    bool pooled;
    size_t buffers; // regions in use
    cl_mem mem;     // the parent of a pooled block's sub-buffers
};

// A block is tiled by regions, each in use or a hole.
struct region {
    struct block *block;
    size_t offset, size;
    struct region *before, *after;
    bool is_hole;
    bool unfenced; // a hole that the first context has left, and that is not yet behind the fence
    struct region *next_hole, *previous_hole;
};

// So many pooled blocks may be kept small at no cost to other objects.
static size_t small_pools(void)
{
    return min_size(SMALL_POOLS, clgli_descriptor_limit() / 16);
}

static bool keeps_pools_small(const struct heap *heap)
{
    return heap->transport->cl->quirks.slow_sub_buffers &&
           atomic_load(&process_pools) < small_pools();
}

// The application keeps half of the descriptors, and the drivers need some of the rest.
bool clgli_heap_has_room(void)
{
    return atomic_load(&process_blocks) <
           clgli_descriptor_limit() / 8 + min_size(atomic_load(&process_pools), small_pools());
}

clgl_status clgli_heap_open(struct heap *heap, struct transport *transport)
{
    cl_uint bits = 0;
    TRY(CALL_CL(transport->cl, clGetDeviceInfo, transport->cl->device,
                CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
    TRY(clgli_transport_use_vulkan(transport));
    heap->transport = transport;
    heap->alignment = max_size(max_size(bits / 8, 256), clgli_vulkan_alignment(transport->vulkan));
    return CLGL_OK;
}

static void add_hole(struct heap *heap, struct region *region)
{
    region->is_hole = true;
    region->previous_hole = NULL;
    region->next_hole = heap->holes;
    if (heap->holes)
        heap->holes->previous_hole = region;
    heap->holes = region;
}

static void remove_hole(struct heap *heap, struct region *region)
{
    region->is_hole = false;
    if (region->next_hole)
        region->next_hole->previous_hole = region->previous_hole;
    *(region->previous_hole ? &region->previous_hole->next_hole : &heap->holes) = region->next_hole;
}

// A new block of one region, with no memory yet.
static clgl_status new_block(struct heap *heap, struct region **region)
{
    if (atomic_load(&process_blocks) >= clgli_descriptor_limit() / 4)
        return FAIL(CLGL_ERROR_UNAVAILABLE,
                    "more shared memory would take too many file descriptors; raise `ulimit -n`");
    struct block *block = calloc(1, sizeof *block);
    *region = block ? calloc(1, sizeof **region) : NULL;
    if (!*region) {
        free(block);
        return FAIL_MEMORY();
    }
    block->offered.fd = -1;
    block->buffers = 1;
    (*region)->block = block;
    heap->blocks++;
    atomic_fetch_add(&process_blocks, 1);
    return CLGL_OK;
}

static void free_block(struct heap *heap, struct block *block, const struct gl *gl)
{
    clgli_cl_free_mem(heap->transport->cl, &block->mem);
    if (gl && block->gl)
        gl->fn.DeleteMemoryObjectsEXT(1, &block->gl);
    if (!block->proven)
        clgli_descriptor_reclaim(&block->offered);
    if (block->pooled) {
        heap->pooled_bytes -= block->memory.size;
        atomic_fetch_sub(&process_pools, 1);
    }
    clgli_vulkan_free(heap->transport->vulkan, &block->memory);
    heap->blocks--;
    atomic_fetch_sub(&process_blocks, 1);
    free(block);
}

static clgl_status import_to_gl(const struct heap *heap, struct block *block)
{
    const GladGLContext *fn = &heap->transport->gl->fn;
    fn->CreateMemoryObjectsEXT(1, &block->gl);
    if (!block->gl)
        return FAIL(CLGL_ERROR_GL, "glCreateMemoryObjectsEXT failed");
    if (block->memory.image)
        fn->MemoryObjectParameterivEXT(block->gl, GL_DEDICATED_MEMORY_OBJECT_EXT,
                                       &(GLint){GL_TRUE});
    int fd = -1;
    TRY(clgli_vulkan_export_memory(heap->transport->vulkan, &block->memory, &fd));
    clgli_lock_process();
    block->offered = clgli_descriptor_mark(fd);
    clgli_unlock_process();
    fn->ImportMemoryFdEXT(block->gl, block->memory.size, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
    return CLGL_OK;
}

// As a buffer of `size` bytes, or as an image of `shape`.
static clgl_status import_to_cl(const struct heap *heap, const struct block *block, size_t size,
                                const struct shape *shape, cl_mem *mem)
{
    const struct cl *cl = heap->transport->cl;
    int fd = -1;
    TRY(clgli_vulkan_export_memory(heap->transport->vulkan, &block->memory, &fd));
    fd = clgli_cl_memory_fd(fd);
    const cl_mem_properties properties[] = {EXTERNAL_MEMORY_HANDLE_OPAQUE_FD, (cl_mem_properties)fd,
                                            0};
    cl_int error = CL_SUCCESS;
    if (shape) {
        const cl_image_format format = clgli_layout_to_cl(shape->format->layout);
        const cl_image_desc desc = clgli_cl_image_desc(shape);
        *mem = cl->fn.clCreateImageWithProperties(cl->context, properties, CL_MEM_READ_WRITE,
                                                  &format, &desc, NULL, &error);
    } else {
        *mem = cl->fn.clCreateBufferWithProperties(cl->context, properties, CL_MEM_READ_WRITE, size,
                                                   NULL, &error);
    }
    if (!*mem)
        clgli_descriptor_close(fd);
    return cl_made(shape ? "clCreateImageWithProperties" : "clCreateBufferWithProperties", *mem,
                   error);
}

// Leaves what the region has beyond `size` as a hole. Without memory for that, it stays in use.
static void trim(struct heap *heap, struct region *region, size_t size)
{
    struct region *rest = region->size > size ? calloc(1, sizeof *rest) : NULL;
    if (!rest)
        return;
    *rest = (struct region){
        .block = region->block,
        .offset = region->offset + size,
        .size = region->size - size,
        .before = region,
        .after = region->after,
    };
    if (region->after)
        region->after->before = rest;
    region->after = rest;
    region->size = size;
    add_hole(heap, rest);
}

// Blocks grow with the heap, to save descriptors. The first ones may stay small.
static size_t pool_size(const struct heap *heap, size_t size)
{
    size_t wanted = heap->pooled_bytes / 4;
    if (keeps_pools_small(heap) && size < wanted / MAX_SUB_BUFFERS)
        wanted = size * MAX_SUB_BUFFERS;
    wanted =
        min_size(max_size(wanted, min_block), min_size(max_block, heap->transport->cl->max_size));
    return max_size(size, wanted / heap->alignment * heap->alignment);
}

static bool in_first_context(struct heap *heap)
{
    if (!heap->first_context)
        heap->first_context = heap->transport->context;
    heap->multi_context |= heap->first_context != heap->transport->context;
    return heap->first_context == heap->transport->context;
}

static void drop_fence(struct heap *heap, const struct gl *gl)
{
    if (gl && heap->fence)
        gl->fn.DeleteSync(heap->fence);
    heap->fence = NULL;
}

// The next user of a hole may be on another GL context, and must come after this one's work.
static void fence_holes(struct heap *heap, const struct gl *gl)
{
    gl_barrier(gl);
    if (heap->fence)
        gl->fn.WaitSync(heap->fence, 0, GL_TIMEOUT_IGNORED);
    drop_fence(heap, gl);
    heap->fence = gl_fence(gl);
    for (struct region *hole = in_first_context(heap) ? heap->holes : NULL; hole;
         hole = hole->next_hole)
        hole->unfenced = false;
}

// Only small buffers pass over a full pool, as a block that is added for them wastes little.
static struct region *find_hole(struct heap *heap, size_t size)
{
    const bool choosy = size <= min_block / MAX_SUB_BUFFERS && keeps_pools_small(heap);
    const bool first = in_first_context(heap);
    for (struct region *hole = heap->holes; hole; hole = hole->next_hole)
        if (hole->size >= size && (first || !hole->unfenced) &&
            !(choosy && hole->block->buffers >= MAX_SUB_BUFFERS))
            return hole;
    return NULL;
}

static clgl_status find_region(struct heap *heap, size_t size, bool whole, struct region **found)
{
    *found = whole ? NULL : find_hole(heap, size);
    if (*found) {
        if ((*found)->unfenced)
            fence_holes(heap, heap->transport->gl);
        else if (heap->fence)
            heap->transport->gl->fn.WaitSync(heap->fence, 0, GL_TIMEOUT_IGNORED);
        remove_hole(heap, *found);
        (*found)->block->buffers++;
        return CLGL_OK;
    }

    const bool pooled = !whole && (heap->blocks >= UNPOOLED_BLOCKS || !clgli_heap_has_room());
    TRY(new_block(heap, found));
    struct block *block = (*found)->block;
    (*found)->size = pooled ? pool_size(heap, size) : size;
    TRY(clgli_vulkan_allocate(heap->transport->vulkan, (*found)->size, &block->memory));
    block->pooled = pooled;
    if (pooled) {
        heap->pooled_bytes += block->memory.size;
        atomic_fetch_add(&process_pools, 1);
    }
    return import_to_gl(heap, block);
}

clgl_status clgli_heap_buffer(struct heap *heap, size_t size, bool whole, struct region **region,
                              GLuint *name, cl_mem *mem)
{
    const size_t padded = round_up(size, heap->alignment);
    TRY(find_region(heap, padded, whole, region));
    struct block *block = (*region)->block;
    const struct buffer_desc desc = {
        .kind = BUFFER_IMPORTED,
        .size = size,
        .memory = block->gl,
        .offset = (*region)->offset,
    };
    TRY(clgli_buffer_create(heap->transport->gl, &desc, name));
    block->proven = true;
    if (!block->pooled)
        return import_to_cl(heap, block, size, NULL, mem);

    if (!block->mem)
        TRY(import_to_cl(heap, block, block->memory.size, NULL, &block->mem));
    trim(heap, *region, padded);
    const cl_buffer_region part = {(*region)->offset, size};
    cl_int error = CL_SUCCESS;
    *mem = heap->transport->cl->fn.clCreateSubBuffer(block->mem, CL_MEM_READ_WRITE,
                                                     CL_BUFFER_CREATE_TYPE_REGION, &part, &error);
    return cl_made("clCreateSubBuffer", *mem, error);
}

clgl_status clgli_heap_texture(struct heap *heap, const struct shape *shape, struct region **region,
                               GLuint *name, cl_mem *mem)
{
    TRY(new_block(heap, region));
    struct block *block = (*region)->block;
    TRY(clgli_vulkan_allocate_image(heap->transport->vulkan, shape, &block->memory));
    TRY(import_to_gl(heap, block));
    TRY(clgli_texture_create(heap->transport->gl, shape, block->gl, name));
    block->proven = true;
    return import_to_cl(heap, block, 0, shape, mem);
}

static void absorb_next(struct region *region)
{
    struct region *next = region->after;
    region->size += next->size;
    region->unfenced |= next->unfenced;
    region->after = next->after;
    if (next->after)
        next->after->before = region;
    free(next);
}

void clgli_heap_give_back(struct heap *heap, struct region *region, const struct gl *gl)
{
    if (!region)
        return;
    region->block->buffers--;
    if (region->after && region->after->is_hole) {
        remove_hole(heap, region->after);
        absorb_next(region);
    }
    if (region->before && region->before->is_hole) {
        region = region->before;
        remove_hole(heap, region);
        absorb_next(region);
    }
    if (region->before || region->after) {
        add_hole(heap, region);
        // A barrier can cost time for every live buffer. With one context, it can wait.
        if (gl && in_first_context(heap) && !heap->multi_context)
            region->unfenced = true;
        else if (gl)
            fence_holes(heap, gl);
        return;
    }
    free_block(heap, region->block, gl);
    free(region);
    if (!heap->holes)
        drop_fence(heap, gl);
}

void clgli_heap_close(struct heap *heap, const struct gl *gl)
{
    assert(heap->blocks == 0);
    drop_fence(heap, gl);
    if (heap->transport)
        clgli_transport_drop_vulkan(heap->transport, gl);
}
