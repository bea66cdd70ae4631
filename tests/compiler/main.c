#include "runner.h"
#include "topics.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    EXIT_SKIPPED = 77
};

static const struct {
    const char *name;
    int (*run)(void);
    bool compares;
} topics[] = {
    {"arguments", test_arguments, false}, {"conversions", test_conversions, false},
    {"images", test_images, false},       {"language", test_language, true},
    {"maths", test_maths, false},         {"options", test_options, false},
    {"overloads", test_overloads, true},  {"random", test_random, true},
    {"refusals", test_refusals, false},   {"version-3", test_version_3, false},
    {"atomics", test_atomics, false},
};

static int usage(void)
{
    fputs("usage: clgl-compiler-test [OPTION...] TOPIC\n"
          "  --long            every case, on more values\n"
          "  --only PATTERN    the cases whose names match\n"
          "  --seed N          the first random kernel\n"
          "  --seeds N         how many random kernels\n"
          "  --reference NAME  the platform to compare with, in place of PoCL\n"
          "  --record FOLDER   also saves the reference's results there\n"
          "  --replay FOLDER   compares with saved results, on a machine with no reference\n"
          "  --device NAME     the platform to test, in place of the inline device\n"
          "topics:",
          stderr);
    for (size_t i = 0; i < COUNT(topics); i++)
        fprintf(stderr, " %s", topics[i].name);
    fputs("\n", stderr);
    return EXIT_USAGE;
}

static bool read_number(const char *text, uint32_t *number)
{
    char *end = NULL;
    unsigned long value = strtoul(text, &end, 10);
    *number = (uint32_t)value;
    return end != text && !*end && value > 0 && value <= UINT32_MAX;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"long", no_argument, NULL, 'l'},
        {"only", required_argument, NULL, 'o'},
        {"seed", required_argument, NULL, 's'},
        {"seeds", required_argument, NULL, 'n'},
        {"reference", required_argument, NULL, 'r'},
        {"record", required_argument, NULL, 'w'},
        {"replay", required_argument, NULL, 'p'},
        {"device", required_argument, NULL, 'd'},
        {0},
    };
    const char *tested_name = NULL, *reference_name = "Portable Computing Language";
    setvbuf(stdout, NULL, _IOLBF, 0);
    settings = (struct settings){.first_seed = 1, .seeds = 3};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'l')
            settings.is_long = true;
        else if (option == 'o')
            settings.only = optarg;
        else if (option == 'r')
            reference_name = optarg;
        else if (option == 'w')
            settings.record = optarg;
        else if (option == 'p')
            settings.replay = optarg;
        else if (option == 'd')
            tested_name = optarg;
        else if (option == '?' ||
                 !read_number(optarg, option == 's' ? &settings.first_seed : &settings.seeds))
            return usage();
    }
    size_t topic = 0;
    while (optind == argc - 1 && topic < COUNT(topics) &&
           strcmp(topics[topic].name, argv[optind]) != 0)
        topic++;
    if (optind != argc - 1 || topic == COUNT(topics))
        return usage();

    int status = EXIT_SKIPPED;
    if (topics[topic].compares && !settings.replay && !open_device(&reference, reference_name))
        printf("needs a device of %s\n", reference_name);
    else if (!open_device(&tested, tested_name))
        printf("needs %s\n", tested_name ? tested_name : "OpenGL 4.3");
    else
        status = topics[topic].run() ? EXIT_FAILURE : EXIT_SUCCESS;
    close_device(&tested);
    close_device(&reference);
    return status;
}
