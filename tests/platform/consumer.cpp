// A C++ application, with the handles in smart pointers.
extern "C" {
#include "context.h"
}

#include <clgl/clgl.h>

#include <iostream>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace
{

template <typename Handle, typename Deleter>
std::unique_ptr<Handle, Deleter> own(Handle *handle, Deleter deleter)
{
    return {handle, deleter};
}

void check(clgl_status status)
{
    if (status != CLGL_OK)
        throw std::runtime_error(clgl_last_error());
}

// CL copies the first half of a buffer over the second, and GL reads the result.
bool halves_match()
{
    clgl_bridge *created = nullptr;
    check(clgl_create(nullptr, &created));
    const auto bridge = own(created, clgl_destroy);

    std::vector<int> half(500);
    std::iota(half.begin(), half.end(), 1);
    const size_t bytes = half.size() * sizeof half[0];
    const auto gl_bytes = static_cast<GLsizeiptr>(bytes);

    clgl_use use{};
    check(clgl_create_buffer(bridge.get(), 2 * bytes, nullptr, &use.object));
    const auto buffer = own(use.object, clgl_destroy_object);
    glBindBuffer(GL_ARRAY_BUFFER, clgl_gl_name(buffer.get()));
    glBufferSubData(GL_ARRAY_BUFFER, 0, gl_bytes, half.data());

    check(clgl_acquire(bridge.get(), &use, 1));
    cl_mem mem = clgl_mem(buffer.get());
    if (clEnqueueCopyBuffer(clgl_queue(bridge.get()), mem, mem, 0, bytes, bytes, 0, nullptr,
                            nullptr) != CL_SUCCESS)
        throw std::runtime_error("clEnqueueCopyBuffer failed");
    check(clgl_release(bridge.get(), &use, 1));

    std::vector<int> found(half.size());
    glGetBufferSubData(GL_ARRAY_BUFFER, gl_bytes, gl_bytes, found.data());
    return found == half;
}

} // namespace

int main()
{
    try {
        const auto gl = own(context_create(nullptr), context_destroy);
        if (!gl)
            throw std::runtime_error(context_error());
        if (!halves_match())
            throw std::runtime_error("GL does not see what CL wrote");
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
