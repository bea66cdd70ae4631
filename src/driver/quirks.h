// The faults of drivers that clgl works round. quirks.c says who has each, and how that is known.
// Other code tests these fields, never a vendor.
#ifndef CLGL_DRIVER_QUIRKS_H
#define CLGL_DRIVER_QUIRKS_H

#include "base/error.h"

struct gl_quirks {
    bool stale_host_copies, semaphores_per_context, early_fences, slow_update_barrier;
    bool draws_touch_neighbours, loses_array_levels, transfers_through_floats;
    bool loses_loop_results, slow_precise_comparisons, slow_compiler;
    bool inexact_rgb16f_buffers, confuses_contexts, programs_per_context, reads_wrong_slices;
};

struct cl_quirks {
    bool leaks_external_lists, no_copy_to_1d_array, no_image_of_imported, slow_sub_buffers;
    bool no_gl_sub_buffers, no_image_of_gl_buffer, loses_persistent_maps, wrong_array_layers;
    bool ignores_texture_range, implicit_first_context, destructor_callback_hangs;
    bool broken_half_images, vload3_overreads, early_finish, leaks_semaphore_lists;
    bool loses_unfilled_faces, refuses_tex_image, keeps_queues_in_order;
    bool needs_global_gl, cannot_pin_gl_maps, acquire_times_out, names_first_device;
    bool sharing_needs_gl_thread, wrong_levels, misses_fast_clears, leaks_gl_contexts,
        disturbs_gl_state;
};

// Each sets the quirks from what the driver calls itself, and then from CLGL_QUIRKS. They fail only
// for a mistake in that variable.
clgl_status clgli_gl_quirks(const char *vendor, const char *renderer, struct gl_quirks *quirks);
clgl_status clgli_cl_quirks(const char *vendor, const char *platform, const char *version,
                            struct cl_quirks *quirks);

// NULL past the last.
const char *clgli_quirk_name(size_t index);
// NULL unless there is such a quirk, and it is on.
const char *clgli_quirk_evidence(const struct gl_quirks *gl, const struct cl_quirks *cl,
                                 const char *name);

#endif
