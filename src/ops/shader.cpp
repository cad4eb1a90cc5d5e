#include "ops/shader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "codegen/leaf.hpp"
#include "codegen/library.hpp"
#include "layout/cast.hpp"
#include "layout/rounding.hpp"
#include "layout/text.hpp"
#include "ops/directives.hpp"
#include "scalar.wgsl.hpp"

namespace widegrid::ops {
namespace {

constexpr size_t job_words = 64;

Constants scalar_constants(const std::string& name, Scalar scalar) {
    return {{name + "_BYTES", size_of(scalar)},
            {name + "_PER_PACK", 16 / size_of(scalar)},
            {name + "_FLOAT", is_float(scalar) ? 1 : 0},
            {name + "_SIGNED", is_signed_integer(scalar) ? 1 : 0},
            {name + "_BOOL", scalar == Scalar::boolean ? 1 : 0}};
}

// What differs between scalars in more than a constant.
std::string scalar_functions(const std::string& name, Scalar scalar) {
    const auto word = [](uint32_t part) { return part == 0 ? "bits.x" : "bits.y"; };
    std::string text = fmt::format(
        "alias $ = {};\nfn $_decode(bits: vec2<u32>) -> $ {{ return {}; }}\n"
        "fn $_encode(value: $) -> vec2<u32> {{ return vec2({}, {}); }}\n{}",
        codegen::carrier(scalar), codegen::decode(scalar, word), codegen::encode(scalar, "value"),
        size_of(scalar) == 8 ? codegen::encode(scalar, "value", 1) : "0u", wgsl::scalar);
    replace_all(text, "$", name);
    return text;
}

void require(std::string_view algorithm, std::string_view limit, uint64_t value, uint64_t least) {
    if (value >= least) return;
    throw InputError(
        fmt::format("{}={} is too small for {}: the minimum is {}", limit, value, algorithm, least));
}

}  // namespace

std::vector<gpu::Slot> storage_of(std::string_view wgsl) {
    constexpr std::string_view texture = "texture_2d_array<";
    std::vector<gpu::Slot> slots;
    while (true) {
        const size_t start = wgsl.find(fmt::format("@binding({}) var", slots.size() + 1));
        if (start == std::string_view::npos) return slots;
        const std::string_view line = wgsl.substr(start, wgsl.find(';', start) - start);
        gpu::Slot& slot = slots.emplace_back();
        if (line.contains("<storage, read_write")) slot.access = gpu::Access::read_write;
        // To read a texture, only the type of its channels matters.
        if (const size_t at = line.find(texture); at != std::string_view::npos)
            slot.format = find_texel_format(find_scalar(line.substr(at + texture.size(), 3)).value(), 4);
    }
}

uint32_t lanes_within(const Limits& limits, uint32_t wanted) {
    return static_cast<uint32_t>(std::bit_floor(std::min<uint64_t>(
        {wanted, limits.max_compute_invocations_per_workgroup, limits.max_compute_workgroup_size_x})));
}

Shader& Shader::include(std::string_view wgsl) {
    files_.push_back(wgsl);
    return *this;
}

Shader& Shader::declare(std::string_view wgsl) {
    declarations_.append(wgsl).push_back('\n');
    return *this;
}

Shader& Shader::constant(const std::string& name, int64_t value) {
    constants_.emplace_back(name, value);
    return *this;
}

Shader& Shader::scalar(const std::string& name, Scalar scalar) {
    scalars_.emplace_back(name, scalar);
    return *this;
}

Shader& Shader::workgroup_bytes(int64_t bytes) {
    workgroup_bytes_ = bytes;
    return *this;
}

std::string Shader::text() const {
    Constants constants;
    std::map<std::string, Scalar> scalars;
    for (const auto& [name, value] : constants_) constants[name] = value;
    for (const auto& [name, scalar] : scalars_) scalars[name] = scalar;
    for (const auto& [name, scalar] : scalars) constants.merge(scalar_constants(name, scalar));
    std::string text;
    for (const auto& [name, value] : constants)
        text += fmt::format("const {} = {}u;\n", name, static_cast<uint32_t>(value));
    for (const auto& [name, scalar] : scalars) text += "\n" + scalar_functions(name, scalar);
    text = expand_directives(fmt::format("{}\n{}", text, fmt::join(files_, "\n")), constants) + declarations_;
    return codegen::library_for(text) + text;
}

std::shared_ptr<const gpu::Pipeline> Shader::compile(runtime::Context& context) const {
    std::string key = declarations_;
    const auto add = [&](std::string_view name, const auto& value) {
        key.append(name).append(1, '=').append(reinterpret_cast<const char*>(&value), sizeof value);
    };
    for (const std::string_view file : files_) add("", std::bit_cast<uintptr_t>(&file.front()));
    for (const auto& [name, value] : constants_) add(name, value);
    for (const auto& [name, scalar] : scalars_) add(name, scalar);
    return context.compiled(key, [&] {
        const std::string wgsl = text();
        const gpu::Interface interface{.uniform_bytes = 4 * job_words,
                                       .storage = storage_of(wgsl),
                                       .workgroup_bytes = static_cast<uint64_t>(workgroup_bytes_)};
        const Limits& limits = context.limits();
        require(name_, "maxStorageBuffersPerShaderStage", limits.max_storage_buffers_per_shader_stage,
                interface.storage.size());
        require(name_, "maxComputeWorkgroupStorageSize", limits.max_compute_workgroup_storage_size,
                interface.workgroup_bytes);
        return context.compile(wgsl, "main", interface);
    });
}

void Shader::run(runtime::Context& context, int64_t groups, const std::vector<int64_t>& words,
                 const std::vector<gpu::Window>& windows, double work) const {
    const std::shared_ptr<const gpu::Pipeline> pipeline = compile(context);
    if (words.size() >= job_words || windows.size() != pipeline->interface().storage.size())
        throw InternalError(fmt::format("the shader of {} does not take these arguments", name_));
    if (groups == 0) return;
    std::array<uint32_t, job_words> job{};
    std::ranges::transform(words, job.begin() + 1, [](int64_t word) { return static_cast<uint32_t>(word); });
    const int64_t parts = std::max(
        ceil_div(groups, static_cast<int64_t>(context.limits().max_compute_workgroups_per_dimension)),
        static_cast<int64_t>(work / context.queue.max_work()) + 1);
    for (int64_t first = 0, most = ceil_div(groups, parts); first < groups; first += most) {
        const int64_t count = std::min(most, groups - first);
        job[0] = static_cast<uint32_t>(first);
        context.queue.dispatch(*pipeline, std::as_bytes(std::span(job)), windows,
                               {static_cast<uint32_t>(count), 1, 1},
                               work * static_cast<double>(count) / static_cast<double>(groups));
    }
}

}  // namespace widegrid::ops
