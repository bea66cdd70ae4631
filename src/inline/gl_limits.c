#include "inline/gl_limits.h"

#include "icd/gl_thread.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LARGEST_TYPE = 128, // long16
};

bool is_recent_gl(const char *version)
{
    return version && version[0] >= '4' && version[0] <= '9' && strncmp(version, "4.3", 3) >= 0;
}

static size_t limit(const struct gl *gl, GLenum name)
{
    return (size_t)gl_integer(gl, name);
}

static size_t indexed_limit(const struct gl *gl, GLenum name, GLuint index)
{
    GLint value = 0;
    gl->fn.GetIntegeri_v(name, index, &value);
    return (size_t)value;
}

// A shader needs both a declaration and a unit for each.
static uint32_t units(const struct gl *gl, GLenum in_shader, GLenum in_context)
{
    return (uint32_t)min_size(min_size(limit(gl, in_shader), limit(gl, in_context)), MAX_BINDINGS);
}

// No call of core GL tells. Pointers have 32 bits, so one kernel reaches no more than 4 GiB.
static size_t memory_bytes(const struct gl *gl)
{
    const size_t video = gl->fn.NVX_gpu_memory_info
                             ? limit(gl, GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX) * KIB
                             : 0;
    const size_t host = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return video ? video : min_size(host / 2, 4 * gl->storage_limit);
}

clgl_status limits_read(const struct gl *gl, struct limits *limits)
{
    const char *version = (const char *)gl->fn.GetString(GL_VERSION);
    if (!is_recent_gl(version) || !gl->compute || !gl->fn.BufferStorage)
        return FAIL(CLGL_ERROR_GL_VERSION,
                    "the inline device needs desktop GL 4.3 with GL_ARB_buffer_storage, and the "
                    "context is %.100s",
                    version);
    *limits = (struct limits){
        .target = {.int64 = gl->fn.ARB_gpu_shader_int64,
                   .int64_atomics = gl->fn.ARB_gpu_shader_int64 && gl->fn.NV_shader_atomic_int64,
                   .small_ints = gl->fn.NV_gpu_shader5,
                   .loses_loop_results = gl->quirks.loses_loop_results,
                   .slow_precise_comparisons = gl->quirks.slow_precise_comparisons,
                   .slow_compiler = gl->quirks.slow_compiler,
                   .max_blocks = units(gl, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS,
                                       GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS),
                   .max_textures = units(gl, GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS,
                                         GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS),
                   .max_images = units(gl, GL_MAX_COMPUTE_IMAGE_UNIFORMS, GL_MAX_IMAGE_UNITS)},
        .group_items = limit(gl, GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
        .local_bytes = limit(gl, GL_MAX_COMPUTE_SHARED_MEMORY_SIZE),
        .buffer_bytes = gl->storage_limit / LARGEST_TYPE * LARGEST_TYPE,
        .memory_bytes = memory_bytes(gl),
        .alignment = max_size(gl->storage_alignment, LARGEST_TYPE),
        .image_side = limit(gl, GL_MAX_TEXTURE_SIZE),
        .image_3d_side = limit(gl, GL_MAX_3D_TEXTURE_SIZE),
        .image_layers = limit(gl, GL_MAX_ARRAY_TEXTURE_LAYERS),
        .buffer_texels = limit(gl, GL_MAX_TEXTURE_BUFFER_SIZE),
    };
    limits->alignment = max_size(limits->alignment, limit(gl, GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT));
    limits->buffer_bytes = min_size(limits->buffer_bytes, limits->memory_bytes);
    for (GLuint i = 0; i < 3; i++) {
        limits->group_size[i] = indexed_limit(gl, GL_MAX_COMPUTE_WORK_GROUP_SIZE, i);
        limits->group_count[i] = indexed_limit(gl, GL_MAX_COMPUTE_WORK_GROUP_COUNT, i);
    }
    memcpy(limits->renderer, gl->renderer, sizeof limits->renderer);
    return CLGL_OK;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct limits reported;
static atomic_bool is_known;

static bool read_current(void)
{
    struct gl *gl = calloc(1, sizeof *gl);
    if (!gl)
        return false;
    const bool read = clgli_gl_open(gl) == CLGL_OK && limits_read(gl, &reported) == CLGL_OK;
    clgli_gl_close(gl, true);
    free(gl);
    return read;
}

struct reading {
    struct job job;
    struct gl_thread *thread;
    bool read;
};

static void read_on_thread(struct job *job, bool has_gl)
{
    struct reading *reading = (struct reading *)job;
    reading->read = has_gl && limits_read(gl_thread_gl(reading->thread), &reported) == CLGL_OK;
}

static bool read_windowless(void)
{
    struct reading reading = {{.run = read_on_thread}, gl_thread_start(NULL), false};
    if (reading.thread)
        gl_thread_run(reading.thread, &reading.job);
    gl_thread_stop(reading.thread);
    return reading.read;
}

const struct limits *device_limits(void)
{
    if (is_known)
        return &reported;
    pthread_mutex_lock(&lock);
    if (!is_known)
        is_known = read_current() || read_windowless();
    pthread_mutex_unlock(&lock);
    if (!is_known)
        clgli_set_cause("%s; nor does EGL or GLX give a context of GL 4.3", clgli_cause());
    return is_known ? &reported : NULL;
}
