#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SIDE = 8192
};

static const struct flag *find_flag(const struct flag *flags, const char *word, size_t length)
{
    for (; flags && flags->name; flags++)
        if (strlen(flags->name) == length && strncmp(flags->name, word, length) == 0)
            return flags;
    return NULL;
}

static void print_flags(const struct flag *flags)
{
    for (; flags && flags->name; flags++)
        printf("  %s %-*s %s\n", flags->name, 22 - (int)strlen(flags->name),
               flags->value_name ? flags->value_name : "", flags->help);
}

static void print_help(const struct sample *sample, const struct flag *common)
{
    printf("Usage: %s [flags]\n%s\n\n", sample->name, sample->about);
    print_flags(sample->flags);
    print_flags(common);
    puts("");
    if (sample->mouse)
        printf("The left button %s.\n", sample->mouse);
    puts("The right button or the arrows orbit, the wheel zooms, Space pauses, R resets and Esc\n"
         "quits. A kernel or shader is reloaded when its file is saved.");
}

// Reads a number from 1 to `most` that `end` follows. Returns 0 for anything else.
static unsigned read_number(const char *text, char end, unsigned most)
{
    char *rest;
    unsigned long number = strtoul(text, &rest, 10);
    return *text >= '0' && *text <= '9' && *rest == end && number <= most ? (unsigned)number : 0;
}

static void set_value(const struct flag *flag, const char *value)
{
    if (!value || !*value)
        die("%s needs a value: %s %s", flag->name, flag->name, flag->value_name);
    if (flag->text) {
        *flag->text = value;
        return;
    }
    *flag->number = read_number(value, '\0', flag->most);
    if (!*flag->number)
        die("%s takes a whole number from 1 to %u, not '%s'", flag->name, flag->most, value);
}

static void read_flags(const struct flag *own, const struct flag *common, int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const char *word = strcmp(argv[i], "-h") == 0 ? "--help" : argv[i];
        size_t length = strcspn(word, "=");
        const struct flag *flag = find_flag(own, word, length);
        if (!flag)
            flag = find_flag(common, word, length);
        if (!flag || (flag->on && word[length]))
            die("unknown argument '%s'; --help lists the flags", word);
        if (flag->on)
            *flag->on = true;
        else
            set_value(flag, word[length] ? word + length + 1 : argv[++i]);
    }
}

static void set_size(const char *size)
{
    const char *by = strchr(size, 'x');
    app.width = (int)read_number(size, 'x', LARGEST_SIDE);
    app.height = by ? (int)read_number(by + 1, '\0', LARGEST_SIDE) : 0;
    if (!app.width || !app.height)
        die("--size takes WIDTHxHEIGHT, each from 1 to %d, not '%s'", LARGEST_SIDE, size);
}

struct options parse_options(const struct sample *sample, int argc, char **argv)
{
    struct options options = {0};
    const char *backend = "cl", *size = "1280x720", *system = NULL;
    bool help = false;
    const struct flag common[] = {
        {"--backend", "cl|gl", "step with an OpenCL kernel (default) or a compute shader",
         .text = &backend},
        {"--headless", NULL, "run without a window or a display", .on = &app.headless},
        {"--frames", "N", "stop after N frames", .number = &app.frames, .most = 1000000000},
        {"--screenshot", "FILE.png", "save the last frame", .text = &options.screenshot},
        {"--verify", NULL, "compare with a CPU reference; exit with 1 on a difference",
         .on = &app.verify},
        {"--no-raster", NULL, "draw nothing, to see whether drawing is the bottleneck",
         .on = &options.no_raster},
        {"--size", "WxH", "of the window or the screenshot (default 1280x720)", .text = &size},
        {"--context", "egl|glx", "how the GL context is made (headless default: egl)",
         .text = &system},
        {"--sources", "FOLDER", "take kernels and shaders from this copy of samples/",
         .text = &options.sources},
        {"--help", NULL, "print this", .on = &help},
        {0},
    };
    read_flags(sample->flags, common, argc, argv);
    if (help) {
        print_help(sample, common);
        exit(0);
    }

    app.use_cl = strcmp(backend, "cl") == 0;
    if (!app.use_cl && strcmp(backend, "gl") != 0)
        die("--backend takes cl or gl, not '%s'", backend);
    options.system = app.headless ? CONTEXT_EGL : CONTEXT_ANY;
    if (system && !context_parse_system(system, &options.system))
        die("--context takes egl or glx, not '%s'", system);
    set_size(size);
    if (app.headless && !app.frames)
        app.frames = sample->headless_frames;
    return options;
}
