// How the device runs clgl-cc, and its cache. A script stands in for the compiler, and counts runs.
#include "device.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SCRIPT "a tree/bin/clgl-cc"
#define REAL "exec '" COMPILER "' \"$@\""
#define NAMED "kernel void NAME(void) {}\n"

// Gives what the real one gave for the kernel `canned`, whatever it is asked. That saves time.
#define CANNED "cat canned.report >&3; cat canned.bin"

// A file that changes in the clock's tick in which a build starts keeps that out of the cache.
static void let_the_clock_tick(void)
{
    usleep(25000);
}

static void set_compiler(const char *commands)
{
    char text[1024];
    snprintf(text, sizeof text, "#!/bin/sh\nprintf x >>runs\n%s\n", commands);
    write_text(SCRIPT, text);
    run(0, "chmod +x '" SCRIPT "'");
    let_the_clock_tick();
}

static void write_header(const char *path, const char *name)
{
    run(0, "echo '#define NAME %s' >'%s'", name, path);
    let_the_clock_tick();
}

// Since the last call.
static size_t runs(void)
{
    const size_t count = strlen(read_text("runs"));
    write_text("runs", "");
    return count;
}

// Gives the kernels' names, or with an error the log.
static const char *build(cl_int expected, const char *source, const char *options)
{
    static _Thread_local char names[64];
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    const cl_int error = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    const char *log = log_of(program);
    REQUIRE(error == expected, "clBuildProgram gave %d: %s", error, log);
    if (!error)
        CL(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    CL(clReleaseProgram(program));
    return error ? log : names;
}

static void expect_build(const char *source, const char *options, const char *name, size_t count)
{
    assert_string_equal(build(CL_SUCCESS, source, options), name);
    assert_int_equal(runs(), count);
}

static int open_all(void **state)
{
    if (open_device(state) != 0)
        return -1;
    run(0, "echo '" NAMED "' | '" COMPILER "' --report - -DNAME=canned -o canned.bin "
           "3>canned.report");
    return 0;
}

static int start_afresh(void **state)
{
    (void)state;
    setenv("CLGL_CACHE_DIR", SCRATCH "/cache", 1);
    run(0, "rm -rf cache && : >runs");
    set_compiler(CANNED);
    return 0;
}

static void the_key_has_the_source_the_options_and_the_compiler(void **state)
{
    (void)state;
    for (size_t count = 2; count--;) {
        expect_build("a", NULL, "canned", count);
        expect_build("b", NULL, "canned", count);
        expect_build("a", "-w", "canned", count);
        expect_build("wa", "-", "canned", count);
    }
    set_compiler(CANNED " # a later version");
    expect_build("a", NULL, "canned", 1);
}

static void included_files_are_watched(void **state)
{
    (void)state;
    const char *source = "#include \"outer.h\"\n" NAMED, *options = "-I early -I \"late one/\"";
    set_compiler(REAL);
    run(0, "mkdir early 'late one' && echo '#include <inner.h>' >outer.h");
    write_header("late one/inner.h", "one");
    expect_build(source, options, "one", 1);
    write_header("late one/inner.h", "one");
    expect_build(source, options, "one", 0);
    write_header("late one/inner.h", "two");
    expect_build(source, options, "two", 1);
    write_header("early/inner.h", "hides_it");
    expect_build(source, options, "hides_it", 1);
    run(0, "rm outer.h");
    assert_has(build(CL_BUILD_PROGRAM_FAILURE, source, options), "'outer.h' file not found");
}

static void a_header_that_changes_during_the_build_is_read_again(void **state)
{
    (void)state;
    const char *source = "#include \"name.h\"\n" NAMED;
    set_compiler("'" COMPILER "' \"$@\"; echo '#define NAME after' >name.h");
    write_header("name.h", "before");
    expect_build(source, NULL, "before", 1);
    expect_build(source, NULL, "after", 1);
}

static void a_source_that_looks_for_files_is_not_cached(void **state)
{
    (void)state;
    const char *source = "#if __has_include(\"maybe.h\")\n#include \"maybe.h\"\n#endif\n" NAMED;
    set_compiler(REAL);
    expect_build(source, NULL, "NAME", 1);
    write_header("maybe.h", "found");
    expect_build(source, NULL, "found", 1);
}

static void a_cached_build_keeps_its_warnings(void **state)
{
    (void)state;
    const char *source = "#warning mind this\n" NAMED;
    set_compiler(REAL);
    for (size_t count = 2; count--;) {
        cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
        assert_has(log_of(program), "mind this");
        assert_int_equal(runs(), count);
        CL(clReleaseProgram(program));
    }
    assert_has(build(CL_BUILD_PROGRAM_FAILURE, source, "-Werror"), ":1:2: error: mind this");
}

static void a_damaged_entry_is_rebuilt(void **state)
{
    (void)state;
    static const char *const damage[] = {
        "truncate -s 0 $f",
        "truncate -s 30 $f",
        "truncate -s -1 $f",
        "echo >>$f",
        "printf '\\377' | dd of=$f bs=1 seek=15 conv=notrunc",
        "LC_ALL=C sed -i s/canned/conned/ $f",
        "LC_ALL=C sed -i s/clang/clung/ $f",
    };
    expect_build("a", NULL, "canned", 1);
    for (size_t i = 0; i < COUNT(damage); i++) {
        run(0, "f=$(ls cache/*) && %s", damage[i]);
        expect_build("a", NULL, "canned", 1);
        expect_build("a", NULL, "canned", 0);
    }
}

static void the_cache_is_bounded_and_keeps_what_was_used_last(void **state)
{
    (void)state;
    expect_build("a", NULL, "canned", 1);
    run(0, "cd cache && touch -d '3 days ago' * && truncate -s 100M 000000000000000a "
           "000000000000000b notes && touch -d '2 days ago' *0a notes && touch -d yesterday *0b");
    expect_build("a", NULL, "canned", 0);
    expect_build("b", NULL, "canned", 1);
    run(0, "cd cache && test ! -e 000000000000000a && rm 000000000000000b notes");
    run(0, "cd cache && seq -f %%016.0f 2100 | xargs touch -d yesterday");
    expect_build("c", NULL, "canned", 1);
    expect_run(0, "2048", "ls cache | wc -l");
    expect_build("a", NULL, "canned", 0);
}

static void the_cache_follows_xdg_and_may_be_unwritable(void **state)
{
    (void)state;
    unsetenv("CLGL_CACHE_DIR");
    setenv("HOME", SCRATCH "/home", 1);
    setenv("XDG_CACHE_HOME", SCRATCH "/xdg/deep", 1);
    expect_build("a", NULL, "canned", 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    expect_build("a", NULL, "canned", 1);
    run(0, "ls xdg/deep/clgl/* home/.cache/clgl/* && test ! -e relative");
    setenv("CLGL_CACHE_DIR", SCRATCH "/runs/in a file", 1);
    expect_build("a", NULL, "canned", 1);
    expect_build("a", NULL, "canned", 1);
}

static void *build_a_few(void *unused)
{
    for (char source[] = "a"; source[0] < 'e'; source[0]++)
        REQUIRE_TEXT(build(CL_SUCCESS, source, NULL), "canned");
    return unused;
}

static void threads_race_for_the_same_entries(void **state)
{
    (void)state;
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, build_a_few, NULL), 0);
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    assert_true(runs() >= 4);
    build_a_few(NULL);
    assert_int_equal(runs(), 0);
    run(0, "test $(ls cache | wc -l) = 4");
}

static void sigchld_may_be_ignored(void **state)
{
    (void)state;
    set_compiler(REAL);
    signal(SIGCHLD, SIG_IGN);
    assert_string_equal(build(CL_SUCCESS, NAMED, "-DNAME=good"), "good");
    assert_has(build(CL_BUILD_PROGRAM_FAILURE, "#error bad\n", NULL), "error: bad");
    assert_has(build(CL_INVALID_BUILD_OPTIONS, NAMED, "--glsl"), "--glsl is no build option");
    signal(SIGCHLD, SIG_DFL);
}

static void a_compiler_that_breaks_fails_the_build(void **state)
{
    (void)state;
    set_compiler("echo last words >&2; kill -KILL $$");
    assert_has(build(CL_BUILD_PROGRAM_FAILURE, "a", NULL), "last words\nclgl-cc ended without");
    set_compiler("cat canned.report >&3; head -c 40 canned.bin");
    assert_has(build(CL_BUILD_PROGRAM_FAILURE, "a", NULL), "cut short");
    set_compiler("echo 'no libLLVM' >&2; exit 127");
    assert_has(build(CL_COMPILER_NOT_AVAILABLE, "a", NULL), "no libLLVM");
    run(0, "test ! -e cache && rm '" SCRIPT "'");
    assert_has(build(CL_COMPILER_NOT_AVAILABLE, "a", NULL), "there is no clgl-cc");
}

#define TEST(name) cmocka_unit_test_setup(name, start_afresh)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_key_has_the_source_the_options_and_the_compiler),
        TEST(included_files_are_watched),
        TEST(a_header_that_changes_during_the_build_is_read_again),
        TEST(a_source_that_looks_for_files_is_not_cached),
        TEST(a_cached_build_keeps_its_warnings),
        TEST(a_damaged_entry_is_rebuilt),
        TEST(the_cache_is_bounded_and_keeps_what_was_used_last),
        TEST(the_cache_follows_xdg_and_may_be_unwritable),
        TEST(threads_race_for_the_same_entries),
        TEST(sigchld_may_be_ignored),
        TEST(a_compiler_that_breaks_fails_the_build),
    };
    return cmocka_run_group_tests(tests, open_all, close_device);
}
