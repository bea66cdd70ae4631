#include "options.h"

#include "kernels/kinds.h"
#include "methods/methods.h"
#include "plan.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char help[] =
    "Usage: clgl-bench [OPTION]...\n"
    "Times a round of GL work, hand-off, kernel and hand-off on each of clgl's routes and syncs,\n"
    "beside baselines on the raw APIs, and checks every output.\n"
    "\n"
    "What to measure. A LIST has commas. Without --case, every case runs, or only `sizes` if\n"
    "another LIST is given, or only `texture` for --format, or `kernels` for --kind.\n"
    "  --case LIST       cases; see --list\n"
    "  --targets         only the runs that a target uses, in about half the time\n"
    "  --method LIST     methods, or families such as native or raw; see --list\n"
    "  --size LIST       bytes in each buffer, such as 4K,16M\n"
    "  --objects LIST    buffers in one hand-off\n"
    "  --idle LIST       further buffers that are alive, and not in the hand-off\n"
    "  --handoffs LIST   hand-offs in a round\n"
    "  --kernels LIST    kernels in a hand-off\n"
    "  --kernel-us LIST  microseconds added to each kernel\n"
    "  --ring LIST       slots in a ring; 1 is no ring\n"
    "  --cpu-us LIST     microseconds of CPU work in a round\n"
    "  --storage LIST    created, wrapped\n"
    "  --readback LIST   none, gl, cl: the side that reads back in every hand-off\n"
    "  --waits LIST      spin, sleep\n"
    "  --trace LIST      off, on\n"
    "  --soak LIST       further rounds, over which the process's memory is watched\n"
    "  --width LIST, --height LIST  texels, for the cases texture and formats\n"
    "  --format LIST     that texture's formats, such as R11F_G11F_B10F, or all; see --list\n"
    "  --access LIST     overwrite, read-write: what kernels do to that texture\n"
    "  --reader LIST     draw, compute: how GL reads that texture\n"
    "  --kind LIST       the work of the case kernels, such as nbody or build; see --list\n"
    "\n"
    "How\n"
    "  --egl, --glx      the window system (default: GLX if a display opens, otherwise EGL)\n"
    "  --batches N       timed batches (default: 5 for what a target uses, otherwise 3)\n"
    "  --batch-ms N      milliseconds in a batch (default: 60 and 20, likewise)\n"
    "  --load FILE       measure nothing, and take the results from a saved run\n"
    "\n"
    "Output\n"
    "  --json [FILE]     save the run; with no FILE, print it, and the tables on standard error\n"
    "  --report FILE     write a self-contained HTML page with charts\n"
    "  --chart FILE      write the first case's chart as SVG\n"
    "  --compare FILE    set a saved run beside this one\n"
    "  --quiet           show no progress\n"
    "  --list            list the cases, the methods, the kinds and the formats\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0, also with targets missed; 1 if an output was wrong, a file could not be used\n"
    "or nothing could be measured; 2 for bad usage.\n";

enum {
    FLAG_DIM = 256
};

static const struct option fixed_flags[] = {
    {"case", required_argument, NULL, 'c'},    {"method", required_argument, NULL, 'm'},
    {"batches", required_argument, NULL, 'b'}, {"batch-ms", required_argument, NULL, 't'},
    {"json", optional_argument, NULL, 'j'},    {"report", required_argument, NULL, 'r'},
    {"chart", required_argument, NULL, 's'},   {"compare", required_argument, NULL, 'o'},
    {"load", required_argument, NULL, 'l'},    {"quiet", no_argument, NULL, 'q'},
    {"list", no_argument, NULL, 'L'},          {"egl", no_argument, NULL, 'e'},
    {"glx", no_argument, NULL, 'x'},           {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},       {"targets", no_argument, NULL, 'T'},
};

static _Noreturn void list_names(void)
{
    puts("Cases");
    for (size_t i = 0; i < CASE_COUNT; i++)
        printf("  %-9s %s\n", bench_cases[i].name, bench_cases[i].title);
    puts("\nMethods");
    for (size_t i = 0; i < method_count; i++) {
        if (methods[i].workloads)
            printf("  %s\n", methods[i].name);
    }
    puts("\nKinds");
    for (size_t i = 1; i < KIND_COUNT; i++)
        printf("  %s%s", kinds[i].name, i % 8 == 0 || i + 1 == KIND_COUNT ? "\n" : "");
    puts("\nFormats");
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        printf("  %s%s", texture_formats[i].name, i % 4 == 3 || i + 1 == FORMAT_COUNT ? "\n" : "");
    exit(cli_finish(EXIT_SUCCESS));
}

static uint64_t parse_count(const char *flag, const char *text, uint64_t max)
{
    struct values values = {0};
    values_parse(&(struct dim_info){.flag = flag, .min = 1, .max = max}, text, &values);
    if (values.count != 1)
        cli_usage_error("--%s takes one number, not '%s'", flag, text);
    return values.at[0];
}

// getopt takes an optional argument only after '='.
static const char *json_path(int argc, char **argv)
{
    const char *path = optarg;
    if (!path && optind < argc && (argv[optind][0] != '-' || !argv[optind][1]))
        path = argv[optind++];
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

static bool take_output_flag(struct options *options, int flag)
{
    const char **path = flag == 'r'   ? &options->report_path
                        : flag == 's' ? &options->chart_path
                        : flag == 'o' ? &options->compare_path
                        : flag == 'l' ? &options->load_path
                                      : NULL;
    if (path && strncmp(optarg, "--", 2) == 0)
        cli_usage_error("a file name is missing before '%s'", optarg);
    if (path)
        *path = optarg;
    return path != NULL;
}

void options_parse(struct options *options, int argc, char **argv)
{
    struct option flags[COUNT_OF(fixed_flags) + DIM_COUNT + 1] = {0};
    memcpy(flags, fixed_flags, sizeof fixed_flags);
    for (int d = 0; d < DIM_COUNT; d++)
        flags[COUNT_OF(fixed_flags) + (size_t)d] =
            (struct option){dims[d].flag, required_argument, NULL, FLAG_DIM + d};

    *options = (struct options){0};
    bool narrowed = false;
    for (int flag; (flag = getopt_long(argc, argv, "+h", flags, NULL)) != -1;) {
        narrowed |= flag >= FLAG_DIM || flag == 'm';
        if (flag >= FLAG_DIM) {
            values_parse(&dims[flag - FLAG_DIM], optarg, &options->sweep.dim[flag - FLAG_DIM]);
        } else if (flag == 'c') {
            options->cases |= plan_parse_cases(optarg);
        } else if (flag == 'm') {
            options->methods |= plan_parse_methods(optarg);
        } else if (flag == 'b') {
            options->batches = parse_count("batches", optarg, 1000);
        } else if (flag == 't') {
            options->batch_ms = parse_count("batch-ms", optarg, 60000);
        } else if (flag == 'j') {
            options->json = true;
            options->json_path = json_path(argc, argv);
        } else if (flag == 'T') {
            options->targets_only = true;
        } else if (flag == 'q') {
            options->quiet = true;
        } else if (flag == 'L') {
            list_names();
        } else if (!take_output_flag(options, flag) &&
                   !cli_common_flag(flag, help, &options->session.system)) {
            cli_usage_error(NULL);
        }
    }
    if (optind < argc)
        cli_usage_error("unexpected argument '%s'", argv[optind]);
    if (options->load_path && (narrowed || options->targets_only || options->batches ||
                               options->batch_ms || options->session.system))
        cli_usage_error("--load measures nothing, so it takes only --case and the output options");
    if (!options->cases && options->sweep.dim[DIM_FORMAT].count)
        options->cases = plan_parse_cases("texture");
    if (!options->cases && options->sweep.dim[DIM_KIND].count)
        options->cases = plan_parse_cases("kernels");
    if (!options->cases)
        options->cases = narrowed ? 1 : ALL_CASES;
}

static const char *route_word(int value)
{
    return clgl_route_name((clgl_route)value);
}

static const char *sync_word(int value)
{
    return clgl_sync_name((clgl_sync)value);
}

static int take_variable(const char *variable, const char *(*word)(int value))
{
    const char *text = getenv(variable);
    int value = 0;
    while (text && *text && word(value) && strcasecmp(text, word(value)) != 0)
        value++;
    if (!word(value))
        cli_usage_error("%s is '%s', which clgl does not know; clgl-info lists the choices",
                        variable, text);
    unsetenv(variable);
    return value;
}

void options_take_environment(struct options *options)
{
    options->session.route = (clgl_route)take_variable("CLGL_ROUTE", route_word);
    options->session.sync = (clgl_sync)take_variable("CLGL_SYNC", sync_word);
}
