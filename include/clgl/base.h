// The version, the handles and the errors. clgl.h has the rules that hold for every function.
#ifndef CLGL_BASE_H
#define CLGL_BASE_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <CL/cl.h>
#include <stddef.h>
#include <stdint.h>

#define CLGL_VERSION_MAJOR 1
#define CLGL_VERSION_MINOR 2
#define CLGL_VERSION_PATCH 0

// The static library's CMake target defines CLGL_STATIC.
#if defined(CLGL_STATIC)
#define CLGL_API
#elif defined(_WIN32) && defined(CLGL_BUILDING)
#define CLGL_API __declspec(dllexport)
#elif defined(_WIN32)
#define CLGL_API __declspec(dllimport)
#else
#define CLGL_API __attribute__((visibility("default")))
#endif

// A timeout that never runs out.
#define CLGL_FOREVER UINT64_MAX

#ifdef __cplusplus
extern "C" {
#endif

// A GL context paired with a CL device. It owns everything made from it.
typedef struct clgl_bridge clgl_bridge;

// A buffer, a texture or a renderbuffer that GL and CL take turns to use.
typedef struct clgl_object clgl_object;

// What a call returns. The values never change. Later releases may add more.
typedef enum clgl_status {
    CLGL_OK = 0,
    CLGL_NOT_READY = 1, // not a failure: a poll or a timed wait has nothing to give yet

    CLGL_ERROR_NULL_ARGUMENT = 2,    // a bridge, object or other required pointer is NULL
    CLGL_ERROR_INVALID_ARGUMENT = 3, // a bad enum, flag, alignment, queue or environment variable
    CLGL_ERROR_NO_GL_CONTEXT = 4,    // no GL context is current on this thread
    CLGL_ERROR_WRONG_GL_CONTEXT = 5, // the current context shares nothing with the bridge's
    CLGL_ERROR_GL_VERSION = 6,       // the GL context is too old for the call
    CLGL_ERROR_NO_DEVICE = 7,        // there is no such CL device, or CLGL_GL_ONLY was asked for
    CLGL_ERROR_UNAVAILABLE = 8,      // the route or sync does not work here, or none does

    CLGL_ERROR_FOREIGN_OBJECT = 9,    // the object belongs to another bridge
    CLGL_ERROR_WRONG_KIND = 10,       // the call is not for this kind of object
    CLGL_ERROR_ALREADY_ACQUIRED = 11, // CL has the object, and the call needs GL to have it
    CLGL_ERROR_NOT_ACQUIRED = 12,     // GL has the object, and the call needs CL to have it
    CLGL_ERROR_DUPLICATE_OBJECT = 13, // one object is in a list twice, or two overlap
    CLGL_ERROR_OUT_OF_RANGE = 14,     // a range ends outside the object or the acquired range
    CLGL_ERROR_ZERO_SIZE = 15,        // the size is zero, or the GL object has no storage
    CLGL_ERROR_TOO_LARGE = 16,        // the size is past a limit of CL, GL or a readback

    CLGL_ERROR_NOT_A_BUFFER = 17,       // the name is no GL buffer
    CLGL_ERROR_NOT_A_TEXTURE = 18,      // the name is no GL texture of that target
    CLGL_ERROR_NOT_A_RENDERBUFFER = 19, // the name is no GL renderbuffer
    CLGL_ERROR_UNSUPPORTED_FORMAT = 20, // such as a compressed one, or one that CL cannot hold
    CLGL_ERROR_BUFFER_MAPPED = 21,      // the GL buffer is mapped, and not persistently
    CLGL_ERROR_RESPECIFIED = 22,        // a wrapped object's size or format has changed
    CLGL_ERROR_DELETED = 23,            // a wrapped object has been deleted

    CLGL_ERROR_OUT_OF_TURN = 24, // a ring, its slot or the timer is used out of turn
    CLGL_ERROR_FULL = 25,        // a readback holds as many requests as it can
    CLGL_ERROR_EMPTY = 26,       // a readback holds no request to wait for

    CLGL_ERROR_BUILD = 27,         // a program did not compile; the message has the log
    CLGL_ERROR_OUT_OF_MEMORY = 28, // on the host or on a device
    CLGL_ERROR_CL = 29,            // an OpenCL call failed; the message names it and its code
    CLGL_ERROR_GL = 30,            // GL failed, or its state does not allow the call
} clgl_status;

// The version of the library in use, such as "1.0.0".
// Thread: any. Never blocks or fails. The string is static.
CLGL_API const char *clgl_version(void);

// The enumerator's name, such as "CLGL_ERROR_DELETED", or "unknown".
// Thread: any. Never blocks or fails. The string is static.
CLGL_API const char *clgl_status_name(clgl_status status);

// Describes the last call on this thread that did not return CLGL_OK. The text names the call, the
// object, the cause and the way out. It is empty until such a call is made. A later success does
// not clear it.
// Thread: any. Never blocks or fails. The string lasts until this thread's next such call.
CLGL_API const char *clgl_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
