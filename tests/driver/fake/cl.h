// The OpenCL side's objects.
#ifndef CLGL_FAKE_CL_H
#define CLGL_FAKE_CL_H

#include "system.h"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

// A platform and its one device are the same object.
const struct platform *platform_of(const void *platform_or_device);
bool platform_has(const struct platform *platform, const char *extension);

// Sets the UUID that GL, CL and Vulkan give for the GPU that drives GL, or for another.
void device_uuid(bool drives_gl, uint8_t uuid[16]);

// NOLINTBEGIN(bugprone-reserved-identifier): OpenCL's handles point to structs of these names
struct _cl_context {
    struct handle handle;
    cl_device_id device;
    const struct platform *platform;
    cl_context_properties properties[16];
    size_t property_count;
    int gl_context; // NO_CONTEXT without sharing
    int acquired;   // objects, counting those that were freed so
};

struct _cl_command_queue {
    struct handle handle;
    cl_context context;
    cl_command_queue_properties properties;
    struct clock all;   // of every command so far
    struct clock floor; // what each new command follows
    struct stamp last;
    uint32_t enqueued, flushed;
    bool failing;
};

struct _cl_event {
    struct handle handle;
    cl_context context;
    cl_command_queue queue; // NULL for one made from a GLsync
    cl_command_type type;
    uint32_t number; // within the queue
    struct command command;
    struct fence *fence;
    int polls;
    bool failed;
};

struct _cl_mem {
    struct handle handle;
    cl_context context;
    cl_mem_flags flags;
    struct span span;
    cl_mem parent;
    size_t origin;

    uint8_t *host; // for CL_MEM_USE_HOST_PTR
    void (*destructor)(cl_mem mem, void *user);
    void *destructor_data;
    bool stale; // unmapped too early, which only a buffer that is about to be freed may be
    int map_count;
    struct mapping {
        uint8_t *pointer;
        size_t offset, size;
        cl_map_flags flags;
    } maps[8];

    struct gl_object *gl; // the GL object that it shares
    unsigned gl_generation;
    int fd; // that an import keeps, or 0
    bool acquired;

    cl_mem_object_type type;
    cl_image_format format;
    size_t extent[3];
    size_t texel_size;
};
// NOLINTEND(bugprone-reserved-identifier)

// The arguments that all clEnqueue calls end in.
struct enqueue {
    cl_command_queue queue;
    cl_command_type type;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    struct command command;
};

#define ENQUEUE_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define ENQUEUE(command_type)                                                                      \
    ((struct enqueue){.queue = queue,                                                              \
                      .type = (command_type),                                                      \
                      .wait_count = wait_count,                                                    \
                      .wait_list = wait_list,                                                      \
                      .event = event})

// Checks the arguments and collects what the command follows, which the caller may add to.
cl_int enqueue_begin(struct enqueue *enqueue, const char *name);
void enqueue_submit(struct enqueue *enqueue);
cl_int enqueue_end(struct enqueue *enqueue, cl_bool blocking);

cl_mem mem_new(cl_context context, cl_mem_flags flags, struct span span);
void mem_shape(cl_mem mem, cl_mem_object_type type, cl_image_format format, const size_t *extent);
void image_shape(cl_mem mem, const cl_image_format *format, const cl_image_desc *desc);
size_t format_size(cl_image_format format);

// Checks that `enqueue` may use the object, and declares that it uses this part.
struct span mem_touch(const struct enqueue *enqueue, cl_mem mem, size_t offset, size_t size,
                      enum touch touch);

// Ends a submitted acquire or release.
cl_int change_hands(struct enqueue *enqueue, cl_uint count, const cl_mem *mems, bool acquire);

// The tail of a clGet...Info call.
struct info {
    size_t room;
    void *value;
    size_t *size;
};

#define INFO_PARAMETERS size_t room, void *value, size_t *size
#define INFO ((struct info){room, value, size})
#define ANSWER(type, ...) answer(INFO, &(type){__VA_ARGS__}, sizeof(type))

cl_int answer(struct info info, const void *bytes, size_t size);
cl_int answer_text(struct info info, const char *text);
cl_int unknown_query(cl_uint name);

// Sets `*error` if there is one, and returns `object`.
void *created(void *object, cl_int code, cl_int *error);
cl_int retain_handle(void *object, enum resource kind, const char *name);
cl_int release_handle(void *object, enum resource kind, const char *name);

// Whether the properties name a GL context that the platform can share with, and which.
cl_int sharing_context(const struct platform *platform, const cl_context_properties *properties,
                       int *gl_context);

extern const struct entry cl_sharing_entries[];
extern const struct entry cl_external_entries[];

#endif
