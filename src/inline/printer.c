#include "inline/printer.h"

#include "driver/gl/buffer.h"
#include "inline/memory.h"
#include "inline/schedule.h"
#include "program/printed.h"

#include <stdlib.h>

cl_int printer_start(const struct gl *gl, struct dispatch *dispatch)
{
    cl_event command = &dispatch->event;
    cl_context context = command->context;
    const struct buffer_desc desc = {.size = (PRINTED_WORDS + 2) * sizeof(uint32_t)};
    if (!context->printed)
        CHECK(gl_result(context, clgli_buffer_create(gl, &desc, &context->printed)));
    // To the schedule, each such launch is a read into the same place of the host.
    command->host = (const uint8_t *)&context->printed;
    command->host_size = sizeof context->printed;
    schedule_await_host(context, gl, command->host, command->host_size);
    clgli_buffer_zero(gl, context->printed, 0, sizeof(uint32_t));
    return CL_SUCCESS;
}

cl_int printer_finish(const struct gl *gl, struct dispatch *dispatch)
{
    cl_context context = dispatch->event.context;
    uint32_t wanted = 0;
    CHECK(gl_result(context, clgli_buffer_read(gl, context->printed, 0, sizeof wanted, &wanted)));
    if (!wanted)
        return CL_SUCCESS;
    const size_t words = min_size(wanted, PRINTED_WORDS);
    uint32_t *records = malloc(words * sizeof *records);
    if (!records)
        return CL_OUT_OF_HOST_MEMORY;
    const clgl_status status =
        clgli_buffer_read(gl, context->printed, sizeof wanted, words * sizeof *records, records);
    const char *fault =
        status == CLGL_OK ? printed_write(stdout, &dispatch->code->module, records, words) : NULL;
    free(records);

    // The kernel's results are right all the same, so these only tell the cause.
    const char *name = dispatch->compiled->kernel->name;
    if (fault)
        context_fail(context, CL_SUCCESS, "in a printf of kernel %s, %s", name, fault);
    else if (wanted > words)
        context_fail(context, CL_SUCCESS,
                     "kernel %s filled printf's buffer of %d MiB, and its later calls are lost",
                     name, PRINTED_BYTES >> 20);
    return gl_result(context, status);
}
