// The WebGPU limits and features that widegrid plans by.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace widegrid {

/// Initialised to what WebGPU guarantees.
struct Limits {
    uint64_t max_storage_buffer_binding_size = uint64_t{128} << 20;
    uint64_t max_buffer_size = uint64_t{256} << 20;
    uint64_t max_storage_buffers_per_shader_stage = 8;
    uint64_t max_dynamic_storage_buffers_per_pipeline_layout = 4;
    uint64_t max_storage_textures_per_shader_stage = 4;
    uint64_t max_sampled_textures_per_shader_stage = 16;
    uint64_t max_uniform_buffer_binding_size = 65536;
    uint64_t max_texture_dimension_2d = 8192;
    uint64_t max_texture_array_layers = 256;
    uint64_t max_compute_workgroups_per_dimension = 65535;
    uint64_t max_compute_workgroup_storage_size = 16384;
    uint64_t max_compute_invocations_per_workgroup = 256;
    uint64_t max_compute_workgroup_size_x = 256;
    uint64_t min_storage_buffer_offset_alignment = 256;
    uint64_t min_uniform_buffer_offset_alignment = 256;

    /// What WebGPU's compatibility mode guarantees.
    static Limits compat();

    /// Makes one limit stricter, by its WebGPU name. Throws InputError for an unknown name, for a value
    /// better than the present one, and for one below the least that widegrid can work with.
    void lower(std::string_view name, uint64_t value);

    bool operator==(const Limits&) const = default;
};

struct LimitName {
    std::string_view name;  ///< As in WebGPU: "maxBufferSize".
    uint64_t Limits::* member;
    uint64_t strictest;  ///< The strictest value that Limits::lower accepts.
};

std::span<const LimitName> limit_names();

struct Features {
    bool subgroups = false;
    bool texel_formats = false;  ///< Storage formats and access modes beyond those that WebGPU guarantees.
    bool int64 = false;          ///< Arithmetic on i64 and u64.
    bool float64 = false;        ///< Arithmetic on f64. Implies int64.

    bool operator==(const Features&) const = default;
};

}  // namespace widegrid
