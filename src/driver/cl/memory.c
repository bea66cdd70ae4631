#include "driver/cl/memory.h"

#include <stdatomic.h>

enum {
    OVERREAD = 16, // a double, the widest element, with room to spare
};

void clgli_cl_free_mem(const struct cl *cl, cl_mem *mem)
{
    if (*mem)
        cl->fn.clReleaseMemObject(*mem);
    *mem = NULL;
}

void clgli_cl_free_event(const struct cl *cl, cl_event *event)
{
    if (*event)
        cl->fn.clReleaseEvent(*event);
    *event = NULL;
}

clgl_status clgli_cl_plain_buffer(const struct cl *cl, size_t size, cl_mem *mem)
{
    cl_int error = CL_SUCCESS;
    *mem = cl->fn.clCreateBuffer(cl->context, CL_MEM_READ_WRITE, size, NULL, &error);
    return cl_made("clCreateBuffer", *mem, error);
}

static void CL_CALLBACK free_pages(cl_mem mem, void *pages)
{
    (void)mem;
    clgli_pages_free(pages);
}

// Bringing the memory pads it, and leaves CL_MEM_SIZE exact.
static clgl_status padded_buffer(const struct cl *cl, size_t size, cl_mem *mem)
{
    void *pages = clgli_pages_alloc(size + OVERREAD);
    if (!pages)
        return FAIL_MEMORY();
    cl_int error = CL_SUCCESS;
    *mem = cl->fn.clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, pages,
                                 &error);
    clgl_status status = cl_made("clCreateBuffer", *mem, error);
    if (status == CLGL_OK) {
        error = cl->fn.clSetMemObjectDestructorCallback(*mem, free_pages, pages);
        status = cl_status("clSetMemObjectDestructorCallback", error);
    }
    if (status != CLGL_OK) {
        clgli_cl_free_mem(cl, mem);
        clgli_pages_free(pages);
    }
    // Wine has no destructor callbacks, so nothing would say when the pages are free.
    return error == CL_INVALID_OPERATION ? clgli_cl_plain_buffer(cl, size, mem) : status;
}

clgl_status clgli_cl_buffer(const struct cl *cl, size_t size, cl_mem *mem)
{
    return cl->quirks.vload3_overreads ? padded_buffer(cl, size, mem)
                                       : clgli_cl_plain_buffer(cl, size, mem);
}

// GPU drivers page-lock the host pointer of a buffer, even one that is never used. On an H100 that
// makes a write ten times as fast, and a non-blocking read return at once.
cl_mem clgli_cl_pin(const struct cl *cl, void *memory, size_t size)
{
    if (cl->is_cpu)
        return NULL;
    cl_int error = CL_SUCCESS;
    return cl->fn.clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, memory,
                                 &error);
}

static atomic_int past_semaphore_fds;

void clgli_cl_note_semaphore_fd(int fd)
{
    clgli_lock_process();
    if (fd >= atomic_load(&past_semaphore_fds))
        atomic_store(&past_semaphore_fds, fd + 1);
    clgli_unlock_process();
}

int clgli_cl_memory_fd(int fd)
{
    return clgli_descriptor_move(fd, atomic_load(&past_semaphore_fds));
}
