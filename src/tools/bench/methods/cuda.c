// CUDA's interop: map, launch and unmap on a stream, with no wait on the host.
#include "cuda_driver.h"
#include "frame.h"
#include "methods.h"
#include "picture.h"

struct interop {
    void *array; // of the mapped texture
    uint64_t surface;
    void *resources[];
};

static bool ok(struct run *run, const char *call, int error)
{
    return cuda_ok(run->session->cuda, call, error, run->reason);
}

// NVIDIA's OpenCL runs on the same driver and the same thread, so nothing is assumed to stay.
static bool make_current(struct run *run)
{
    const struct cuda *cuda = run->session->cuda;
    return ok(run, "cuCtxSetCurrent", cuda->set_context(cuda->context));
}

static bool register_object(struct run *run, GLuint name, void **resource)
{
    const struct cuda *cuda = run->session->cuda;
    if (!run_is_texture(run))
        return ok(run, "cuGraphicsGLRegisterBuffer", cuda->register_buffer(resource, name, 0));
    return ok(run, "cuGraphicsGLRegisterImage",
              cuda->register_image(resource, name, GL_TEXTURE_2D,
                                   CUDA_REGISTER_SURFACE_LOAD_STORE)) &&
           ok(run, "cuGraphicsResourceSetMapFlags",
              cuda->set_map_flags(*resource, CUDA_MAP_WRITE_DISCARD));
}

static bool interop_open(struct run *run)
{
    if (!run->session->cuda)
        run->session->cuda = cuda_open();
    if (run->session->cuda->reason[0])
        return run_fail(run, "%s", run->session->cuda->reason);
    struct interop *interop = run->state =
        cli_alloc(1, sizeof *interop + run->count * sizeof *interop->resources);
    bool good = frame_open_with_objects(run) && make_current(run);
    for (size_t i = 0; i < run->count && good; i++)
        good = register_object(run, run->gl[i], &interop->resources[i]);
    return good;
}

static bool interop_acquire(struct run *run)
{
    const struct cuda *cuda = run->session->cuda;
    struct interop *interop = run->state;
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    return make_current(run) &&
           ok(run, "cuGraphicsMapResources",
              cuda->map((unsigned)run->count, interop->resources, cuda->stream));
}

// A mapping may give another array each time, but seldom does.
static bool update_surface(struct run *run)
{
    const struct cuda *cuda = run->session->cuda;
    struct interop *interop = run->state;
    struct cuda_resource_desc desc = {.type = CUDA_RESOURCE_ARRAY, .resource.reserved = {0}};
    if (!ok(run, "cuGraphicsSubResourceGetMappedArray",
            cuda->get_array(&desc.resource.array, interop->resources[0], 0, 0)))
        return false;
    if (desc.resource.array == interop->array)
        return true;
    if (interop->array) {
        cuda->finish_stream(cuda->stream);
        cuda->destroy_surface(interop->surface);
    }
    bool made = ok(run, "cuSurfObjectCreate", cuda->create_surface(&interop->surface, &desc));
    interop->array = made ? desc.resource.array : NULL;
    return made;
}

static bool paint(struct run *run)
{
    const struct cuda *cuda = run->session->cuda;
    struct interop *interop = run->state;
    uint32_t width = (uint32_t)run_dim(run, DIM_WIDTH);
    uint32_t height = (uint32_t)run_dim(run, DIM_HEIGHT);
    uint32_t stamp = picture_next_stamp(run);
    void *arguments[] = {&interop->surface, &width, &height, &stamp};
    return update_surface(run) &&
           ok(run, "cuLaunchKernel",
              cuda->launch(cuda->paint, (width + TILE_SIZE - 1) / TILE_SIZE,
                           (height + TILE_SIZE - 1) / TILE_SIZE, 1, TILE_SIZE, TILE_SIZE, 1, 0,
                           cuda->stream, arguments, NULL));
}

static bool interop_launch(struct run *run)
{
    if (run_is_texture(run))
        return paint(run);
    const struct cuda *cuda = run->session->cuda;
    struct interop *interop = run->state;
    uint64_t words = 0;
    size_t size = 0;
    uint32_t count = (uint32_t)(run->bytes / 16);
    void *arguments[] = {&words, &count, &run->desc.chain.laps, &run->desc.chain.end};
    return ok(run, "cuGraphicsResourceGetMappedPointer",
              cuda->get_pointer(&words, &size, interop->resources[run->current])) &&
           ok(run, "cuLaunchKernel",
              cuda->launch(cuda->step, (count + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1, GROUP_SIZE, 1,
                           1, 0, cuda->stream, arguments, NULL));
}

static bool interop_release(struct run *run)
{
    const struct cuda *cuda = run->session->cuda;
    struct interop *interop = run->state;
    return ok(run, "cuGraphicsUnmapResources",
              cuda->unmap((unsigned)run->count, interop->resources, cuda->stream));
}

static bool interop_drain(struct run *run)
{
    const struct cuda *cuda = run->session->cuda;
    return ok(run, "cuStreamSynchronize", cuda->finish_stream(cuda->stream));
}

static void interop_close(struct run *run)
{
    const struct cuda *cuda = run->session->cuda;
    struct interop *interop = run->state;
    if (!interop || !make_current(run))
        return;
    interop_drain(run);
    if (interop->array)
        cuda->destroy_surface(interop->surface);
    for (size_t i = 0; i < run->count && interop->resources[i]; i++)
        cuda->unregister(interop->resources[i]);
}

const struct method_ops cuda_ops = {
    .open = interop_open,
    .round = frame_round,
    .acquire = interop_acquire,
    .launch = interop_launch,
    .release = interop_release,
    .drain = interop_drain,
    .check = frame_check,
    .close = interop_close,
};
