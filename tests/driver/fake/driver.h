// A strict recording driver: OpenGL with EGL and GLX, OpenCL and Vulkan, all in this process.
//
// It moves real bytes but compiles nothing, promises no more than the specifications do, and
// reports every broken rule as a violation. It is for one thread.
#ifndef CLGL_FAKE_DRIVER_H
#define CLGL_FAKE_DRIVER_H

#include <CL/cl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// How a CL platform departs from the specifications, or from its extension string.
enum {
    REFUSES_EGL = 1 << 0,           // sharing gives -59 unless the context is GLX's
    FAKES_SHARING = 1 << 1,         // takes GL properties, and ends the process in a GL call
    NULL_GL_EVENT = 1 << 2,         // clCreateEventFromGLsyncKHR gives success and no event
    NO_GL_EVENT_CALL = 1 << 3,      // that function has no address
    NO_IMPLICIT_SYNC = 1 << 4,      // only explicit syncs order anything
    OWN_CONTEXT_ONLY = 1 << 5,      // implicit sync needs the GL context given at creation
    SHARING_GIVES_9999 = 1 << 6,    // clCreateContext with GL properties fails so
    CONTEXT_GIVES_9999 = 1 << 7,    // every clCreateContext does
    SHARES_ZEROS = 1 << 8,          // shared buffers and images are new, empty ones
    IMPORTS_ZEROS = 1 << 9,         // likewise imported ones
    REFUSES_FLOAT_IMAGES = 1 << 10, // sharing or importing one fails
    ZEROS_IN_FLOAT_IMAGES = 1 << 11,
    ZERO_COPY = 1 << 12,            // works in a host pointer's memory, where others keep a copy
    HANGS_IF_ACQUIRED = 1 << 13,    // in a context's last release, if an object was never released
    SHARES_OLD_STORAGE = 1 << 14,   // of a re-specified buffer, while an older cl_mem of it lives
    PLAIN_BUFFERS_ONLY = 1 << 15,   // a shared one can have no persistent map and no sub-buffer
    LEAKS_EXTERNAL_LISTS = 1 << 16, // in acquire and release, which it does not need; version 580
};

struct platform {
    const char *name;
    const char *device; // NULL for a platform with none
    const char *extensions;
    cl_device_type type;
    bool drives_gl;
    uint32_t quirks;
};

enum {
    DRIVER_PLATFORMS = 4,
    DRIVER_CONTEXTS = 2, // GL contexts, which share their objects
    NO_CONTEXT = -1,
};

enum vulkan {
    VULKAN_ABSENT,
    VULKAN_PRESENT,
    VULKAN_OTHER_GPU, // only for a device that does not drive GL
};

struct machine {
    bool egl;
    int gl_version;        // 46 for 4.6
    const char *gl_vendor; // NULL to give the renderer
    const char *gl_renderer;
    const char *gl_extensions;
    // What GL has read back it serves again, whatever CL writes, until it writes on the GPU itself.
    bool gl_keeps_host_copies;
    enum vulkan vulkan;
    struct platform platforms[DRIVER_PLATFORMS];
};

// Starts afresh, with GL context 0 current. All handles of the last machine become invalid.
void driver_start(const struct machine *machine);
void driver_stop(void);

void driver_make_current(int context);

// While the devices are busy, no poll finds any work finished. Otherwise the third does, or the
// first for work submitted long ago.
void driver_set_busy(bool busy);

// eglGetProcAddress, for the application's loader.
void (*eglGetProcAddress(const char *name))(void);

// Makes a CL context that shares with the current GL context if `sharing` is set.
cl_context driver_cl_context(int platform, bool sharing);

// The broken rules since the last call, a line each; empty if there are none.
const char *driver_take_violations(void);

enum resource {
    LIVE_CL_CONTEXT,
    LIVE_CL_QUEUE,
    LIVE_CL_MEM,
    LIVE_CL_EVENT,
    LIVE_CL_PROGRAM,
    LIVE_CL_KERNEL,
    LIVE_CL_SEMAPHORE,
    LIVE_VK_OBJECT,
    LIVE_VK_MEMORY,
    LIVE_VK_LIBRARY,
    LIVE_DESCRIPTOR,
    LIVE_ALLOCATION,
    LIVE_GL_BUFFER, // GL's come last, as they go with their context
    LIVE_GL_TEXTURE,
    LIVE_GL_RENDERBUFFER,
    LIVE_GL_FRAMEBUFFER,
    LIVE_GL_SHADER,
    LIVE_GL_PROGRAM,
    LIVE_GL_SYNC,
    LIVE_GL_MEMORY,
    LIVE_GL_SEMAPHORE,
    RESOURCES
};

long driver_live(enum resource resource);

// The bytes now allocated by malloc and its kin, or in GL buffers that are mapped for good.
size_t driver_host_memory(void);

// What is still alive among the resources before `end`, in words; empty if nothing is.
const char *driver_leaks(enum resource end);

// Totals since driver_start or driver_clear_record.
struct totals {
    size_t host_waits;  // calls that block until a device has done something
    size_t host_bytes;  // moved between a device and the host, or by memcpy
    size_t allocations; // by malloc and its kin
    size_t objects;     // made in the drivers, but for events and fences
};

void driver_clear_record(void);
struct totals driver_totals(void);
size_t driver_calls(const char *name);

// The calls that submit, order or wait for work, in order and between spaces.
const char *driver_sequence(void);

// Makes one call fail: the one with this index, from 0, among those from now on that can.
void driver_fail_call(long index);

// The name of the call that was made to fail, or NULL if none has yet.
const char *driver_failed_call(void);

// While set, the queue takes commands but their events end in an error, as behind one that failed.
void driver_set_failing(cl_command_queue queue, bool failing);

// The application's own calls are checked like all others, but not recorded, and never fail.
void driver_set_application(bool application);

// Stand-ins for a compiler: any kernel or GL program that the application runs does
// x = x * multiplier + addend, on bytes. A size of 0 means to the end.
struct step {
    uint8_t multiplier, addend;
    size_t offset, size;
};

void driver_run_kernel(cl_command_queue queue, cl_mem mem, struct step step);
void driver_run_shader(uint32_t gl_object, struct step step);

// A draw from the object, which also hands over the bytes that it saw.
void driver_read(uint32_t gl_object, void *bytes, size_t size);

// Checks that the host may read these bytes now.
void driver_host_read(const void *bytes, size_t size);

// Whether what `queue`, or the current GL context, does next must wait for the other's last work.
bool driver_queue_follows_gl(cl_command_queue queue);
bool driver_gl_follows_queue(cl_command_queue queue);
bool driver_event_follows(cl_event later, cl_event earlier);

// A digest of the current GL context's bindings and pixel-store state.
uint64_t driver_gl_state(void);

#endif
