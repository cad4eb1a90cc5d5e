// The library's objects that JavaScript holds, by number. Numbers are never reused, so that one which was
// destroyed is an error and no more.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "js.hpp"

namespace widegrid::web {

/// Keeps `object` until its number, or that of its device, is released. `kind` is a literal.
uint32_t hold(std::string_view kind, const Device& device, std::shared_ptr<void> object);

/// Throws InputError unless `js` is a live resource of that kind.
void* find_held(const Js& js, std::string_view kind);

template <class T>
T& held(const Js& js, std::string_view kind) {
    return *static_cast<T*>(find_held(js, kind));
}

/// Releasing a device releases all that is on it.
void release(uint32_t handle);

const Device& device_of(const Js& js);
Array& array_of(const Js& js);

/// Holds an array, and gives what the constructor of DeviceArray takes.
val hand_over(const Array& array);

}  // namespace widegrid::web
