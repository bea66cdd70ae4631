// The buffer for kernels' printf. A context has one, so a launch that prints first waits for the
// end of the last that did.
#ifndef CLGL_INLINE_PRINTER_H
#define CLGL_INLINE_PRINTER_H

#include "inline/dispatch.h"

// When the launch is issued: makes or empties the buffer.
cl_int printer_start(const struct gl *gl, struct dispatch *dispatch);

// At its end: writes its text to standard output.
cl_int printer_finish(const struct gl *gl, struct dispatch *dispatch);

#endif
