#include "tool.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *out, *err;

static char folder[] = "scratch-XXXXXX";
static cJSON *kept;

int tool_enter(void **state)
{
    (void)state;
    kept = cJSON_CreateArray();
    unsetenv("CLGL_ROUTE");
    unsetenv("CLGL_SYNC");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int tool_leave(void **state)
{
    (void)state;
    cJSON_Delete(kept);
    return chdir("..") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *read_file(const char *path)
{
    static char text[1 << 20];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    cJSON *copy = cJSON_CreateString(text);
    cJSON_AddItemToArray(kept, copy);
    return copy->valuestring;
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

void run(int status, const char *format, ...)
{
    char command[2048];
    char line[sizeof command + 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "(%s) </dev/null >stdout 2>stderr", command);
    int result = system(line);
    out = read_file("stdout");
    err = read_file("stderr");
    if (!WIFEXITED(result) || WEXITSTATUS(result) != status) {
        fprintf(stderr, "%s%s", out, err);
        fail_msg("%s ended with %d, not %d", command, WEXITSTATUS(result), status);
    }
}

void need_display(void)
{
    if (!getenv("DISPLAY"))
        skip();
}

static void assert_holds(const char *text, const char *part, bool wanted)
{
    if ((strstr(text, part) != NULL) != wanted) {
        fputs(text, stderr);
        fail_msg("the text above %s \"%s\"", wanted ? "lacks" : "has", part);
    }
}

void assert_has(const char *text, const char *part)
{
    assert_holds(text, part, true);
}

void assert_lacks(const char *text, const char *part)
{
    assert_holds(text, part, false);
}

const cJSON *parse(const char *text)
{
    cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
    assert_non_null(json);
    cJSON_AddItemToArray(kept, json);
    return json;
}

const cJSON *member(const cJSON *object, const char *key)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!item)
        fail_msg("there is no \"%s\"", key);
    return item;
}

const char *text_of(const cJSON *object, const char *key)
{
    assert_true(cJSON_IsString(member(object, key)));
    return cJSON_GetStringValue(member(object, key));
}

double number_of(const cJSON *object, const char *key)
{
    assert_true(cJSON_IsNumber(member(object, key)));
    return cJSON_GetNumberValue(member(object, key));
}

bool truth_of(const cJSON *object, const char *key)
{
    assert_true(cJSON_IsBool(member(object, key)));
    return cJSON_IsTrue(member(object, key));
}

const cJSON *find(const cJSON *list, const char *key, const char *text)
{
    const cJSON *item = list->child;
    while (item && strcmp(text_of(item, key), text) != 0)
        item = item->next;
    return item;
}
