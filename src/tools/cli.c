#include "cli.h"

#include <clgl/base.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

PRINTF_LIKE(1, 0) static void print_error(const char *format, va_list arguments)
{
    fprintf(stderr, "%s: ", cli_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

bool cli_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    return false;
}

void cli_usage_error(const char *format, ...)
{
    if (format) {
        va_list arguments;
        va_start(arguments, format);
        print_error(format, arguments);
        va_end(arguments);
    }
    fprintf(stderr, "Try '%s --help'.\n", cli_name);
    exit(EXIT_USAGE);
}

bool cli_common_flag(int flag, const char *help, enum context_system *system)
{
    if (flag == 'h' || flag == 'v') {
        if (flag == 'h')
            fputs(help, stdout);
        else
            printf("%s %s\n", cli_name, clgl_version());
        exit(cli_finish(EXIT_SUCCESS));
    }
    if (flag != 'e' && flag != 'x')
        return false;
    enum context_system wanted = flag == 'e' ? CONTEXT_EGL : CONTEXT_GLX;
    if (*system != CONTEXT_ANY && *system != wanted)
        cli_usage_error("give --egl or --glx, not both");
    *system = wanted;
    return true;
}

int cli_finish(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    cli_error("cannot write to standard output: %s", strerror(errno));
    return EXIT_FAILURE;
}

static void *need(void *memory)
{
    if (!memory) {
        cli_error("out of memory");
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *cli_alloc(size_t count, size_t size)
{
    return need(calloc(count ? count : 1, size));
}

void *cli_grow(void *array, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? need(realloc(array, (count ? 2 * count : 1) * size)) : array;
}

// The length of the printable UTF-8 character at `text`, or 0.
static size_t character_length(const unsigned char *text)
{
    static const uint32_t smallest[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (*text < 0xc0 || *text > 0xf4)
        return *text >= ' ' && *text < 0x7f;
    size_t length = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    uint32_t code = *text & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code >= smallest[length] && code <= 0x10ffff && !reserved ? length : 0;
}

void cli_copy_text(char *to, size_t size, const char *from)
{
    size_t used = 0;
    for (const unsigned char *at = (const unsigned char *)from; at && *at;) {
        size_t length = character_length(at);
        size_t step = length ? length : 1;
        if (used + step >= size)
            break;
        if (length)
            memcpy(to + used, at, length);
        else
            to[used] = *at < ' ' ? ' ' : '?';
        used += step;
        at += step;
    }
    to[used] = '\0';
}

void cli_add_text(cJSON *object, const char *key, const char *text)
{
    char clean[1024];
    cli_copy_text(clean, sizeof clean, text);
    cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(clean) : cJSON_CreateNull());
}

const char *cli_get_text(const cJSON *object, const char *key, const char *fallback)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return text ? text : fallback;
}

void cli_print_json(FILE *file, const cJSON *json)
{
    char *text = need(cJSON_Print(json));
    fprintf(file, "%s\n", text);
    cJSON_free(text);
}
