// clgl-run: starts a program with the layer in OPENCL_LAYERS, or on the inline device.
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CL/cl.h>

// As env and the shells have them.
enum {
    EXIT_OWN_FAILURE = 125,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
};

static const char usage[] =
    "usage: clgl-run [--inline] PROGRAM [ARGUMENT...]\n"
    "\n"
    "Runs an OpenCL program with cl_khr_gl_sharing and cl_khr_gl_event added to drivers that\n"
    "lack them. Where a driver's own sharing works, that is used.\n"
    "\n"
    "With --inline, the program sees only clgl's inline device, which runs its kernels in its own\n"
    "GL context. The layer is not used.\n"
    "\n"
    "  CLGL_ONE_THREAD=1                promises the inline device that only the GL thread calls\n"
    "  CLGL_LAYER_ROUTE=external|copy   shares this way, even where the driver could\n"
    "  CLGL_LAYER_SYNC=semaphore|finish synchronises this way, likewise\n"
    "  CLGL_LOG=info                    prints what the layer chose, and why a call failed\n";

// Paths from this program's folder, so that an installation can be moved.
static bool find_library(const char *name, char path[PATH_MAX])
{
    static const char *const folders[] = {CLGL_BIN_TO_LIB, "../lib"};
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self)) {
        fprintf(stderr, "clgl-run: cannot read /proc/self/exe: %s\n", strerror(errno));
        return false;
    }
    *strrchr(self, '/') = '\0';
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char guess[2 * PATH_MAX];
        snprintf(guess, sizeof guess, "%s/%s/%s", self, folders[i], name);
        if (!realpath(guess, path))
            continue;
        if (!strchr(path, ':'))
            return true;
        fprintf(stderr, "clgl-run: the loader cannot take a path with a colon: %s\n", path);
        return false;
    }
    fprintf(stderr, "clgl-run: cannot find %s in %s/%s; install it there\n", name, self,
            CLGL_BIN_TO_LIB);
    return false;
}

// The first layer is nearest to the driver, so the user's layers see the program's own calls.
static bool add_layer(const char *path)
{
    const char *others = getenv("OPENCL_LAYERS");
    size_t length = strlen(path);
    if (!others || !*others)
        return setenv("OPENCL_LAYERS", path, 1) == 0;
    if (strncmp(others, path, length) == 0 && (others[length] == ':' || !others[length]))
        return true;
    char *list;
    if (asprintf(&list, "%s:%s", path, others) < 0)
        return false;
    bool done = setenv("OPENCL_LAYERS", list, 1) == 0;
    free(list);
    return done;
}

// ocl-icd reads the first variable. Khronos's loader reads the second, and finds no folder of
// other drivers in the first.
static bool choose_inline(const char *path)
{
    return setenv("OCL_ICD_VENDORS", path, 1) == 0 && setenv("OCL_ICD_FILENAMES", path, 1) == 0 &&
           setenv("CLGL_DEVICE", "inline", 1) == 0;
}

static void check_inline(const char *device, const char *loader)
{
    if (dlopen(device, RTLD_LAZY | RTLD_NOLOAD))
        return;
    if (!dlopen(device, RTLD_LAZY))
        fprintf(stderr, "clgl-run: the inline device cannot be loaded: %s\n", dlerror());
    else
        fprintf(stderr,
                "clgl-run: the OpenCL loader in use, %s, does not load the inline device. Put the "
                "folder of ocl-icd, or of the Khronos loader, first in LD_LIBRARY_PATH.\n",
                loader);
}

static void check_loader(const char *library, bool is_inline)
{
    void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
    void *address = loader ? dlsym(loader, "clGetPlatformIDs") : NULL;
    Dl_info file;
    if (!address || !dladdr(address, &file)) {
        fputs("clgl-run: there is no OpenCL loader (libOpenCL.so.1); install ocl-icd\n", stderr);
        return;
    }
    cl_int (*get_platforms)(cl_uint, cl_platform_id *, cl_uint *);
    memcpy(&get_platforms, &address, sizeof address);
    cl_uint count = 0;
    const bool has_platform = get_platforms(0, NULL, &count) == CL_SUCCESS && count;
    if (is_inline)
        check_inline(library, file.dli_fname);
    else if (!has_platform) // and then it loads no layer either
        fprintf(stderr, "clgl-run: %s finds no OpenCL platform; install a driver, such as PoCL\n",
                file.dli_fname);
    else if (dlopen(library, RTLD_LAZY | RTLD_NOLOAD))
        return;
    else if (!dlopen(library, RTLD_LAZY))
        fprintf(stderr, "clgl-run: the layer cannot be loaded: %s\n", dlerror());
    else
        fprintf(stderr,
                "clgl-run: the OpenCL loader in use, %s, ignores layers, so the program runs "
                "without clgl's. Put the folder of ocl-icd 2.3 or later, or of the Khronos "
                "loader, first in LD_LIBRARY_PATH.\n",
                file.dli_fname);
}

// Drivers start threads and open files, which the program should not inherit.
static void check_loader_apart(const char *library, bool is_inline)
{
    pid_t child = fork();
    if (child == 0) {
        check_loader(library, is_inline);
        _exit(0);
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
}

int main(int argc, char **argv)
{
    char **command = argv + (argc > 0);
    if (*command && (strcmp(*command, "--help") == 0 || strcmp(*command, "-h") == 0))
        return fputs(usage, stdout) < 0;
    if (*command && strcmp(*command, "--version") == 0)
        return puts("clgl-run " CLGL_VERSION) < 0;
    const bool is_inline = *command && strcmp(*command, "--inline") == 0;
    command += is_inline;
    if (*command && strcmp(*command, "--") == 0) {
        command++;
    } else if (*command && **command == '-') {
        fprintf(stderr, "clgl-run: unknown option %s\n%s", *command, usage);
        return EXIT_OWN_FAILURE;
    }
    if (!*command) {
        fputs(usage, stderr);
        return EXIT_OWN_FAILURE;
    }

    char library[PATH_MAX];
    if (!find_library(is_inline ? "libclgl_inline.so" : CLGL_LAYER_FILE, library))
        return EXIT_OWN_FAILURE;
    if (!(is_inline ? choose_inline(library) : add_layer(library))) {
        fprintf(stderr, "clgl-run: cannot set the environment: %s\n", strerror(errno));
        return EXIT_OWN_FAILURE;
    }
    check_loader_apart(library, is_inline);

    execvp(*command, command);
    int cause = errno;
    fprintf(stderr, "clgl-run: cannot run %s: %s\n", *command, strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
