// clgl-cc: compiles OpenCL C for the inline device.
#include "compiler/builtins/builtins.h"
#include "compiler/clang.h"
#include "compiler/inputs.h"
#include "compiler/parts.h"
#include "compiler/translate.h"
#include "program/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    REPORT_DESCRIPTOR = 3,
};

static const char usage[] =
    "usage: clgl-cc FILE.cl -o FILE [BUILD OPTION...]\n"
    "       clgl-cc FILE.cl --glsl [BUILD OPTION...]\n"
    "       clgl-cc --link FILE -o FILE [-create-library]\n"
    "\n"
    "Compiles OpenCL C to a binary for clgl's inline device. A program loads that with\n"
    "clCreateProgramWithBinary, and then needs no LLVM. A file named - is the standard stream.\n"
    "\n"
    "  -o FILE         writes the binary\n"
    "  -c              makes it an object, as clCompileProgram does\n"
    "  --link          comes first: FILE holds objects and libraries, one after another\n"
    "  --glsl          prints each kernel's GLSL\n"
    "  --ir            prints LLVM's IR after each stage, on standard error\n"
    "  --int64-atomics declares the atomics of 64 bits, which need GL_NV_shader_atomic_int64\n"
    "  --options TEXT  takes build options from one text, as clBuildProgram does\n"
    "  --help, --version\n"
    "\n"
    "Build options:\n"
    "  -D NAME[=VALUE]  -I FOLDER  -w  -Werror  -cl-std=CL1.0|CL1.1|CL1.2|CL3.0\n"
    "  -cl-single-precision-constant  -cl-mad-enable  -cl-no-signed-zeros  -cl-finite-math-only\n"
    "  -cl-unsafe-math-optimizations  -cl-fast-relaxed-math\n"
    "These change nothing:\n"
    "  -cl-opt-disable  -cl-denorms-are-zero  -cl-strict-aliasing  -cl-kernel-arg-info\n"
    "  -cl-uniform-work-group-size  -cl-no-subgroup-ifp  -g\n";

struct job {
    const char *input, *output;
    bool print_glsl, print_ir, makes_object, has_headers;
    struct options options;

    struct bytes source;
    struct child clang;
    struct module module;
};

static void on_crash(int signal_number)
{
    static const char message[] = "clgl-cc: the compiler crashed; this is a bug in clgl\n";
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(COMPILER_FAILED);
}

static void set_signals(void)
{
    static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
    // The handler needs a stack of its own, as LLVM may have used up the process's.
    static char stack[1 << 16];
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT(crashes); i++)
        sigaction(crashes[i], &action, NULL);
    // If the parent ignored it, clang's status would be lost.
    signal(SIGCHLD, SIG_DFL);
}

static bool refuse(const char *reason)
{
    fprintf(stderr, "clgl-cc: %s; see clgl-cc --help\n", reason);
    return false;
}

static bool take_argument(struct job *job, char ***words)
{
    const char *word = **words, *value = (*words)[1];
    if (strcmp(word, "-o") == 0 || strcmp(word, "--options") == 0) {
        if (!value)
            return refuse("the last option needs a value");
        *words += 2;
        if (word[1] == '-')
            return options_parse(&job->options, value);
        job->output = value;
        return true;
    }
    if (strcmp(word, "--glsl") == 0)
        job->print_glsl = true;
    else if (strcmp(word, "--ir") == 0)
        job->print_ir = true;
    else if (strcmp(word, COMPILER_INT64_ATOMICS) == 0)
        job->options.int64_atomics = true;
    else if (strcmp(word, "-c") == 0)
        job->makes_object = true;
    else if (strcmp(word, COMPILER_WITH_HEADERS) == 0)
        job->makes_object = job->has_headers = true;
    else if (word[0] == '-' && word[1])
        return options_take(&job->options, words);
    else if (job->input)
        return refuse("give one source file");
    else
        job->input = word;
    ++*words;
    return true;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool parse(struct job *job, char **words)
{
    job->options.links = *words && strcmp(*words, "--link") == 0;
    words += job->options.links;
    while (*words)
        if (!take_argument(job, &words))
            return false;
    if (!job->input)
        return refuse("give a source file");
    if (job->makes_object && job->options.links)
        return refuse("give -c or --link, not both");
    if (job->options.library_takes_options && !job->options.makes_library)
        return refuse("-enable-link-options needs -create-library");
    if ((job->makes_object || job->options.makes_library) && (job->print_glsl || job->print_ir))
        return refuse("an object or a library has no GLSL yet");
    if (!job->output && !job->print_glsl && !job->print_ir)
        return refuse("give -o FILE or --glsl");
    if (job->output && is_same_file(job->input, job->output))
        return refuse("the output would replace the source");
    return true;
}

static enum compiler_exit fail_on_file(const char *verb, const char *path)
{
    fprintf(stderr, "clgl-cc: cannot %s %s: %s\n", verb, path, strerror(errno));
    return COMPILER_FAILED;
}

static enum compiler_exit read_input(struct job *job)
{
    const bool is_stream = strcmp(job->input, "-") == 0;
    if (is_stream ? !clgli_read_descriptor(STDIN_FILENO, MAX_SOURCE_BYTES, &job->source)
                  : !clgli_read_file(job->input, MAX_SOURCE_BYTES, &job->source))
        return fail_on_file("read", is_stream ? "the source" : job->input);
    return COMPILER_BUILT;
}

static enum compiler_exit run_front_end(struct job *job)
{
    const struct bytes source = {job->source.data, strlen(job->source.data)};
    const struct bytes headers = {source.data + source.size, job->source.size - source.size};
    if (headers.size && !job->has_headers) {
        fprintf(stderr, "clgl-cc: %s has zero bytes; save it as UTF-8 text\n", job->input);
        return COMPILER_FAILED;
    }
    // A pipe cannot be read a second time.
    struct stat file;
    const char *path = stat(job->input, &file) == 0 && S_ISREG(file.st_mode) ? job->input : "-";
    const enum compiler_exit result = clang_run(path, source, headers, &job->options, &job->clang);
    if (job->clang.errors.data)
        fputs(job->clang.errors.data, stderr);
    return result;
}

// It stays mapped.
static bool map_libclc(struct bitcode *libclc)
{
    struct stat file;
    const int fd = open(CLGL_LIBCLC, O_RDONLY | O_CLOEXEC);
    void *bytes = MAP_FAILED;
    if (fd >= 0 && fstat(fd, &file) == 0)
        bytes = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (bytes == MAP_FAILED)
        fprintf(stderr, "clgl-cc: cannot read %s: %s; install libclc-15\n", CLGL_LIBCLC,
                strerror(errno));
    else
        *libclc = (struct bitcode){bytes, (size_t)file.st_size};
    if (fd >= 0)
        close(fd);
    return bytes != MAP_FAILED;
}

static enum compiler_exit run_back_end(struct job *job, const struct bitcode *parts, size_t count)
{
    struct translate_options options = {
        .builtins = {builtins_bitcode, builtins_bitcode_size},
        .unsafe_math = job->options.unsafe_math,
        .makes_library = job->options.makes_library,
        .print_ir = job->print_ir,
    };
    if (!map_libclc(&options.libclc))
        return COMPILER_MISSING;
    struct module *module = &job->module;
    const bool built = translate(parts, count, &options, module);
    const char *clang_log = job->clang.errors.data ? job->clang.errors.data : "";
    char *own_log = module->log;
    fputs(own_log ? own_log : "", stderr);
    if (asprintf(&module->log, "%s%s", clang_log, own_log ? own_log : "") < 0)
        module->log = NULL;
    free(own_log);
    return built ? COMPILER_BUILT : COMPILER_FAILED;
}

static enum compiler_exit build_source(struct job *job)
{
    const enum compiler_exit result = run_front_end(job);
    struct child *clang = &job->clang;
    if (result != COMPILER_BUILT)
        return result;
    if (!job->makes_object)
        return run_back_end(job, &(struct bitcode){clang->output.data, clang->output.size}, 1);
    job->module = (struct module){.kind = MODULE_OBJECT,
                                  .bitcode = (uint8_t *)clang->output.data,
                                  .bitcode_size = (uint32_t)clang->output.size,
                                  .unsafe_math = job->options.unsafe_math,
                                  .log = clang->errors.data};
    clang->output.data = clang->errors.data = NULL;
    return COMPILER_BUILT;
}

static enum compiler_exit link_binaries(struct job *job)
{
    struct parts parts;
    enum compiler_exit result = COMPILER_FAILED;
    if (parts_read(job->source, &parts)) {
        job->options.unsafe_math = parts.unsafe_math;
        result = run_back_end(job, parts.list, parts.count);
    }
    parts_free(&parts);
    return result;
}

static enum compiler_exit write_binary(const struct job *job)
{
    size_t size = 0;
    uint8_t *binary = binary_write(&job->module, &size);
    FILE *file = NULL;
    if (binary)
        file = strcmp(job->output, "-") == 0 ? stdout : fopen(job->output, "wb");
    bool written = file && fwrite(binary, 1, size, file) == size;
    if (file && file != stdout)
        written &= fclose(file) == 0;
    free(binary);
    return written ? COMPILER_BUILT : fail_on_file("write", job->output);
}

static enum compiler_exit compile(struct job *job)
{
    if (job->options.unsupported) {
        fprintf(stderr, "clgl-cc: %s\n", job->options.unsupported);
        return COMPILER_FAILED;
    }
    enum compiler_exit result = read_input(job);
    if (result == COMPILER_BUILT)
        result = job->options.links ? link_binaries(job) : build_source(job);
    if (result != COMPILER_BUILT)
        return result;
    for (uint32_t i = 0; job->print_glsl && i < job->module.kernel_count; i++)
        printf("// kernel %s\n%s\n", job->module.kernels[i].name, job->module.kernels[i].glsl);
    return job->output ? write_binary(job) : COMPILER_BUILT;
}

static void report(const struct job *job, enum compiler_exit result)
{
    struct words inputs = {0};
    if (result == COMPILER_BUILT && job->options.links)
        inputs_of_link(&inputs);
    else if (result == COMPILER_BUILT && !job->has_headers)
        inputs_list(job->source.data, &job->options, job->clang.extra.data, &inputs);
    bool written = clgli_write_descriptor(REPORT_DESCRIPTOR, &(char){(char)result}, 1);
    for (size_t i = 0; written && i < inputs.count; i++)
        written =
            clgli_write_descriptor(REPORT_DESCRIPTOR, inputs.list[i], strlen(inputs.list[i]) + 1);
    // Part of the list is worse than none.
    if (!written)
        (void)!ftruncate(REPORT_DESCRIPTOR, 0);
    words_free(&inputs);
}

int main(int argc, char **argv)
{
    const char *first = argc > 1 ? argv[1] : "";
    const bool reporting = strcmp(first, COMPILER_REPORT) == 0;
    set_signals();

    struct job job = {0};
    enum compiler_exit result = COMPILER_BUILT;
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0)
        fputs(usage, stdout);
    else if (strcmp(first, "--version") == 0)
        printf("clgl-cc %s, binary format %d\n", CLGL_VERSION_TEXT, BINARY_FORMAT);
    else
        result = parse(&job, argv + (argc > 0) + reporting) ? compile(&job) : COMPILER_BAD_OPTIONS;
    if (result == COMPILER_BUILT && (fflush(stdout) != 0 || ferror(stdout)))
        result = fail_on_file("write", "the output");
    if (reporting)
        report(&job, result);

    module_free(&job.module);
    clgli_child_free(&job.clang);
    free(job.source.data);
    words_free(&job.options.for_clang);
    return (int)result;
}
