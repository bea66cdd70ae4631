// usage: sdl VIDEO_DRIVER glx|egl
// The round trip in an SDL2 window, which must really be on that driver and window system.
#include "round_trip.h"

#include <EGL/egl.h>
#include <SDL.h>
#include <stdio.h>
#include <string.h>

static SDL_Window *window;

static gl_function load(const char *name)
{
    void *address = SDL_GL_GetProcAddress(name);
    gl_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

static void present(void)
{
    SDL_GL_SwapWindow(window);
    SDL_PumpEvents();
}

static SDL_GLContext open_window(const char *driver, bool egl)
{
    SDL_setenv("SDL_VIDEO_X11_FORCE_EGL", egl ? "1" : "0", 1);
    if (SDL_VideoInit(driver) != 0)
        return NULL;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    window = SDL_CreateWindow("clgl", 0, 0, 128, 128, SDL_WINDOW_OPENGL);
    return window ? SDL_GL_CreateContext(window) : NULL;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s VIDEO_DRIVER glx|egl\n", argv[0]);
        return 2;
    }
    if (!SDL_getenv(strcmp(argv[1], "x11") == 0 ? "DISPLAY" : "WAYLAND_DISPLAY")) {
        puts("skipped: there is no display");
        return 77;
    }

    bool egl = strcmp(argv[2], "egl") == 0;
    bool passed = false;
    SDL_GLContext context = open_window(argv[1], egl);
    if (!context)
        fprintf(stderr, "SDL: %s\n", SDL_GetError());
    else if (egl != (eglGetCurrentContext() != EGL_NO_CONTEXT))
        fprintf(stderr, "SDL's context is not on %s\n", argv[2]);
    else
        passed = round_trip(load, present);

    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(window);
    SDL_VideoQuit();
    SDL_Quit();
    return passed ? 0 : 1;
}
