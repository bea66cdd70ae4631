#include "formats.h"

#include "cli.h"

#include <clgl/clgl.h>

enum {
    SIDE = 16,
};

// clang-format off
#define NAMED(value) {value, #value}
// clang-format on

static const char *cl_name(cl_uint value)
{
    static const struct {
        cl_uint value;
        const char *name;
    } names[] = {
        NAMED(CL_R),
        NAMED(CL_RG),
        NAMED(CL_RGBA),
        NAMED(CL_BGRA),
        NAMED(CL_UNORM_INT8),
        NAMED(CL_UNORM_INT16),
        NAMED(CL_SNORM_INT8),
        NAMED(CL_SNORM_INT16),
        NAMED(CL_HALF_FLOAT),
        NAMED(CL_FLOAT),
        NAMED(CL_SIGNED_INT8),
        NAMED(CL_SIGNED_INT16),
        NAMED(CL_SIGNED_INT32),
        NAMED(CL_UNSIGNED_INT8),
        NAMED(CL_UNSIGNED_INT16),
        NAMED(CL_UNSIGNED_INT32),
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].value == value)
            return names[i].name;
    return "unknown";
}

static clgl_status describe_wrapped(clgl_bridge *bridge, GLuint texture, cJSON *entry)
{
    static const char *const conversions[] = {"none", "gpu", "host"};
    clgl_object *object = NULL;
    clgl_texture_info info;
    clgl_status status = clgl_wrap_texture(bridge, GL_TEXTURE_2D, texture, 0, &object);
    if (status == CLGL_OK)
        status = clgl_get_texture_info(object, &info);
    if (status == CLGL_OK) {
        const char *reason = clgl_object_reason(object, CLGL_ROUTE_AUTO);
        cli_add_text(entry, "cl_order", cl_name(info.cl_format.image_channel_order));
        cli_add_text(entry, "cl_type", cl_name(info.cl_format.image_channel_data_type));
        cli_add_text(entry, "route", clgl_route_name(clgl_object_route(object)));
        cli_add_text(entry, "conversion",
                     info.conversion < COUNT_OF(conversions) ? conversions[info.conversion]
                                                             : "unknown");
        cli_add_text(entry, "reason", reason ? reason : "");
    }
    clgl_destroy_object(object);
    return status;
}

// clgl makes the texture, as it knows whether GL has the format, but makes none with stencil.
static clgl_status describe_format(clgl_bridge *bridge, GLenum format, cJSON *entry)
{
    clgl_status status;
    if (format == GL_DEPTH24_STENCIL8 || format == GL_DEPTH32F_STENCIL8) {
        GLuint texture = 0;
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, SIDE, SIDE, 0, GL_DEPTH_STENCIL,
                     GL_UNSIGNED_INT_24_8, NULL);
        status = describe_wrapped(bridge, texture, entry);
        glDeleteTextures(1, &texture);
        return status;
    }
    const clgl_object_desc desc = {.kind = CLGL_TEXTURE,
                                   .flags = CLGL_GL_ONLY,
                                   .format = format,
                                   .width = SIDE,
                                   .height = SIDE};
    clgl_object *plain = NULL;
    status = clgl_create_object(bridge, &desc, &plain);
    if (status == CLGL_OK)
        status = describe_wrapped(bridge, clgl_gl_name(plain), entry);
    clgl_destroy_object(plain);
    return status;
}

cJSON *describe_formats(enum context_system system)
{
    // Only a compatibility context has luminance, alpha and intensity.
    struct context *context =
        context_create(&(struct context_desc){.system = system, .profile = CONTEXT_COMPATIBILITY});
    clgl_bridge *bridge = NULL;
    if (context && clgl_create(NULL, &bridge) != CLGL_OK) {
        context_destroy(context);
        context = NULL;
    }
    if (!context && (context = context_create(&(struct context_desc){.system = system})))
        clgl_create(NULL, &bridge);

    cJSON *list = cJSON_CreateArray();
    uint32_t format = 0;
    for (size_t i = 0; bridge && clgl_format_name(i, &format); i++) {
        cJSON *entry = cJSON_CreateObject();
        cli_add_text(entry, "format", clgl_format_name(i, NULL));
        const bool available = describe_format(bridge, format, entry) == CLGL_OK;
        cJSON_AddBoolToObject(entry, "available", available);
        if (!available)
            cli_add_text(entry, "reason", clgl_last_error());
        cJSON_AddItemToArray(list, entry);
    }
    clgl_destroy(bridge);
    if (context)
        context_destroy(context);
    return list;
}

void print_formats(const cJSON *formats)
{
    if (formats->child)
        printf("\n%-28s %-26s %-9s %s\n", "Wrapped 2D texture", "CL sees", "Route", "Conversion");
    for (const cJSON *entry = formats->child; entry; entry = entry->next) {
        const char *reason = cli_get_text(entry, "reason", "");
        printf("%-28s ", cli_get_text(entry, "format", ""));
        if (cJSON_IsTrue(cJSON_GetObjectItem(entry, "available")))
            printf("%-7s %-18s %-9s %s%s%s\n", cli_get_text(entry, "cl_order", ""),
                   cli_get_text(entry, "cl_type", ""), cli_get_text(entry, "route", ""),
                   cli_get_text(entry, "conversion", ""), *reason ? ": " : "", reason);
        else
            printf("no: %s\n", reason);
    }
}
