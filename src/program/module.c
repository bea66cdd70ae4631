#include "program/module.h"

#include <stdlib.h>

static void kernel_code_free(struct kernel_code *kernel)
{
    for (uint32_t i = 0; kernel->args && i < kernel->arg_count; i++) {
        free(kernel->args[i].name);
        free(kernel->args[i].type_name);
    }
    free(kernel->args);
    free(kernel->name);
    free(kernel->attributes);
    free(kernel->glsl);
}

void module_free(struct module *module)
{
    for (uint32_t i = 0; module->kernels && i < module->kernel_count; i++)
        kernel_code_free(&module->kernels[i]);
    free(module->kernels);
    free(module->constants);
    free(module->log);
    free(module->bitcode);
    *module = (struct module){0};
}
