// usage: boost_compute FOLDER
// Sorts with Boost.Compute on the default device. It checks each result against the host's, and
// leaves it in a file of the folder.
#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/algorithm/stable_sort.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/function.hpp>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <numeric>
#include <random>

namespace compute = boost::compute;

template <typename T> static std::vector<T> numbers(size_t count)
{
    std::mt19937_64 random(count);
    std::vector<T> values(count);
    for (T &value : values)
        value = static_cast<T>(static_cast<int64_t>(random()));
    return values;
}

template <typename T>
static void keep(const std::string &path, const compute::vector<T> &sorted,
                 const std::vector<T> &expected)
{
    std::vector<T> values(sorted.size());
    compute::copy(sorted.begin(), sorted.end(), values.begin());
    if (values != expected)
        throw std::runtime_error(path + " is not in the host's order");
    std::ofstream(path).write(reinterpret_cast<const char *>(values.data()),
                              static_cast<std::streamsize>(values.size() * sizeof(T)));
}

// Boost takes an insertion sort for the first size, and a radix sort for the second.
template <typename T> static void sort_plain(const std::string &path)
{
    for (const size_t count : {20U, 50001U}) {
        std::vector<T> host = numbers<T>(count);
        compute::vector<T> values(host);
        compute::sort(values.begin(), values.end());
        std::sort(host.begin(), host.end());
        keep(path + "-" + std::to_string(count), values, host);
    }
}

// A comparison of one's own takes the merge sort.
static void sort_by_low_byte(const std::string &path)
{
    std::vector<cl_int> host = numbers<cl_int>(10007);
    compute::vector<cl_int> values(host);
    compute::stable_sort(
        values.begin(), values.end(),
        compute::make_function_from_source<bool(cl_int, cl_int)>(
            "below", "bool below(int a, int b) { return (a & 255) < (b & 255); }"));
    std::stable_sort(host.begin(), host.end(),
                     [](cl_int a, cl_int b) { return (a & 255) < (b & 255); });
    keep(path, values, host);
}

static void sort_places_by_key(const std::string &path)
{
    const std::vector<cl_long> host_keys = numbers<cl_long>(10007);
    std::vector<cl_uint> host(host_keys.size());
    std::iota(host.begin(), host.end(), 0);
    compute::vector<cl_long> keys(host_keys);
    compute::vector<cl_uint> places(host);
    compute::sort_by_key(keys.begin(), keys.end(), places.begin(), compute::greater<cl_long>());
    std::sort(host.begin(), host.end(),
              [&](cl_uint a, cl_uint b) { return host_keys[a] > host_keys[b]; });
    keep(path, places, host);
}

int main(int argc, char **argv)
try {
    const std::string folder = std::string(argc > 1 ? argv[1] : ".") + "/";
    sort_plain<cl_uchar>(folder + "uchar");
    sort_plain<cl_int>(folder + "int");
    sort_plain<cl_float>(folder + "float");
    sort_plain<cl_double>(folder + "double");
    sort_by_low_byte(folder + "stable");
    sort_places_by_key(folder + "by-key");
    return 0;
} catch (const std::exception &error) {
    std::cerr << error.what() << "\n";
    return 1;
}
