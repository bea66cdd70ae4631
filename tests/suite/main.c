// clgl-suite: the tests on real drivers, for one window system, profile, route and sync.
#include "old_gl.h"
#include "suite.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    EXIT_SKIP = 77,
};

extern const struct topic chains_topic, image_patterns_topic, two_queues_topic, pingpong_topic,
    orders_topic, handoff_topic, access_topic, buffers_topic, commands_topic, many_buffers_topic,
    queues_topic, misuse_topic, misuse_images_topic, destroy_topic, state_topic, formats_topic,
    textures_topic, rings_topic, readback_topic, reduce_topic, stats_topic, model_topic, soak_topic,
    large_topic, choice_topic, threads_topic, no_device_topic, conditional_topic,
    display_lists_topic, wrapping_topic, conversion_topic, inline_topic, timer_topic, log_topic;

static const struct topic *const usual_topics[] = {
    &pingpong_topic,    &orders_topic,        &handoff_topic,      &access_topic,
    &buffers_topic,     &commands_topic,      &many_buffers_topic, &queues_topic,
    &misuse_topic,      &misuse_images_topic, &destroy_topic,      &state_topic,
    &formats_topic,     &textures_topic,      &rings_topic,        &readback_topic,
    &reduce_topic,      &stats_topic,         &model_topic,        &soak_topic,
    &conditional_topic, &wrapping_topic,      &chains_topic,       &image_patterns_topic,
    &conversion_topic,  &timer_topic,         &log_topic,
};
static const struct topic *const other_topics[] = {
    &large_topic,         &choice_topic,     &threads_topic, &no_device_topic,
    &display_lists_topic, &two_queues_topic, &inline_topic};

static struct {
    const struct topic *topics[32];
    size_t topic_count;
    const char *device, *renderer;
    bool gl33, required;
} run;

static int usage(FILE *out, int status)
{
    fputs("Usage: clgl-suite [option...]\n"
          "  --system egl|glx|wgl\n"
          "  --profile core|compatibility|es|gl33   gl33 is core with all that is newer hidden\n"
          "  --route NAME, --sync NAME   the method to force\n"
          "  --device NAME   as CLGL_DEVICE; beside-gpu is a CPU device on a machine with a GPU\n"
          "  --renderer NAME skip unless GL's renderer has this in its name\n"
          "  --topics A,B    the topics to run\n"
          "  --test PATTERN  only the tests that match, with * and ?\n"
          "  --long          more rounds and larger sizes\n"
          "  --seed N        for the model test\n"
          "  --required      fail, and do not exit with 77, if the machine lacks the method\n"
          "Usual topics:",
          out);
    for (size_t i = 0; i < COUNT(usual_topics); i++)
        fprintf(out, " %s", usual_topics[i]->name);
    fputs("\nOnly when named:", out);
    for (size_t i = 0; i < COUNT(other_topics); i++)
        fprintf(out, " %s", other_topics[i]->name);
    fputs("\n", out);
    return status;
}

// Adds the one of that name, or all for NULL.
static bool add_topics(const struct topic *const *topics, size_t count, const char *name)
{
    size_t before = run.topic_count;
    for (size_t i = 0; i < count && run.topic_count < COUNT(run.topics); i++) {
        if (!name || strcmp(name, topics[i]->name) == 0)
            run.topics[run.topic_count++] = topics[i];
    }
    return run.topic_count > before;
}

static bool parse_topics(char *list)
{
    for (const char *name = strtok(list, ","); name; name = strtok(NULL, ",")) {
        if (strcmp(name, "crowds") == 0) // an alias, which scripts may use
            name = many_buffers_topic.name;
        if (!add_topics(usual_topics, COUNT(usual_topics), name) &&
            !add_topics(other_topics, COUNT(other_topics), name))
            return false;
    }
    return true;
}

static bool parse_profile(const char *word)
{
    run.gl33 = strcmp(word, "gl33") == 0;
    suite.profile = strcmp(word, "es") == 0              ? CONTEXT_ES
                    : strcmp(word, "compatibility") == 0 ? CONTEXT_COMPATIBILITY
                                                         : CONTEXT_CORE;
    return suite.profile != CONTEXT_CORE || run.gl33 || strcmp(word, "core") == 0;
}

static bool parse_route(const char *word)
{
    suite.route = CLGL_ROUTE_AUTO;
    while (clgl_route_name(suite.route) && strcmp(word, clgl_route_name(suite.route)) != 0)
        suite.route++;
    return clgl_route_name(suite.route) != NULL;
}

static bool parse_sync(const char *word)
{
    suite.sync = CLGL_SYNC_AUTO;
    while (clgl_sync_name(suite.sync) && strcmp(word, clgl_sync_name(suite.sync)) != 0)
        suite.sync++;
    return clgl_sync_name(suite.sync) != NULL;
}

static bool parse_option(int option, char *value)
{
    char *end = value;
    switch (option) {
    case 'w':
        return context_parse_system(value, &suite.system);
    case 'p':
        return parse_profile(value);
    case 'r':
        return parse_route(value);
    case 's':
        return parse_sync(value);
    case 'o':
        return parse_topics(value);
    case 'n':
        suite.seed = (uint32_t)strtoul(value, &end, 0);
        return end != value && !*end;
    case 'd':
        run.device = value;
        return true;
    case 'g':
        run.renderer = value;
        return true;
    case 't':
        cmocka_set_test_filter(value);
        return true;
    case 'l':
        suite.long_run = true;
        return true;
    case 'q':
        run.required = true;
        return true;
    default:
        return false;
    }
}

// Gives the name of the first device of the type.
static bool find_device(cl_device_type type, char *name, size_t size)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    if (clGetPlatformIDs(COUNT(platforms), platforms, &count) != CL_SUCCESS)
        return false;
    for (size_t i = 0; i < count && i < COUNT(platforms); i++) {
        cl_device_id device = NULL;
        if (clGetDeviceIDs(platforms[i], type, 1, &device, NULL) == CL_SUCCESS)
            return clGetDeviceInfo(device, CL_DEVICE_NAME, size, name, NULL) == CL_SUCCESS;
    }
    return false;
}

// The variable reaches every bridge that a test opens.
static bool force_device(void)
{
    char name[256];
    if (strcmp(run.device, "beside-gpu") != 0)
        snprintf(name, sizeof name, "%s", run.device);
    else if (!find_device(CL_DEVICE_TYPE_GPU, name, sizeof name) ||
             !find_device(CL_DEVICE_TYPE_CPU, name, sizeof name))
        return false;
    put_variable("CLGL_DEVICE", name);
    return true;
}

static int lacking(const char *reason)
{
    printf("%s: %s\n", run.required ? "Required, but missing" : "Skipped", reason);
    return run.required ? EXIT_FAILURE : EXIT_SKIP;
}

static int open_shared_cl_side(void)
{
    bool gl_only = run.topics[0] == &no_device_topic;
    if (run.renderer && !strstr((const char *)glGetString(GL_RENDERER), run.renderer))
        return lacking("GL has another renderer");
    if (run.device && !force_device())
        return lacking("the machine does not have both a GPU and a CPU device");
    clgl_status status =
        cl_side_try_open(&suite.cl, &(clgl_params){.flags = gl_only ? CLGL_GL_ONLY : 0});
    // Every machine can do `copy`, so there it would be a fault.
    if ((status == CLGL_ERROR_UNAVAILABLE && suite.route != CLGL_ROUTE_COPY) ||
        (status == CLGL_ERROR_NO_DEVICE && run.device))
        return lacking(clgl_last_error());
    OK(status);

    char device[256] = "no CL device";
    if (!gl_only)
        CL(clGetDeviceInfo(clgl_device(suite.cl.bridge), CL_DEVICE_NAME, sizeof device, device,
                           NULL));
    printf("%s, GL %s, %s; %s; %s with %s to CL and %s to GL\n",
           context_system_name(suite.gl.context), glGetString(GL_VERSION), glGetString(GL_RENDERER),
           device, clgl_route_name(clgl_default_route(suite.cl.bridge)),
           clgl_sync_name(clgl_default_sync(suite.cl.bridge, CLGL_TO_CL)),
           clgl_sync_name(clgl_default_sync(suite.cl.bridge, CLGL_TO_GL)));
    return EXIT_SUCCESS;
}

static int run_topics(void)
{
    int failures = 0;
    for (size_t i = 0; i < run.topic_count; i++) {
        const struct topic *topic = run.topics[i];
        uint64_t start = now_ns();
        failures += _cmocka_run_group_tests(topic->name, topic->tests, topic->count, NULL, NULL);
        printf("Topic %s took %.2f s\n", topic->name, (double)(now_ns() - start) / 1e9);
    }
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"system", required_argument, NULL, 'w'},
        {"profile", required_argument, NULL, 'p'},
        {"route", required_argument, NULL, 'r'},
        {"sync", required_argument, NULL, 's'},
        {"device", required_argument, NULL, 'd'},
        {"topics", required_argument, NULL, 'o'},
        {"test", required_argument, NULL, 't'},
        {"seed", required_argument, NULL, 'n'},
        {"long", no_argument, NULL, 'l'},
        {"required", no_argument, NULL, 'q'},
        {"renderer", required_argument, NULL, 'g'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'h')
            return usage(stdout, EXIT_SUCCESS);
        if (!parse_option(option, optarg)) {
            fprintf(stderr, "clgl-suite: cannot use \"%s\"\n", argv[optind - 1]);
            return usage(stderr, EXIT_USAGE);
        }
    }
    if (optind < argc)
        return usage(stderr, EXIT_USAGE);
    if (run.topic_count == 0)
        add_topics(usual_topics, COUNT(usual_topics), NULL);
    // A quick run is the same every time, and a long one explores.
    if (suite.seed == 0)
        suite.seed = suite.long_run ? hash32((uint32_t)now_ns()) | 1 : 1;

    // The user's own settings would win over what the tests ask for.
    static const char *const settings[] = {"CLGL_ROUTE", "CLGL_SYNC", "CLGL_DEBUG", "CLGL_TRACE"};
    for (size_t i = 0; i < COUNT(settings); i++)
        put_variable(settings[i], NULL);

    // --required is about the method, which cannot be tried without its window system.
    if (suite.system == CONTEXT_GLX && !getenv("DISPLAY")) {
        puts("Skipped: GLX needs a display");
        return EXIT_SKIP;
    }
    if (!gl_side_try_open(&suite.gl, NULL))
        return lacking(context_error());
    int status = run.gl33 && !pretend_gl33(suite.system == CONTEXT_GLX)
                     ? lacking("newer GL cannot be hidden on this system")
                     : open_shared_cl_side();
    if (status == EXIT_SUCCESS)
        status = run_topics();
    cl_side_close(&suite.cl);
    gl_side_close(&suite.gl);
    return status;
}
