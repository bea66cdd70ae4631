// Where a driver would give a wrong result in silence, the command fails with the cause.
#include "gl_calls.h"
#include "helpers.h"

// No sample passes, so GL discards what follows.
static void begin_discarding(void)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
}

enum learner {
    BY_FINISH,
    BY_READ,
    BY_HANDOFF,
    BY_OTHER_QUEUE,
    LEARNERS,
};

static cl_int learn(enum learner learner, cl_mem mem, cl_event launched)
{
    if (learner == BY_FINISH)
        return clFinish(fx.queue);
    if (learner == BY_READ)
        return clEnqueueReadBuffer(fx.queue, mem, CL_TRUE, 0, 4, &(uint32_t){0}, 0, NULL, NULL);
    if (learner == BY_OTHER_QUEUE) {
        cl_command_queue queue = clCreateCommandQueue(fx.context, fx.device, 0, NULL);
        CL(clEnqueueBarrierWithWaitList(queue, 1, &launched, NULL));
        assert_int_equal(clFinish(queue), CL_OUT_OF_RESOURCES);
        CL(clReleaseCommandQueue(queue));
        return clFinish(fx.queue);
    }
    // A program that only hands off learns once GL has got that far.
    cl_int error = CL_SUCCESS;
    for (int i = 0; i < 1000 && error == CL_SUCCESS; i++) {
        error = clEnqueueReleaseGLObjects(fx.queue, 1, &mem, 0, NULL, NULL);
        sleep_ms(1);
    }
    return error;
}

static void check_dropped_launches(void)
{
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    use_kernel("advance");
    SET(0, buffer.mem);
    for (enum learner learner = 0; learner < LEARNERS; learner++) {
        cl_event launched;
        acquire(buffer.mem);
        begin_discarding();
        CL(launch(WORDS, &launched));
        glEndConditionalRender();
        assert_int_equal(learn(learner, buffer.mem, launched), CL_OUT_OF_RESOURCES);
        assert_told("conditional rendering");
        assert_int_equal(event_int(launched, CL_EVENT_COMMAND_EXECUTION_STATUS),
                         CL_OUT_OF_RESOURCES);
        CL(clReleaseEvent(launched));

        release(buffer.mem);
        round_trip(&buffer);
        CL(clFinish(fx.queue));
        assert_gl_has_it(&buffer);
    }
    buffer_close(&buffer);
}

static void a_dropped_launch_fails(void **state)
{
    (void)state;
    check_dropped_launches();
    go_one_thread();
    check_dropped_launches();
}

// Here the device knows of the failure before the read is enqueued, and the program does not.
static void a_program_that_only_waits_for_events_learns_too(void **state)
{
    (void)state;
    uint32_t word = 5;
    cl_event read;
    cl_command_queue other = clCreateCommandQueue(fx.context, fx.device, 0, NULL);
    cl_mem buffer = new_buffer(4, &word);
    use_kernel("advance");
    SET(0, buffer);
    begin_discarding();
    CL(launch(1, NULL));
    glEndConditionalRender();
    CL(clEnqueueFillBuffer(other, buffer, &word, 4, 0, 4, 0, NULL, NULL));
    CL(clFinish(other));
    for (int knows = 0; knows < 2; knows++) {
        CL(launch(1, NULL));
        CL(clEnqueueReadBuffer(fx.queue, buffer, CL_FALSE, 0, 4, &word, 0, NULL, &read));
        assert_int_equal(clWaitForEvents(1, &read),
                         knows ? CL_SUCCESS : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        CL(clReleaseEvent(read));
    }
    assert_int_equal(word, 16);
    assert_int_equal(clFinish(fx.queue), CL_OUT_OF_RESOURCES);
    CL(clReleaseMemObject(buffer));
    CL(clReleaseCommandQueue(other));
}

static void transfers_are_never_dropped(void **state)
{
    (void)state;
    const size_t zero[3] = {0}, one[3] = {1, 1, 1};
    cl_mem buffer = new_buffer(12, NULL);
    cl_mem image = clCreateImage2D(fx.context, 0, &(cl_image_format){CL_R, CL_UNSIGNED_INT32}, 2, 2,
                                   0, NULL, NULL);
    begin_discarding();
    CL(clEnqueueFillBuffer(fx.queue, buffer, &(uint32_t){1}, 4, 0, 12, 0, NULL, NULL));
    CL(clEnqueueWriteBuffer(fx.queue, buffer, CL_TRUE, 4, 4, &(uint32_t){2}, 0, NULL, NULL));
    CL(clEnqueueFillImage(fx.queue, image, (uint32_t[4]){3}, zero, one, 0, NULL, NULL));
    CL(clEnqueueCopyImageToBuffer(fx.queue, image, buffer, zero, one, 8, 0, NULL, NULL));
    assert_contents(buffer, (uint32_t[]){1, 2, 3}, 12);
    glEndConditionalRender();
    CL(clReleaseMemObject(buffer));
    CL(clReleaseMemObject(image));
}

static void a_long_loop_is_right_or_fails(void **state)
{
    (void)state;
    use_kernel("spin");
    for (cl_uint turns = 1000000; turns >= 1000; turns /= 1000) {
        uint32_t expected = 1, seen = 0;
        cl_mem out = new_buffer(4, &expected);
        for (uint32_t i = 0; i < turns; i++)
            expected = (expected ^ i) * 2654435761U;
        SET(0, out);
        SET(1, turns);
        CL(launch(1, NULL));
        const cl_int error =
            clEnqueueReadBuffer(fx.queue, out, CL_TRUE, 0, 4, &seen, 0, NULL, NULL);
        if (error == CL_SUCCESS || turns == 1000)
            assert_int_equal(seen, expected);
        else
            assert_told("cut a long loop short");
        CL(clReleaseMemObject(out));
    }
}

static void a_gl_object_that_has_gone_or_is_mapped_fails(void **state)
{
    (void)state;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    use_kernel("advance");
    SET(0, buffer.mem);
    glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT);
    assert_int_equal(clEnqueueAcquireGLObjects(fx.queue, 1, &buffer.mem, 0, NULL, NULL),
                     CL_INVALID_GL_OBJECT);
    assert_told("is mapped");
    assert_int_equal(launch(WORDS, NULL), CL_INVALID_GL_OBJECT);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    acquire(buffer.mem);
    glDeleteBuffers(1, &buffer.name);
    assert_int_equal(launch(WORDS, NULL), CL_INVALID_GL_OBJECT);
    assert_told("not a GL buffer");
    CL(clFinish(fx.queue));
    CL(clReleaseMemObject(buffer.mem));
}

// Such a launch may be issued only by the release, which must not then be skipped in silence.
static void a_release_reports_a_launch_that_fails_in_a_burst(void **state)
{
    (void)state;
    struct checked_buffer gone, buffer;
    buffer_open(&gone, CL_MEM_READ_WRITE);
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    use_kernel("advance");
    round_trip(&buffer); // so that no buffer of the device's gets the name
    acquire(gone.mem);
    glDeleteBuffers(1, &gone.name);
    for (int count = 4; count < 12; count++) {
        acquire(buffer.mem);
        for (int i = 0; i < count; i++)
            CL(enqueue_step(&buffer, buffer.mem, NULL));
        SET(0, gone.mem);
        cl_int error = launch(WORDS, NULL);
        if (error == CL_SUCCESS)
            error = clEnqueueReleaseGLObjects(fx.queue, 1, &buffer.mem, 0, NULL, NULL);
        assert_int_equal(error, CL_INVALID_GL_OBJECT);
        assert_told("not a GL buffer");
        release(buffer.mem);
        assert_gl_has_it(&buffer);
    }
    CL(clFinish(fx.queue));
    CL(clReleaseMemObject(gone.mem));
    buffer_close(&buffer);
}

static void a_launch_spares_an_object_that_has_a_deleted_ones_name(void **state)
{
    (void)state;
    start_over(CONTEXT_COMPATIBILITY); // where a program may choose its names
    const uint32_t contents[4] = {1, 2, 3, 4}, larger[16] = {0};
    uint32_t seen[4];
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    use_kernel("advance");
    round_trip(&buffer);
    acquire(buffer.mem);
    glDeleteBuffers(1, &buffer.name);
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name);
    glBufferData(GL_ARRAY_BUFFER, sizeof contents, contents, GL_STATIC_DRAW);
    assert_int_equal(launch(COUNT(contents), NULL), CL_INVALID_GL_OBJECT);
    assert_told("another size");
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof seen, seen);
    assert_memory_equal(seen, contents, sizeof seen);
    buffer_close(&buffer);

    const GLuint names[] = {new_texture(2, contents), new_texture(4, larger)};
    cl_mem images[2];
    for (size_t i = 0; i < COUNT(names); i++) {
        glBindTexture(GL_TEXTURE_2D, names[i]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        images[i] = share_texture(names[i], 0);
        acquire(images[i]);
    }
    invert(images[0], images[1], 2);
    glDeleteTextures(1, &names[1]);
    glBindTexture(GL_TEXTURE_2D, names[1]);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2, 2);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, contents);
    assert_int_equal(launch(2, NULL), CL_INVALID_GL_OBJECT);
    assert_told("another size");
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, seen);
    assert_memory_equal(seen, contents, sizeof seen);
    for (size_t i = 0; i < COUNT(images); i++)
        CL(clReleaseMemObject(images[i]));
    glDeleteTextures(COUNT(names), names);
}

// GL would refuse the copy, and tell only glGetError.
static void a_transfer_fails_if_gl_changed_an_acquired_buffer(void **state)
{
    (void)state;
    uint32_t word = 0;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    acquire(buffer.mem);
    glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT);
    assert_int_equal(
        clEnqueueWriteBuffer(fx.queue, buffer.mem, CL_TRUE, 0, 4, &word, 0, NULL, NULL),
        CL_INVALID_GL_OBJECT);
    assert_told("is mapped");
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glBufferData(GL_ARRAY_BUFFER, 4, NULL, GL_STATIC_DRAW);
    assert_int_equal(clEnqueueReadBuffer(fx.queue, buffer.mem, CL_TRUE, 4, 4, &word, 0, NULL, NULL),
                     CL_INVALID_GL_OBJECT);
    assert_told("another size");
    buffer_close(&buffer);
}

static void a_wait_that_gl_cannot_end_fails(void **state)
{
    (void)state;
    if (fx.system != CONTEXT_EGL)
        skip();
    cl_mem buffer = new_buffer(4, NULL);
    cl_event filled;
    gl_calls.waits_fail = true;
    CL(clEnqueueFillBuffer(fx.queue, buffer, &(uint32_t){1}, 4, 0, 4, 0, NULL, &filled));
    const cl_int error = clFinish(fx.queue);
    gl_calls.waits_fail = false;
    assert_int_equal(error, CL_OUT_OF_RESOURCES);
    assert_told("lost");
    assert_true(event_int(filled, CL_EVENT_COMMAND_EXECUTION_STATUS) < 0);
    CL(clReleaseEvent(filled));
    CL(clReleaseMemObject(buffer));
}

static void a_launch_in_a_lost_context_says_so(void **state)
{
    (void)state;
    if (fx.system != CONTEXT_EGL)
        skip();
    cl_mem buffer = new_buffer(4, NULL);
    use_kernel("advance");
    SET(0, buffer);
    CL(launch(1, NULL));
    CL(clFinish(fx.queue));
    for (enum loss loss = LOST_SILENTLY; loss <= LOST_OPENLY; loss++) {
        gl_calls.loss = loss;
        cl_int error = launch(1, NULL);
        if (error == CL_SUCCESS)
            error = clFinish(fx.queue);
        gl_calls.loss = NOT_LOST;
        assert_int_equal(error, CL_OUT_OF_RESOURCES);
        assert_told(loss == LOST_SILENTLY ? "or the GL context is lost" : "destroyed or lost");
    }
    CL(clReleaseMemObject(buffer));
}

TOPIC(failures, TEST(a_dropped_launch_fails), TEST(a_program_that_only_waits_for_events_learns_too),
      TEST(transfers_are_never_dropped), TEST(a_long_loop_is_right_or_fails),
      TEST(a_gl_object_that_has_gone_or_is_mapped_fails),
      TEST(a_release_reports_a_launch_that_fails_in_a_burst),
      TEST(a_launch_spares_an_object_that_has_a_deleted_ones_name),
      TEST(a_transfer_fails_if_gl_changed_an_acquired_buffer),
      TEST(a_wait_that_gl_cannot_end_fails), TEST(a_launch_in_a_lost_context_says_so))
