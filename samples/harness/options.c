#include "internal.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SIDE = 8192,
    MOST_FLAGS = 32,
    FIRST_FLAG = 256, // past the letters of short flags
};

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

// Gives getopt_long the flags, each under its index plus FIRST_FLAG. Returns the new count.
static int add_flags(const struct flag *flags, const struct flag **all, struct option *table,
                     int count)
{
    for (; flags && flags->name; flags++, count++) {
        if (count == MOST_FLAGS)
            die("a sample may have at most %d flags", MOST_FLAGS);
        all[count] = flags;
        table[count] =
            (struct option){flags->name + strlen("--"), flags->on ? no_argument : required_argument,
                            NULL, FIRST_FLAG + count};
    }
    return count;
}

static void read_flags(const struct flag *own, const struct flag *common, bool *help, int argc,
                       char **argv)
{
    const struct flag *all[MOST_FLAGS];
    struct option table[MOST_FLAGS + 1] = {0};
    add_flags(common, all, table, add_flags(own, all, table, 0));

    // `+` stops at the first word that is no flag, and `:` reports a missing value without a
    // message.
    int word = optind;
    for (int found; (found = getopt_long(argc, argv, "+:h", table, NULL)) != -1; word = optind) {
        if (found == '?')
            break;
        if (found == 'h')
            *help = true;
        else if (found == ':')
            set_value(all[optopt - FIRST_FLAG], NULL);
        else if (all[found - FIRST_FLAG]->on)
            *all[found - FIRST_FLAG]->on = true;
        else
            set_value(all[found - FIRST_FLAG], optarg);
    }
    if (word < argc)
        die("unknown argument '%s'; --help lists the flags", argv[word]);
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
    read_flags(sample->flags, common, &help, argc, argv);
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
