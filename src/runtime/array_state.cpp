#include "runtime/array_state.hpp"

#include <fmt/format.h>

#include <utility>

#include "runtime/repack.hpp"
#include "runtime/team/split.hpp"
#include "runtime/transfer.hpp"

namespace widegrid::runtime {
namespace {

// Pages go back to the context's pool, so the last owner needs its lock too.
void destroy(ArrayState* state) {
    const Device device = state->device;
    Context& context = device.context();
    const std::scoped_lock lock(context.mutex);
    context.arrays.erase(state);
    const bool stored = state->store != nullptr;
    delete state;
    if (stored) context.host.trim();
}

}  // namespace

Paging ArrayState::paging() const {
    return store ? choose_paging(fold(shape), pages.form().needs(), device.limits()) : pages.paging();
}

Plan ArrayState::plan() const {
    Plan result = describe(shape, pages.form(), paging(), device.limits());
    if (store) result.residence = store->data() != nullptr ? Residence::host : Residence::disk;
    return result;
}

void ArrayState::replace_with(std::shared_ptr<Store> cells) {
    pages = Pages::none(device.context(), pages.form());
    store = std::move(cells);
}

std::shared_ptr<Store> ArrayState::snapshot() const {
    Context& context = device.context();
    std::shared_ptr<Store> copy = context.host.allocate(host_bytes(), Pages::Contents::any);
    if (store) {
        copy_store(context.workers, *store, *copy, host_bytes());
    } else {
        transfer_all(context, Transfer::Direction::down, pages, *copy);
    }
    return copy;
}

void ArrayState::move_to_host() {
    if (!store && host_bytes() > 0) replace_with(snapshot());
}

void ArrayState::move_to_device() {
    if (!store) return;
    Context& context = device.context();
    Pages moved(context, paging(), pages.form(), Pages::Contents::any);
    transfer_all(context, Transfer::Direction::up, moved, *store);
    pages = std::move(moved);
    store.reset();
    context.host.trim();
}

void ArrayState::thaw() {
    if (store && store->frozen) store = snapshot();
}

void ArrayState::return_home(bool changed) {
    if (!home || pages.borrowed()) return;
    const Pages away = std::exchange(pages, *home);
    const std::shared_ptr<Store> stored = std::move(store);
    if (!changed) return;
    if (stored) {
        transfer_all(device.context(), Transfer::Direction::up, pages, *stored);
    } else {
        pages.assign(away);
    }
}

Array make_zeros(const Device& device, const Shape& shape, const Type& type, Storage storage,
                 const std::function<std::shared_ptr<Store>(HostMemory&, uint64_t)>& elsewhere) {
    if (const Team* team = team_of(device)) {
        return make_split(device, shape, [&](const Box& own) {
            return make_zeros(*team->local, own.shape, type, storage, elsewhere);
        });
    }
    Context& context = device.context();
    const std::scoped_lock lock(context.mutex);
    const Form form = context.new_form(shape, type, storage);
    const Paging paging = choose_paging(fold(shape), form.needs(), context.limits());
    const uint64_t bytes = describe(shape, form, paging, context.limits()).device_bytes;
    try {
        context.memory.expect_room(bytes);
        return make_array(device, shape, Pages(context, paging, form, Pages::Contents::zeros));
    } catch (const OutOfMemory&) {
        return make_array(device, shape, Pages::none(context, form),
                          elsewhere(context.host, cell_count(shape) * type.size()));
    }
}

Array make_array(const Device& device, const Shape& shape, Pages pages, std::shared_ptr<Store> store) {
    if (shape.size() > max_rank)
        throw InputError(fmt::format("an array has at most {} axes, not {}", max_rank, shape.size()));
    const Type type = pages.form().type;
    const std::shared_ptr<ArrayState> state(
        new ArrayState{device, shape, type, std::move(pages), std::move(store)}, destroy);
    if (state->pages.borrowed()) state->home = state->pages;
    state->last_use = ++device.context().clock;
    device.context().arrays.insert(state.get());
    return Array(state);
}

}  // namespace widegrid::runtime
