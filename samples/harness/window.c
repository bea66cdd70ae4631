#include "internal.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static GLFWwindow *window;
static bool is_paused, clicked;

static void orbit(float yaw, float pitch)
{
    app.camera.yaw += yaw;
    app.camera.pitch = clamp(app.camera.pitch + pitch, -1.5f, 1.5f);
}

static void on_key(GLFWwindow *source, int key, int scancode, int action, int modifiers)
{
    (void)scancode, (void)modifiers;
    if (action == GLFW_RELEASE)
        return;
    orbit(0.08f * (float)((key == GLFW_KEY_LEFT) - (key == GLFW_KEY_RIGHT)),
          0.08f * (float)((key == GLFW_KEY_DOWN) - (key == GLFW_KEY_UP)));
    if (action == GLFW_REPEAT)
        return;
    if (key == GLFW_KEY_SPACE)
        is_paused = !is_paused;
    if (key == GLFW_KEY_R)
        app.wants_reset = true;
    if (key == GLFW_KEY_ESCAPE || key == GLFW_KEY_Q)
        glfwSetWindowShouldClose(source, GLFW_TRUE);
}

static void on_move(GLFWwindow *source, double left, double top)
{
    int width, height;
    glfwGetWindowSize(source, &width, &height);
    if (width < 1 || height < 1)
        return;
    float x = (float)(2 * left / width - 1), y = (float)(1 - 2 * top / height);
    if (glfwGetMouseButton(source, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS)
        orbit(2.5f * (app.pointer.x - x), 1.5f * (app.pointer.y - y));
    app.pointer.x = x;
    app.pointer.y = y;
    app.pointer.inside = fabsf(x) <= 1 && fabsf(y) <= 1;
}

static void on_enter(GLFWwindow *source, int entered)
{
    (void)source;
    if (!entered)
        app.pointer.inside = false;
}

static void on_button(GLFWwindow *source, int button, int action, int modifiers)
{
    (void)modifiers;
    double left, top;
    glfwGetCursorPos(source, &left, &top);
    if (!app.pointer.inside && action == GLFW_PRESS && button == GLFW_MOUSE_BUTTON_LEFT)
        on_move(source, left, top);
    clicked |= button == GLFW_MOUSE_BUTTON_LEFT && action == GLFW_PRESS;
}

static void on_scroll(GLFWwindow *source, double across, double along)
{
    (void)source, (void)across;
    app.camera.zoom = clamp(app.camera.zoom + 0.1f * (float)along, -1.5f, 2);
}

static void on_resize(GLFWwindow *source, int width, int height)
{
    (void)source;
    if (width > 0 && height > 0) { // a minimised window has no size
        app.width = width;
        app.height = height;
    }
}

void open_window(const char *title, enum context_system system)
{
    if (glfwInit()) {
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        if (system == CONTEXT_EGL)
            glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
        // NVIDIA gives exactly the version that is asked for, and compute shaders need 4.3.
        static const int versions[] = {46, 45, 43, 33};
        for (size_t i = 0; i < COUNT(versions) && !window; i++) {
            glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, versions[i] / 10);
            glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, versions[i] % 10);
            window = glfwCreateWindow(app.width, app.height, title, NULL, NULL);
        }
    }
    if (!window) {
        const char *reason = NULL;
        glfwGetError(&reason);
        die("cannot open a window (%s); --headless needs none", reason ? reason : "no reason");
    }
    glfwMakeContextCurrent(window);
    if (!gladLoadGL(glfwGetProcAddress))
        die("cannot load the GL functions");
    glfwSwapInterval(1);
    glfwSetKeyCallback(window, on_key);
    glfwSetCursorPosCallback(window, on_move);
    glfwSetCursorEnterCallback(window, on_enter);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetFramebufferSizeCallback(window, on_resize);
    glfwGetFramebufferSize(window, &app.width, &app.height);
}

bool poll_window(bool *paused)
{
    clicked = false; // a click shorter than a frame still counts for one
    if (is_paused)
        glfwWaitEventsTimeout(0.1);
    else
        glfwPollEvents();
    app.pointer.down = clicked || glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    *paused = is_paused;
    return !glfwWindowShouldClose(window);
}

void swap_window(void)
{
    glfwSwapBuffers(window);
}

void set_window_title(const char *title)
{
    glfwSetWindowTitle(window, title);
}

void close_window(void)
{
    glfwTerminate();
}
