// Arrays whose cells stay in a file while they stream, so that nothing is copied in between.
#pragma once

#include <memory>
#include <string>

#include "io/file.hpp"
#include "widegrid/array.hpp"

namespace widegrid::runtime {
class Store;
}

namespace widegrid::io {

/// If the array is off the device, makes it read its cells from the file, which it never writes.
bool read_in_place(Array& array, const FilePlace& cells, const std::string& name);

/// Gives an array from lazy_zeros() its room, so that the first write need not copy the zeros.
void reserve_zeros(Array& array);

/// Has the next streamed call on an array end in a file.
class Destination {
public:
    Destination(Array array, const FilePlace& cells, const std::string& name);
    Destination(const Destination&) = delete;
    Destination& operator=(const Destination&) = delete;
    ~Destination();

    /// Whether the file holds the array's cells. No later call writes to it.
    bool close();

private:
    Array array_;
    std::shared_ptr<runtime::Store> store_;
};

}  // namespace widegrid::io
