// Moves cells between an array and a source or a sink, a slab at a time. `name` is for messages.
#pragma once

#include <string>

#include "io/slabs.hpp"

namespace widegrid::io {

/// Converts to the array's type. After an error, the array holds some of the cells.
void copy_in(Source& source, const std::string& name, Array& array, const Progress& progress);

/// Does not finish the sink.
void copy_out(const Array& array, Sink& sink, const Progress& progress);

Array load_source(const Device& device, Source& source, const std::string& name, const Type& type,
                  Storage storage, const Progress& progress);

}  // namespace widegrid::io
