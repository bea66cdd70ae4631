#include "tool.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

void need_display(void)
{
    if (!getenv("DISPLAY"))
        skip();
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
