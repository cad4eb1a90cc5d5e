// A checkpoint's JSON file. docs/streaming.md gives the format; every later release must read version 1.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "widegrid/array.hpp"

namespace widegrid::io {

struct CheckpointRecord {
    using Texts = std::map<std::string, std::string>;

    std::string kernel;  ///< The hash of its source.
    uint64_t first_step = 0;
    std::string until;  ///< Empty without a condition.
    Texts values;       ///< By parameter, as are the rest.
    Texts boundaries;
    Texts shapes;
    /// The hashes that an input may have: the first it had, then those of results that have replaced its
    /// file.
    std::map<std::string, std::vector<std::string>> inputs;

    uint64_t steps = 0;
    double residual = 0;
    Texts arrays;  ///< The hash of each saved array.
};

std::string format_record(const CheckpointRecord& record);
/// Throws InputError, whose message continues "the checkpoint ".
CheckpointRecord parse_record(std::string_view text);

/// 16 hexadecimal digits. They notice accidents, and are no defence against forgery.
std::string hash_of(std::string_view text);
std::string hash_of(const Array& array);

}  // namespace widegrid::io
