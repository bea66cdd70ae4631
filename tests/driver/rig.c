#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

clgl_bridge *bridge;
jmp_buf *rig_catcher;
char rig_failure[1024];

static struct {
    uint64_t gl_state;
    bool had_fault;
} before;

static GLuint bound_buffer;
static cl_command_queue queues[4];
static size_t queue_count;

void rig_fail(const char *file, int line, const char *format, ...)
{
    int used = snprintf(rig_failure, sizeof rig_failure, "%s:%d: ", strrchr(file, '/') + 1, line);
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is on the line above
    vsnprintf(rig_failure + used, sizeof rig_failure - (size_t)used, format, arguments);
    va_end(arguments);
    if (rig_catcher)
        longjmp(*rig_catcher, 1);
    fail_msg("%s", rig_failure);
    abort();
}

void rig_expect_clean(const char *file, int line)
{
    const char *violations = driver_take_violations();
    if (*violations)
        rig_fail(file, line, "%s", violations);
}

void rig_expect_text(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part))
        rig_fail(file, line, "\"%s\" lacks \"%s\"", text ? text : "(null)", part);
}

void rig_before(void)
{
    before.gl_state = driver_gl_state();
    before.had_fault = driver_failed_call() != NULL;
}

bool rig_must_repeat(clgl_status status, const char *call, const char *file, int line)
{
    int name_length = (int)strcspn(call, "(");
    const char *violations = driver_take_violations();
    if (*violations)
        rig_fail(file, line, "in or before %.*s, %s", name_length, call, violations);
    if (driver_gl_state() != before.gl_state)
        rig_fail(file, line, "%.*s changed GL's state", name_length, call);
    if (status == CLGL_OK)
        return false;
    if (before.had_fault || !driver_failed_call() ||
        strncmp(clgl_last_error(), call, (size_t)name_length) != 0)
        rig_fail(file, line, "%.*s gave %s: %s", name_length, call, clgl_status_name(status),
                 clgl_last_error());
    return true;
}

void rig_start(struct machine machine)
{
    static const char *const variables[] = {"CLGL_ROUTE", "CLGL_SYNC", "CLGL_DEVICE", "CLGL_DEBUG",
                                            "CLGL_TRACE"};
    for (size_t i = 0; i < COUNT(variables); i++)
        unsetenv(variables[i]);
    if (!glFlush) {
        struct machine newest = nvidia_glx();
        driver_start(&newest);
        gladLoadGL(eglGetProcAddress);
    }
    driver_start(&machine);
    items_reset();
    bridge = NULL;
    queue_count = 0;

    static const GLenum targets[] = {GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,
                                     GL_PIXEL_PACK_BUFFER};
    driver_set_application(true);
    glGenBuffers(1, &bound_buffer);
    for (size_t i = 0; i < COUNT(targets); i++)
        glBindBuffer(targets[i], bound_buffer);
    glPixelStorei(GL_PACK_ROW_LENGTH, 99);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    driver_set_application(false);
}

void rig_open(struct machine machine, clgl_params params)
{
    rig_start(machine);
    OK(clgl_create(&params, &bridge));
}

void rig_open_index(int index)
{
    const struct method *method = &methods[index];
    rig_open(method->machine(), (clgl_params){.route = method->route, .sync = method->sync});
    EXPECT(clgl_default_route(bridge) == method->route &&
               clgl_default_sync(bridge, CLGL_TO_CL) == method->sync &&
               clgl_default_sync(bridge, CLGL_TO_GL) == method->sync,
           "the bridge is not on %s", method->name);
}

const struct method *rig_open_method(void **state)
{
    const struct method *method = *state;
    rig_open_index((int)(method - methods));
    return method;
}

cl_command_queue new_queue(cl_command_queue_properties properties)
{
    cl_command_queue *queue = &queues[queue_count++];
    APP(*queue = clCreateCommandQueue(clgl_context(bridge), clgl_device(bridge), properties, NULL));
    return *queue;
}

void rig_close(void)
{
    clgl_destroy(bridge);
    bridge = NULL;
    EXPECT_CLEAN();

    driver_set_application(true);
    while (queue_count)
        clReleaseCommandQueue(queues[--queue_count]);
    bool has_gl = driver_gl_state() != 0;
    if (has_gl) {
        items_delete_names();
        glDeleteBuffers(1, &bound_buffer);
    }
    const char *leaks = driver_leaks(has_gl ? RESOURCES : LIVE_GL_BUFFER);
    EXPECT(!*leaks, "leaked %s", leaks);
    EXPECT_CLEAN();
    driver_stop();
}

int run_on_every_method(const char *group, const struct CMUnitTest *tests, size_t count)
{
    static struct CMUnitTest all[32 * METHODS];
    static char names[COUNT(all)][100];
    size_t total = count * METHODS;
    if (total > COUNT(all))
        return 1;
    for (size_t i = 0; i < total; i++) {
        const struct method *method = &methods[i % METHODS];
        all[i] = tests[i / METHODS];
        snprintf(names[i], sizeof names[i], "%s (%s)", all[i].name, method->name);
        all[i].name = names[i];
        all[i].initial_state = (void *)method;
    }
    return _cmocka_run_group_tests(group, all, total, NULL, NULL);
}
