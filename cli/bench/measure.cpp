#include "measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <string>

#include "noise.hpp"
#include "timing.hpp"
#include "widegrid/error.hpp"

namespace bench {
namespace {

using namespace widegrid;

const Parameter& parameter_of(const Kernel& kernel, const bench::Field& field) {
    return *std::ranges::find(kernel.parameters(), field.name, &Parameter::name);
}

/// The kernel with a random constant in its last statement. Drivers keep compiled shaders on disk, and would
/// otherwise make every first call but the very first look fast.
std::string never_compiled_before(const Case& item, const Parameter& result) {
    std::random_device entropy;
    const double salt = std::uniform_real_distribution(1e-9, 1e-6)(entropy);
    std::string source(item.source);
    return source.insert(source.rfind('}'), result.accum
                                                ? fmt::format("if index64().x == {}u {{ {}.add(0, {}(1)); }}",
                                                              entropy(), result.name, to_string(result.type))
                                                : fmt::format("{} += {:e};", result.name, salt));
}

/// Lines along each axis: through the first cell, the last one, and one inside.
std::vector<Box> probe_lines(const Shape& shape) {
    std::vector<Box> lines;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        for (const uint64_t sevenths : {0, 3, 7}) {
            Box line{.start = shape, .shape = Shape(shape.size(), 1)};
            for (uint64_t& start : line.start) start = (start - 1) * sevenths / 7;
            line.start[axis] = 0;
            line.shape[axis] = shape[axis];
            lines.push_back(line);
        }
    }
    return lines;
}

template <class T>
std::vector<double> read_as_doubles(const Array& array, const Box& box) {
    const std::vector<T> cells = array.read<T>(box);
    return {cells.begin(), cells.end()};
}

void take_samples(const std::vector<Array>& arrays, Measurement& result) {
    constexpr uint64_t most_per_line = 1024;
    const Shape& shape = arrays.back().shape();
    result.samples.resize(arrays.size());
    for (const Box& line : probe_lines(shape)) {
        const uint64_t length = cell_count(line.shape);
        const uint64_t count = std::min(length, most_per_line);
        const auto position = [&](uint64_t i) { return i * (length - 1) / (count - 1); };
        for (uint64_t i = 0; i < count; ++i) {
            uint64_t flat = 0;
            for (size_t axis = 0; axis < shape.size(); ++axis) {
                flat = flat * shape[axis] + line.start[axis] + position(i) % line.shape[axis];
            }
            result.probes.push_back(flat);
        }
        for (size_t field = 0; field < arrays.size(); ++field) {
            const Array& array = arrays[field];
            if (array.shape() != shape) continue;
            const auto cells = (array.type() == Scalar::f32 ? read_as_doubles<float>
                                                            : read_as_doubles<uint32_t>)(array, line);
            for (uint64_t i = 0; i < count; ++i) result.samples[field].push_back(cells[position(i)]);
        }
    }
}

Measurement measure_kernel(const Device& device, const Case& item, const Size& size,
                           const BenchOptions& options) {
    const Kernel kernel(device, item.source, fmt::format("{}.wgsl", item.work));
    std::vector<Array> arrays;
    Arguments arguments;
    const auto fill = [&](size_t i) { fill_noise(arrays[i], i + 1, size.scale_of(item.fields[i])); };
    for (const bench::Field& field : item.fields) {
        const Shape shape = parameter_of(kernel, field).cellwise ? size.shape : Shape{size.table};
        arguments.emplace_back(field.name, arrays.emplace_back(device, shape, field.type));
        fill(arrays.size() - 1);
    }
    const auto refill = [&] {
        for (size_t i = 0; i < arrays.size(); ++i) {
            if (parameter_of(kernel, item.fields[i]).output) fill(i);
        }
    };
    RunOptions run{.steps = size.steps, .tuning = Tuning::never, .schedule = options.schedule};
    Measurement result;

    const auto call = [&] { result.report = kernel(arguments, run); };

    if (item.heavy) {
        result.cold_seconds = seconds_of(device, call);
        if ((result.report.value().traffic.visits > 0) != (size.memory != 0))
            throw DeviceError(size.memory != 0 ? "the call did not stream"
                                               : "the arrays do not fit the device");
    } else {
        const std::string salted = never_compiled_before(item, parameter_of(kernel, item.fields.back()));
        result.cold_seconds = seconds_of(device, [&] { Kernel(device, salted)(arguments, run); });
    }
    if (options.tune) {
        run.tuning = Tuning::now;
        result.tuning_seconds = seconds_of(device, call);
        run.tuning = Tuning::automatic;
    }
    if (!item.heavy) call();
    const uint32_t repeats = item.heavy ? std::min(options.repeats, 2U) : options.repeats;
    result.seconds = warm_seconds(device, repeats, size.calls, call, refill);
    take_samples(arrays, result);
    return result;
}

Measurement measure_task(const Device& device, const Size& size, uint32_t repeats, const Task& task) {
    const double cold = seconds_of(device, task);
    return {.seconds = warm_seconds(device, repeats, size.calls, task), .cold_seconds = cold};
}

Measurement measure_clone(const Device& device, const Size& size, uint32_t repeats) {
    const Array array(device, size.shape, Scalar::f32);
    fill_noise(array, 1, 1);
    return measure_task(device, size, repeats, [&] { const Array copy = array.clone(); });
}

Measurement measure_simulation(const Device& device, const Case& item, const Size& size, uint32_t repeats) {
    const std::unique_ptr<Simulation> simulation = item.simulation(device, size.shape);
    return measure_task(device, size, repeats, [&] { simulation->step(size.steps); });
}

/// Times one direction, and checks the round trip.
Measurement measure_transfer(const Device& device, Action action, const Size& size, uint32_t repeats) {
    const auto pattern = [](uint64_t i) { return static_cast<uint32_t>(i * 0x9e3779b97f4a7c15 >> 32); };
    std::vector<uint32_t> host(cell_count(size.shape));
    for (uint64_t i = 0; i < host.size(); ++i) host[i] = pattern(i);
    Array array(device, size.shape, Scalar::u32);
    Measurement result;
    const auto transfer = [&](Action direction, const Task& task) {
        if (direction == action) {
            result = measure_task(device, size, repeats, task);
        } else {
            task();
        }
    };

    transfer(Action::upload, [&] { array.write(host); });
    std::ranges::fill(host, 0);
    transfer(Action::download,
             [&] { array.read_bytes(array.box(), std::as_writable_bytes(std::span(host))); });
    for (uint64_t i = 0; i < host.size(); ++i) {
        if (host[i] != pattern(i)) throw InternalError(fmt::format("cell {} changed in a round trip", i));
    }
    return result;
}

}  // namespace

bool uses_small_sizes(const Device& device, const BenchOptions& options) {
    return options.small || device.adapter().kind == AdapterKind::cpu;
}

double cells_per_second(const Size& size, const Measurement& result) {
    return static_cast<double>(cell_count(size.shape) * size.steps) / result.seconds;
}

Measurement measure(const Device& device, const Case& item, const Size& size, const BenchOptions& options) {
    switch (item.action) {
        case Action::kernel: return measure_kernel(device, item, size, options);
        case Action::algorithm: return measure_algorithm(device, item.algorithm, options);
        case Action::simulation: return measure_simulation(device, item, size, options.repeats);
        case Action::clone: return measure_clone(device, size, options.repeats);
        default: return measure_transfer(device, item.action, size, options.repeats);
    }
}

}  // namespace bench
