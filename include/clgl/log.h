// The log: what clgl chose and why, and the mistakes that CLGL_DEBUG finds. Since 1.2.
#ifndef CLGL_LOG_H
#define CLGL_LOG_H

#include <clgl/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// A lower value is more serious. The values never change; later releases may add more.
typedef enum clgl_log_level {
    CLGL_LOG_ERROR = 1,   // CLGL_DEBUG has found a mistake in the program
    CLGL_LOG_WARNING = 2, // something works, but slowly or in part
    CLGL_LOG_INFO = 3,    // a choice, and its reason
} clgl_log_level;

// Gets one message, with no newline at its end. The text lasts until the callback returns. It runs
// inside a clgl call, on that call's thread, and must not call clgl, OpenGL or OpenCL.
typedef void (*clgl_log_callback)(clgl_log_level level, const char *message, void *user);

// Sends every message of the process's bridges to `callback`, or to none for NULL. Set it before
// clgl_create to learn what that chooses. The variable CLGL_LOG still prints to standard error.
// Thread: any. Never blocks or fails. A call that is under way on another thread may still use the
// old callback.
CLGL_API void clgl_set_log_callback(clgl_log_callback callback, void *user);

#ifdef __cplusplus
}
#endif

#endif
