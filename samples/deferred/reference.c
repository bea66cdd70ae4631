// The three kernels on the CPU, for --verify. Rasterisers differ, so each step starts from the
// attachments as GL had them.
#include "deferred.h"

#include <stdlib.h>
#include <string.h>

#define NEAREST 0.05f

// What is kept of a step. The depths, the light and the normals follow, packed as GL stores them,
// and then the pyramid's levels.
struct record {
    struct results results;
    uint32_t texels[];
};

static struct targets targets;
static size_t pixels, level_starts[16];
static unsigned levels, first_frame;
static struct summary *summaries; // as read back, by frame; zero where none came
static size_t summary_room;

void start_record(struct targets of)
{
    targets = of;
    pixels = (size_t)of.width * (size_t)of.height;
    levels = 0;
    do {
        level_starts[levels + 1] = level_starts[levels] + (size_t)level_size(of.width, levels) *
                                                              (size_t)level_size(of.height, levels);
    } while ((of.width | of.height) >> (++levels + 1));
    first_frame = app.frame;
    start_witness(sizeof(struct record) + (3 * pixels + level_starts[levels]) * sizeof(uint32_t));
}

void restart_record(void)
{
    first_frame = 0;
    if (summaries)
        memset(summaries, 0, summary_room * sizeof *summaries);
}

static void keep_level(GLuint texture, unsigned level, GLenum format, GLenum type, size_t texel)
{
    size_t place = bind_witness(GL_PIXEL_PACK_BUFFER) + sizeof(struct record);
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexImage(GL_TEXTURE_2D, (GLint)level, format, type,
                  (void *)(place + texel * sizeof(uint32_t)));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void record_step(struct projection projection, GLuint pyramid, GLuint results)
{
    for (unsigned i = 0; i < COUNT(projection.rows); i++)
        record_input(3 * app.frame + i, projection.rows[i]);
    glBindBuffer(GL_COPY_READ_BUFFER, results);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0,
                        (GLintptr)bind_witness(GL_COPY_WRITE_BUFFER), sizeof(struct results));
    keep_level(targets.depth, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 0);
    keep_level(targets.hdr, 0, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, pixels);
    keep_level(targets.normals, 0, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, 2 * pixels);
    for (unsigned level = 0; level < levels; level++)
        keep_level(pyramid, level, GL_RED, GL_FLOAT, 3 * pixels + level_starts[level]);
}

void record_summary(unsigned frame, struct summary summary)
{
    if (!app.verify)
        return;
    size_t known = summary_room;
    summaries = make_room(summaries, &summary_room, frame, sizeof *summaries);
    memset(summaries + known, 0, (summary_room - known) * sizeof *summaries);
    summaries[frame] = summary;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static float *texel_of(float *pyramid, unsigned level, int x, int y)
{
    int width = level_size(targets.width, level), height = level_size(targets.height, level);
    return pyramid + level_starts[level] + least(y >> (level + 1), height - 1) * width +
           least(x >> (level + 1), width - 1);
}

// Not level by level as the kernel does it: each pixel goes to the texels over it.
static float *make_pyramid(const uint32_t *depths)
{
    float *pyramid = allocate(level_starts[levels], sizeof *pyramid);
    for (int y = 0; y < targets.height; y++) {
        for (int x = 0; x < targets.width; x++) {
            float depth = (float)(depths[y * targets.width + x] >> 8) / 0xffffff;
            for (unsigned level = 0; level < levels && *texel_of(pyramid, level, x, y) < depth;
                 level++)
                *texel_of(pyramid, level, x, y) = depth;
        }
    }
    return pyramid;
}

static float along(unsigned frame, unsigned axis, vec3 point)
{
    struct input row = recorded_input(3 * frame + axis);
    return dot((vec3){row.x, row.y, row.z}, point) + row.w;
}

// A `slack` of 1 or -1 makes the tower larger and nearer, or the reverse, by more than rounding
// can.
static bool may_show(float *pyramid, unsigned frame, int index, float slack)
{
    const struct tier *tiers = city()[index].tiers;
    const int column = index % SIDE, row = index / SIDE;
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    float closest = INFINITY, furthest = -INFINITY;
    for (int i = 0; i < 8; i++) {
        vec3 corner = {(float)column - (SIDE - 1) / 2.0f + (i & 1 ? 1.0f : -1.0f) * tiers->half_x,
                       i & 2 ? tiers[TIERS - 1].top : 0,
                       (float)row - (SIDE - 1) / 2.0f + (i & 4 ? 1.0f : -1.0f) * tiers->half_z};
        float w = along(frame, 2, corner);
        for (unsigned axis = 0; axis < 2; axis++) {
            float across = along(frame, axis, corner);
            low[axis] = fminf(low[axis], (across - slack * 1e-4f) / fmaxf(w, NEAREST));
            high[axis] = fmaxf(high[axis], (across + slack * 1e-4f) / fmaxf(w, NEAREST));
        }
        closest = fminf(closest, w - slack * 1e-4f);
        furthest = fmaxf(furthest, w + slack * 1e-4f);
    }
    if (furthest < NEAREST || fminf(high[0], high[1]) < -1 || fmaxf(low[0], low[1]) > 1)
        return false;

    const float size[] = {(float)targets.width, (float)targets.height};
    int first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = (int)clamp((low[axis] + 1) / 2 * size[axis], 0, size[axis] - 1);
        last[axis] = (int)clamp((high[axis] + 1) / 2 * size[axis], 0, size[axis] - 1);
    }
    unsigned level = 0;
    while (last[0] - first[0] >= 16 << level || last[1] - first[1] >= 16 << level)
        level++;
    float farthest = 0;
    for (int y = first[1] >> (level + 1); y <= last[1] >> (level + 1); y++)
        for (int x = first[0] >> (level + 1); x <= last[0] >> (level + 1); x++)
            farthest =
                fmaxf(farthest, *texel_of(pyramid, level, x << (level + 1), y << (level + 1)));
    return 1 - NEAREST / fmaxf(closest, NEAREST) <= farthest + 1e-6f + slack * 5e-7f;
}

static void verify_list(unsigned frame, const struct results *results, float *pyramid)
{
    uint8_t listed[TOWERS + 1] = {0}, expected[TOWERS + 1] = {0}; // the last is for no tower
    listed[TOWERS] = results->summary.instances > TOWERS;
    for (uint32_t i = 0; i < results->summary.instances && i < TOWERS; i++)
        listed[results->visible[i] < TOWERS ? results->visible[i] : TOWERS]++;
    for (int i = 0; i < TOWERS; i++) {
        bool shows = may_show(pyramid, frame, i, 1);
        expected[i] = shows == may_show(pyramid, frame, i, -1) ? shows : listed[i] > 0;
    }
    compare_bytes("how often a tower is listed", frame, listed, expected, sizeof listed);
}

// An unsigned float with five bits of exponent.
static float small_float(uint32_t bits, int fraction_bits)
{
    int exponent = (int)(bits >> fraction_bits & 31);
    uint32_t fraction = (bits & ((1u << fraction_bits) - 1)) | (exponent ? 1u << fraction_bits : 0);
    return ldexpf((float)fraction, (exponent ? exponent : 1) - 15 - fraction_bits);
}

static void verify_meter(unsigned frame, const struct record *record)
{
    double sum = 0, weights = 0;
    for (int y = 0; y < METER_HEIGHT; y++) {
        for (int x = 0; x < METER_WIDTH; x++) {
            int pixel = (2 * y + 1) * targets.height / (2 * METER_HEIGHT) * targets.width +
                        (2 * x + 1) * targets.width / (2 * METER_WIDTH);
            uint32_t packed = record->texels[pixels + (size_t)pixel];
            float light = 0.21f * small_float(packed, 6) + 0.72f * small_float(packed >> 11, 6) +
                          0.07f * small_float(packed >> 22, 5);
            double weight = record->texels[2 * pixels + (size_t)pixel] >> 30 ? 1 : 0.5;
            sum += weight * log2f(light + 0.001f);
            weights += weight;
        }
    }
    const struct summary *summary = &record->results.summary;
    compare("the metered light", frame, &(float){summary->light / summary->weight},
            &(float){(float)(sum / weights)}, 1, 1e-3f);
    if (frame < summary_room && summaries[frame].vertices)
        compare_bytes("a byte that was read back", frame, &summaries[frame], summary,
                      sizeof *summary);
}

void verify_steps(void)
{
    for (unsigned frame = first_frame; frame < app.frame; frame++) {
        const struct record *record = witnessed(frame);
        if (!record)
            continue;
        float *pyramid = make_pyramid(record->texels);
        compare("a depth in the pyramid", frame, (const float *)(record->texels + 3 * pixels),
                pyramid, level_starts[levels], 2e-7f);
        verify_list(frame, &record->results, pyramid);
        verify_meter(frame, record);
        free(pyramid);
    }
    free(summaries);
}
