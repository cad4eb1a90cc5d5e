#include "io/checkpoint_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "io/slabs.hpp"
#include "widegrid/error.hpp"

namespace widegrid::io {
namespace {

using Json = nlohmann::json;

constexpr uint64_t format_version = 1;

// Part of the format. The result does not depend on how the bytes are split between calls.
class Hash {
public:
    void add(std::span<const std::byte> bytes) {
        for (; length_ % 8 != 0 && !bytes.empty(); bytes = bytes.subspan(1)) add(bytes.front());
        const std::byte* next = bytes.data();
        for (size_t words = bytes.size() / 8; words > 0; --words, next += 8, length_ += 8) {
            uint64_t word = 0;
            std::memcpy(&word, next, 8);
            state_ = mix(state_, word);
        }
        for (const std::byte byte : bytes.last(bytes.size() % 8)) add(byte);
    }

    [[nodiscard]] std::string text() const {
        return fmt::format("{:016x}", mix(mix(state_, partial_), length_));
    }

private:
    static uint64_t mix(uint64_t state, uint64_t word) {
        const uint64_t product = (state ^ word) * 0x9e3779b97f4a7c15;
        return product ^ (product >> 32);
    }

    void add(std::byte byte) {
        partial_ |= std::to_integer<uint64_t>(byte) << (8 * (length_ % 8));
        if (++length_ % 8 != 0) return;
        state_ = mix(state_, partial_);
        partial_ = 0;
    }

    uint64_t state_ = 1;
    uint64_t partial_ = 0;
    uint64_t length_ = 0;
};

// JSON has no NaN or infinity, so the residual is kept as its bits.
Json contents_of(const CheckpointRecord& record) {
    return {{"version", format_version},       {"kernel", record.kernel},
            {"first_step", record.first_step}, {"until", record.until},
            {"values", record.values},         {"boundaries", record.boundaries},
            {"shapes", record.shapes},         {"inputs", record.inputs},
            {"steps", record.steps},           {"residual_bits", std::bit_cast<uint64_t>(record.residual)},
            {"arrays", record.arrays}};
}

}  // namespace

std::string format_record(const CheckpointRecord& record) {
    Json json = contents_of(record);
    json["hash"] = hash_of(json.dump());
    return json.dump(2) + "\n";
}

CheckpointRecord parse_record(std::string_view text) {
    try {
        const Json json = Json::parse(text);
        if (const auto version = json.at("version").get<uint64_t>(); version > format_version) {
            throw InputError(
                fmt::format("has format version {}, which needs a newer widegrid; this one reads up to {}",
                            version, format_version));
        }
        CheckpointRecord record;
        json.at("kernel").get_to(record.kernel);
        json.at("first_step").get_to(record.first_step);
        json.at("until").get_to(record.until);
        json.at("values").get_to(record.values);
        json.at("boundaries").get_to(record.boundaries);
        json.at("shapes").get_to(record.shapes);
        json.at("inputs").get_to(record.inputs);
        json.at("steps").get_to(record.steps);
        record.residual = std::bit_cast<double>(json.at("residual_bits").get<uint64_t>());
        json.at("arrays").get_to(record.arrays);
        if (json.at("hash").get<std::string>() != hash_of(contents_of(record).dump()))
            throw InputError("is damaged: its JSON file has changed since it was written");
        return record;
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("is damaged: {}", error.what()));
    }
}

std::string hash_of(std::string_view text) {
    Hash hash;
    hash.add(std::as_bytes(std::span(text)));
    return hash.text();
}

std::string hash_of(const Array& array) {
    Hash hash;
    std::vector<std::byte> cells;
    for_each_slab(array.shape(), slab_bytes / array.type().size(), [&](const Box& box) {
        cells.resize(static_cast<size_t>(cell_count(box.shape) * array.type().size()));
        array.read_bytes(box, cells);
        hash.add(cells);
    });
    return hash.text();
}

}  // namespace widegrid::io
