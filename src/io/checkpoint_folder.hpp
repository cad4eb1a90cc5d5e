// The files of a checkpoint. The JSON file is replaced last, so it always names arrays that are whole.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "io/checkpoint_record.hpp"
#include "io/file.hpp"

namespace widegrid::io {

class CheckpointFolder {
public:
    using Arrays = std::map<std::string, Array>;

    /// Makes the folder, and keeps other runs out of it while this object lives. Of a team, the first rank
    /// alone looks after it.
    CheckpointFolder(Device device, std::filesystem::path path);

    /// Nothing if there is no checkpoint yet.
    [[nodiscard]] std::optional<CheckpointRecord> read() const;
    void restore(const CheckpointRecord& record, Arrays& arrays) const;
    /// `record.steps` must differ from that of the checkpoint in the folder.
    void write(CheckpointRecord record, const Arrays& arrays) const;

    /// Throws InputError: "the checkpoint in FOLDER `why`", and what to do.
    [[noreturn]] void refuse(std::string_view why) const;

private:
    void claim();
    void clear_all_but(std::optional<uint64_t> steps) const;

    Device device_;
    std::filesystem::path path_;
    File lock_;
};

}  // namespace widegrid::io
