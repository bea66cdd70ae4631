// clgl-run: starts a program with the layer in OPENCL_LAYERS.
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
    "usage: clgl-run PROGRAM [ARGUMENT...]\n"
    "\n"
    "Runs an OpenCL program with cl_khr_gl_sharing and cl_khr_gl_event added to drivers that\n"
    "lack them. Where a driver's own sharing works, that is used.\n"
    "\n"
    "  CLGL_LAYER_ROUTE=external|copy   shares this way, even where the driver could\n"
    "  CLGL_LAYER_SYNC=semaphore|finish synchronises this way, likewise\n"
    "  CLGL_LOG=info                    prints what the layer chose, and why a call failed\n";

// Paths from this program's folder, so that an installation can be moved.
static bool find_layer(char path[PATH_MAX])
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
        snprintf(guess, sizeof guess, "%s/%s/%s", self, folders[i], CLGL_LAYER_FILE);
        if (!realpath(guess, path))
            continue;
        if (!strchr(path, ':'))
            return true;
        fprintf(stderr, "clgl-run: OPENCL_LAYERS cannot hold a path with a colon: %s\n", path);
        return false;
    }
    fprintf(stderr, "clgl-run: cannot find %s in %s/%s; install it there\n", CLGL_LAYER_FILE, self,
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

static void check_loader(const char *layer)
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
    // A loader with no platform loads no layer either.
    if (get_platforms(0, NULL, &count) != CL_SUCCESS || !count)
        fprintf(stderr, "clgl-run: %s finds no OpenCL platform; install a driver, such as PoCL\n",
                file.dli_fname);
    else if (dlopen(layer, RTLD_LAZY | RTLD_NOLOAD))
        return;
    else if (!dlopen(layer, RTLD_LAZY))
        fprintf(stderr, "clgl-run: the layer cannot be loaded: %s\n", dlerror());
    else
        fprintf(stderr,
                "clgl-run: the OpenCL loader in use, %s, ignores layers, so the program runs "
                "without clgl's. Put the folder of ocl-icd 2.3 or later, or of the Khronos "
                "loader, first in LD_LIBRARY_PATH.\n",
                file.dli_fname);
}

// Drivers start threads and open files, which the program should not inherit.
static void check_loader_apart(const char *layer)
{
    pid_t child = fork();
    if (child == 0) {
        check_loader(layer);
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

    char layer[PATH_MAX];
    if (!find_layer(layer))
        return EXIT_OWN_FAILURE;
    if (!add_layer(layer)) {
        fprintf(stderr, "clgl-run: cannot set OPENCL_LAYERS: %s\n", strerror(errno));
        return EXIT_OWN_FAILURE;
    }
    check_loader_apart(layer);

    execvp(*command, command);
    int cause = errno;
    fprintf(stderr, "clgl-run: cannot run %s: %s\n", *command, strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
