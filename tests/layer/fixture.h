// These tests are a plain OpenCL and GL program, which knows nothing of clgl.
#ifndef CLGL_TESTS_LAYER_FIXTURE_H
#define CLGL_TESTS_LAYER_FIXTURE_H

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS

#include "context.h"

#include <CL/cl_icd.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    WORDS = 1021,
    BYTES = WORDS * sizeof(uint32_t),
};

#define CL(call) assert_int_equal(call, CL_SUCCESS)

// `call` stores its code in `error`.
#define assert_refused(call, code)                                                                 \
    do {                                                                                           \
        cl_int error = CL_SUCCESS;                                                                 \
        assert_null(call);                                                                         \
        assert_int_equal(error, code);                                                             \
    } while (0)

// What every test starts with. The teardown frees the handles that are not NULL.
extern struct fixture {
    enum context_system system;
    enum context_profile profile;
    cl_platform_id platform;
    cl_device_id device;

    struct context *gl;
    cl_context_properties properties[7]; // GL context, display, platform
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    char message[512]; // the last that the context's callback got
} fx;

int set_up(void **state);
int tear_down(void **state);
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

// Gives the fixture another GL context, and CL objects to go with it.
void start_over(enum context_profile profile);
void open_cl(const cl_context_properties *properties);
void close_cl(void);

// The driver's own functions, with no layer between.
const cl_icd_dispatch *driver(void);

bool cl_is_nvidia(void);

// For a test that a driver would fail with no GL in the program.
void skip_on_platform(const char *name);

// These tests also run on the inline device, with no layer. It skips what is only the layer's.
bool is_inline(void);
void skip_on_inline(void);

// Whether the fixture's context went with its GL properties to a driver that is not clgl's.
bool passes_through(void);

// For what the specification leaves open, and a driver's own sharing need not do.
void require_layer(void);

// A buffer whose word i starts as i, and what it should hold after the steps since.
struct checked_buffer {
    GLuint name;
    cl_mem mem;
    uint32_t expected[WORDS];
};

void buffer_open(struct checked_buffer *buffer, cl_mem_flags flags);
void buffer_close(struct checked_buffer *buffer);
void acquire(cl_mem mem);
void release(cl_mem mem);

// The two steps do not commute. CL's multiplies and adds; GL's swaps the ends of the buffer.
cl_int enqueue_step(struct checked_buffer *buffer, cl_mem mem, const cl_event *after);
void gl_step(struct checked_buffer *buffer);
void round_trip(struct checked_buffer *buffer);
void assert_gl_has_it(const struct checked_buffer *buffer);
void assert_cl_has_it(const struct checked_buffer *buffer, cl_mem mem);

cl_uint mem_uint(cl_mem mem, cl_mem_info name);
cl_int event_int(cl_event event, cl_event_info name);

// Sets `*gone` when the driver frees the memory object.
void watch_mem(cl_mem mem, _Atomic bool *gone);
void assert_soon(_Atomic bool *flag);
void sleep_ms(long milliseconds);

#define TOPIC(name, ...)                                                                           \
    int name##_topic(void)                                                                         \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests_name(#name, tests, NULL, NULL);                              \
    }

#ifdef INLINE_TOPICS
#include "topics.h"
#else
#define TOPICS(X)                                                                                  \
    X(discovery)                                                                                   \
    X(contexts)                                                                                    \
    X(buffers)                                                                                     \
    X(formats)                                                                                     \
    X(images)                                                                                      \
    X(events) X(leniency) X(threads) X(choice) X(closing) X(waiting) X(contents) X(jobs) X(failures)
#endif
#define DECLARE(name) int name##_topic(void);
TOPICS(DECLARE)
#undef DECLARE

#endif
