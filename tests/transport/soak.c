// Long runs and large numbers leave memory, descriptors and GL names flat.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct usage {
    size_t heap, resident, gpu_free, descriptors, names;
    size_t lost; // of host memory, by a fault of the driver that nothing can avoid
};

static size_t objects_made;
static bool of_an_image; // the rounds under way

// What the driver never frees: 32 bytes from each signal or wait of a semaphore in CL, as much from
// each acquire or release of an imported image, and some hundreds from each allocation.
static size_t lost_by_the_driver(void)
{
    const clgl_bridge *bridge = suite.cl.bridge;
    // The layer's `native` is `external` with semaphores underneath.
    const char *layers = getenv("OPENCL_LAYERS");
    const bool layered = layers && strstr(layers, "clgl_layer");
    if ((!layered && clgl_default_route(bridge) != CLGL_ROUTE_EXTERNAL) ||
        !clgl_quirk_reason(bridge, "leaks_external_lists"))
        return 0;
    clgl_stats stats;
    OK(clgl_get_stats(bridge, &stats));
    const size_t calls =
        (size_t)(layered || clgl_default_sync(bridge, CLGL_TO_GL) == CLGL_SYNC_SEMAPHORE) +
        of_an_image;
    return 32 * calls * (size_t)(stats.acquires + stats.releases) + 400 * objects_made;
}

// Drivers either reuse names or count upward, so none lies far past a new one.
static size_t count_names(PFNGLGENBUFFERSPROC generate, PFNGLISBUFFERPROC is_in_use,
                          PFNGLDELETEBUFFERSPROC delete)
{
    GLuint fresh = 0;
    generate(1, &fresh);
    delete (1, &fresh);
    size_t count = 0;
    for (GLuint name = 1; name < fresh + 20000; name++)
        count += is_in_use(name);
    return count;
}

static struct usage measure(void)
{
    cl_finish(&suite.cl);
    glFinish();
    struct usage usage = {.heap = heap_bytes(),
                          .resident = resident_bytes(),
                          .descriptors = open_descriptors(),
                          .lost = lost_by_the_driver()};
#ifdef __SANITIZE_ADDRESS__
    usage.resident = 0; // ASan holds on to freed memory, and looks for leaks itself
#endif
    if (GLAD_GL_NVX_gpu_memory_info)
        usage.gpu_free = KIB * (size_t)gl_integer(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX);
    usage.names = count_names(glGenBuffers, glIsBuffer, glDeleteBuffers) +
                  count_names(glGenTextures, glIsTexture, glDeleteTextures) +
                  count_names(glGenRenderbuffers, glIsRenderbuffer, glDeleteRenderbuffers) +
                  count_names(glGenFramebuffers, glIsFramebuffer, glDeleteFramebuffers);
    return usage;
}

// The first quarter of the rounds lets pools and the drivers' caches fill. A leak grows in every
// later part, where caches and other programs move a figure in few, so each must be flat in one.
// A cache may outlast the parts of a quick run, which then goes on with ever longer ones.
static void require_flat(void (*run)(void *, size_t), void *argument, size_t all_rounds)
{
    size_t rounds = all_rounds / 4, parts = 0;
    run(argument, rounds);
    struct usage first = measure(), last = first;
    bool heap_was_flat = false, resident_was_flat = false, gpu_was_flat = false;
    do {
        rounds *= parts < 3 ? 1 : 2;
        // Half of the least that malloc takes for a block, so one block lost in each round shows.
        size_t heap_slack = 16 * rounds;
        size_t resident_slack = 256 * rounds < MIB ? 256 * rounds : MIB;
        run(argument, rounds);
        struct usage now = measure();
        size_t lost = now.lost - last.lost;
        heap_was_flat |= now.heap <= last.heap + lost + heap_slack;
        resident_was_flat |= now.resident <= last.resident + lost + resident_slack;
        gpu_was_flat |= now.gpu_free + MIB >= last.gpu_free;
        last = now;
    } while (++parts < 3 ||
             (parts < scaled(10, 3) && !(heap_was_flat && resident_was_flat && gpu_was_flat)));
    printf("%zu parts of up to %zu rounds: heap %zu to %zu bytes, resident %zu to %zu KiB, free on "
           "the "
           "GPU %zu to %zu KiB, descriptors %zu to %zu, GL names %zu to %zu\n",
           parts, rounds, first.heap, last.heap, first.resident / KIB, last.resident / KIB,
           first.gpu_free / KIB, last.gpu_free / KIB, first.descriptors, last.descriptors,
           first.names, last.names);
    if (last.lost)
        printf("Not flat: the driver lost %zu KiB, which is allowed for\n",
               (last.lost - first.lost) / KIB);
    assert_true(heap_was_flat);
    assert_true(resident_was_flat);
    assert_true(gpu_was_flat);
    assert_in_range(last.descriptors, 0, first.descriptors);
    assert_in_range(last.names, 0, first.names);
}

struct scene {
    struct checked_buffer buffers[2];
    struct checked_readback readback;
    struct checked_ring ring;
};

static void run_frames(void *argument, size_t frames)
{
    struct scene *scene = argument;
    for (size_t frame = 0; frame < frames; frame++) {
        struct checked_buffer *buffer = &scene->buffers[frame % 2];
        buffer_gl_step(buffer);
        buffers_acquire(scene->buffers, 2);
        buffer_cl_step(buffer);
        if (frame % 8 == 0)
            checked_readback_request(&scene->readback, buffer, 0, 64);
        buffers_release(scene->buffers, 2);
        if (frame % 8 == 1)
            checked_readback_request(&scene->readback, buffer, 0, 64);
        if (frame % 8 == 7)
            checked_readback_drain(&scene->readback);
        if (frame % 4 == 0) {
            checked_ring_fill(&scene->ring, false);
            checked_ring_draw(&scene->ring, false);
        }
    }
    checked_readback_drain(&scene->readback);
}

static void many_frames(UNUSED void **state)
{
    struct scene scene = {
        .buffers = {buffer_create(&suite.cl, CREATED, 1000),
                    buffer_create(&suite.cl, WRAPPED, 1000)},
        .readback = checked_readback_open(&suite.cl, 64, 0),
    };
    checked_ring_open(&scene.ring, &suite.cl, 3, CLGL_READ_WRITE);
    checked_ring_fill(&scene.ring, false);
    require_flat(run_frames, &scene, scaled(600, 100000));
    checked_ring_close(&scene.ring);
    checked_readback_close(&scene.readback);
    buffer_finish(&scene.buffers[0]);
    buffer_finish(&scene.buffers[1]);
}

static void run_texture_frames(void *argument, size_t frames)
{
    struct checked_image *image = argument;
    for (size_t frame = 0; frame < frames; frame++) {
        image_acquire(image, CLGL_OVERWRITE);
        image_cl_write(image);
        image_release(image);
        if (frame % 16 == 0)
            image_check(image);
    }
}

static void many_frames_of_a_texture(UNUSED void **state)
{
    struct checked_image image = image_create(&suite.cl, GL_RGBA8, odd_plane);
    of_an_image = true;
    require_flat(run_texture_frames, &image, scaled(200, 100000));
    of_an_image = false;
    image_finish(&image);
}

static void create_and_destroy(UNUSED void *argument, size_t rounds)
{
    for (size_t round = 0; round < rounds; round++) {
        struct checked_buffer buffer =
            buffer_create(&suite.cl, round % 2 ? WRAPPED : CREATED, 64 * KIB);
        buffer_round(&buffer);
        objects_made++;
        if (round % 10 == 0) {
            struct checked_image image =
                (round % 20 ? image_wrap : image_create)(&suite.cl, GL_RGBA8, odd_plane);
            image_round(&image);
            image_destroy(&image);
            buffer_resize(&buffer, 80 * KIB);
        } else if (round % 10 == 1) {
            struct checked_readback readback = checked_readback_open(&suite.cl, buffer.size, 2);
            checked_readback_request(&readback, &buffer, 0, 0);
            checked_readback_close(&readback);
            OK(clgl_refresh(buffer.object));
        } else if (round % 20 == 2) {
            struct checked_ring ring;
            checked_ring_open(&ring, &suite.cl, 2, CLGL_READ_WRITE);
            checked_ring_fill(&ring, false);
            checked_ring_close(&ring);
        }
        buffer_finish(&buffer);
    }
}

static void many_objects_in_turn(UNUSED void **state)
{
    require_flat(create_and_destroy, NULL, scaled(120, 10000));
}

static void create_and_destroy_large(UNUSED void *argument, size_t rounds)
{
    for (size_t round = 0; round < rounds; round++) {
        struct checked_buffer buffer =
            buffer_create(&suite.cl, round % 2 ? WRAPPED : CREATED, 4 * MIB);
        buffer_round(&buffer);
        objects_made++;
        buffer_finish(&buffer);
    }
}

// A GPU counts its memory in pages of megabytes, in which a few small objects would not show.
static void large_objects_give_gpu_memory_back(UNUSED void **state)
{
    skip_unless(GLAD_GL_NVX_gpu_memory_info, "GL_NVX_gpu_memory_info");
    require_flat(create_and_destroy_large, NULL, scaled(16, 400));
}

static void keep_alive(size_t count)
{
    struct checked_buffer *buffers = allocate(count * sizeof *buffers);
    for (size_t i = 0; i < count; i++)
        buffers[i] = buffer_in_gl(&suite.cl, i % 8 ? CREATED : WRAPPED, 256);
    uint64_t start = now_ns();
    for (size_t i = 0; i < count; i++)
        buffer_share(&buffers[i], CLGL_ROUTE_AUTO, 0);
    glFinish();
    uint64_t creating = now_ns() - start;

    buffers_acquire(buffers, count);
    for (size_t i = 0; i < count; i++)
        buffer_cl_step(&buffers[i]);
    buffers_release(buffers, count);
    glFinish();

    size_t descriptors = open_descriptors();
    for (size_t i = 0; i < count; i++)
        buffer_check(&buffers[i]);
    start = now_ns();
    for (size_t i = 0; i < count; i++)
        buffer_destroy(&buffers[i]);
    glFinish();
    uint64_t destroying = now_ns() - start;
    free(buffers);
    printf("%zu live buffers: each %.1f us to create and %.1f us to destroy; %zu "
           "descriptors open\n",
           count, (double)creating / 1e3 / (double)count, (double)destroying / 1e3 / (double)count,
           descriptors);
    assert_in_range(descriptors, 0, 512);
}

static void many_objects_at_once(UNUSED void **state)
{
    size_t limit = limit_descriptors(1024);
    if (suite.long_run)
        keep_alive(1000);
    keep_alive(scaled(1100, 10000));
    limit_descriptors(limit);
}

TOPIC(soak, TEST(many_frames), TEST(many_frames_of_a_texture), TEST(many_objects_in_turn),
      TEST(large_objects_give_gpu_memory_back), TEST(many_objects_at_once));
