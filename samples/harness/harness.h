// What the samples share: flags, a window or none, a camera, programs that reload, timing and the
// means to verify. A sample fills in a `struct sample` and passes it to run_sample. Any failure
// ends the process with a message.
#ifndef SAMPLES_HARNESS_H
#define SAMPLES_HARNESS_H

#include "buffer.h"
#include "camera.h"
#include "program.h"
#include "util.h"
#include "verify.h"

#include <clgl/clgl.h>
#include <glad/gl.h>

// A command-line flag. One of `text`, `number` and `on` says where its value goes.
struct flag {
    const char *name, *value_name, *help;
    const char **text;
    unsigned *number; // from 1 to `most`
    unsigned most;
    bool *on;
};

struct sample {
    const char *name, *about;
    const char *mouse;        // what the left button does, for --help
    const struct flag *flags; // ends with a zeroed one; may be NULL
    unsigned headless_frames; // the default for --frames without a window
    bool solid;               // draws triangles: gets a backdrop, a depth test and multisampling

    void (*load)(void);    // reads the input, before any driver is started; may be NULL
    void (*start)(void);   // creates the GL and CL objects
    void (*reset)(void);   // sets the state of frame 0
    void (*prepare)(void); // draws what the step reads, outside its time; may be NULL
    void (*step)(void);    // advances by one frame, with any hand-offs
    void (*draw)(void);
    void (*witness)(void); // for --verify, after each step: keeps some of what GL sees
    void (*verify)(void);  // gives `compare` all that GL saw, beside the CPU reference
    void (*report)(void);  // updates app.status; may be NULL
    void (*stop)(void);    // may be NULL
};

struct pointer {
    float x, y; // from -1 to 1 across the window, with y upward
    bool inside, down;
};

struct app {
    clgl_bridge *bridge;
    clgl_object *shared; // set by the sample: the object whose route and sync are shown
    bool use_cl;         // otherwise the step is a compute shader, and the bridge is GL only
    bool headless, verify;
    unsigned frames; // to run; 0 is no limit
    unsigned frame;  // steps completed since the last reset
    int width, height;
    struct camera camera;
    struct pointer pointer;
    bool wants_reset;
    char status[96]; // set by the sample: added to the title and the summary
};

extern struct app app;

// Returns the exit status: 0, or 1 if --verify found a difference.
int run_sample(const struct sample *chosen, int argc, char **argv);

// Draws into the frame's picture again, after a pass to a framebuffer of the sample's own.
void bind_canvas(void);

// Returns when GL and CL are both idle.
void finish_all(void);

#endif
