// Times each step without waiting for it. Two GL timestamps enclose the whole step, hand-offs
// included, and two CL events enclose its kernels. Both are read frames later.
#include "internal.h"

enum {
    DEPTH = 512
}; // a step goes untimed while this many are still under way

struct stamp {
    GLuint queries[2];
    cl_event events[2];
};

static struct stamp stamps[DEPTH], *current;
static unsigned begun, collected;
static struct times totals;
static cl_kernel tick;

// Not every driver profiles markers, but all profile kernels. The first tick's end also leaves
// the device's switch to CL out of the kernels' time.
static void build_tick(void)
{
    cl_program program;
    check(clgl_build_program(app.bridge, "kernel void tick(int unused) {}", NULL, &program));
    check_cl(clCreateKernelsInProgram(program, 1, &tick, NULL), "clCreateKernelsInProgram");
    check_cl(clSetKernelArg(tick, 0, sizeof(cl_int), &(cl_int){0}), "clSetKernelArg");
    clReleaseProgram(program);
}

void start_timing(void)
{
    for (size_t i = 0; i < DEPTH; i++)
        glGenQueries(2, stamps[i].queries);
    if (app.use_cl)
        build_tick();
}

static void stamp_gl(int which)
{
    if (!current)
        return;
    glQueryCounter(current->queries[which], GL_TIMESTAMP);
    glFlush(); // or the stamp is taken only when later commands are submitted
}

static void stamp_cl(int which)
{
    const size_t one = 1;
    if (current)
        check_cl(clEnqueueNDRangeKernel(clgl_queue(app.bridge), tick, 1, NULL, &one, &one, 0, NULL,
                                        &current->events[which]),
                 "clEnqueueNDRangeKernel");
}

void begin_timed_step(void)
{
    current = begun - collected < DEPTH ? &stamps[begun++ % DEPTH] : NULL;
    stamp_gl(0);
}

void begin_kernels(void)
{
    stamp_cl(0);
}

void end_kernels(void)
{
    stamp_cl(1);
}

void end_timed_step(void)
{
    stamp_gl(1);
    current = NULL;
}

static bool has_arrived(const struct stamp *stamp)
{
    GLint available = GL_FALSE;
    cl_int status = CL_COMPLETE;
    glGetQueryObjectiv(stamp->queries[1], GL_QUERY_RESULT_AVAILABLE, &available);
    if (available && app.use_cl)
        clGetEventInfo(stamp->events[1], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                       NULL);
    return available && status <= CL_COMPLETE;
}

static double gl_seconds(const struct stamp *stamp)
{
    GLint64 start = 0, end = 0;
    glGetQueryObjecti64v(stamp->queries[0], GL_QUERY_RESULT, &start);
    glGetQueryObjecti64v(stamp->queries[1], GL_QUERY_RESULT, &end);
    return end > start ? (double)(end - start) * 1e-9 : 0;
}

static cl_ulong take_time(cl_event event, cl_profiling_info which)
{
    cl_ulong time = 0;
    check_cl(clGetEventProfilingInfo(event, which, sizeof time, &time, NULL),
             "clGetEventProfilingInfo");
    clReleaseEvent(event);
    return time;
}

static double cl_seconds(const struct stamp *stamp)
{
    cl_ulong start = take_time(stamp->events[0], CL_PROFILING_COMMAND_END);
    cl_ulong end = take_time(stamp->events[1], CL_PROFILING_COMMAND_START);
    return end > start ? (double)(end - start) * 1e-9 : 0;
}

struct times collect_times(void)
{
    while (collected != begun && has_arrived(&stamps[collected % DEPTH])) {
        const struct stamp *stamp = &stamps[collected++ % DEPTH];
        double whole = gl_seconds(stamp);
        totals.whole += whole;
        totals.kernels += app.use_cl ? cl_seconds(stamp) : whole;
        totals.steps++;
    }
    return totals;
}

void clear_times(void)
{
    collect_times();
    totals = (struct times){0};
}

void stop_timing(void)
{
    collect_times();
    if (tick)
        clReleaseKernel(tick);
}
