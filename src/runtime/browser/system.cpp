#include "runtime/system.hpp"

#include <emscripten/em_js.h>
#include <emscripten/val.h>
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "widegrid/error.hpp"
#include "widegrid/shape.hpp"

// clang-format off
EM_JS(emscripten::EM_VAL, widegrid_try_allocating, (size_t bytes), {
    try { return Emval.toHandle(new Uint8Array(bytes)); } catch { return Emval.toHandle(null); }
});
// clang-format on

namespace widegrid::runtime {
namespace {

using emscripten::val;

// Browsers limit the size of one ArrayBuffer, so the bytes lie in several.
class ChunkStore final : public Store {
public:
    explicit ChunkStore(uint64_t bytes) {
        for (uint64_t at = 0; at < bytes; at += chunk_bytes) {
            chunks_.push_back(
                val::take_ownership(widegrid_try_allocating(std::min(bytes - at, chunk_bytes))));
            if (chunks_.back().isNull()) refuse(bytes);
        }
    }

    [[noreturn]] static void refuse(uint64_t bytes) {
        throw OutOfMemory(
            fmt::format("out of memory: {} fit neither the device nor the page", format_bytes(bytes)));
    }

    void read(uint64_t offset, std::span<std::byte> to) override {
        for_each_run(offset, to, [](const val& stored, const val& heap) { heap.call<void>("set", stored); });
    }

    void write(uint64_t offset, std::span<const std::byte> from) override {
        for_each_run(offset, from,
                     [](const val& stored, const val& heap) { stored.call<void>("set", heap); });
    }

private:
    static constexpr uint64_t chunk_bytes = uint64_t{256} << 20;

    void for_each_run(uint64_t offset, std::span<const std::byte> bytes,
                      void (*copy)(const val&, const val&)) {
        while (!bytes.empty()) {
            const size_t start = offset % chunk_bytes;
            const size_t length = std::min<size_t>(bytes.size(), chunk_bytes - start);
            copy(chunks_[offset / chunk_bytes].call<val>("subarray", start, start + length),
                 val(emscripten::typed_memory_view(length, reinterpret_cast<const uint8_t*>(bytes.data()))));
            bytes = bytes.subspan(length);
            offset += length;
        }
    }

    std::vector<val> chunks_;
};

}  // namespace

uint64_t host_bytes() {
    constexpr double unknown_gibibytes = 4;  // Only Chromium tells.
    const val gibibytes = val::global("navigator")["deviceMemory"];
    return static_cast<uint64_t>((gibibytes.isNumber() ? gibibytes.as<double>() : unknown_gibibytes) *
                                 (1 << 30));
}

// A quarter of the wasm heap, which never shrinks.
uint64_t addressable_bytes() {
    return uint64_t{512} << 20;
}

std::shared_ptr<Store> scratch_store(const std::filesystem::path& /*folder*/, uint64_t bytes) {
    // The browser would grant more, and end the page once it is used.
    if (bytes > host_bytes()) ChunkStore::refuse(bytes);
    return std::make_shared<ChunkStore>(bytes);
}

}  // namespace widegrid::runtime
