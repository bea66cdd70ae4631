#include "api/announce.h"

#include "base/log.h"

#include <stdio.h>
#include <string.h>

struct news {
    clgl_log_level level;
    char text[800]; // empty if there is none
};

static struct news news_of(const clgl_object *object)
{
    const clgl_bridge *bridge = object->resource.bridge;
    const struct storage *storage = &object->storage;
    const clgl_route usual = bridge->methods.route;
    const char *host = storage->host_reason;
    struct news news = {host ? CLGL_LOG_WARNING : CLGL_LOG_INFO, ""};
    if (!storage->route || (storage->route == usual && !host && !bridge->announces_all))
        return news;

    char why[400] = "";
    if (storage->route != usual)
        snprintf(why, sizeof why, ", and not %s: %s", clgl_route_name(usual),
                 storage->passed_over[usual] ? storage->passed_over[usual] : "that was preferred");
    snprintf(news.text, sizeof news.text, "on %s/%s%s%s%s", clgl_route_name(storage->route),
             clgl_sync_name(storage->sync[CLGL_TO_CL]), why,
             host ? "; the host converts its texels: " : "", host ? host : "");
    return news;
}

static uint64_t hash(uint64_t value, const char *text)
{
    for (; *text; text++)
        value = (value ^ (uint8_t)*text) * 0x100000001B3;
    return value;
}

static uint64_t digest(clgl_object *object)
{
    uint64_t value = object->storage.name;
    for (uint32_t i = 0; i < clgl_level_count(object); i++)
        value = hash(value, news_of(clgl_level(object, i)).text);
    return value;
}

void clgli_announce(clgl_object *object)
{
    if (!clgli_log_is_on(CLGL_LOG_WARNING))
        return;
    const uint64_t before = object->announced;
    object->announced = digest(object);
    if (object->announced == before)
        return;

    const uint32_t count = clgl_level_count(object);
    for (uint32_t first = 0, end = 1; first < count; first = end++) {
        const clgl_object *level = clgl_level(object, first);
        const struct news news = news_of(level);
        while (end < count && strcmp(news.text, news_of(clgl_level(object, end)).text) == 0)
            end++;
        if (news.text[0])
            clgli_log_at(news.level, "%s %s %s", clgli_label(&level->storage, end - first).text,
                         end - first > 1 ? "are" : "is", news.text);
    }
}
