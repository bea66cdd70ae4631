#include "internal.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WITNESS_BYTES = 128 << 20
};

static struct input *inputs;
static size_t input_room;

static struct {
    GLuint buffer, framebuffer;
    size_t size, room; // of a frame in bytes; in frames
    char *copy;
} witness;

static struct {
    size_t compared, wrong;
    float worst; // as a share of the tolerance
    unsigned first_frame;
    char first[160];
} verdict;
static pthread_mutex_t verdict_lock = PTHREAD_MUTEX_INITIALIZER;

void record_input(unsigned step, struct input input)
{
    if (!app.verify)
        return;
    inputs = make_room(inputs, &input_room, step, sizeof *inputs);
    inputs[step] = input;
}

struct input recorded_input(unsigned step)
{
    return inputs[step];
}

void start_witness(size_t size)
{
    if (!app.verify)
        return;
    witness.size = size;
    witness.room = size < WITNESS_BYTES ? WITNESS_BYTES / size : 1;
    if (app.frames && app.frames < witness.room)
        witness.room = app.frames;
    if (!witness.framebuffer)
        glGenFramebuffers(1, &witness.framebuffer);
    glDeleteBuffers(1, &witness.buffer);
    witness.buffer = create_gl_buffer(GL_COPY_WRITE_BUFFER, size * witness.room, NULL);
}

static size_t place_of(unsigned frame)
{
    return frame % witness.room * witness.size;
}

size_t bind_witness(GLenum target)
{
    glBindBuffer(target, witness.buffer);
    return place_of(app.frame);
}

void witness_buffer(GLuint buffer, size_t offset)
{
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)offset,
                        (GLintptr)bind_witness(GL_COPY_WRITE_BUFFER), (GLsizeiptr)witness.size);
}

void witness_row(GLuint texture, int row)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, witness.framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glReadPixels(0, row, (GLsizei)(witness.size / 4), 1, GL_RGBA, GL_UNSIGNED_BYTE,
                 (void *)bind_witness(GL_PIXEL_PACK_BUFFER));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

const void *witnessed(unsigned frame)
{
    return app.frame - frame <= witness.room ? witness.copy + place_of(frame) : NULL;
}

static void count_values(size_t compared, size_t wrong, float worst)
{
    pthread_mutex_lock(&verdict_lock);
    verdict.compared += compared;
    verdict.wrong += wrong;
    verdict.worst = fmaxf(verdict.worst, worst);
    pthread_mutex_unlock(&verdict_lock);
}

static void note_difference(const char *what, unsigned frame, double seen, double expected)
{
    pthread_mutex_lock(&verdict_lock);
    if (!verdict.first[0] || frame < verdict.first_frame) {
        verdict.first_frame = frame;
        snprintf(verdict.first, sizeof verdict.first, "in frame %u, %s is %.7g instead of %.7g",
                 frame, what, seen, expected);
    }
    pthread_mutex_unlock(&verdict_lock);
}

void compare(const char *what, unsigned frame, const float *seen, const float *expected,
             size_t count, float tolerance)
{
    size_t wrong = 0;
    float worst = 0;
    for (size_t i = 0; i < count; i++) {
        float miss = fabsf(seen[i] - expected[i]);
        worst = miss > worst ? miss : worst;
        if (!(miss <= tolerance) && wrong++ == 0) // NaN is wrong too
            note_difference(what, frame, seen[i], expected[i]);
    }
    count_values(count, wrong, worst / tolerance);
}

void compare_bytes(const char *what, unsigned frame, const void *seen, const void *expected,
                   size_t count)
{
    const unsigned char *a = seen, *b = expected;
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i] && wrong++ == 0)
            note_difference(what, frame, a[i], b[i]);
    count_values(count, wrong, 0);
}

bool run_verify(const struct sample *sample)
{
    witness.copy = read_buffer(witness.buffer, witness.size * witness.room);
    sample->verify();
    free(witness.copy);
    free(inputs);
    if (verdict.wrong)
        printf("verify: FAILED: %zu of %zu values differ from the CPU reference; %s\n",
               verdict.wrong, verdict.compared, verdict.first);
    else if (verdict.worst == 0)
        printf("verify: ok, %zu values match the CPU reference exactly\n", verdict.compared);
    else
        printf("verify: ok, %zu values match the CPU reference, within %.1f%% of the tolerance\n",
               verdict.compared, (double)verdict.worst * 100);
    return !verdict.wrong;
}
