// clgl-info: the devices, the methods that work between them, and the one that clgl takes.
#include "cli.h"
#include "describe.h"
#include "formats.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

const char cli_name[] = "clgl-info";

static const char help[] =
    "Usage: clgl-info [--json] [--egl | --glx]\n"
    "Prints the OpenGL and OpenCL devices, whether each route and sync works between them\n"
    "(yes only after a real round trip), the default choice, how each texture format crosses,\n"
    "the faults of these drivers that clgl works round, and whether the inline device works.\n"
    "\n"
    "  --json        print JSON instead of text\n"
    "  --egl, --glx  the window system (default: GLX if a display opens, otherwise EGL)\n"
    "  --help        print this help\n"
    "  --version     print the version\n"
    "\n"
    "CLGL_ROUTE, CLGL_SYNC and CLGL_DEVICE force a choice, as in any program that uses clgl.\n"
    "Exit status: 0 if a program could create a bridge here, 1 if not, 2 for bad usage.\n";

static const struct {
    clgl_route route;
    clgl_sync sync;
} methods[] = {
    {CLGL_ROUTE_EXTERNAL, CLGL_SYNC_SEMAPHORE}, {CLGL_ROUTE_EXTERNAL, CLGL_SYNC_FINISH},
    {CLGL_ROUTE_NATIVE, CLGL_SYNC_EVENT},       {CLGL_ROUTE_NATIVE, CLGL_SYNC_IMPLICIT},
    {CLGL_ROUTE_NATIVE, CLGL_SYNC_FINISH},      {CLGL_ROUTE_MAPPED, CLGL_SYNC_FINISH},
    {CLGL_ROUTE_COPY, CLGL_SYNC_FINISH},
};

static cJSON *describe_methods(clgl_bridge *bridge, const char *no_bridge)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        const char *reason = no_bridge;
        bool available = false;
        if (bridge) {
            available = !clgl_check_method(bridge, methods[i].route, methods[i].sync, &reason);
            if (!available && !reason)
                reason = clgl_last_error();
        }
        cJSON *method = cJSON_CreateObject();
        cli_add_text(method, "route", clgl_route_name(methods[i].route));
        cli_add_text(method, "sync", clgl_sync_name(methods[i].sync));
        cJSON_AddBoolToObject(method, "available", available);
        cli_add_text(method, "reason", available ? "" : reason);
        cJSON_AddItemToArray(list, method);
    }
    return list;
}

static cJSON *describe_choice(const clgl_bridge *bridge, const char *reason)
{
    const char *to_cl = clgl_sync_name(clgl_default_sync(bridge, CLGL_TO_CL));
    const char *to_gl = clgl_sync_name(clgl_default_sync(bridge, CLGL_TO_GL));
    cJSON *chosen = cJSON_CreateObject();
    cli_add_text(chosen, "route", bridge ? clgl_route_name(clgl_default_route(bridge)) : NULL);
    cli_add_text(chosen, "sync", bridge ? to_cl : NULL);
    cli_add_text(chosen, "sync_to_gl", bridge ? to_gl : NULL);
    if (!bridge)
        cli_add_text(chosen, "reason", reason);
    return chosen;
}

static cJSON *describe_quirks(const clgl_bridge *bridge)
{
    cJSON *quirks = cJSON_CreateObject();
    for (size_t i = 0; clgl_quirk_name(i); i++)
        if (clgl_quirk_reason(bridge, clgl_quirk_name(i)))
            cli_add_text(quirks, clgl_quirk_name(i), clgl_quirk_reason(bridge, clgl_quirk_name(i)));
    return quirks;
}

static void list_device(cl_device_id device, void *list)
{
    cJSON_AddItemToArray(list, describe_cl(device, NULL));
}

// Whoever forced a choice that fails most wants to know what would have worked.
static clgl_bridge *create_unforced_bridge(void)
{
    clgl_bridge *bridge = NULL;
    unsetenv("CLGL_ROUTE");
    unsetenv("CLGL_SYNC");
    return clgl_create(NULL, &bridge) == CLGL_OK ? bridge : NULL;
}

// With a bridge on the inline device.
static cJSON *describe_working_inline(clgl_bridge *bridge)
{
    const char *reason = NULL;
    if (clgl_check_method(bridge, CLGL_ROUTE_NATIVE, CLGL_SYNC_IMPLICIT, &reason) != CLGL_OK)
        return describe_cl(NULL, reason ? reason : clgl_last_error());
    cJSON *side = describe_cl(clgl_device(bridge), NULL);
    cl_program program = NULL;
    clgl_build_program(bridge, "kernel void k(global int *out) { *out = 1; }", NULL, &program);
    cJSON_AddBoolToObject(side, "compiles", program != NULL);
    cli_add_text(side, "compiler", program ? "clgl-cc works" : clgl_last_error());
    if (program)
        clReleaseProgram(program);
    return side;
}

// It drops the user's choices, so it comes last.
static cJSON *describe_inline(enum context_system system)
{
    struct context *context = context_create(&(struct context_desc){.system = system});
    if (!context)
        return describe_cl(NULL, "no OpenGL context");
    setenv("CLGL_DEVICE", "inline", 1);
    clgl_bridge *bridge = create_unforced_bridge();
    cJSON *side = bridge ? describe_working_inline(bridge) : describe_cl(NULL, clgl_last_error());
    clgl_destroy(bridge);
    context_destroy(context);
    return side;
}

static cJSON *describe_all(enum context_system system)
{
    struct context *context = context_create(&(struct context_desc){.system = system});
    clgl_bridge *bridge = NULL;
    char failure[1024] = "";
    if (!context)
        snprintf(failure, sizeof failure, "no OpenGL context: %s", context_error());
    else if (clgl_create(NULL, &bridge) != CLGL_OK)
        cli_copy_text(failure, sizeof failure, clgl_last_error());
    cJSON *chosen = describe_choice(bridge, failure);

    const char *no_bridge = failure;
    if (context && !bridge && (getenv("CLGL_ROUTE") || getenv("CLGL_SYNC"))) {
        bridge = create_unforced_bridge();
        no_bridge = clgl_last_error();
    }

    cJSON *info = cJSON_CreateObject();
    cli_add_text(info, "clgl", clgl_version());
    cJSON_AddItemToObject(info, "gl", describe_gl(context, context_error()));
    cJSON_AddItemToObject(info, "cl", describe_cl(clgl_device(bridge), no_bridge));
    for_each_cl_device(list_device, cJSON_AddArrayToObject(info, "cl_devices"));
    cJSON_AddItemToObject(info, "methods", describe_methods(bridge, no_bridge));
    cJSON_AddItemToObject(info, "quirks", describe_quirks(bridge));
    cJSON_AddItemToObject(info, "chosen", chosen);

    const bool has_bridge = bridge != NULL;
    clgl_destroy(bridge);
    if (context)
        context_destroy(context);
    cJSON_AddItemToObject(info, "formats",
                          has_bridge ? describe_formats(system) : cJSON_CreateArray());
    cJSON_AddItemToObject(info, "inline", describe_inline(system));
    return info;
}

static void print_side(const char *title, const cJSON *side)
{
    printf("\n%s\n", title);
    for (const cJSON *field = side->child; field; field = field->next) {
        if (cJSON_IsString(field) && strcmp(field->string, "reason") == 0)
            printf("  none: %s\n", field->valuestring);
        else if (cJSON_IsString(field))
            printf("  %-14s %s\n", field->string, field->valuestring);
    }
}

static void print_devices(const cJSON *devices, const cJSON *in_use)
{
    const char *title = "\nOther OpenCL devices (CLGL_DEVICE takes part of a name)\n";
    for (const cJSON *device = devices->child; device; device = device->next) {
        if (in_use && cJSON_Compare(device, in_use, true)) {
            in_use = NULL;
            continue;
        }
        printf("%s  %s (%s)\n", title, cli_get_text(device, "device", ""),
               cli_get_text(device, "platform", ""));
        title = "";
    }
}

static void print_methods(const cJSON *list, bool checked)
{
    printf("\n%-9s %-10s %s\n", "Route", "Sync", "Works");
    for (const cJSON *method = list->child; method; method = method->next) {
        printf("%-9s %-10s ", cli_get_text(method, "route", ""), cli_get_text(method, "sync", ""));
        if (cJSON_IsTrue(cJSON_GetObjectItem(method, "available")))
            puts("yes");
        else
            printf("no: %s\n",
                   checked ? cli_get_text(method, "reason", "") : "no device, see above");
    }
}

static void print_quirks(const cJSON *quirks)
{
    if (quirks->child)
        puts("\nQuirks that are on (CLGL_QUIRKS=+name,-name overrides)");
    for (const cJSON *quirk = quirks->child; quirk; quirk = quirk->next)
        printf("  %s: %s\n", quirk->string, quirk->valuestring);
}

static void print_choice(const cJSON *chosen)
{
    const char *route = cli_get_text(chosen, "route", NULL);
    const char *to_cl = cli_get_text(chosen, "sync", "");
    const char *to_gl = cli_get_text(chosen, "sync_to_gl", "");
    if (!route)
        puts("\nChosen: none");
    else if (strcmp(to_cl, to_gl) == 0)
        printf("\nChosen: %s/%s\n", route, to_cl);
    else
        printf("\nChosen: %s/%s, with %s from CL to GL\n", route, to_cl, to_gl);
}

static void print_text(const cJSON *info)
{
    const cJSON *cl = cJSON_GetObjectItem(info, "cl");
    printf("clgl %s\n", clgl_version());
    print_side("OpenGL", cJSON_GetObjectItem(info, "gl"));
    print_side("OpenCL", cl);
    print_devices(cJSON_GetObjectItem(info, "cl_devices"), cl);
    print_side("The inline device (CLGL_DEVICE=inline)", cJSON_GetObjectItem(info, "inline"));
    print_formats(cJSON_GetObjectItem(info, "formats"));
    print_quirks(cJSON_GetObjectItem(info, "quirks"));
    print_methods(cJSON_GetObjectItem(info, "methods"), cJSON_HasObjectItem(cl, "device"));
    print_choice(cJSON_GetObjectItem(info, "chosen"));
}

int main(int argc, char **argv)
{
    static const struct option flags[] = {
        {"json", no_argument, NULL, 'j'},    {"egl", no_argument, NULL, 'e'},
        {"glx", no_argument, NULL, 'x'},     {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'}, {0},
    };
    enum context_system system = CONTEXT_ANY;
    bool json = false;
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        if (flag == 'j')
            json = true;
        else if (!cli_common_flag(flag, help, &system))
            cli_usage_error(NULL);
    }
    if (optind < argc)
        cli_usage_error("unexpected argument '%s'", argv[optind]);

    cJSON *info = describe_all(system);
    if (json)
        cli_print_json(stdout, info);
    else
        print_text(info);
    const char *failure = cli_get_text(cJSON_GetObjectItem(info, "chosen"), "reason", NULL);
    int status = cli_finish(failure ? EXIT_FAILURE : EXIT_SUCCESS);
    if (failure)
        cli_error("%s", failure);
    cJSON_Delete(info);
    return status;
}
