// Small arrays on stdout. Each number has the shortest form that reads back exactly.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "widegrid/array.hpp"

namespace widegrid::cli {

/// The most numbers of a result that are printed.
inline constexpr uint64_t most_printed = 4096;

/// Every number of the array, in row-major order.
std::vector<std::string> cell_texts(const Array& array);

/// A line for each row, in aligned columns, and an empty line between planes.
void print_cells(const Array& array);

/// Nested lists. NaN and the infinities, which JSON lacks, are the strings "nan", "inf" and "-inf".
nlohmann::ordered_json cells_json(const Array& array);

}  // namespace widegrid::cli
