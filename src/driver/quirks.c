#include "driver/quirks.h"

#include "base/variables.h"
#include "driver/cl/inline.h"

#include <string.h>

// EVERY is for a fault that would give wrong data or break a header's promise on a driver that has
// it too. Few drivers have been run, so those workarounds stay on for all. OTHERS is the same
// without clgl's inline device, which is known to lack the fault.
enum driver {
    EVERY = 1 << 0,
    NVIDIA = 1 << 1,
    NVIDIA_580 = 1 << 2,
    POCL = 1 << 3,
    RUSTICL = 1 << 4,
    ZINK = 1 << 5,
    INTEL_ON_LINUX = 1 << 6, // its GPU driver
    AMD = 1 << 7,
    AMD_PAL = 1 << 8, // the one on Windows
    OCLGRIND = 1 << 9,
    LLVMPIPE = 1 << 10,
    OTHERS = 1 << 11,
};

#define OF_GL(name) #name, offsetof(struct gl_quirks, name), true
#define OF_CL(name) #name, offsetof(struct cl_quirks, name), false

static const struct quirk {
    const char *name;
    size_t field;
    bool of_gl;
    unsigned drivers;
    const char *evidence;
} table[] = {
    {OF_GL(stale_host_copies), NVIDIA,
     "NVIDIA 580's GL reads from host copies of objects that CL has written since, and lets a "
     "small glBufferSubData overtake its own uploads, copies and dispatches"},
    {OF_GL(semaphores_per_context), EVERY,
     "NVIDIA 580 loses signals of a semaphore that the contexts of two threads use"},
    {OF_GL(slow_update_barrier), NVIDIA,
     "on NVIDIA 580, GL_BUFFER_UPDATE_BARRIER_BIT visits every buffer that was ever resident: 0.7 "
     "ms for 10,000"},
    {OF_GL(early_fences), ZINK,
     "on zink 22.3, half of the fences and glFinish calls that follow a flush return before the "
     "work is done; on 26.2 a rare fence does; mapping a buffer always waits"},
    {OF_GL(confuses_contexts), ZINK,
     "zink 22.3 crashes when shaders of two contexts convert one texture in turn"},
    {OF_GL(programs_per_context), LLVMPIPE,
     "llvmpipe 22.3 crashes when two contexts draw or dispatch with one program in turn"},
    {OF_GL(draws_touch_neighbours), LLVMPIPE,
     "llvmpipe 22.3 takes the discarded neighbours of a fragment through a float, which changes "
     "the bits of a half float's NaN and of a signed normalised -1"},
    {OF_GL(loses_loop_results), LLVMPIPE,
     "llvmpipe 22.3 overwrites what an invocation computed in a loop with one exit, while its "
     "neighbours go on looping"},
    {OF_GL(slow_precise_comparisons), NVIDIA,
     "on NVIDIA 580, `precise` on comparisons of floats makes some kernels half as slow again"},
    {OF_GL(slow_compiler), LLVMPIPE,
     "llvmpipe 22.3 takes half a minute to compile a shader with an array of 32 KiB, and minutes "
     "with a larger one or with 100 loops; 26.2 is slow too"},
    {OF_GL(transfers_through_floats), ZINK,
     "zink 22.3's transfers change the bits of a half float's NaN and of a signed normalised -1"},
    {OF_GL(reads_wrong_slices), ZINK,
     "on zink 22.3 and 26.2, glGetTextureSubImage into a buffer gives wrong texels for a part of a "
     "3D texture"},
    {OF_GL(inexact_rgb16f_buffers), NVIDIA,
     "NVIDIA 580 changes the bits of a NaN that GL_RGB16F takes through a pixel buffer and back"},
    {OF_GL(loses_array_levels), EVERY,
     "on Mesa 22.3, sampling an array from glTexImage mixes up the levels that are not in use, and "
     "all of a 1D array's, as it does on 26.2"},

    {OF_CL(leaks_external_lists), NVIDIA_580,
     "NVIDIA 580 never frees the list of an acquire or a release of external memory, and gives "
     "the same results without those calls"},
    {OF_CL(leaks_semaphore_lists), NVIDIA,
     "NVIDIA 580 never frees 32 bytes of each signal or wait of a semaphore in CL"},
    {OF_CL(no_copy_to_1d_array), NVIDIA,
     "NVIDIA 580 cannot copy between a buffer and a 1D array image"},
    {OF_CL(no_image_of_imported), EVERY,
     "NVIDIA 580 cannot use an image that is made of an imported buffer"},
    {OF_CL(slow_sub_buffers), NVIDIA,
     "on NVIDIA 580 a new sub-buffer costs 0.1 us for each that its parent has"},
    {OF_CL(no_gl_sub_buffers), OTHERS, "NVIDIA 580 crashes on a sub-buffer of a GL buffer"},
    {OF_CL(no_image_of_gl_buffer), OTHERS,
     "NVIDIA 580 cannot use an image that is made of a GL buffer"},
    {OF_CL(loses_persistent_maps), OTHERS,
     "NVIDIA 580's sharing leaves what CL writes out of a persistent map"},
    {OF_CL(wrong_array_layers), OTHERS,
     "NVIDIA 580's sharing finds the wrong layers in an array texture with mipmaps"},
    {OF_CL(loses_unfilled_faces), OTHERS,
     "NVIDIA 580's glGetTexImage misses what CL writes to a face of a mutable cube map, if GL has "
     "never filled it"},
    {OF_CL(ignores_texture_range), OTHERS,
     "NVIDIA 580's sharing ignores a buffer texture's range, and refuses it new storage"},
    {OF_CL(refuses_tex_image), NVIDIA,
     "while NVIDIA 580 shares a texture, glTexImage2D on it gives GL_INVALID_OPERATION"},
    {OF_CL(keeps_queues_in_order), NVIDIA,
     "on NVIDIA 580's out-of-order queues, a command that waits for a user event holds back all "
     "later ones"},
    {OF_CL(implicit_first_context), OTHERS,
     "by its source, AMD's driver syncs only with the GL context that the CL context was made "
     "with"},
    {OF_CL(destructor_callback_hangs), NVIDIA | OCLGRIND,
     "with a destructor callback, NVIDIA 580's last release of a context sometimes never returns; "
     "Oclgrind 21.10 never returns from setting one"},
    {OF_CL(broken_half_images), POCL,
     "PoCL 3.1 lists images of one half float, but read_imagef gives a constant for them"},
    {OF_CL(vload3_overreads), POCL, "PoCL's vload3 has read a fourth element past a buffer's end"},
    {OF_CL(early_finish), RUSTICL,
     "rusticl 22's clFinish waits only if there is something left to flush"},
    {OF_CL(needs_global_gl), INTEL_ON_LINUX,
     "by its source, Intel's driver calls the glGetString of the global scope without checking "
     "that there is one"},
    {OF_CL(cannot_pin_gl_maps), INTEL_ON_LINUX,
     "by its source, Intel's driver fails a read into memory that it cannot pin, which a map of "
     "GL's may be"},
    {OF_CL(acquire_times_out), INTEL_ON_LINUX,
     "by its source, Intel's acquire waits a second for GL, and then goes on without"},
    {OF_CL(names_first_device), INTEL_ON_LINUX,
     "by its source, Intel's clGetGLContextInfoKHR gives its first device, whichever drives GL"},
    {OF_CL(sharing_needs_gl_thread), INTEL_ON_LINUX | RUSTICL,
     "by their source, Intel's driver and rusticl flush the GL context from the thread that "
     "acquires; Intel's also finishes the queue in a release"},
    {OF_CL(wrong_levels), INTEL_ON_LINUX | RUSTICL,
     "by their source, Intel's driver and rusticl share the wrong texels for a level above 0 or a "
     "texture view"},
    {OF_CL(misses_fast_clears), RUSTICL,
     "by its source, older rusticl flushes a texture only when it is first shared, so radeonsi's "
     "fast clears can stay unseen"},
    {OF_CL(leaks_gl_contexts), AMD_PAL,
     "by its source, AMD's driver on Windows makes a GL context for each fence that it waits for, "
     "and never deletes it"},
    {OF_CL(disturbs_gl_state), AMD,
     "by its source, AMD's driver under EGL binds what it shares in the application's context, and "
     "takes its errors"},
};

static const struct quirk *find(const char *name, size_t length)
{
    for (const struct quirk *quirk = table; quirk < table + COUNT(table); quirk++)
        if (strncmp(quirk->name, name, length) == 0 && !quirk->name[length])
            return quirk;
    return NULL;
}

static clgl_status refuse(const char *word, size_t length)
{
    clgli_set_cause("CLGL_QUIRKS has \"%.*s\"; write +name or -name, with commas between, for:",
                    (int)min_size(length, 64), word);
    for (size_t i = 0; i < COUNT(table); i++)
        clgli_set_cause("%s %s", clgli_cause(), table[i].name);
    return CLGL_ERROR_INVALID_ARGUMENT;
}

static clgl_status set(bool of_gl, unsigned drivers, bool *fields)
{
    for (const struct quirk *quirk = table; quirk < table + COUNT(table); quirk++)
        if (quirk->of_gl == of_gl)
            fields[quirk->field] = quirk->drivers & (drivers | EVERY);

    static const char gaps[] = ", \t\r\n";
    const char *word = clgli_variable("CLGL_QUIRKS");
    for (size_t length; word && *(word += strspn(word, gaps)); word += length) {
        length = strcspn(word, gaps);
        const struct quirk *quirk = find(word + 1, length - 1);
        if (!quirk || (*word != '+' && *word != '-'))
            return refuse(word, length);
        if (quirk->of_gl == of_gl)
            fields[quirk->field] = *word == '+';
    }
    return CLGL_OK;
}

clgl_status clgli_gl_quirks(const char *vendor, const char *renderer, struct gl_quirks *quirks)
{
    unsigned drivers = strstr(vendor, "NVIDIA") ? NVIDIA : 0;
    if (strncmp(renderer, "zink", 4) == 0)
        drivers |= ZINK;
    if (strstr(renderer, "llvmpipe"))
        drivers |= LLVMPIPE;
    return set(true, drivers, (bool *)quirks);
}

clgl_status clgli_cl_quirks(const char *vendor, const char *platform, const char *version,
                            struct cl_quirks *quirks)
{
    unsigned drivers = strcmp(platform, INLINE_PLATFORM_NAME) == 0 ? 0 : OTHERS;
    if (strstr(vendor, "NVIDIA"))
        drivers |= NVIDIA | (strncmp(version, "580.", 4) == 0 ? NVIDIA_580 : 0);
    if (strcmp(platform, "Portable Computing Language") == 0)
        drivers |= POCL;
    if (strcmp(platform, "rusticl") == 0)
        drivers |= RUSTICL;
    if (strcmp(platform, "Oclgrind") == 0)
        drivers |= OCLGRIND;
    if (strstr(platform, "AMD Accelerated"))
        drivers |= AMD | (strstr(version, "PAL") ? AMD_PAL : 0);
#ifndef _WIN32
    if (strstr(platform, "Intel(R) OpenCL") && strstr(platform, "Graphics"))
        drivers |= INTEL_ON_LINUX;
#endif
    return set(false, drivers, (bool *)quirks);
}

const char *clgli_quirk_name(size_t index)
{
    return index < COUNT(table) ? table[index].name : NULL;
}

const char *clgli_quirk_evidence(const struct gl_quirks *gl, const struct cl_quirks *cl,
                                 const char *name)
{
    const struct quirk *quirk = find(name, strlen(name));
    if (!quirk)
        return NULL;
    const bool *fields = quirk->of_gl ? (const bool *)gl : (const bool *)cl;
    return fields[quirk->field] ? quirk->evidence : NULL;
}
