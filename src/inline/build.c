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

static cl_int take_result(const struct child *child, struct module *module)
{
    const char *log = child->errors.data;
    if (!child->extra.size) {
        const bool ended = child->status != CHILD_STATUS_LOST && WIFEXITED(child->status);
        // The dynamic linker ends so when LLVM's library is missing.
        if (ended && WEXITSTATUS(child->status) == 127)
            return fail(module, CL_COMPILER_NOT_AVAILABLE, "%s", log);
        return fail(module, CL_BUILD_PROGRAM_FAILURE, "%sclgl-cc ended without a result\n", log);
    }
    switch (child->extra.data[0]) {
    case COMPILER_BUILT:
        break;
    case COMPILER_BAD_OPTIONS:
        return fail(module, CL_INVALID_BUILD_OPTIONS, "%s", log);
    case COMPILER_MISSING:
        return fail(module, CL_COMPILER_NOT_AVAILABLE, "%s", log);
    default:
        return fail(module, CL_BUILD_PROGRAM_FAILURE, "%s", log);
    }
    const char *refusal = binary_read((uint8_t *)child->output.data, child->output.size, module);
    if (refusal)
        return fail(module, CL_BUILD_PROGRAM_FAILURE, "clgl-cc's output is refused: %s\n", refusal);
    return CL_SUCCESS;
}

static cl_int run_compiler(const struct cache_key *key, struct module *module)
{
    const char *arguments[] = {
        key->compiler, COMPILER_REPORT, "-", "-o", "-", "--options", key->options, NULL,
    };
    const struct timespec start = cache_now();
    struct child child;
    const int error = clgli_child_run(arguments, key->source, strlen(key->source), &child);
    cl_int result;
    if (error == E2BIG)
        result = fail(module, CL_INVALID_BUILD_OPTIONS, "the build options are too long\n");
    else if (error)
        result = fail(module, error == ENOMEM ? CL_OUT_OF_HOST_MEMORY : CL_COMPILER_NOT_AVAILABLE,
                      "cannot run %s: %s\n", key->compiler, strerror(error));
    else
        result = take_result(&child, module);
    if (result == CL_SUCCESS)
        cache_store(key, (struct bytes){child.extra.data + 1, child.extra.size - 1}, start,
                    child.output);
    clgli_child_free(&child);
    return result;
}

cl_int build_module(const char *source, const char *options, struct module *module)
{
    *module = (struct module){0};
    char compiler[PATH_MAX];
    if (!find_compiler(compiler))
        return fail(module, CL_COMPILER_NOT_AVAILABLE,
                    "there is no clgl-cc in %s/%s; install it, or load a binary that it has made\n",
                    own_folder, CLGL_LIB_TO_BIN);
    if (strlen(source) > MAX_SOURCE_BYTES)
        return fail(module, CL_BUILD_PROGRAM_FAILURE, "the source is over %d MiB\n",
                    MAX_SOURCE_BYTES >> 20);
    const struct cache_key key = {compiler, source, options ? options : ""};
    return cache_load(&key, module) ? CL_SUCCESS : run_compiler(&key, module);
}
