// Makes the sweep's calls from C++, on the orders of time_cpp.py.
//
// usage: sweep_calls LIMITS TUNING WORK [PARAMETER FILE]...
//
// WORK is a kernel's file or an algorithm's name. Each line of the input gets a line in reply:
//   time COUNT STEPS   the seconds that so many calls take
//   save PATH          the number of results of the last call, which are saved as PATH0.npy and so on

#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <widegrid/widegrid.hpp>

namespace {

using namespace widegrid;
using Call = std::function<std::vector<Array>(uint64_t steps)>;

Array downloaded(const Array& array) {
    std::vector<std::byte> bytes(array.size() * array.type().size());
    array.read_bytes(array.box(), bytes);
    return array;
}

// The same work as in calls.py.
const std::map<std::string, Array (*)(const Array&)> algorithms{
    {"sum", [](const Array& a) { return downloaded(reduce(a, Reduction::sum)); }},
    {"row-sums", [](const Array& a) { return reduce(a, Reduction::sum, {.axis = 1}); }},
    {"column-sums", [](const Array& a) { return reduce(a, Reduction::sum, {.axis = 0}); }},
    {"argmax", [](const Array& a) { return downloaded(reduce(a, Reduction::argmax)); }},
    {"scan", [](const Array& a) { return scan(a); }},
    {"select", [](const Array& a) { return select(a, elementwise("greater", {a, 0.5})); }},
    {"histogram",
     [](const Array& a) {
         const std::pair range{0.0, a.type() == Scalar::u8 ? 128.0 : 1.0};
         return downloaded(histogram(a, {.bins = 128, .range = range}).counts);
     }},
    {"sort", [](const Array& a) { return sort(a); }},
    {"argsort", [](const Array& a) { return argsort(a); }},
    {"transpose", [](const Array& a) { return transpose(a); }},
    {"gaussian", [](const Array& a) { return gaussian_filter(a, {.sigma = {2}}); }},
    {"uniform", [](const Array& a) { return uniform_filter(a, {9, 9}); }},
    {"median", [](const Array& a) { return median_filter(a, {.shape = {5, 5}}); }},
    {"maximum", [](const Array& a) { return maximum_filter(a, {.shape = {3, 3}}); }},
    {"distance", [](const Array& a) { return distance_transform(a); }},
};

Call kernel_call(const Device& device, const std::string& path, std::span<const std::string> files,
                 Tuning tuning) {
    std::ifstream file(path);
    const Kernel kernel(device, std::string(std::istreambuf_iterator(file), {}), path);
    std::map<std::string, Array> loaded;  // Two parameters may share a file, and then its array.
    std::vector<Array> fields;
    Arguments arguments;
    for (size_t i = 0; i + 1 < files.size(); i += 2) {
        const auto parameter = std::ranges::find(kernel.parameters(), files[i], &Parameter::name);
        if (parameter == kernel.parameters().end()) throw InputError(path + " has no parameter " + files[i]);
        if (!loaded.contains(files[i + 1]))
            loaded.emplace(files[i + 1], fields.emplace_back(load(device, files[i + 1], parameter->type)));
        arguments.emplace_back(files[i], loaded.at(files[i + 1]));
    }
    return [=](uint64_t steps) {
        kernel(arguments, {.steps = steps, .tuning = tuning});
        return fields;
    };
}

void serve(const Device& device, const Call& call) {
    std::vector<Array> results;
    for (std::string order; std::cin >> order; std::cout << '\n' << std::flush) {
        if (order == "save") {
            std::string path;
            std::getline(std::cin >> std::ws, path);
            for (size_t i = 0; i < results.size(); ++i) save(results[i], path + std::to_string(i) + ".npy");
            std::cout << results.size();
            continue;
        }
        uint64_t count = 0;
        uint64_t steps = 0;
        std::cin >> count >> steps;
        device.sync();
        const auto start = std::chrono::steady_clock::now();
        for (uint64_t i = 0; i < count; ++i) results = call(steps);
        device.sync();
        std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const Device device({.limits = words.at(0) == "native" ? LimitSet::native : LimitSet::defaults});
    const std::string& work = words.at(2);
    if (work.ends_with(".wgsl")) {
        const Tuning tuning = words[1] == "now" ? Tuning::now : Tuning::never;
        serve(device, kernel_call(device, work, std::span(words).subspan(3), tuning));
    } else {
        serve(device, [algorithm = algorithms.at(work), a = load(device, words.at(4))](uint64_t /*steps*/) {
            return std::vector{algorithm(a)};
        });
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
