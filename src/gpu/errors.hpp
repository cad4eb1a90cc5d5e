// What WebGPU refuses, as exceptions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widegrid/error.hpp"

namespace widegrid::gpu {

/// WebGPU's validation refused a call. what() is the implementation's text.
class ValidationError : public DeviceError {
public:
    using DeviceError::DeviceError;
};

struct ShaderMessage {
    std::string cause;            ///< The most specific sentence, without the compiler's internal numbering.
    std::vector<uint32_t> lines;  ///< Those that it quotes, counted from 1. The fault's own is last.
    std::optional<std::pair<size_t, size_t>> part;  ///< The bytes at fault: the first, and one past the last.
};

/// The implementation's compiler refused a shader.
class ShaderError : public ValidationError {
public:
    ShaderError(const std::string& text, ShaderMessage message)
        : ValidationError(text), message_(std::move(message)) {}

    [[nodiscard]] const ShaderMessage& message() const { return message_; }

private:
    ShaderMessage message_;
};

}  // namespace widegrid::gpu
