// clgl for C++17. The C headers explain each call; this adds ownership, scopes and exceptions.
//
//     clgl::Bridge bridge;
//     clgl::Object vertices = bridge.wrap_buffer(vbo);
//     cl::CommandQueue queue = bridge.queue(); // with opencl.hpp, which is optional
//     kernel.setArg(0, vertices);
//     {
//         auto handoff = bridge.acquire(vertices, clgl::read(depth));
//         queue.enqueueNDRangeKernel(kernel, cl::NullRange, count);
//     } // GL has both again
//
// A call that fails throws clgl::Error. Owners move, and do not copy. They may be destroyed in any
// order, as each keeps alive what it was made from. So let all of them go before the GL context.
// An empty owner, such as one that was moved from, stands for NULL. get() gives the C handle.
// Since 1.2.
#ifndef CLGL_CLGL_HPP
#define CLGL_CLGL_HPP

#include <clgl/clgl.h>

#include <chrono>
#include <exception>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace clgl
{

// what() is the text of clgl_last_error.
class Error : public std::runtime_error
{
  public:
    Error(clgl_status status, const std::string &message) : runtime_error(message), status_(status)
    {
    }

    clgl_status status() const noexcept { return status_; }

  private:
    clgl_status status_;
};

// Throws for a failure of a C call. Gives false for CLGL_NOT_READY, which is none.
inline bool check(clgl_status status)
{
    if (status != CLGL_OK && status != CLGL_NOT_READY)
        throw Error(status, clgl_last_error());
    return status == CLGL_OK;
}

// An OpenCL handle that clgl lends. It converts to the matching class of opencl.hpp, such as
// cl::Buffer or cl::Image2D, which then takes a reference of its own. It is a kernel argument too.
// It does not convert to the C handle, because cl::Buffer(cl_mem) would release clgl's reference.
template <class Handle> class Borrowed
{
  public:
    explicit Borrowed(Handle handle) noexcept : handle_(handle) {}

    Handle get() const noexcept { return handle_; }

    template <class Wrapper,
              std::enable_if_t<std::is_same_v<typename Wrapper::cl_type, Handle>, int> = 0>
    operator Wrapper() const
    {
        return Wrapper(handle_, true);
    }

  private:
    Handle handle_;
};

namespace detail
{

template <class Handle> class Owner
{
  public:
    Owner() noexcept = default;
    Owner(Owner &&) noexcept = default;
    Owner &operator=(Owner &&) noexcept = default;

    // Shares a C handle, which the pointer's deleter frees, if anything does.
    explicit Owner(std::shared_ptr<Handle> handle) noexcept : handle_(std::move(handle)) {}

    Handle *get() const noexcept { return handle_.get(); }
    const std::shared_ptr<Handle> &share() const noexcept { return handle_; }
    explicit operator bool() const noexcept { return get() != nullptr; }

  private:
    std::shared_ptr<Handle> handle_;
};

// Calls `end` on the state once: when asked to, or at the end of the scope.
template <class State> class Scope
{
  public:
    Scope() noexcept = default;
    explicit Scope(State state) : state_(std::move(state)) {}
    Scope(Scope &&other) noexcept : state_(std::exchange(other.state_, {})) {}

    // NOLINTNEXTLINE(performance-noexcept-move-constructor,bugprone-exception-escape)
    Scope &operator=(Scope &&other) noexcept(false)
    {
        if (this != &other) {
            end();
            state_ = std::exchange(other.state_, {});
        }
        return *this;
    }

    // To swallow the failure would leave GL with old data, and nobody the wiser.
    ~Scope() noexcept(false) // NOLINT(bugprone-exception-escape)
    {
        try {
            end();
        } catch (const Error &) {
            if (std::uncaught_exceptions() == 0)
                throw;
        }
    }

    // False once it has ended, or has been moved from.
    explicit operator bool() const noexcept { return state_.has_value(); }

  protected:
    template <class... Arguments> void end(const Arguments &...arguments)
    {
        std::optional<State> state = std::exchange(state_, {});
        try {
            if (state)
                state->end(arguments...);
        } catch (const Error &error) {
            if (error.status() == CLGL_ERROR_NO_GL_CONTEXT ||
                error.status() == CLGL_ERROR_WRONG_GL_CONTEXT)
                state_ = std::move(state);
            throw;
        }
    }

  private:
    std::optional<State> state_;
};

inline uint64_t nanoseconds(std::chrono::nanoseconds timeout) noexcept
{
    return timeout.count() > 0 ? static_cast<uint64_t>(timeout.count()) : 0;
}

} // namespace detail

// A buffer, a texture or a renderbuffer.
class Object : public detail::Owner<clgl_object>
{
  public:
    using Owner::Owner;

    // Stands for an object that C code made, and still owns.
    static Object borrow(clgl_object *object) noexcept
    {
        return Object({std::shared_ptr<void>(), object});
    }

    // A resize, a refresh or a rewrap changes these. What was made of the old mem() must not be
    // used after that, nor after the object has gone.
    Borrowed<cl_mem> mem() const noexcept { return Borrowed(clgl_mem(get())); }
    uint32_t gl_name() const noexcept { return clgl_gl_name(get()); }
    size_t size() const noexcept { return clgl_size(get()); }

    clgl_route route() const noexcept { return clgl_object_route(get()); }
    clgl_sync sync(clgl_direction to) const noexcept { return clgl_object_sync(get(), to); }
    const char *reason(clgl_route route) const noexcept { return clgl_object_reason(get(), route); }

    clgl_texture_info info() const
    {
        clgl_texture_info info;
        check(clgl_get_texture_info(get(), &info));
        return info;
    }

    // A level keeps its chain alive, but must not be used once that has new storage.
    uint32_t level_count() const noexcept { return clgl_level_count(get()); }
    Object level(uint32_t index) const
    {
        if (index >= level_count())
            throw Error(CLGL_ERROR_OUT_OF_RANGE, "clgl::Object::level: there is no level " +
                                                     std::to_string(index) + "; see level_count");
        return Object({share(), clgl_level(get(), index)});
    }

    void resize(size_t size) { check(clgl_resize_buffer(get(), size)); }
    void resize(uint32_t width, uint32_t height, uint32_t depth = 0)
    {
        check(clgl_resize_texture(get(), width, height, depth));
    }
    void refresh() { check(clgl_refresh(get())); }
    void rewrap(uint32_t gl_name) { check(clgl_rewrap(get(), gl_name)); }
};

// An object in a hand-off's list. An object alone is read and written, whole.
struct Use {
    Use(const Object &of, clgl_access access = CLGL_READ_WRITE, size_t offset = 0,
        size_t size = 0) noexcept
        : object(of.share()), use{of.get(), access, 0, offset, size, {}}
    {
    }

    std::shared_ptr<clgl_object> object;
    clgl_use use;
};

inline Use read(const Object &object, size_t offset = 0, size_t size = 0) noexcept
{
    return {object, CLGL_READ, offset, size};
}

inline Use overwrite(const Object &object, size_t offset = 0, size_t size = 0) noexcept
{
    return {object, CLGL_OVERWRITE, offset, size};
}

namespace detail
{

struct Acquired {
    std::shared_ptr<clgl_bridge> bridge;
    std::vector<Use> owners;
    std::vector<clgl_use> uses;

    void end(const clgl_handoff_desc *desc = nullptr) const
    {
        try {
            check(desc ? clgl_release_with(bridge.get(), uses.data(), uses.size(), desc)
                       : clgl_release(bridge.get(), uses.data(), uses.size()));
        } catch (const Error &) {
            for (const clgl_use &use : uses)
                clgl_release(bridge.get(), &use, 1);
            throw;
        }
    }
};

template <class Handle> struct Turn {
    std::shared_ptr<Handle> handle;
    clgl_status (*call)(Handle *);

    void end() const { check(call(handle.get())); }
};

} // namespace detail

// Objects that CL has. They go back to GL at release(), or else when this is destroyed. If one
// cannot go back, as when GL has deleted it, the others still do. Without the GL context none can,
// and release() may be called again.
//
// That failure throws, from the destructor too, unless another exception is under way. A standard
// container cannot take a destructor that throws, so there call release() first.
class [[nodiscard]] Handoff : public detail::Scope<detail::Acquired> // NOLINT(*-exception-escape)
{
  public:
    using Scope::Scope;

    void release() { end(); }
    void release(const clgl_handoff_desc &desc) { end(&desc); }
};

// One side's turn with a slot of a ring. It ends as a Handoff does. It is false if no slot came.
class [[nodiscard]] Slot : public detail::Scope<detail::Turn<clgl_ring>>
{
  public:
    Slot() noexcept = default;
    Slot(const detail::Turn<clgl_ring> &turn, const clgl_slot &slot)
        : Scope(turn), object({turn.handle, slot.object}), frame(slot.frame), index(slot.index)
    {
    }

    using Scope::end;

    Object object;
    uint64_t frame = 0;
    uint32_t index = 0;
};

// A frame that is being timed. It ends as a Handoff does.
class [[nodiscard]] Timing : public detail::Scope<detail::Turn<clgl_bridge>>
{
  public:
    using Scope::end;
    using Scope::Scope;
};

class Ring : public detail::Owner<clgl_ring>
{
  public:
    using Owner::Owner;

    // These wait for the other side's thread. A program with one thread uses try_fill.
    Slot fill() { return begin(clgl_ring_begin_fill, clgl_ring_end_fill, CLGL_FOREVER); }
    Slot draw() { return begin(clgl_ring_begin_draw, clgl_ring_end_draw, CLGL_FOREVER); }

    Slot try_fill(std::chrono::nanoseconds timeout = {})
    {
        return begin(clgl_ring_begin_fill, clgl_ring_end_fill, detail::nanoseconds(timeout));
    }
    Slot try_draw(std::chrono::nanoseconds timeout = {})
    {
        return begin(clgl_ring_begin_draw, clgl_ring_end_draw, detail::nanoseconds(timeout));
    }

  private:
    Slot begin(clgl_status (*start)(clgl_ring *, uint64_t, clgl_slot *),
               clgl_status (*end)(clgl_ring *), uint64_t timeout_ns)
    {
        clgl_slot slot;
        return check(start(get(), timeout_ns, &slot)) ? Slot({share(), end}, slot) : Slot();
    }
};

class Readback : public detail::Owner<clgl_readback>
{
  public:
    using Owner::Owner;

    void request(const Object &buffer, size_t offset = 0, size_t size = 0, uint64_t frame = 0)
    {
        check(clgl_readback_request(get(), buffer.get(), offset, size, frame));
    }
    void request_image(const Object &image, const clgl_region &region = {}, uint64_t frame = 0)
    {
        check(clgl_readback_request_image(get(), image.get(), &region, frame));
    }

    // A result's data lasts until the next is taken, or the readback goes.
    clgl_readback_result take()
    {
        clgl_readback_result result;
        check(clgl_readback_take(get(), CLGL_FOREVER, &result));
        return result;
    }
    std::optional<clgl_readback_result> try_take(std::chrono::nanoseconds timeout = {})
    {
        clgl_readback_result result;
        if (check(clgl_readback_take(get(), detail::nanoseconds(timeout), &result)))
            return result;
        return std::nullopt;
    }
};

class Bridge : public detail::Owner<clgl_bridge>
{
  public:
    // Pairs the current GL context with a CL device.
    Bridge() : Bridge(clgl_params{}) {}
    explicit Bridge(const clgl_params &params) : Owner(create(params)) {}

    // An empty one, to assign to once there is a GL context.
    explicit Bridge(std::nullptr_t) noexcept {}

    // Stands for a bridge that C code made. That code destroys it, after all that is made here.
    static Bridge borrow(clgl_bridge *bridge) noexcept
    {
        return Bridge(std::shared_ptr<clgl_bridge>(std::shared_ptr<void>(), bridge));
    }

    Borrowed<cl_context> context() const noexcept { return Borrowed(clgl_context(get())); }
    Borrowed<cl_device_id> device() const noexcept { return Borrowed(clgl_device(get())); }
    Borrowed<cl_command_queue> queue() const noexcept { return Borrowed(clgl_queue(get())); }

    clgl_route route() const noexcept { return clgl_default_route(get()); }
    clgl_sync sync(clgl_direction to) const noexcept { return clgl_default_sync(get(), to); }

    // Gives a cl::Program for build<cl::Program>(source). Plain build gives a cl_program, which
    // the caller releases.
    template <class Program = cl_program>
    [[nodiscard]] Program build(const std::string &source, const std::string &options = {})
    {
        cl_program program;
        check(clgl_build_program(get(), source.c_str(), options.c_str(), &program));
        return Program(program);
    }

    [[nodiscard]] Object create_buffer(size_t size, const void *data = nullptr)
    {
        return Object(make(clgl_destroy_object, clgl_create_buffer, size, data));
    }
    [[nodiscard]] Object wrap_buffer(uint32_t gl_buffer)
    {
        return Object(make(clgl_destroy_object, clgl_wrap_buffer, gl_buffer));
    }
    [[nodiscard]] Object create_texture(uint32_t format, uint32_t width, uint32_t height,
                                        uint32_t depth = 0)
    {
        return Object(make(clgl_destroy_object, clgl_create_texture, format, width, height, depth));
    }
    [[nodiscard]] Object wrap_texture(uint32_t target, uint32_t gl_texture, int32_t level = 0)
    {
        return Object(make(clgl_destroy_object, clgl_wrap_texture, target, gl_texture, level));
    }
    [[nodiscard]] Object wrap_renderbuffer(uint32_t gl_renderbuffer)
    {
        return Object(make(clgl_destroy_object, clgl_wrap_renderbuffer, gl_renderbuffer));
    }
    [[nodiscard]] Object create_object(const clgl_object_desc &desc)
    {
        return Object(make(clgl_destroy_object, clgl_create_object, &desc));
    }
    [[nodiscard]] Ring create_ring(const clgl_ring_desc &desc)
    {
        return Ring(make(clgl_destroy_ring, clgl_create_ring, &desc));
    }
    [[nodiscard]] Readback create_readback(size_t max_size, uint32_t depth = 0)
    {
        return Readback(make(clgl_destroy_readback, clgl_create_readback, max_size, depth));
    }

    // Takes objects, and the results of read() and overwrite().
    template <class... More> Handoff acquire(const Use &first, const More &...more)
    {
        return acquire_list({first, Use(more)...});
    }

    // `desc` may give another queue, a wait list and an event.
    Handoff acquire_list(std::vector<Use> list, const clgl_handoff_desc *desc = nullptr)
    {
        std::vector<clgl_use> uses;
        uses.reserve(list.size());
        for (const Use &one : list)
            uses.push_back(one.use);
        check(desc ? clgl_acquire_with(get(), uses.data(), uses.size(), desc)
                   : clgl_acquire(get(), uses.data(), uses.size()));
        return Handoff({share(), std::move(list), std::move(uses)});
    }

    void reduce(const clgl_reduce_desc &desc) { check(clgl_reduce(get(), &desc)); }

    clgl_stats stats() const
    {
        clgl_stats stats;
        check(clgl_get_stats(get(), &stats));
        return stats;
    }
    void reset_stats() noexcept { clgl_reset_stats(get()); }

    Timing timing()
    {
        check(clgl_begin_timing(get()));
        return Timing({share(), clgl_end_timing});
    }
    std::optional<clgl_times> take_times()
    {
        clgl_times times;
        if (check(clgl_take_times(get(), &times)))
            return times;
        return std::nullopt;
    }

  private:
    explicit Bridge(std::shared_ptr<clgl_bridge> handle) noexcept : Owner(std::move(handle)) {}

    static std::shared_ptr<clgl_bridge> create(const clgl_params &params)
    {
        clgl_bridge *bridge;
        check(clgl_create(&params, &bridge));
        return {bridge, clgl_destroy};
    }

    template <class Handle, class Create, class... Arguments>
    std::shared_ptr<Handle> make(void (*destroy)(Handle *), Create call, Arguments... arguments)
    {
        Handle *made;
        check(call(get(), arguments..., &made));
        // A weak_ptr would keep the deleter, so that lets go of the bridge itself.
        return {made, [destroy, bridge = share()](Handle *handle) mutable {
                    destroy(handle);
                    bridge.reset();
                }};
    }
};

} // namespace clgl

// For kernel.setArg(index, object), which would otherwise pass the bytes of the owner. It is
// declared here, so that opencl.hpp may come before this header, after it, or not at all.
namespace cl::detail
{

template <class Argument, class Enable> struct KernelArgumentHandler;

template <> struct KernelArgumentHandler<clgl::Object, void> {
    // A temporary, which lasts until clSetKernelArg has returned.
    struct Pointer {
        cl_mem mem;
        operator const void *() const noexcept { return &mem; }
    };

    static size_t size(const clgl::Object &) noexcept { return sizeof(cl_mem); }
    static Pointer ptr(const clgl::Object &object) noexcept { return {object.mem().get()}; }
};

} // namespace cl::detail

#endif
