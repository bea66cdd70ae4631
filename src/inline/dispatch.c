#include "inline/dispatch.h"

#include "driver/gl/buffer.h"
#include "inline/memory.h"
#include "inline/printer.h"
#include "inline/units.h"

// What a dispatch stores in its slot. Conditional rendering may start to discard in the middle of
// a launch, but never stops there, so the last dispatch speaks for all.
enum {
    RAN_PART = 1,
    RAN_LAST,
};

static size_t whole_words(size_t size)
{
    return round_up(size, sizeof(uint32_t));
}

// For a buffer whose last word GL has only a part of. Objects of one GL buffer get the same one.
static GLuint padded_for(cl_event command, cl_mem mem)
{
    for (size_t i = 0; root_of(mem)->storage->padded && i < command->use_count; i++) {
        cl_mem other = command->uses[i] ? root_of(command->uses[i]) : NULL;
        if (other && other->storage->buffer == mem->storage->buffer && other->storage->padded &&
            is_buffer(command->uses[i]) &&
            command->uses[i]->offset + whole_words(command->uses[i]->size) > other->size)
            return other->storage->padded;
    }
    return 0;
}

static void copy_padded(const struct gl *gl, cl_event command, bool back)
{
    for (size_t i = 0; i < command->use_count; i++) {
        cl_mem mem = command->uses[i];
        const GLuint padded = is_buffer(mem) ? padded_for(command, mem) : 0;
        if (!padded)
            continue;
        series_end(gl, &command->context->series);
        clgli_buffer_copy(gl, back ? padded : mem->storage->buffer, mem->offset,
                          back ? mem->storage->buffer : padded, mem->offset, mem->size);
    }
}

static struct block_range range_of(cl_event command, cl_mem mem)
{
    const GLuint padded = padded_for(command, mem);
    return (struct block_range){padded ? padded : mem->storage->buffer, mem->offset,
                                whole_words(mem->size)};
}

static clgl_status bind_unit(const struct gl *gl, struct dispatch *dispatch,
                             const struct binding *binding, struct units *units)
{
    cl_event command = &dispatch->event;
    cl_mem mem = command->uses[binding->arg];
    return is_buffer(mem) ? units_bind_words(command->context, gl, units, binding, mem->storage,
                                             range_of(command, mem))
                          : units_bind(command->context, gl, units, binding, mem->storage,
                                       &dispatch->args[binding->arg].lod);
}

static void bind_block(const struct gl *gl, const struct dispatch *dispatch,
                       const struct binding *binding)
{
    cl_event command = (cl_event)&dispatch->event;
    struct series *series = &command->context->series;
    if (binding->kind != BIND_BUFFER) {
        const GLuint buffers[] = {[BIND_CONSTANTS] = dispatch->code->constants,
                                  [BIND_STATUS] = command->context->status.buffer,
                                  [BIND_PRINTED] = command->context->printed};
        series_bind(gl, series, binding->unit, (struct block_range){buffers[binding->kind], 0, 0});
        return;
    }
    series_bind(gl, series, binding->unit, range_of(command, command->uses[binding->arg]));
}

// On failure the units hold what was bound so far.
static clgl_status bind_all(const struct gl *gl, struct dispatch *dispatch, struct units *units)
{
    const struct shader *shader = &dispatch->compiled->shader;
    for (const struct binding *binding = shader->bindings;
         binding < shader->bindings + shader->binding_count; binding++) {
        if (binding->kind == BIND_TEXTURE || binding->kind == BIND_IMAGE)
            TRY(bind_unit(gl, dispatch, binding, units));
        else
            bind_block(gl, dispatch, binding);
    }
    return CLGL_OK;
}

// Returns false after the last part.
static bool next_part(struct launch *launch, const size_t most[3])
{
    for (size_t i = 0; i < 3; i++) {
        if (launch->groups[i] - launch->first_group[i] > most[i]) {
            launch->first_group[i] += (uint32_t)most[i];
            return true;
        }
        launch->first_group[i] = 0;
    }
    return false;
}

static clgl_status run_parts(const struct gl *gl, struct dispatch *dispatch)
{
    cl_context context = dispatch->event.context;
    const size_t *most = context->limits.group_count;
    struct launch *launch = &dispatch->launch;
    launch->status_word =
        (uint32_t)(&dispatch->event.slot->ran - (const uint32_t *)context->status.slots);
    do {
        GLuint size[3];
        launch->serial = RAN_LAST;
        for (size_t i = 0; i < 3; i++) {
            const size_t left = launch->groups[i] - launch->first_group[i];
            size[i] = (GLuint)min_size(left, most[i]);
            if (left > most[i])
                launch->serial = RAN_PART;
        }
        uint32_t words[MAX_UNIFORM_WORDS];
        const uint32_t length = shader_uniforms(dispatch->compiled->kernel, launch, words);
        if (length == 0)
            return FAIL(CLGL_ERROR_TOO_LARGE, "32-bit addresses cannot hold all its buffers");
        gl->fn.Uniform4uiv(0, (GLsizei)length, words);
        gl->fn.DispatchCompute(size[0], size[1], size[2]);
        if (launch->serial == RAN_PART) // so that its word comes before the last one's
            gl_barrier(gl);
    } while (next_part(launch, most));
    return CLGL_OK;
}

static cl_int issue(cl_event command, const struct gl *gl)
{
    struct dispatch *dispatch = (struct dispatch *)command;
    const struct kernel_code *kernel = dispatch->compiled->kernel;
    struct series *series = &command->context->series;
    if (kernel->uses & KERNEL_PRINTS) {
        series_end(gl, series);
        CHECK(printer_start(gl, dispatch));
    }
    GLuint program;
    CHECK(code_program(gl, dispatch->code, dispatch->compiled, &program));
    for (size_t i = 0; i < command->use_count; i++)
        CHECK(memory_use(gl, command->uses[i], kernel->args[i].kind != ARG_READ_IMAGE));

    copy_padded(gl, command, false);
    if (series_next(gl, series, program, dispatch->compiled->blocks) != CLGL_OK)
        return NOT_IN_THIS_CONTEXT;
    struct units units;
    units.count = 0;
    clgl_status status = bind_all(gl, dispatch, &units);
    if (status == CLGL_OK)
        status = run_parts(gl, dispatch);
    units_restore(gl, &units);
    copy_padded(gl, command, true);
    return status == CLGL_OK
               ? CL_SUCCESS
               : context_fail(command->context, CL_OUT_OF_RESOURCES, "kernel %s cannot run: %s",
                              kernel->name, clgli_cause());
}

static cl_int finish(cl_event command, const struct gl *gl)
{
    struct dispatch *dispatch = (struct dispatch *)command;
    const char *name = dispatch->compiled->kernel->name;
    const struct slot *slot = command->slot;
    if (slot->ran && dispatch->compiled->kernel->uses & KERNEL_PRINTS)
        CHECK(printer_finish(gl, dispatch));
    if (slot->ran == RAN_LAST && !slot->cut)
        return CL_SUCCESS;
    if (slot->cut)
        return context_fail(command->context, CL_OUT_OF_RESOURCES,
                            "kernel %s gave a wrong result, as %s cut a long loop short; give each "
                            "work-item fewer turns",
                            name, gl->renderer);
    // GL has no query for the first cause. It tells of a reset only if the program asked for that,
    // and perhaps only once, so that answer is left to the program.
    return context_fail(command->context, CL_OUT_OF_RESOURCES,
                        "kernel %s did not run: either conditional rendering discarded it (call "
                        "glEndConditionalRender first), or the GL context is lost, as after a "
                        "fault of the GPU (make a new one)",
                        name);
}

static void clean(cl_event command, const struct gl *gl)
{
    (void)gl;
    struct dispatch *dispatch = (struct dispatch *)command;
    dispatch->compiled->launches--;
    object_drop(dispatch->code);
}

const struct command_kind dispatch_kind = {
    .issue = issue, .finish = finish, .clean = clean, .takes_slot = true, .joins_series = true};
