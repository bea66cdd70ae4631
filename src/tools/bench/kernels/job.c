#include "job.h"

#include <stdlib.h>
#include <string.h>

static bool is_well(const struct job *job)
{
    return !job->reason[0];
}

static bool check(struct job *job, const char *call, cl_int error)
{
    if (error && is_well(job))
        snprintf(job->reason, sizeof job->reason, "%s gave error %d", call, error);
    return is_well(job);
}

void job_open(struct job *job, cl_command_queue queue, uint32_t unwritten)
{
    *job = (struct job){.queue = queue, .unwritten = unwritten};
    check(job, "clGetCommandQueueInfo",
          clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof job->context, &job->context, NULL));
}

void job_close(struct job *job)
{
    for (size_t i = 0; i < job->kernel_count; i++)
        clReleaseKernel(job->kernels[i].kernel);
    for (size_t i = 0; i < job->memory_count; i++)
        clReleaseMemObject(job->memories[i].mem);
    if (job->program)
        clReleaseProgram(job->program);
    free(job->launches);
    *job = (struct job){0};
}

void job_build(struct job *job, const char *source, const char *options)
{
    cl_int error = CL_SUCCESS;
    if (is_well(job))
        job->program = clCreateProgramWithSource(job->context, 1, &source, NULL, &error);
    if (check(job, "clCreateProgramWithSource", error))
        check(job, "clBuildProgram", clBuildProgram(job->program, 0, NULL, options, NULL, NULL));
}

static uint32_t scramble(uint32_t word)
{
    word = (word ^ word >> 16) * 0x7feb352dU;
    word = (word ^ word >> 15) * 0x846ca68bU;
    return word ^ word >> 16;
}

static uint32_t word_at(const struct job *job, struct contents contents, uint32_t index,
                        uint32_t salt)
{
    const uint32_t bits = scramble(index + salt);
    if (contents.pattern == UNWRITTEN)
        return job->unwritten;
    if (contents.pattern == NEIGHBOURS)
        return bits >> 28 ? (index + index / contents.bound * 37) % contents.bound : UINT32_MAX;
    if (contents.pattern == RANDOM_WORDS)
        return contents.bound ? (uint32_t)((uint64_t)bits * contents.bound >> 32) : bits;
    const float real = (float)(bits >> 8) * 0x1p-24F * (float)contents.bound;
    uint32_t word;
    memcpy(&word, &real, sizeof word);
    return word;
}

static size_t piece_length(const struct memory *memory, size_t first)
{
    return memory->words - first < PIECE_WORDS ? memory->words - first : PIECE_WORDS;
}

// An image's side is a power of two, so its pieces are whole rows.
static cl_int move_piece(const struct job *job, const struct memory *memory, size_t first,
                         uint32_t *words, bool writes)
{
    cl_command_queue queue = job->queue;
    cl_mem mem = memory->mem;
    const size_t count = piece_length(memory, first), side = memory->side;
    if (!side && writes)
        return clEnqueueWriteBuffer(queue, mem, CL_TRUE, 4 * first, 4 * count, words, 0, NULL,
                                    NULL);
    if (!side)
        return clEnqueueReadBuffer(queue, mem, CL_TRUE, 4 * first, 4 * count, words, 0, NULL, NULL);
    const size_t origin[3] = {0, first / side}, region[3] = {side, count / side, 1};
    if (writes)
        return clEnqueueWriteImage(queue, mem, CL_TRUE, origin, region, 0, 0, words, 0, NULL, NULL);
    return clEnqueueReadImage(queue, mem, CL_TRUE, origin, region, 0, 0, words, 0, NULL, NULL);
}

static bool fill(struct job *job, const struct memory *memory)
{
    const uint32_t salt = scramble((uint32_t)(memory - job->memories) + 1);
    uint32_t *words = cli_alloc(piece_length(memory, 0), sizeof *words);
    for (size_t first = 0; first < memory->words && is_well(job); first += PIECE_WORDS) {
        for (size_t i = 0, count = piece_length(memory, first); i < count; i++)
            words[i] = word_at(job, memory->contents, (uint32_t)(first + i), salt);
        check(job, "writing an input", move_piece(job, memory, first, words, true));
    }
    free(words);
    return is_well(job);
}

static cl_mem adopt(struct job *job, struct memory memory)
{
    if (memory.mem) {
        job->memories[job->memory_count] = memory;
        fill(job, &job->memories[job->memory_count++]);
    }
    return memory.mem;
}

cl_mem job_buffer(struct job *job, size_t words, struct contents contents)
{
    if (!is_well(job))
        return NULL;
    cl_int error = CL_SUCCESS;
    cl_mem mem = clCreateBuffer(job->context, CL_MEM_READ_WRITE, 4 * words, NULL, &error);
    check(job, "clCreateBuffer", error);
    return adopt(job, (struct memory){mem, words, 0, contents});
}

cl_mem job_image(struct job *job, size_t side, cl_image_format format, struct contents contents)
{
    if (!is_well(job))
        return NULL;
    const cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = side, .image_height = side};
    cl_int error = CL_SUCCESS;
    cl_mem mem = clCreateImage(job->context, CL_MEM_READ_WRITE, &format, &desc, NULL, &error);
    check(job, "clCreateImage", error);
    return adopt(job, (struct memory){mem, side * side, side, contents});
}

static cl_kernel kernel_named(struct job *job, const char *name)
{
    for (size_t i = 0; i < job->kernel_count; i++) {
        if (strcmp(job->kernels[i].name, name) == 0)
            return job->kernels[i].kernel;
    }
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(job->program, name, &error);
    if (check(job, "clCreateKernel", error)) {
        cli_copy_text(job->kernels[job->kernel_count].name, sizeof job->kernels->name, name);
        job->kernels[job->kernel_count++].kernel = kernel;
    }
    return kernel;
}

void job_launch(struct job *job, const char *kernel, struct launch launch)
{
    if (!is_well(job))
        return;
    launch.kernel = kernel_named(job, kernel);
    job->launches = cli_grow(job->launches, job->launch_count, sizeof launch);
    job->launches[job->launch_count++] = launch;
}

static void enqueue(struct job *job, const struct launch *launch)
{
    for (cl_uint i = 0; i < MAX_ARGUMENTS && launch->arguments[i].size; i++) {
        const struct argument *argument = &launch->arguments[i];
        const void *value = argument->is_local ? NULL : &argument->value;
        if (!check(job, "clSetKernelArg", clSetKernelArg(launch->kernel, i, argument->size, value)))
            return;
    }
    check(job, "clEnqueueNDRangeKernel",
          clEnqueueNDRangeKernel(job->queue, launch->kernel, launch->global[1] ? 2 : 1, NULL,
                                 launch->global, launch->local, 0, NULL, NULL));
}

bool job_round(struct job *job)
{
    for (size_t i = 0; i < job->launch_count && is_well(job); i++)
        enqueue(job, &job->launches[i]);
    return is_well(job);
}

bool job_finish(struct job *job)
{
    return is_well(job) && check(job, "clFinish", clFinish(job->queue));
}

bool job_reset(struct job *job)
{
    return fill(job, job->memories);
}

size_t job_read(struct job *job, size_t first, uint32_t words[PIECE_WORDS])
{
    if (is_well(job))
        check(job, "reading the output", move_piece(job, job->memories, first, words, false));
    return is_well(job) ? piece_length(job->memories, first) : 0;
}
