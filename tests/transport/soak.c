// Long runs and large numbers leave memory, descriptors and GL names flat.
#include "models.h"
#include "picture.h"
#include "suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct usage {
    size_t resident, gpu_free, descriptors, names;
    size_t lost; // of `resident`, by a fault of the driver that nothing can avoid
};

// NVIDIA 580 never frees 32 bytes from each signal or wait of a semaphore in CL.
static size_t lost_by_the_driver(void)
{
    char version[256];
    CL(clGetDeviceInfo(clgl_device(suite.rig.bridge), CL_DRIVER_VERSION, sizeof version, version,
                       NULL));
    if (clgl_default_sync(suite.rig.bridge, CLGL_TO_GL) != CLGL_SYNC_SEMAPHORE ||
        strncmp(version, "580.", 4) != 0)
        return 0;
    clgl_stats stats;
    OK(clgl_get_stats(suite.rig.bridge, &stats));
    return 32 * (size_t)(stats.acquires + stats.releases);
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
    CL(clFinish(suite.rig.queue));
    glFinish();
    struct usage usage = {.resident = resident_bytes(),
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

// The first part lets pools and the drivers' caches fill. A leak grows in every later part, where
// a heap grows in few, so memory is judged by the best of them.
static void require_flat(void (*run)(void *, size_t), void *argument, size_t rounds)
{
    enum {
        PARTS = 4
    };
    run(argument, rounds / PARTS);
    struct usage first = measure(), last = first;
    bool memory_was_flat = false, gpu_was_flat = false;
    for (int part = 1; part < PARTS; part++) {
        run(argument, rounds / PARTS);
        struct usage now = measure();
        memory_was_flat |= now.resident <= last.resident + (now.lost - last.lost) + MIB;
        gpu_was_flat |= now.gpu_free + MIB >= last.gpu_free;
        last = now;
    }
    printf("%zu rounds: resident %zu to %zu KiB, free on the GPU %zu to %zu KiB, descriptors %zu "
           "to %zu, GL names %zu to %zu\n",
           rounds, first.resident / KIB, last.resident / KIB, first.gpu_free / KIB,
           last.gpu_free / KIB, first.descriptors, last.descriptors, first.names, last.names);
    if (last.lost)
        printf("Not flat: the driver's semaphore calls lost %zu KiB, which is allowed for\n",
               (last.lost - first.lost) / KIB);
    assert_true(memory_was_flat);
    // Other programs move this figure too, so it counts only in a long run, made alone.
    assert_true(gpu_was_flat || !scaled(0, 1));
    assert_in_range(last.descriptors, 0, first.descriptors);
    assert_in_range(last.names, 0, first.names);
}

struct scene {
    struct twin twins[2];
    struct watch watch;
    struct reel reel;
};

static void run_frames(void *argument, size_t frames)
{
    struct scene *scene = argument;
    for (size_t frame = 0; frame < frames; frame++) {
        struct twin *twin = &scene->twins[frame % 2];
        twin_gl_step(twin);
        twins_acquire(scene->twins, 2);
        twin_cl_step(twin);
        if (frame % 8 == 0)
            watch_request(&scene->watch, twin, 0, 64);
        twins_release(scene->twins, 2);
        if (frame % 8 == 1)
            watch_request(&scene->watch, twin, 0, 64);
        if (frame % 8 == 7)
            watch_drain(&scene->watch);
        if (frame % 4 == 0) {
            reel_fill(&scene->reel, false);
            reel_draw(&scene->reel, false);
        }
    }
    watch_drain(&scene->watch);
}

static void many_frames(UNUSED void **state)
{
    struct scene scene = {
        .twins = {twin_create(&suite.rig, CREATED, 1000), twin_create(&suite.rig, WRAPPED, 1000)},
        .watch = watch_open(&suite.rig, 64, 0),
    };
    reel_open(&scene.reel, &suite.rig, 3, CLGL_READ_WRITE);
    reel_fill(&scene.reel, false);
    require_flat(run_frames, &scene, scaled(600, 100000));
    reel_close(&scene.reel);
    watch_close(&scene.watch);
    twin_finish(&scene.twins[0]);
    twin_finish(&scene.twins[1]);
}

static void run_texture_frames(void *argument, size_t frames)
{
    struct picture *picture = argument;
    for (size_t frame = 0; frame < frames; frame++) {
        picture_acquire(picture, CLGL_OVERWRITE);
        picture_cl_write(picture);
        picture_release(picture);
        if (frame % 16 == 0)
            picture_check(picture);
    }
}

static void many_frames_of_a_texture(UNUSED void **state)
{
    struct picture picture = picture_create(&suite.rig, GL_RGBA8, odd_plane);
    require_flat(run_texture_frames, &picture, scaled(200, 100000));
    picture_finish(&picture);
}

static void create_and_destroy(UNUSED void *argument, size_t rounds)
{
    for (size_t round = 0; round < rounds; round++) {
        struct twin twin = twin_create(&suite.rig, round % 2 ? WRAPPED : CREATED, 64 * KIB);
        twin_round(&twin);
        if (round % 10 == 0) {
            struct picture picture =
                (round % 20 ? picture_wrap : picture_create)(&suite.rig, GL_RGBA8, odd_plane);
            picture_round(&picture);
            picture_destroy(&picture);
            twin_resize(&twin, 80 * KIB);
        } else if (round % 10 == 1) {
            struct watch watch = watch_open(&suite.rig, twin.size, 2);
            watch_request(&watch, &twin, 0, 0);
            watch_close(&watch);
            OK(clgl_refresh(twin.object));
        } else if (round % 20 == 2) {
            struct reel reel;
            reel_open(&reel, &suite.rig, 2, CLGL_READ_WRITE);
            reel_fill(&reel, false);
            reel_close(&reel);
        }
        twin_finish(&twin);
    }
}

static void many_objects_in_turn(UNUSED void **state)
{
    require_flat(create_and_destroy, NULL, scaled(120, 10000));
}

static void keep_alive(size_t count)
{
    struct twin *twins = allocate(count * sizeof *twins);
    for (size_t i = 0; i < count; i++)
        twins[i] = twin_in_gl(&suite.rig, i % 8 ? CREATED : WRAPPED, 256);
    uint64_t start = now_ns();
    for (size_t i = 0; i < count; i++)
        twin_share(&twins[i], CLGL_ROUTE_AUTO, 0);
    glFinish();
    uint64_t creating = now_ns() - start;

    twins_acquire(twins, count);
    for (size_t i = 0; i < count; i++)
        twin_cl_step(&twins[i]);
    twins_release(twins, count);
    glFinish();

    size_t descriptors = open_descriptors();
    for (size_t i = 0; i < count; i++)
        twin_check(&twins[i]);
    start = now_ns();
    for (size_t i = 0; i < count; i++)
        twin_destroy(&twins[i]);
    glFinish();
    uint64_t destroying = now_ns() - start;
    free(twins);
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
      TEST(many_objects_at_once));
