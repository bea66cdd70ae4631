// What the harness's files know of each other. Samples do not include this.
#ifndef SAMPLES_INTERNAL_H
#define SAMPLES_INTERNAL_H

#include "context.h"
#include "harness.h"

struct options {
    const char *screenshot, *sources;
    enum context_system system;
    bool no_raster;
};

// Also sets the fields of `app` that flags decide.
struct options parse_options(const struct sample *sample, int argc, char **argv);

void open_window(const char *title, enum context_system system);
bool poll_window(bool *paused); // false once the user has closed it
void swap_window(void);
void set_window_title(const char *title);
void close_window(void);

void begin_canvas(bool solid, bool raster); // follows the size in `app`, binds and clears
void resolve_canvas(void);
void show_canvas(void);
void save_canvas(const char *path);

void start_programs(const char *folder);
void reload_programs(void);
void stop_programs(void);

// Prints the verdict, and returns whether all was right.
bool run_verify(const struct sample *sample);

void open_bridge(void);

#endif
