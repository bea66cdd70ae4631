#include "inline/code.h"

#include "driver/gl/buffer.h"
#include "inline/memory.h"
#include "inline/probe.h"
#include "inline/worker.h"

#include <stdlib.h>

enum {
    MAX_IDLE = 256, // shaders of one program; each size of a group or a local argument is one more
};

static void free_compiled(const struct gl *gl, struct compiled *compiled)
{
    for (size_t i = 0; gl && i < COUNT(compiled->programs); i++)
        gl->fn.DeleteProgram(compiled->programs[i].name);
    free(compiled->shader.source);
    free(compiled);
}

static void free_code(struct chore *chore, const struct gl *gl)
{
    struct code *code = (struct code *)((char *)chore - offsetof(struct code, chore));
    for (struct compiled *next; code->compiled; code->compiled = next) {
        next = code->compiled->next;
        free_compiled(gl, code->compiled);
    }
    clgli_buffer_delete(gl, &code->constants);
    module_free(&code->module);
    free(code);
}

static void destroy(void *handle)
{
    struct code *code = handle;
    code->chore.run = free_code;
    chore_post(code->context, &code->chore);
}

struct code *code_new(cl_context context, struct module *module)
{
    struct code *code = calloc(1, sizeof *code);
    if (!code) {
        module_free(module);
        return NULL;
    }
    object_init(&code->object, KIND_CODE, destroy);
    code->context = context;
    code->module = *module;
    *module = (struct module){0};
    return code;
}

size_t variant_size(const struct kernel_code *kernel)
{
    return offsetof(struct variant, args) + kernel->arg_count * sizeof(struct variant_arg);
}

static struct compiled *put_first(struct code *code, struct compiled *compiled)
{
    compiled->next = code->compiled;
    compiled->launches++;
    return code->compiled = compiled;
}

struct compiled *code_find(struct code *code, const struct kernel_code *kernel,
                           const struct variant *variant)
{
    for (struct compiled **link = &code->compiled; *link; link = &(*link)->next) {
        struct compiled *compiled = *link;
        if (compiled->kernel == kernel &&
            memcmp(&compiled->variant, variant, variant_size(kernel)) == 0) {
            *link = compiled->next;
            return put_first(code, compiled);
        }
    }
    return NULL;
}

static void forget_oldest(const struct gl *gl, struct code *code)
{
    struct compiled **oldest = NULL;
    for (struct compiled **link = &code->compiled; *link; link = &(*link)->next)
        if ((*link)->launches == 0)
            oldest = link;
    if (!oldest)
        return;
    struct compiled *compiled = *oldest;
    *oldest = compiled->next;
    free_compiled(gl, compiled);
    code->compiled_count--;
}

static clgl_status build_program(const struct gl *gl, const char *source, GLuint *program)
{
    *program = gl->fn.CreateProgram();
    const GLuint shader = gl->fn.CreateShader(GL_COMPUTE_SHADER);
    char log[CAUSE_SIZE / 2] = "";
    GLint built = GL_FALSE;
    gl->fn.ShaderSource(shader, 1, &source, NULL);
    gl->fn.CompileShader(shader);
    gl->fn.GetShaderiv(shader, GL_COMPILE_STATUS, &built);
    gl->fn.GetShaderInfoLog(shader, sizeof log, NULL, log);
    if (built) {
        gl->fn.AttachShader(*program, shader);
        gl->fn.LinkProgram(*program);
        gl->fn.DetachShader(*program, shader);
        gl->fn.GetProgramiv(*program, GL_LINK_STATUS, &built);
        gl->fn.GetProgramInfoLog(*program, sizeof log, NULL, log);
    }
    gl->fn.DeleteShader(shader);
    if (built)
        return CLGL_OK;
    gl->fn.DeleteProgram(*program);
    *program = 0;
    return FAIL(CLGL_ERROR_BUILD, "%s", log);
}

cl_int code_program(const struct gl *gl, struct code *code, struct compiled *compiled,
                    GLuint *program)
{
    const bool apart = gl->quirks.programs_per_context;
    const void *context = apart ? code->context->stream.current : NULL;
    const size_t index = apart && on_gl_thread();
    GLuint *name = &compiled->programs[index].name;
    if (!*name || compiled->programs[index].context != context) {
        gl->fn.DeleteProgram(*name);
        if (build_program(gl, compiled->shader.source, name) != CLGL_OK)
            return context_fail(code->context, CL_OUT_OF_RESOURCES,
                                "GL did not compile kernel %s: %s", compiled->kernel->name,
                                clgli_cause());
        compiled->programs[index].context = context;
    }
    *program = *name;
    return CL_SUCCESS;
}

static cl_int load_constants(const struct gl *gl, struct code *code)
{
    const struct module *module = &code->module;
    if (code->constants)
        return CL_SUCCESS;
    const struct buffer_desc desc = {.size = round_up(module->constants_size + 1, 16)};
    CHECK(gl_result(code->context, clgli_buffer_create(gl, &desc, &code->constants)));
    if (module->constants_size)
        clgli_buffer_write(gl, code->constants, 0, module->constants_size, module->constants);
    return CL_SUCCESS;
}

static cl_int compile(const struct gl *gl, struct code *code, struct compiled *compiled)
{
    cl_context context = code->context;
    struct shader_target target = context->limits.target;
    probe_target(context, gl, &target);
    const char *refusal =
        shader_source(compiled->kernel, &target, &compiled->variant, &compiled->shader);
    if (refusal)
        return context_fail(context, CL_OUT_OF_RESOURCES, "kernel %s cannot run here: %s",
                            compiled->kernel->name, refusal);
    for (uint32_t i = 0; i < compiled->shader.binding_count; i++) {
        const struct binding *binding = &compiled->shader.bindings[i];
        if (binding->kind == BIND_CONSTANTS)
            CHECK(load_constants(gl, code));
        if (binding->kind != BIND_TEXTURE && binding->kind != BIND_IMAGE)
            compiled->blocks = (GLuint)max_size(compiled->blocks, binding->unit + 1U);
    }
    return code_program(gl, code, compiled, &(GLuint){0});
}

cl_int code_compile(const struct gl *gl, struct code *code, const struct kernel_code *kernel,
                    const struct variant *variant, struct compiled **compiled)
{
    struct compiled *made = calloc(1, sizeof *made);
    if (!made)
        return CL_OUT_OF_HOST_MEMORY;
    made->kernel = kernel;
    memcpy(&made->variant, variant, variant_size(kernel));
    const cl_int error = compile(gl, code, made);
    if (error != CL_SUCCESS) {
        free_compiled(gl, made);
        return error;
    }
    *compiled = put_first(code, made);
    if (++code->compiled_count > MAX_IDLE)
        forget_oldest(gl, code);
    return CL_SUCCESS;
}
