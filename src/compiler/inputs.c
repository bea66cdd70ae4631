#include "compiler/inputs.h"

#include "base/file.h"
#include "program/language.h"

#include <stdlib.h>
#include <string.h>

// Whether it could read the clock, or look for a file that clang does not list.
static bool is_unstable(const char *text)
{
    return strstr(text, "__DATE__") || strstr(text, "__TIME") || strstr(text, "__has_include");
}

static bool file_is_unstable(const char *path)
{
    struct bytes text;
    const bool unstable = !clgli_read_file(path, MAX_SOURCE_BYTES, &text) || is_unstable(text.data);
    free(text.data);
    return unstable;
}

// clang does not say which name led to a header. So each way of cutting its path into a searched
// folder and a name counts, and that name is watched in all of the folders.
static void add_rivals(const char *header, const struct words *folders, struct words *inputs)
{
    for (size_t i = 0; i < folders->count; i++) {
        const size_t length = strlen(folders->list[i]);
        if (strncmp(header, folders->list[i], length) != 0)
            continue;
        for (size_t other = 0; other < folders->count; other++)
            words_add(inputs, "%s%s", folders->list[other], header + length);
    }
}

void inputs_list(const char *source, const struct options *options, const char *included,
                 struct words *inputs)
{
    // clang's own header is always there, unless the list could not be written.
    bool unstable = !*included || is_unstable(source);
    struct words headers = {0}, folders = {0};
    words_add(&folders, "./");
    for (size_t i = 0; i < options->for_clang.count; i++) {
        const char *option = options->for_clang.list[i];
        unstable |= is_unstable(option);
        if (option[1] == 'I')
            words_add(&folders, "%s%s", option + 2, strrchr(option, '\0')[-1] == '/' ? "" : "/");
    }
    for (const char *line = included; *line; line += strspn(line, "\n")) {
        const int length = (int)strcspn(line, "\n");
        const char *slash = memrchr(line, '/', (size_t)length);
        words_add(&headers, "%.*s", length, line);
        if (slash)
            words_add(&folders, "%.*s", (int)(slash + 1 - line), line);
        line += length;
    }
    words_make_set(&headers);
    words_make_set(&folders);

    for (size_t i = 0; i < headers.count && !unstable; i++) {
        unstable = file_is_unstable(headers.list[i]);
        words_add(inputs, "%s", headers.list[i]);
        add_rivals(headers.list[i], &folders, inputs);
    }
    words_add(inputs, "%s", CLGL_CLANG);
    words_add(inputs, "%s", CLGL_LIBCLC);
    words_make_set(inputs);
    if (unstable)
        words_free(inputs);
    words_free(&headers);
    words_free(&folders);
}

void inputs_of_link(struct words *inputs)
{
    words_add(inputs, "%s", CLGL_LIBCLC);
}
