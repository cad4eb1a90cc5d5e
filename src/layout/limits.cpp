#include "widegrid/limits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <vector>

#include "layout/suggest.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

constexpr std::array<LimitName, 15> names{{
    {"maxStorageBufferBindingSize", &Limits::max_storage_buffer_binding_size, 4096},
    {"maxBufferSize", &Limits::max_buffer_size, 4096},
    {"maxStorageBuffersPerShaderStage", &Limits::max_storage_buffers_per_shader_stage, 2},
    {"maxDynamicStorageBuffersPerPipelineLayout", &Limits::max_dynamic_storage_buffers_per_pipeline_layout,
     0},
    {"maxStorageTexturesPerShaderStage", &Limits::max_storage_textures_per_shader_stage, 0},
    {"maxSampledTexturesPerShaderStage", &Limits::max_sampled_textures_per_shader_stage, 0},
    {"maxUniformBufferBindingSize", &Limits::max_uniform_buffer_binding_size, 1024},
    {"maxTextureDimension2D", &Limits::max_texture_dimension_2d, 64},
    {"maxTextureArrayLayers", &Limits::max_texture_array_layers, 1},
    {"maxComputeWorkgroupsPerDimension", &Limits::max_compute_workgroups_per_dimension, 1},
    {"maxComputeWorkgroupStorageSize", &Limits::max_compute_workgroup_storage_size, 0},
    {"maxComputeInvocationsPerWorkgroup", &Limits::max_compute_invocations_per_workgroup, 64},
    {"maxComputeWorkgroupSizeX", &Limits::max_compute_workgroup_size_x, 64},
    {"minStorageBufferOffsetAlignment", &Limits::min_storage_buffer_offset_alignment, 256},
    {"minUniformBufferOffsetAlignment", &Limits::min_uniform_buffer_offset_alignment, 256},
}};

}  // namespace

std::span<const LimitName> limit_names() {
    return names;
}

Limits Limits::compat() {
    return {.max_uniform_buffer_binding_size = 16384,
            .max_texture_dimension_2d = 4096,
            .max_compute_invocations_per_workgroup = 128,
            .max_compute_workgroup_size_x = 128};
}

void Limits::lower(std::string_view name, uint64_t value) {
    const auto limit = std::ranges::find(names, name, &LimitName::name);
    if (limit == names.end()) {
        std::vector<std::string> known;
        known.reserve(names.size());
        for (const LimitName& each : names) known.emplace_back(each.name);
        const std::string hint = did_you_mean(name, known);
        throw InputError(
            fmt::format("'{}' is not a limit that widegrid uses{}", name,
                        hint.empty() ? fmt::format("; those are {}", fmt::join(known, ", ")) : hint));
    }
    uint64_t& current = this->*limit->member;
    if (name.starts_with("min")) {
        if (value < current || value > limit->strictest || !std::has_single_bit(value)) {
            throw InputError(fmt::format("{} must be a power of two from {} to {}, not {}", name, current,
                                         limit->strictest, value));
        }
    } else if (value > current) {
        throw InputError(
            fmt::format("{} is {} here and can only be lowered, not raised to {}", name, current, value));
    } else if (value < limit->strictest) {
        throw InputError(fmt::format("{}={} is too small: the minimum is {}", name, value, limit->strictest));
    }
    current = value;
}

}  // namespace widegrid
