#include "inline/build.h"

#include "base/child.h"
#include "base/util.h"
#include "inline/cache.h"
#include "program/binary.h"
#include "program/language.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct step {
    const char *flag;
    cl_int failure, bad_options, missing;
} steps[] = {
    [STEP_BUILD] = {"", CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS,
                    CL_COMPILER_NOT_AVAILABLE},
    [STEP_COMPILE] = {COMPILER_WITH_HEADERS, CL_COMPILE_PROGRAM_FAILURE,
                      CL_INVALID_COMPILER_OPTIONS, CL_COMPILER_NOT_AVAILABLE},
    [STEP_LINK] = {"--link", CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS,
                   CL_LINKER_NOT_AVAILABLE},
};

static char own_folder[PATH_MAX];

// The library may have been loaded by a relative path, and the process may change folder later.
__attribute__((constructor)) static void find_own_folder(void)
{
    Dl_info library;
    if (dladdr(own_folder, &library) && realpath(library.dli_fname, own_folder))
        *strrchr(own_folder, '/') = '\0';
    else
        own_folder[0] = '\0';
}

// Installed, in a build folder, or shipped in one folder with the library.
static bool find_compiler(char path[PATH_MAX])
{
    static const char *const folders[] = {CLGL_LIB_TO_BIN, "../bin", "."};
    for (size_t i = 0; own_folder[0] && i < COUNT(folders); i++)
        if (snprintf(path, PATH_MAX, "%s/%s/clgl-cc", own_folder, folders[i]) < PATH_MAX &&
            access(path, X_OK) == 0)
            return true;
    return false;
}

bool build_is_available(void)
{
    char path[PATH_MAX];
    return find_compiler(path);
}

PRINTF_LIKE(3, 4) static cl_int fail(struct module *module, cl_int error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&module->log, format, arguments) < 0)
        module->log = NULL;
    va_end(arguments);
    return error;
}

static cl_int take_result(const struct step *step, const struct child *child, struct module *module)
{
    const char *log = child->errors.data;
    if (!child->extra.size) {
        const bool ended = child->status != CHILD_STATUS_LOST && WIFEXITED(child->status);
        // The dynamic linker ends so when LLVM's library is missing.
        if (ended && WEXITSTATUS(child->status) == 127)
            return fail(module, step->missing, "%s", log);
        return fail(module, step->failure, "%sclgl-cc ended without a result\n", log);
    }
    switch (child->extra.data[0]) {
    case COMPILER_BUILT:
        break;
    case COMPILER_BAD_OPTIONS:
        return fail(module, step->bad_options, "%s", log);
    case COMPILER_MISSING:
        return fail(module, step->missing, "%s", log);
    default:
        return fail(module, step->failure, "%s", log);
    }
    const char *refusal = binary_read((uint8_t *)child->output.data, child->output.size, module);
    if (refusal)
        return fail(module, step->failure, "clgl-cc's output is refused: %s\n", refusal);
    return CL_SUCCESS;
}

static cl_int run_compiler(const struct step *step, const struct cache_key *key,
                           struct module *module)
{
    const char *const rest[] = {"-", "-o", "-", "--options", key->options, NULL};
    const char *arguments[2 + COUNT(key->flags) + COUNT(rest)] = {key->compiler, COMPILER_REPORT};
    size_t count = 2;
    for (size_t i = 0; i < COUNT(key->flags); i++)
        if (key->flags[i][0])
            arguments[count++] = key->flags[i];
    memcpy(arguments + count, rest, sizeof rest);
    const struct timespec start = cache_now();
    struct child child;
    const int error = clgli_child_run(arguments, key->input.data, key->input.size, &child);
    cl_int result;
    if (error == E2BIG)
        result = fail(module, step->bad_options, "the build options are too long\n");
    else if (error)
        result = fail(module, error == ENOMEM ? CL_OUT_OF_HOST_MEMORY : step->missing,
                      "cannot run %s: %s\n", key->compiler, strerror(error));
    else
        result = take_result(step, &child, module);
    if (result == CL_SUCCESS)
        cache_store(key, (struct bytes){child.extra.data + 1, child.extra.size - 1}, start,
                    child.output);
    clgli_child_free(&child);
    return result;
}

cl_int build_module(enum build_step which, struct bytes input, const char *options,
                    bool int64_atomics, struct module *module)
{
    const struct step *step = &steps[which];
    *module = (struct module){0};
    char compiler[PATH_MAX];
    if (!find_compiler(compiler))
        return fail(module, step->missing,
                    "there is no clgl-cc in %s/%s; install it, or load a binary that it has made\n",
                    own_folder, CLGL_LIB_TO_BIN);
    if (input.size > MAX_SOURCE_BYTES)
        return fail(module, step->failure, "the source is over %d MiB\n", MAX_SOURCE_BYTES >> 20);
    const struct cache_key key = {compiler,
                                  {step->flag, int64_atomics ? COMPILER_INT64_ATOMICS : ""},
                                  options ? options : "",
                                  input};
    return cache_load(&key, module) ? CL_SUCCESS : run_compiler(step, &key, module);
}
