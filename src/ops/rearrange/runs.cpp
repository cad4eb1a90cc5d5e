#include "ops/rearrange/runs.hpp"

#include <array>

#include "runtime/array_state.hpp"

namespace widegrid::ops {

void copy_in_order(Operation& operation, const Array& source, const Array& target) {
    for (const Run& run : runs_of(operation, std::array{source, target})) {
        write(target, run, read(source, run));
        operation.advance(static_cast<double>(run.count));
    }
}

std::vector<std::byte> read_on_host(const Array& array, const Run& run) {
    const uint64_t size = array.type().size();
    std::vector<std::byte> cells(static_cast<size_t>(run.count * size));
    if (array.state().store) {
        array.state().store->read(run.first * size, cells);
    } else {
        download(array.device().context(), read(array, run), cells);
    }
    return cells;
}

void write_from_host(const Array& array, const Run& run, std::span<const std::byte> cells) {
    if (array.state().store) {
        array.state().thaw();
        array.state().store->write(static_cast<uint64_t>(run.first) * array.type().size(), cells);
        return;
    }
    const Block block = open(array, run);
    upload(array.device().context(), block, cells);
    write(array, run, block);
}

}  // namespace widegrid::ops
