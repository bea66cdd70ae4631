// With clgl.hpp and opencl.hpp: a kernel moves the stars of a renderer's vertex buffer. The inner
// ones go round faster, so two straight arms wind up into a spiral.
//     c++ -std=c++17 orbits.cpp $(pkg-config --cflags --libs clgl glfw3 gl)
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define GL_GLEXT_PROTOTYPES
#include <CL/opencl.hpp>
#include <GLFW/glfw3.h>
#include <clgl/clgl.hpp>

#include <complex>
#include <iostream>
#include <random>
#include <vector>

constexpr int count = 8192, frames = 120;
constexpr float step = 0.025f;

constexpr const char *source = R"(
kernel void orbit(global float2 *stars, float step)
{
    float2 at = stars[get_global_id(0)];
    float angle = step / (0.2f + length(at));
    stars[get_global_id(0)] = cos(angle) * at + sin(angle) * (float2)(-at.y, at.x);
})";

using Stars = std::vector<std::complex<float>>;

static Stars scatter()
{
    std::mt19937 random;
    std::normal_distribution<float> along(0, 0.4f), across(0, 0.04f);
    Stars stars(count);
    for (auto &star : stars)
        star = {along(random), across(random)};
    return stars;
}

// Gives the number of stars that end where they should. What it makes goes before the GL context.
static int run(GLFWwindow *window)
{
    const Stars start = scatter();
    const GLsizeiptr bytes = count * sizeof start[0];
    GLuint vbo;
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, bytes, start.data(), GL_DYNAMIC_DRAW);
    glVertexPointer(2, GL_FLOAT, 0, nullptr);
    glEnableClientState(GL_VERTEX_ARRAY);

    clgl::Bridge bridge;
    clgl::Object stars = bridge.wrap_buffer(vbo);
    cl::CommandQueue queue = bridge.queue();
    cl::Kernel orbit(bridge.build<cl::Program>(source), "orbit");
    orbit.setArg(0, stars);
    orbit.setArg(1, step);

    for (int frame = 0; frame < frames; frame++) {
        {
            auto handoff = bridge.acquire(stars);
            queue.enqueueNDRangeKernel(orbit, cl::NullRange, count);
        } // GL has the buffer again, after an exception too

        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_POINTS, 0, count);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    Stars end(count);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, bytes, end.data());
    int right = 0;
    for (size_t i = 0; i < count; i++) {
        const float angle = frames * step / (0.2f + std::abs(start[i]));
        right += std::abs(end[i] - start[i] * std::polar(1.0f, angle)) < 1e-3f;
    }
    return right;
}

int main()
{
    GLFWwindow *window =
        glfwInit() ? glfwCreateWindow(512, 512, "orbits", nullptr, nullptr) : nullptr;
    if (!window) {
        std::cerr << "cannot open a window\n";
        return 1;
    }
    glfwMakeContextCurrent(window);

    int right = 0;
    try {
        right = run(window);
        std::cout << right << " of " << count << " stars are right\n";
    } catch (const std::exception &error) { // clgl::Error or cl::Error
        std::cerr << error.what() << '\n';
    }
    glfwTerminate();
    return right != count;
}
