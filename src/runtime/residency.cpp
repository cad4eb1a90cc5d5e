#include "runtime/residency.hpp"

#include <algorithm>
#include <vector>

#include "runtime/array_state.hpp"
#include "runtime/stream_plan.hpp"

namespace widegrid::runtime {
namespace {

bool try_moving_to_device(Context& context, const Array& array, const Call& call) {
    if (!array.state().store) return true;
    try {
        make_room(context, array.state().device_bytes(), call.arrays);
        array.state().move_to_device();
        return true;
    } catch (const OutOfMemory&) {
        return false;
    }
}

}  // namespace

bool make_room(Context& context, uint64_t bytes, std::span<const Array> kept) {
    if (context.memory.room() >= bytes) return false;
    std::vector<ArrayState*> others;
    for (ArrayState* state : context.arrays) {
        const bool is_kept =
            std::ranges::any_of(kept, [&](const Array& array) { return &array.state() == state; });
        if (!is_kept && !state->store && !state->home && !state->handed_out && state->host_bytes() > 0)
            others.push_back(state);
    }
    std::ranges::sort(others, {}, &ArrayState::last_use);
    for (ArrayState* state : others) {
        if (context.memory.room() < bytes) state->move_to_host();
    }
    return !others.empty();
}

bool make_resident(Context& context, const std::vector<Parameter>& parameters, const Call& call) {
    for (const Array& array : call.arrays) {
        array.state().last_use = ++context.clock;
        array.state().handed_out = false;
    }
    if (std::ranges::none_of(call.arrays, [](const Array& array) { return array.state().store != nullptr; }))
        return true;
    uint64_t bytes = 0;
    for (const Array& array : call.arrays) bytes += array.state().device_bytes();
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].cellwise && parameters[i].output && parameters[i].input)
            bytes += call.arrays[call.signature.bindings[i].array].state().device_bytes();
    }
    return bytes <= context.memory.capacity() && std::ranges::all_of(call.arrays, [&](const Array& array) {
               return try_moving_to_device(context, array, call);
           });
}

void make_streamed(Context& context, const Call& call) {
    for (const Array& array : std::span(call.arrays).first(call.grids)) array.state().move_to_host();
    std::vector<Array> tables(call.arrays.begin() + call.grids, call.arrays.end());
    std::ranges::stable_sort(tables, {}, [](const Array& array) { return array.state().host_bytes(); });
    // A table may be copied once into textures, so this leaves a third for the grids at the worst moment.
    uint64_t left = context.memory.capacity() / 3;
    for (const Array& array : tables) {
        const uint64_t bytes = array.state().device_bytes();
        if (bytes <= left && try_moving_to_device(context, array, call)) {
            left -= bytes;
        } else {
            array.state().move_to_host();
        }
    }
    make_room(context, std::min(context.memory.capacity() / 2, most_stream_bytes), call.arrays);
}

}  // namespace widegrid::runtime
