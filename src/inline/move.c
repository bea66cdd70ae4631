#include "inline/move.h"

#include "driver/gl/buffer.h"

#include <stdlib.h>

enum {
    FILL_SEED = 4096, // a multiple of every pattern's size
};

// Bytes in a GL buffer.
struct span {
    GLuint buffer;
    struct rows rows;
    bool is_temporary; // and then tight
};

struct move_command {
    struct _cl_event event;
    struct move move;
    cl_mem uses[2];
};

static bool is_in_texture(const struct place *place)
{
    return place->mem && !place->mem->storage->buffer;
}

static struct span span_of(const struct place *place, const size_t box[3])
{
    cl_mem mem = place->mem;
    struct span span = {mem->storage->buffer, is_image(mem) ? tight_rows(box) : place->rows, false};
    span.rows.offset += mem->offset + place->origin[0] * mem->texel;
    return span;
}

static void texels_of(const struct place *place, const size_t box[3], size_t size[3])
{
    size[0] = box[0] / place->mem->texel;
    size[1] = box[1];
    size[2] = box[2];
}

static clgl_status make_temporary(const struct gl *gl, const struct move *move, struct span *span)
{
    const struct buffer_desc desc = {.kind = move->to.host ? BUFFER_STAGING : BUFFER_DEVICE,
                                     .size = box_bytes(move->box)};
    *span = (struct span){.rows = tight_rows(move->box), .is_temporary = true};
    return clgli_buffer_create(gl, &desc, &span->buffer);
}

static clgl_status upload(const struct gl *gl, const struct place *from, const size_t box[3],
                          GLuint buffer)
{
    const bool tight = is_tight(from->rows, box);
    uint8_t *packed = tight ? NULL : malloc(box_bytes(box));
    if (!tight && !packed)
        return FAIL_MEMORY();
    if (packed)
        copy_host_rows(from->host, from->rows, packed, tight_rows(box), box);
    clgli_buffer_write(gl, buffer, 0, box_bytes(box),
                       packed ? packed : from->host + from->rows.offset);
    free(packed);
    return CLGL_OK;
}

// Each copy doubles what is filled.
static clgl_status fill(const struct gl *gl, const struct move *move, struct span span)
{
    const size_t size = box_bytes(move->box), start = span.rows.offset;
    uint8_t bytes[FILL_SEED];
    size_t done = min_size(size, sizeof bytes);
    for (size_t i = 0; i < done; i += move->pattern_size)
        memcpy(bytes + i, move->pattern, move->pattern_size);
    GLuint seed = 0;
    TRY(clgli_buffer_create(gl, &(struct buffer_desc){.size = done}, &seed));
    clgli_buffer_write(gl, seed, 0, done, bytes);
    clgli_buffer_copy(gl, seed, 0, span.buffer, start, done);
    clgli_buffer_delete(gl, &seed);
    for (; done < size; done *= 2)
        clgli_buffer_copy(gl, span.buffer, start, span.buffer, start + done,
                          min_size(done, size - done));
    return CLGL_OK;
}

// Whether the target can take a buffer's bytes from where they lie.
static bool is_direct(const struct move *move, struct span from)
{
    if (!is_in_texture(&move->to))
        return move->to.mem && move->to.mem->storage->buffer != from.buffer;
    return is_tight(from.rows, move->box) && from.rows.offset % move->to.mem->texel == 0;
}

static clgl_status gather(const struct gl *gl, const struct move *move, struct span *span)
{
    const struct place *from = &move->from;
    if (from->mem && !is_in_texture(from)) {
        const struct span source = *span = span_of(from, move->box);
        if (is_direct(move, source))
            return CLGL_OK;
        TRY(make_temporary(gl, move, span));
        copy_gl_rows(gl, source.buffer, source.rows, span->buffer, span->rows, move->box);
        return CLGL_OK;
    }
    TRY(make_temporary(gl, move, span));
    if (!from->mem)
        return from->host ? upload(gl, from, move->box, span->buffer) : fill(gl, move, *span);
    size_t size[3];
    texels_of(from, move->box, size);
    return storage_read_box(gl, from->mem->storage, from->origin, size, span->buffer);
}

static void scatter(const struct gl *gl, struct move *move, struct span *span)
{
    const struct place *to = &move->to;
    if (to->host) {
        move->staging = span->buffer;
        span->is_temporary = false;
    } else if (is_in_texture(to)) {
        size_t size[3];
        texels_of(to, move->box, size);
        storage_write_box(gl, to->mem->storage, to->origin, size, span->buffer, span->rows.offset);
    } else if (to->mem) {
        const struct span target = span_of(to, move->box);
        copy_gl_rows(gl, span->buffer, span->rows, target.buffer, target.rows, move->box);
    }
}

cl_int move_issue(cl_context context, const struct gl *gl, struct move *move)
{
    CHECK(memory_use(gl, move->from.mem, false));
    CHECK(memory_use(gl, move->to.mem, true));
    if (move->pattern_size && move->to.mem && !is_in_texture(&move->to))
        return gl_result(context, fill(gl, move, span_of(&move->to, move->box)));

    struct span span = {0};
    const clgl_status status = gather(gl, move, &span);
    if (status == CLGL_OK)
        scatter(gl, move, &span);
    if (span.is_temporary)
        clgli_buffer_delete(gl, &span.buffer);
    return gl_result(context, status);
}

static cl_int issue(cl_event command, const struct gl *gl)
{
    struct move *move = &((struct move_command *)command)->move;
    if (box_bytes(move->box) == 0)
        return CL_SUCCESS;
    if (move->from.host)
        schedule_await_host(command->context, gl, move->from.host,
                            rows_end(move->from.rows, move->box));
    return move_issue(command->context, gl, move);
}

static cl_int finish(cl_event command, const struct gl *gl)
{
    const struct move *move = &((struct move_command *)command)->move;
    if (!move->staging)
        return CL_SUCCESS;
    const GLuint before = gl_saved(gl, GL_COPY_READ_BUFFER_BINDING, gl->fn.IsBuffer);
    gl->fn.BindBuffer(GL_COPY_READ_BUFFER, move->staging);
    const uint8_t *bytes = gl->fn.MapBufferRange(GL_COPY_READ_BUFFER, 0,
                                                 (GLsizeiptr)box_bytes(move->box), GL_MAP_READ_BIT);
    if (bytes)
        copy_host_rows(bytes, tight_rows(move->box), move->to.host, move->to.rows, move->box);
    const bool intact = bytes && gl->fn.UnmapBuffer(GL_COPY_READ_BUFFER);
    gl->fn.BindBuffer(GL_COPY_READ_BUFFER, before);
    return intact ? CL_SUCCESS
                  : context_fail(command->context, CL_OUT_OF_RESOURCES,
                                 "GL could not map %zu bytes for reading", box_bytes(move->box));
}

static void clean(cl_event command, const struct gl *gl)
{
    struct move *move = &((struct move_command *)command)->move;
    clgli_buffer_delete(gl, &move->staging);
    free(move->memory);
}

cl_int enqueue_move(cl_command_queue queue, cl_command_type type, const struct move *move,
                    bool blocking, struct wait_list list)
{
    static const struct command_kind kind = {.issue = issue, .finish = finish, .clean = clean};
    struct move_command *command = command_new(queue, type, &kind, sizeof *command);
    if (!command) {
        free(move->memory);
        return CL_OUT_OF_HOST_MEMORY;
    }
    command->move = *move;
    command->uses[0] = object_hold(move->from.mem);
    command->uses[1] = object_hold(move->to.mem);
    command->event.uses = command->uses;
    command->event.use_count = COUNT(command->uses);
    if (move->to.host && box_bytes(move->box)) {
        command->event.host = move->to.host;
        command->event.host_size = rows_end(move->to.rows, move->box);
    }
    // A write has taken the host's bytes once it is issued.
    const enum until until = move->from.host && !list.event_ret ? UNTIL_ISSUED : UNTIL_ENDED;
    return enqueue(&command->event, list, blocking ? until : UNTIL_ENQUEUED);
}
