// What the library and the inline device agree on, beyond OpenCL.
#ifndef CLGL_DRIVER_CL_INLINE_H
#define CLGL_DRIVER_CL_INLINE_H

#define INLINE_PLATFORM_NAME "clgl inline"

// A context property: CL_TRUE promises that only the GL context's thread makes calls.
#define CLGLI_CONTEXT_ONE_THREAD 0x7C62

// A context query: as text, the cause of its latest failed call or command, or "". Reading the text
// clears it.
#define CLGLI_CONTEXT_FAILURE 0x7C63

// A queue query: CL_TRUE if what is enqueued now could not be issued to GL yet.
#define CLGLI_QUEUE_HELD 0x7C65

// A platform query: as text, why it has no device, or "".
#define CLGLI_PLATFORM_NO_DEVICE 0x7C64

#endif
