// Programs that make and drop contexts and objects again and again.
#include "fixture.h"

#include <dirent.h>
#include <stdlib.h>

// In a folder of /proc/self, whose entries are numbers.
static long add_up(const char *path, bool numbers)
{
    long total = 0;
    DIR *folder = opendir(path);
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        total += numbers ? strtol(entry->d_name, NULL, 10) : 1;
    closedir(folder);
    return total;
}

static void share_for_a_frame(void)
{
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

// As OpenCV does. The layer would start a thread each time that it set the context up again.
static void a_queue_alone_keeps_sharing_set_up(void **state)
{
    (void)state;
    require_layer();
    share_for_a_frame();
    const long threads = add_up("/proc/self/task", true);
    CL(clReleaseContext(fx.context));
    for (int i = 0; i < 5; i++) {
        CL(clRetainContext(fx.context));
        share_for_a_frame();
        CL(clReleaseContext(fx.context));
        assert_int_equal(add_up("/proc/self/task", true), threads);
    }
    fx.context = NULL;
}

static void do_a_job(bool gl_goes_first)
{
    struct checked_buffer buffer;
    start_over(fx.profile);
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    acquire(buffer.mem);
    assert_cl_has_it(&buffer, buffer.mem);
    release(buffer.mem);
    if (gl_goes_first) {
        context_destroy(fx.gl);
        fx.gl = NULL;
    }
    CL(clReleaseMemObject(buffer.mem));
    tear_down(NULL);
}

static void contexts_for_each_job_leave_nothing_behind(void **state)
{
    (void)state;
    require_layer();
    for (int order = 0; order < 2; order++) {
        do_a_job(order);
        do_a_job(order);
        const long descriptors = add_up("/proc/self/fd", false);
        const long threads = add_up("/proc/self/task", false);
        for (int i = 0; i < 6; i++)
            do_a_job(order);
        assert_in_range(add_up("/proc/self/fd", false), 0, descriptors);
        // A thread can stay listed for a moment after it has been joined.
        for (int i = 0; i < 500 && add_up("/proc/self/task", false) > threads; i++)
            sleep_ms(10);
        assert_in_range(add_up("/proc/self/task", false), 0, threads);
    }
}

TOPIC(jobs, TEST(a_queue_alone_keeps_sharing_set_up),
      TEST(contexts_for_each_job_leave_nothing_behind))
