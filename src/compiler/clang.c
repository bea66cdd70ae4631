#include "compiler/clang.h"

#include "compiler/headers.h"
#include "compiler/translate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

// clang-format off
static const char *const fixed[] = {
    CLGL_CLANG, TRANSLATE_CLANG_FLAGS, "-o", "-", "-cl-std=CL1.2", "-D__OPENCL_VERSION__=300",
    "-nostdlibinc", "-fno-crash-diagnostics",
    "-Xclang", "-sys-header-deps", "-Xclang", "-header-include-file", "-Xclang", "/dev/fd/3",
};
// clang-format on

// They would change a build unknown to the cache.
static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"};

// For its target, clang would define every extension that it knows, and none that it does not.
static void add_extensions(struct words *arguments, const char *names)
{
    words_add(arguments, "-Xclang");
    words_add(arguments, "-cl-ext=-all");
    for (const char *name = names; *name; name += strspn(name, " ")) {
        const int length = (int)strcspn(name, " ");
        words_add(arguments, "-Xclang");
        words_add(arguments, "-cl-ext=+%.*s", length, name);
        words_add(arguments, "-D%.*s=1", length, name);
        name += length;
    }
}

// They count only in OpenCL C 3.0, whose header would define many more for a target called SPIR.
static void add_features(struct words *arguments)
{
    words_add(arguments, "-U__SPIR__");
    for (const char *name = LANGUAGE_FEATURES; *name; name += strspn(name, " ")) {
        const int length = (int)strcspn(name, " ");
        words_add(arguments, "-Xclang");
        words_add(arguments, "-cl-ext=+%.*s", length, name);
        name += length;
    }
}

enum compiler_exit clang_run(const char *path, struct bytes source, struct bytes headers,
                             const struct options *options, struct child *clang)
{
    for (size_t i = 0; i < COUNT(variables); i++)
        unsetenv(variables[i]);
    struct words arguments = {0};
    for (size_t i = 0; i < COUNT(fixed); i++)
        words_add(&arguments, "%s", fixed[i]);
    static const char all[] = LANGUAGE_EXTENSIONS " " INT64_ATOMICS_EXTENSIONS;
    add_extensions(&arguments, options->int64_atomics ? all : LANGUAGE_EXTENSIONS);
    add_features(&arguments);
    if (!headers_add(&arguments, headers)) {
        words_free(&arguments);
        return COMPILER_FAILED;
    }
    for (size_t i = 0; i < options->for_clang.count; i++)
        words_add(&arguments, "%s", options->for_clang.list[i]);
    // clang would take @name for a file of options.
    words_add(&arguments, "%s%s", path[0] == '@' ? "./" : "", path);

    const int error =
        clgli_child_run((const char *const *)arguments.list, source.data, source.size, clang);
    words_free(&arguments);
    if (error) {
        fprintf(stderr, "clgl-cc: cannot run %s: %s; install clang-15\n", CLGL_CLANG,
                strerror(error));
        return COMPILER_MISSING;
    }
    if (!WIFEXITED(clang->status) || WEXITSTATUS(clang->status) > 1)
        fputs("clgl-cc: clang crashed\n", stderr);
    return clang->status == 0 ? COMPILER_BUILT : COMPILER_FAILED;
}
