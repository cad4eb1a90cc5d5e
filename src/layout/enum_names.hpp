// What users call the values of the library's enums: on the command line, in Python and in JavaScript.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "widegrid/until.hpp"

namespace widegrid {

enum class Flow : uint8_t;
enum class FluidView : uint8_t;
enum class LifeEdges : uint8_t;
enum class LimitSet : uint8_t;
enum class Mode : uint8_t;
enum class Reduction : uint8_t;
enum class Residence : uint8_t;
enum class Severity : uint8_t;
enum class Show : uint8_t;
enum class Storage : uint8_t;
enum class Tuning : uint8_t;

/// In the order of the enum.
template <class Enum>
inline constexpr auto enum_names = nullptr;

template <>
inline constexpr std::array enum_names<Flow>{"tunnel", "cavity", "periodic"};
template <>
inline constexpr std::array enum_names<FluidView>{"speed", "vorticity"};
template <>
inline constexpr std::array enum_names<LifeEdges>{"wrap", "dead"};
template <>
inline constexpr std::array enum_names<LimitSet>{"native", "default", "compat"};
template <>
inline constexpr std::array enum_names<Mode>{"reflect", "nearest", "mirror", "wrap", "constant"};
template <>
inline constexpr std::array enum_names<Reduction>{"sum", "mean", "min", "max", "argmin", "argmax", "count"};
template <>
inline constexpr std::array enum_names<Residence>{"device", "host", "disk"};
template <>
inline constexpr std::array enum_names<Severity>{"error", "warning", "note"};
template <>
inline constexpr std::array enum_names<Show>{"automatic", "values", "magnitude", "colour", "bits"};
template <>
inline constexpr std::array enum_names<Storage>{"auto", "buffer", "texture"};
template <>
inline constexpr std::array enum_names<Tuning>{"auto", "never", "now"};

/// No sign starts with an earlier one.
template <>
inline constexpr std::array enum_names<Until::Comparison>{"<=", "<", ">=", ">", "==", "!="};

template <class Enum>
constexpr std::string_view enum_name(Enum value) {
    return enum_names<Enum>.at(static_cast<size_t>(value));
}

}  // namespace widegrid
