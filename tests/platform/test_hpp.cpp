// clgl.hpp, included before opencl.hpp. The sample orbits.cpp has the other order.
#include <clgl/clgl.hpp>

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdarg>
#include <cstring>
#include <functional>
#include <future>

extern "C" {
#include "context.h"

#include <cmocka.h>
}

// It throws, as cmocka's jump would pass over the destructors.
#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

namespace
{

template <class... Types>
constexpr bool
    only_move = ((std::is_nothrow_move_constructible_v<Types> && std::is_move_assignable_v<Types> &&
                  !std::is_copy_constructible_v<Types> && !std::is_copy_assignable_v<Types>)&&...);
static_assert(only_move<clgl::Bridge, clgl::Object, clgl::Ring, clgl::Readback>);
static_assert(!std::is_copy_constructible_v<clgl::Handoff> &&
              !std::is_copy_constructible_v<clgl::Slot>);
static_assert(!std::is_convertible_v<clgl::Borrowed<cl_mem>, cl_mem> &&
              !std::is_convertible_v<clgl::Borrowed<cl_mem>, cl::Context>);

using Words = std::array<cl_uint, 4>;
constexpr Words start = {0, 1, 2, 3}, advanced = {7, 12, 17, 22};

constexpr const char *source = R"(
kernel void advance(global uint *x) { x += get_global_id(0); *x = 5 * *x + 7; }
kernel void paint(write_only image2d_t image, uint value)
{
    write_imageui(image, (int2)((int)get_global_id(0), (int)get_global_id(1)), (uint4)(value));
})";

struct Machine {
    clgl::Bridge bridge;
    cl::CommandQueue queue = bridge.queue();
    cl::Program program = bridge.build<cl::Program>(source);
    cl::Kernel advance_kernel{program, "advance"}, paint_kernel{program, "paint"};

    clgl::Object buffer() { return bridge.create_buffer(sizeof start, start.data()); }

    template <class Argument> void advance(const Argument &argument)
    {
        advance_kernel.setArg(0, argument);
        queue.enqueueNDRangeKernel(advance_kernel, cl::NullRange, start.size());
    }
};

void expect(bool condition, const char *text, int line)
{
    if (!condition)
        throw std::logic_error("line " + std::to_string(line) + ": " + text);
}

bool fails(clgl_status status, const char *text, const std::function<void()> &call)
{
    try {
        call();
    } catch (const clgl::Error &error) {
        return error.status() == status && std::strstr(error.what(), text);
    }
    return false;
}

Words seen_by_gl(GLuint name)
{
    Words words{};
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof words, words.data());
    return words;
}

GLuint own_buffer()
{
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, sizeof start, start.data(), GL_DYNAMIC_DRAW);
    return name;
}

void every_form_of_an_object_is_a_kernel_argument(Machine &m)
{
    const clgl::Object a = m.buffer(), b = m.buffer(), c = m.buffer(), d = m.buffer();
    {
        auto handoff = m.bridge.acquire(a, b, c, clgl::Object::borrow(d.get()));
        m.advance(a);
        m.advance(b.mem());
        m.advance(cl::Buffer(c.mem()));
        cl::KernelFunctor<cl::Buffer>(m.advance_kernel)(cl::EnqueueArgs(m.queue, 4), d.mem());
    }
    for (const clgl::Object *object : {&a, &b, &c, &d})
        EXPECT(seen_by_gl(object->gl_name()) == advanced);
}

void a_conversion_takes_a_reference_of_its_own(Machine &m)
{
    const clgl::Object object = m.buffer();
    const cl::Buffer buffer = object.mem();
    const cl_uint references = buffer.getInfo<CL_MEM_REFERENCE_COUNT>();
    {
        const cl::Buffer direct(object.mem());
        cl::Buffer assigned;
        assigned = object.mem();
        EXPECT(direct() == clgl_mem(object.get()) && assigned() == direct());
        EXPECT(buffer.getInfo<CL_MEM_REFERENCE_COUNT>() == references + 2);
    }
    EXPECT(buffer.getInfo<CL_MEM_REFERENCE_COUNT>() == references);
    EXPECT(m.queue.getInfo<CL_QUEUE_CONTEXT>()() == cl::Context(m.bridge.context())());
    EXPECT(m.queue.getInfo<CL_QUEUE_DEVICE>()() == cl::Device(m.bridge.device())());
    EXPECT(m.bridge.build<cl::Program>(source).getInfo<CL_PROGRAM_REFERENCE_COUNT>() == 1);
}

void a_list_has_accesses_and_ranges_and_costs_one_switch(Machine &m)
{
    clgl_object_desc desc{};
    desc.size = sizeof start;
    desc.data = advanced.data();
    desc.route = CLGL_ROUTE_COPY;
    const clgl::Object from = m.bridge.create_object(desc), to = m.buffer();
    m.bridge.reset_stats();
    auto handoff = m.bridge.acquire(clgl::read(from, 4, 8), clgl::overwrite(to, 8));
    m.queue.enqueueCopyBuffer(from.mem(), to.mem(), 4, 8, 8);
    handoff.release();
    handoff.release();
    EXPECT(seen_by_gl(to.gl_name()) == Words{0, 1, 12, 17});
    EXPECT(m.bridge.stats().acquires == 1 && m.bridge.stats().releases == 1);
    if (from.route() == CLGL_ROUTE_COPY && to.route() != CLGL_ROUTE_COPY)
        EXPECT(m.bridge.stats().host_copy_bytes == 8);
}

void an_exception_or_a_move_releases_once(Machine &m)
{
    const clgl::Object a = m.buffer(), b = m.buffer();
    m.bridge.reset_stats();
    EXPECT(fails(CLGL_ERROR_ALREADY_ACQUIRED, "clgl_acquire: GL buffer", [&] {
        auto first = m.bridge.acquire(a);
        m.advance(a);
        clgl::Handoff second = std::move(first);
        second = m.bridge.acquire(b);
        EXPECT(seen_by_gl(a.gl_name()) == advanced);
        m.advance(b);
        auto again = m.bridge.acquire(b);
    }));
    EXPECT(seen_by_gl(b.gl_name()) == advanced && m.bridge.stats().releases == 2);
}

void a_failed_release_throws_and_frees_the_others(Machine &m)
{
    const GLuint name = own_buffer();
    clgl::Object lost = m.bridge.wrap_buffer(name), kept = m.buffer();
    const auto respecify = [&](GLsizeiptr size) {
        glBindBuffer(GL_ARRAY_BUFFER, name);
        glBufferData(GL_ARRAY_BUFFER, size, nullptr, GL_DYNAMIC_DRAW);
    };
    EXPECT(fails(CLGL_ERROR_RESPECIFIED, "clgl_release", [&] {
        auto handoff = m.bridge.acquire(lost, kept);
        m.advance(kept);
        respecify(64);
    }));
    EXPECT(seen_by_gl(kept.gl_name()) == advanced);

    lost.refresh();
    EXPECT(fails(CLGL_ERROR_ZERO_SIZE, "clgl_create_buffer", [&] {
        auto handoff = m.bridge.acquire(lost, kept);
        respecify(128);
        kept = m.bridge.create_buffer(0);
    }));
    lost.rewrap(own_buffer());
    EXPECT(lost.size() == sizeof start);
}

void a_release_without_a_context_can_be_repeated(Machine &m)
{
    const clgl::Object buffer = m.buffer();
    auto handoff = m.bridge.acquire(buffer);
    EXPECT(fails(CLGL_ERROR_NO_GL_CONTEXT, "clgl_release",
                 [&] { std::async(std::launch::async, [&] { handoff.release(); }).get(); }));
    EXPECT(handoff);
    handoff.release();
    m.bridge.acquire(buffer).release();
}

void another_queue_with_events(Machine &m)
{
    const clgl::Object object = m.buffer();
    const cl::CommandQueue other(cl::Context(m.bridge.context()), cl::Device(m.bridge.device()));
    cl::Event acquired, released;
    clgl_handoff_desc desc{};
    desc.queue = other();
    desc.event = &acquired();
    auto handoff = m.bridge.acquire_list({object}, &desc);
    acquired.wait();
    m.advance(object);
    m.queue.finish();
    desc.event = &released();
    handoff.release(desc);
    EXPECT(released.getInfo<CL_EVENT_COMMAND_QUEUE>()() == other());
    EXPECT(seen_by_gl(object.gl_name()) == advanced);
}

void each_owner_may_go_first_and_may_go_last(Machine &m)
{
    clgl_params params{};
    params.queue = m.queue();
    params.route = CLGL_ROUTE_MAPPED; // `external` takes long to start
    std::array order = {0, 1, 2, 3};
    for (size_t turn = 0; turn < order.size(); turn++) {
        clgl::Bridge bridge(params);
        clgl::Object object = bridge.create_buffer(4);
        clgl::Readback readback = bridge.create_readback(4);
        clgl::Handoff handoff = bridge.acquire(object);
        readback.request(object);
        const GLuint name = object.gl_name();
        const std::function<void()> drop[] = {[&] { bridge = clgl::Bridge(nullptr); },
                                              [&] { object = {}; }, [&] { readback = {}; },
                                              [&] { handoff = {}; }};
        for (const int which : order)
            drop[which]();
        EXPECT(!glIsBuffer(name));
        std::rotate(order.begin(), order.begin() + 1, order.end());
    }
}

void an_empty_owner_gives_an_error(Machine &m)
{
    EXPECT(
        fails(CLGL_ERROR_NULL_ARGUMENT, "object", [&] { (void)m.bridge.acquire(clgl::Object()); }));
    EXPECT(fails(CLGL_ERROR_NULL_ARGUMENT, "ring", [] { (void)clgl::Ring().fill(); }));
    EXPECT(fails(CLGL_ERROR_NULL_ARGUMENT, "bridge", [] { clgl::Bridge(nullptr).stats(); }));
    EXPECT(
        fails(CLGL_ERROR_BUILD, "on purpose", [&] { (void)m.bridge.build("#error on purpose"); }));
    EXPECT(clgl::Bridge::borrow(m.bridge.get()).create_buffer(8).size() == 8);
}

void a_level_keeps_its_chain(Machine &m)
{
    clgl_object_desc desc{};
    desc.kind = CLGL_TEXTURE;
    desc.format = GL_R32UI;
    desc.width = desc.height = 2;
    desc.levels = CLGL_ALL_LEVELS;
    clgl::Object chain = m.bridge.create_object(desc);
    chain.resize(8, 2);
    EXPECT(fails(CLGL_ERROR_OUT_OF_RANGE, "no level 4", [&] { chain.level(4); }));
    const clgl::Object level = std::exchange(chain, {}).level(1);
    EXPECT(level.info().width == 4 && cl::Image2D(level.mem()).getImageInfo<CL_IMAGE_WIDTH>() == 4);
    {
        auto handoff = m.bridge.acquire(clgl::overwrite(level));
        m.paint_kernel.setArg(0, level);
        m.paint_kernel.setArg(1, 9U);
        m.queue.enqueueNDRangeKernel(m.paint_kernel, cl::NullRange, {4, 1});
    }
    clgl::Readback readback = m.bridge.create_readback(sizeof(Words));
    readback.request_image(level);
    const Words nines = {9, 9, 9, 9};
    EXPECT(std::memcmp(readback.take().data, nines.data(), sizeof nines) == 0);
}

void a_ring_gives_its_slots_in_order(Machine &m)
{
    clgl_ring_desc desc{};
    desc.object.size = sizeof(Words);
    desc.depth = 2;
    clgl::Ring ring = m.bridge.create_ring(desc);
    EXPECT(!ring.try_draw(std::chrono::milliseconds(-1)));
    for (cl_uint frame = 0; frame < 5; frame++) {
        while (auto slot = ring.try_fill())
            m.queue.enqueueFillBuffer(slot.object.mem(), static_cast<cl_uint>(slot.frame), 0, 16);
        const auto slot = ring.draw();
        EXPECT(slot.frame == frame && seen_by_gl(slot.object.gl_name())[3] == frame);
    }
    clgl::Slot last = ring.fill();
    ring = {};
    EXPECT(last.frame == 6 && last.object.size() == sizeof(Words));
}

void a_reduction_is_read_back(Machine &m)
{
    clgl::Object object = m.buffer();
    object.resize(sizeof start + 4);
    clgl_reduce_desc desc{};
    desc.op = CLGL_REDUCE_SUM;
    desc.type = CLGL_SCALAR_UINT;
    desc.input = desc.output = object.get();
    desc.count = start.size();
    desc.output_offset = sizeof start;
    m.bridge.reduce(desc);

    clgl::Readback readback = m.bridge.create_readback(4);
    EXPECT(!readback.try_take());
    readback.request(object, sizeof start, 4, 11);
    const auto result = readback.try_take(std::chrono::seconds(60)).value();
    EXPECT(result.frame == 11 && *static_cast<const cl_uint *>(result.data) == 6);
}

void a_scope_is_timed(Machine &m)
{
    const clgl::Object object = m.buffer();
    EXPECT(!m.bridge.take_times());
    for (int frame = 0; frame < 2; frame++) {
        auto timing = m.bridge.timing();
        auto handoff = m.bridge.acquire(object);
        m.advance(object);
    }
    m.queue.finish();
    glFinish();
    EXPECT(m.bridge.take_times().value().frames == 2);
}

template <void (*test)(Machine &)> void run(void **state)
{
    bool passed = false;
    try {
        test(*static_cast<Machine *>(*state));
        passed = true;
    } catch (const std::exception &error) {
        print_error("%s\n", error.what());
    }
    assert_true(passed);
}

int run_all(Machine &machine)
{
#define TEST(name)                                                                                 \
    CMUnitTest                                                                                     \
    {                                                                                              \
#name, run < name>, nullptr, nullptr, &machine                                             \
    }
    const CMUnitTest tests[] = {
        TEST(every_form_of_an_object_is_a_kernel_argument),
        TEST(a_conversion_takes_a_reference_of_its_own),
        TEST(a_list_has_accesses_and_ranges_and_costs_one_switch),
        TEST(an_exception_or_a_move_releases_once),
        TEST(a_failed_release_throws_and_frees_the_others),
        TEST(a_release_without_a_context_can_be_repeated),
        TEST(another_queue_with_events),
        TEST(each_owner_may_go_first_and_may_go_last),
        TEST(an_empty_owner_gives_an_error),
        TEST(a_level_keeps_its_chain),
        TEST(a_ring_gives_its_slots_in_order),
        TEST(a_reduction_is_read_back),
        TEST(a_scope_is_timed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

} // namespace

int main()
{
    try {
        const std::unique_ptr<context, void (*)(context *)> gl(context_create(nullptr),
                                                               context_destroy);
        if (!gl)
            throw std::runtime_error(context_error());
        Machine machine;
        return run_all(machine);
    } catch (const std::exception &error) {
        print_error("%s\n", error.what());
        return 1;
    }
}
