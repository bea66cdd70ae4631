#include "inline/probe.h"

#include "driver/gl/buffer.h"
#include "driver/gl/compute.h"

enum {
    TURNS = 1 << 17,
};

// The inputs come from the buffer, so that the compiler can fold nothing.
static const char source[] =
    "layout(local_size_x = 1) in;\n"
    "layout(std430, binding = 0) buffer Trial { float factor, term; uint turns, hash, ran; };\n"
    "void main() {\n"
    "    precise float rest = fma(factor, factor, term);\n"
    "    term = rest;\n"
    "    uint x = hash, count = turns;\n"
    "    for (uint i = 0u; i < count; i++)\n"
    "        x = (x ^ i) * 2654435761u;\n"
    "    hash = x;\n"
    "    ran = 1u;\n"
    "}\n";

struct trial {
    float factor, term;
    uint32_t turns, hash, ran;
};

static void run(const struct gl *gl, struct trial *trial)
{
    GLuint program = 0, buffer = 0;
    struct compute_state saved;
    if (clgli_compute_build(gl, "", source, &program) == CLGL_OK &&
        clgli_buffer_create(gl, &(struct buffer_desc){.size = sizeof *trial}, &buffer) == CLGL_OK &&
        clgli_compute_begin(gl, program, &saved) == CLGL_OK) {
        clgli_buffer_write(gl, buffer, 0, sizeof *trial, trial);
        gl->fn.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
        gl->fn.DispatchCompute(1, 1, 1);
        gl_barrier(gl);
        clgli_compute_end(gl, &saved);
        clgli_buffer_read(gl, buffer, 0, sizeof *trial, trial);
    }
    clgli_buffer_delete(gl, &buffer);
    gl->fn.DeleteProgram(program);
}

void probe_target(cl_context context, const struct gl *gl, struct shader_target *target)
{
    struct shader_target *known = &context->limits.target;
    if (!context->probed) {
        // The square is 1 + 2^-11 + 2^-24, whose last part a rounded product loses.
        struct trial trial = {1 + 0x1p-12F, -(1 + 0x1p-11F), TURNS, 1, 0};
        uint32_t hash = trial.hash;
        for (uint32_t i = 0; i < TURNS; i++)
            hash = (hash ^ i) * 2654435761U;
        run(gl, &trial);
        context->probed = trial.ran;
        known->fused_fma = trial.term == 0x1p-24F;
        known->cuts_loops = trial.hash != hash;
    }
    target->fused_fma = known->fused_fma;
    target->cuts_loops = known->cuts_loops;
}
