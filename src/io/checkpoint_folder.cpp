#include "io/checkpoint_folder.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "io/output_file.hpp"
#include "runtime/team/team.hpp"
#include "widegrid/io.hpp"

namespace widegrid::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view record_name = "widegrid-checkpoint.json";
constexpr std::string_view array_prefix = "widegrid-checkpoint-";
constexpr size_t max_record_bytes = size_t{64} << 20;

// Arrays are numbered, since names that differ only in case are one file on some systems.
std::string array_name(uint64_t steps, uint64_t number) {
    return fmt::format("{}{}-{}.npy", array_prefix, steps, number);
}

// Nothing unless array_name() gives exactly this name.
std::optional<uint64_t> steps_in(const std::string& name) {
    if (!name.starts_with(array_prefix)) return std::nullopt;
    const uint64_t steps = std::strtoull(&name[array_prefix.size()], nullptr, 10);
    const uint64_t number = std::strtoull(&name[name.rfind('-') + 1], nullptr, 10);
    return name == array_name(steps, number) ? std::optional(steps) : std::nullopt;
}

}  // namespace

CheckpointFolder::CheckpointFolder(Device device, fs::path path)
    : device_(std::move(device)), path_(std::move(path)) {
    runtime::on_first_rank(device_, [&] { claim(); });
}

void CheckpointFolder::claim() {
    constexpr std::string_view action = "keep checkpoints in";
    std::error_code error;
    fs::create_directories(path_, error);
    if (error) throw_file_error(action, path_, error == std::errc::file_exists ? ENOTDIR : error.value());
    lock_.reset(std::fopen(path_.c_str(), "rbe"));
    if (!lock_) throw_file_error(action, path_, errno);
    if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) throw_file_error("lock", path_, errno);
        throw InputError(
            fmt::format("another run keeps its checkpoints in {}; wait for it, or choose another folder",
                        path_.string()));
    }
    // A folder that cannot be written is refused before the work starts.
    const OutputFile trial(path_ / record_name);
}

std::optional<CheckpointRecord> CheckpointFolder::read() const {
    const fs::path file = path_ / record_name;
    std::string text;
    runtime::on_first_rank(device_, [&] {
        if (std::error_code error; !fs::exists(file, error) && !error) {
            clear_all_but(std::nullopt);
        } else {
            text = read_text(file, max_record_bytes, "a checkpoint's JSON file") + "\n";
        }
    });
    if (runtime::Team* team = runtime::team_of(device_)) text = team->from_first(text);
    if (text.empty()) return std::nullopt;
    try {
        return parse_record(text);
    } catch (const InputError& error) {
        refuse(error.what());
    }
}

void CheckpointFolder::restore(const CheckpointRecord& record, Arrays& arrays) const {
    uint64_t number = 0;
    for (auto& [name, array] : arrays) {
        const std::string file = array_name(record.steps, number++);
        try {
            load_into(array, path_ / file);
        } catch (const InputError& error) {
            refuse(fmt::format("is damaged: {}", error.what()));
        }
        const auto saved = record.arrays.find(name);
        if (saved == record.arrays.end() || saved->second != hash_of(array))
            refuse(fmt::format("is damaged: the cells in {} have changed since they were saved", file));
    }
    runtime::on_first_rank(device_, [&] { clear_all_but(record.steps); });
}

void CheckpointFolder::write(CheckpointRecord record, const Arrays& arrays) const {
    uint64_t number = 0;
    for (const auto& [name, array] : arrays) {
        save(array, path_ / array_name(record.steps, number++));
        record.arrays[name] = hash_of(array);
    }
    runtime::on_first_rank(device_, [&] {
        const std::string text = format_record(record);
        OutputFile file(path_ / record_name);
        file.append(std::as_bytes(std::span(text)));
        file.commit();
        clear_all_but(record.steps);
    });
}

void CheckpointFolder::refuse(std::string_view why) const {
    throw InputError(fmt::format("the checkpoint in {} {}. To start over, remove {} or choose another folder",
                                 path_.string(), why, (path_ / record_name).string()));
}

// A file that cannot be removed costs only room, and is tried again the next time.
void CheckpointFolder::clear_all_but(std::optional<uint64_t> steps) const {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(path_, ignored)) {
        const std::optional<uint64_t> own = steps_in(entry.path().filename().string());
        if (own && own != steps) fs::remove(entry.path(), ignored);
    }
}

}  // namespace widegrid::io
