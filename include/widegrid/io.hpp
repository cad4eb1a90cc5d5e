// Arrays in files. They pass through in slabs, so the host memory used does not grow with their size.
//
// The extension, in any letter case, gives the format: .npy, .npz, .tif, .tiff, .png, .raw or .bin. An array
// of an archive is read as "file.npz:key", and a raw file as "file.raw:100x512x512:u16".
//
// An array that does not fit the device goes on reading from a plain .npy file of its own type, with no copy.
// Such a file may be replaced or removed, but must not be changed in place, while the array lives.
//
// A path that cannot be used, or a file that is not what it should be, throws InputError. A failure of the
// disk throws IoError. An exception from `progress` cancels the call.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "widegrid/array.hpp"
#include "widegrid/device.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid {

struct FileInfo {
    Shape shape;
    Type type;

    bool operator==(const FileInfo&) const = default;
};

/// What a file says beyond its cells. An output keeps it if it is a TIFF with the same rows and columns.
struct Metadata {
    struct Tag {
        uint16_t number = 0;
        std::vector<std::byte> values;
    };

    Shape image;                ///< The rows and columns that the rest refers to.
    bool planar = false;        ///< Whether bands are the first axis of one page.
    std::vector<Tag> geo_tags;  ///< GeoTIFF's, and GDAL's value for "no data".
};

struct FileDescription {
    std::string format;  ///< "npy", "npz", "TIFF", "BigTIFF", "PNG" or "raw".
    std::string compression;
    std::optional<FileInfo> array;  ///< Nothing for an archive of several arrays.
    std::vector<std::string> keys;  ///< Of an archive that is named without a key.
    bool georeferenced = false;
};

/// These read only headers, and need no device.
FileDescription describe(const std::filesystem::path& path);
Metadata read_metadata(const std::filesystem::path& path);

/// What a file holds. Reads only its header, and needs no device.
FileInfo inspect(const std::filesystem::path& path);
/// The array that load(device, path, type) gives: a vector or array type takes up the file's last axes.
FileInfo inspect(const std::filesystem::path& path, const Type& type);

/// An array of the file's own type.
Array load(const Device& device, const std::filesystem::path& path, const Progress& progress = {});

/// An array of `type`. A value that does not fit is an error that names its index; rounding is noted once.
Array load(const Device& device, const std::filesystem::path& path, const Type& type,
           const Progress& progress = {});

template <class T>
Array load(const Device& device, const std::filesystem::path& path, const Progress& progress = {}) {
    return load(device, path, type_of<T>(), progress);
}

/// Replaces the cells of an array of the file's shape. After an error, some may have been replaced.
void load_into(Array& array, const std::filesystem::path& path, const Progress& progress = {});

/// The file appears whole or not at all. One that exists keeps its permissions; a symbolic link is followed.
void save(const Array& array, const std::filesystem::path& path, const Progress& progress = {},
          const Metadata& metadata = {});

/// A save that starts before the call that computes the array. If that call streams and the format is .npy,
/// it writes its result straight into the file. Nothing appears unless commit() returns.
class PendingSave {
public:
    /// Throws what save() would about the path, the format or the array's form, and IoError if the disk is
    /// too small for a .npy file.
    PendingSave(const Array& array, const std::filesystem::path& path, const Metadata& metadata = {});
    PendingSave(PendingSave&& other) noexcept;
    PendingSave& operator=(PendingSave&& other) noexcept;
    ~PendingSave();

    /// Saves the array as it is now, once. The array may then read from the file, as after load().
    void commit(const Progress& progress = {});

private:
    struct State;

    std::unique_ptr<State> state_;
};

/// An array of zeros which, if it does not fit the device, takes no memory or scratch space until it is
/// written. For arrays that load_into() will fill, or that a PendingSave will take.
Array lazy_zeros(const Device& device, const Shape& shape, const Type& type,
                 Storage storage = Storage::automatic);

/// Throws what save() would about the path, the format or the array's form, and leaves nothing behind.
void check_output(const std::filesystem::path& path, const FileInfo& array);

struct ConvertOptions {
    std::optional<Type> type;  ///< The input's own, if not given. Values must fit, as for load().
    Progress progress;
};

struct ConvertReport {
    FileInfo array;
    std::string note;  ///< Says that values were rounded, or is empty.
};

/// Copies an array and its metadata to a file of any format, which may replace the input. Needs no device.
ConvertReport convert_file(const std::filesystem::path& from, const std::filesystem::path& to,
                           const ConvertOptions& options = {});

/// Removes the temporary files of the saves in progress. For a signal handler that ends the process.
void remove_unfinished_files() noexcept;

}  // namespace widegrid
