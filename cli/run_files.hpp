// What `run` reads and writes, settled from the files' headers before any work starts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "call.hpp"
#include "widegrid/io.hpp"

namespace widegrid::cli {

struct Shapes {
    Shape grid;                           ///< Shared by the in, out and inout arrays.
    std::map<std::string, Shape> arrays;  ///< Of every array, by name.
};

/// The shapes that the input files and the --shape options agree on. Throws InputError if one is missing.
Shapes array_shapes(const Call& call, const std::vector<std::string>& shape_options);

/// For an in, out or inout array: that of the first such input that has GeoTIFF tags. For others: their own.
Metadata inherited_metadata(const Call& call, const std::string& output);

/// The file that each -o option names, by array name.
std::map<std::string, std::string> output_files(const Call& call, const std::vector<std::string>& options);

}  // namespace widegrid::cli
