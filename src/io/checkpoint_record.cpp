#include "io/checkpoint_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>

#include "io/slabs.hpp"
#include "runtime/team/split.hpp"
#include "widegrid/error.hpp"

namespace widegrid::io {
namespace {

using Json = nlohmann::json;

constexpr uint64_t format_version = 1;

// Part of the format. A hash is a sum over words, so that any bytes can be summed apart from the rest.
uint64_t key_of(uint64_t position) {
    const uint64_t product = (position + 1) * 0x9e3779b97f4a7c15;
    return ((product ^ (product >> 32)) * 0xd6e8feb86659fd93) | 1;
}

uint64_t sum_of(std::span<const std::byte> bytes, uint64_t offset) {
    uint64_t sum = 0;
    while (!bytes.empty()) {
        const size_t skipped = offset % 4;
        const size_t length = std::min(4 - skipped, bytes.size());
        uint32_t word = 0;
        length == 4 ? std::memcpy(&word, bytes.data(), 4) : std::memcpy(&word, bytes.data(), length);
        sum += key_of(offset / 4) * (uint64_t{word} << (8 * skipped));
        bytes = bytes.subspan(length);
        offset += length;
    }
    return sum;
}

std::string hash_text(uint64_t sum, uint64_t length) {
    return fmt::format("{:016x}", sum + key_of(length));
}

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
    return hash_text(sum_of(std::as_bytes(std::span(text)), 0), text.size());
}

std::string hash_of(const Array& array) {
    const uint32_t cell_bytes = array.type().size();
    uint64_t sum = 0;
    runtime::on_every_rank(array.device(), [&] {
        const Array own = runtime::counted_cells(array);
        uint64_t offset = runtime::cells_before(runtime::part_of(array).box) * cell_bytes;
        std::vector<std::byte> cells;
        for_each_slab(own.shape(), slab_bytes / cell_bytes, [&](const Box& box) {
            cells.resize(static_cast<size_t>(cell_count(box.shape) * cell_bytes));
            own.read_bytes(box, cells);
            sum += sum_of(cells, offset);
            offset += cells.size();
        });
    });
    if (runtime::Team* team = runtime::team_of(array.device())) {
        const std::vector<uint64_t> sums = team->gather(sum);
        sum = std::reduce(sums.begin(), sums.end());
    }
    return hash_text(sum, array.size() * cell_bytes);
}

}  // namespace widegrid::io
