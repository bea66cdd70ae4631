#include "cases.h"

#include <string.h>

#define ROUTES "external/semaphore,native/event,copy"
#define TEXTURE "width=3840 height=2160"
#define FORMATS                                                                                    \
    " reader=compute access=read-write storage=created,wrapped format=RGB8,RGBA16F,RGBA32F,"       \
    "SRGB8_ALPHA8,RGB10_A2,R11F_G11F_B10F,DEPTH_COMPONENT24,DEPTH_COMPONENT32F,DEPTH24_STENCIL8,"  \
    "DEPTH32F_STENCIL8"

const struct bench_case bench_cases[CASE_COUNT] = {
    {"sizes",
     "Every method, by size",
     WORK_BUFFER,
     {{"default,cuda,inline", "size=4K,1M,16M,64M", true},
      {"raw/finish", "size=4K", true},
      {"native/event,raw/event", "size=4K,64M", true},
      {"mapped,copy,raw/naive-copy", "size=16M", true},
      {"default,external,native,mapped,copy,raw,cuda,gl,inline", "size=4K,1M,16M,64M,256M",
       false}}},
    {"cpu",
     "With CPU work in each frame",
     WORK_BUFFER,
     {{"default,raw/finish", "size=64K cpu-us=400", true},
      {"native/event,cuda", "size=64K cpu-us=400", false}}},
    {"kernel",
     "Hand-offs round a longer kernel",
     WORK_BUFFER,
     {{"cuda,inline", "kernel-us=100", true},
      {"default,raw/finish,gl/compute", "kernel-us=100,1000", false}}},
    {"handoffs",
     "Many hand-offs, or many kernels in one",
     WORK_BUFFER,
     {{"default", "handoffs=1,2,8", false}, {"default", "kernels=8", false}}},
    {"objects",
     "Many buffers in one hand-off",
     WORK_BUFFER,
     {{"default", "objects=1,512,1000,10000", true},
      {"default", "idle=10000", true},
      {"default,native/event", "objects=16", false}}},
    {"ring",
     "Rings",
     WORK_BUFFER,
     {{"default,cuda", "ring=1,4,8", true}, {"default", "ring=2", false}}},
    {"wrapped",
     "The application's own buffers",
     WORK_BUFFER,
     {{"default", "size=64M storage=created,wrapped", true},
      {"external/semaphore,native/event", "size=4K,16M,64M,256M storage=wrapped", false}}},
    {"readback",
     "Readback in every frame",
     WORK_BUFFER,
     {{"default", "kernel-us=650 readback=none,gl,cl", true}}},
    {"waits",
     "Sleeping in host waits",
     WORK_BUFFER,
     {{"default,external/finish", "kernel-us=1000 waits=spin,sleep", false}}},
    {"trace", "Tracing", WORK_BUFFER, {{"default", "trace=off,on", false}}},
    {"memory", "Memory over many rounds", WORK_BUFFER, {{"inline", "soak=100000", true}}},
    {"texture",
     "A texture that a kernel writes and GL draws",
     WORK_TEXTURE,
     {{"default,cuda,inline", TEXTURE " reader=draw,compute", true},
      {"default,external/semaphore,inline", "width=256 height=256 reader=compute", true},
      {"default," ROUTES ",mapped,raw/event,raw/naive-copy,gl",
       TEXTURE " reader=compute storage=created,wrapped", false}}},
    {"formats",
     "A renderer's formats, which kernels read and write",
     WORK_TEXTURE,
     {{"default", "width=1920 height=1080" FORMATS, true}, {"default", TEXTURE FORMATS, true}}},
    // Its size depends on the device.
    {"reduce",
     "Reduction, against a copy on the device",
     WORK_BANDWIDTH,
     {{"reduce,memcpy", "", true}}},
    {"layer",
     "Raw sharing calls through the loader layer, under EGL",
     WORK_BUFFER,
     {{"layer,raw/implicit,raw/event", "size=4K", true},
      {"layer,raw/naive-copy", "size=16M", true}}},
    // It comes last, as it clears CLGL_DEVICE.
    {"kernels",
     "Kinds of kernel, builds and launches, on the inline device and on the vendor's OpenCL",
     WORK_KERNELS,
     {{"device/inline,device/vendor", "size=64M kind=all", true},
      {"device/one-thread", "size=64M kind=launches", true}}},
};

bool case_is_formats(const struct bench_case *bench_case)
{
    return strcmp(bench_case->name, "formats") == 0;
}

const struct bench_case *case_named(const char *name)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (strcmp(name, bench_cases[i].name) == 0)
            return &bench_cases[i];
    }
    return NULL;
}
