#include "io/file_cells.hpp"

#include <algorithm>
#include <utility>

#include "runtime/array_state.hpp"
#include "widegrid/io.hpp"

namespace widegrid {
namespace {

using runtime::ArrayState;
using runtime::Pages;

class ZeroStore final : public runtime::Store {
public:
    ZeroStore() { frozen = true; }

    static const std::shared_ptr<runtime::Store>& shared() {
        static const std::shared_ptr<runtime::Store> one = std::make_shared<ZeroStore>();
        return one;
    }

    void read(uint64_t /*offset*/, std::span<std::byte> to) override { std::ranges::fill(to, std::byte{}); }
    void write(uint64_t /*offset*/, std::span<const std::byte> /*from*/) override {
        throw InternalError("a frozen store was written");
    }
};

}  // namespace

Array lazy_zeros(const Device& device, const Shape& shape, const Type& type, Storage storage) {
    return runtime::make_zeros(device, shape, type, storage,
                               [](runtime::HostMemory&, uint64_t) { return ZeroStore::shared(); });
}

namespace io {

bool read_in_place(Array& array, const FilePlace& cells, const std::string& name) {
    runtime::Context& context = array.device().context();
    const std::scoped_lock lock(context.mutex);
    if (!array.state().store) return false;
    auto store = std::make_shared<runtime::FileStore>(cells.descriptor, cells.offset, name);
    store->frozen = true;
    array.state().replace_with(std::move(store));
    context.host.trim();
    return true;
}

void reserve_zeros(Array& array) {
    runtime::Context& context = array.device().context();
    const std::scoped_lock lock(context.mutex);
    ArrayState& state = array.state();
    if (state.store == ZeroStore::shared())
        state.store = context.host.allocate(state.host_bytes(), Pages::Contents::zeros);
}

Destination::Destination(Array array, const FilePlace& cells, const std::string& name)
    : array_(std::move(array)),
      store_(std::make_shared<runtime::FileStore>(cells.descriptor, cells.offset, name)) {
    const std::scoped_lock lock(array_.device().context().mutex);
    array_.state().destination = store_;
}

Destination::~Destination() {
    close();
}

bool Destination::close() {
    const std::scoped_lock lock(array_.device().context().mutex);
    ArrayState& state = array_.state();
    if (state.destination == store_) state.destination.reset();
    store_->frozen = true;
    return state.store == store_;
}

}  // namespace io
}  // namespace widegrid
