// CLGL_DEVICE takes the names that people know a driver by.
#include "app.h"

#include <stdlib.h>

static struct platform platform(const char *name, const char *device, cl_device_type type)
{
    return (struct platform){.name = name, .device = device, .extensions = "", .type = type};
}

// `wanted` must choose the second platform, which nothing else would.
static void expect_second(struct platform first, struct platform second, const char *wanted)
{
    struct machine machine = llvmpipe();
    machine.platforms[0] = first;
    machine.platforms[1] = second;
    app_start(machine);
    setenv("CLGL_DEVICE", wanted, 1);
    OK(clgl_create(NULL, &bridge));
    char name[64];
    APP(clGetDeviceInfo(clgl_device(bridge), CL_DEVICE_NAME, sizeof name, name, NULL));
    assert_string_equal(name, second.device);
    app_close();
}

static void each_driver_answers_to_its_names(void **state)
{
    (void)state;
    static const char *const drivers[][2] = {
        {"pocl", "Portable Computing Language"},
        {"PoCL", "Portable Computing Language"},
        {"nvidia", "NVIDIA CUDA"},
        {"cuda", "NVIDIA CUDA"},
        {"intel", "Intel(R) OpenCL"},
        {"neo", "Intel(R) OpenCL Graphics"},
        {"neo", "Intel(R) OpenCL HD Graphics"},
        {"amd", "AMD Accelerated Parallel Processing"},
        {"ROCm", "AMD Accelerated Parallel Processing"},
        {"amdgpu", "AMD Accelerated Parallel Processing"},
        {"radeon", "AMD Accelerated Parallel Processing"},
        {"rusticl", "rusticl"},
        {"mesa", "rusticl"},
        {"mesa", "Clover"},
        {"oclgrind", "Oclgrind"},
    };
    for (size_t i = 0; i < COUNT(drivers); i++)
        expect_second(platform("Other", "first", CL_DEVICE_TYPE_GPU),
                      platform(drivers[i][1], "second", CL_DEVICE_TYPE_CPU), drivers[i][0]);
}

static void a_makers_name_prefers_a_gpu_and_then_the_makers_driver(void **state)
{
    (void)state;
    struct platform runtime = platform("Intel(R) OpenCL", "Intel(R) Xeon(R)", CL_DEVICE_TYPE_CPU);
    expect_second(platform(pocl_cl.name, "cpu-skylake-Intel(R) Xeon(R)", CL_DEVICE_TYPE_CPU),
                  runtime, "intel");
    expect_second(runtime, platform("rusticl", "Mesa Intel(R) Arc", CL_DEVICE_TYPE_GPU), "intel");
}

static void another_drivers_name_matches_nothing(void **state)
{
    (void)state;
    app_start(llvmpipe());
    assert_int_equal(clgl_create(&(clgl_params){.device_name = "rocm"}, &bridge),
                     CLGL_ERROR_NO_DEVICE);
    app_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_driver_answers_to_its_names),
        cmocka_unit_test(a_makers_name_prefers_a_gpu_and_then_the_makers_driver),
        cmocka_unit_test(another_drivers_name_matches_nothing),
    };
    return cmocka_run_group_tests_name("device names", tests, NULL, NULL);
}
