#include "runtime/items.hpp"

#include <algorithm>
#include <array>

#include "layout/rounding.hpp"
#include "layout/text.hpp"

namespace widegrid::runtime {

void run_items(Context& context, const ItemShader& shader, int64_t items,
               std::initializer_list<int64_t> words, std::span<const gpu::Window> windows) {
    constexpr int64_t workgroup = 64;
    const double work = gpu::work_per_byte * shader.item_bytes;
    const int64_t most =
        std::min(static_cast<int64_t>(context.limits().max_compute_workgroups_per_dimension) * workgroup,
                 static_cast<int64_t>(context.queue.max_work() / work));
    std::array<uint32_t, 16> uniforms{};
    std::ranges::transform(words, uniforms.begin() + 2,
                           [](int64_t word) { return static_cast<uint32_t>(word); });
    gpu::Interface interface{.uniform_bytes = sizeof uniforms,
                             .storage = std::vector<gpu::Slot>(windows.size(), {gpu::Access::read_write})};
    const std::string key =
        std::string(shader.entry).append(shader.format != nullptr ? shader.format->name : "");
    const auto pipeline = context.compiled(key, [&] {
        std::string text(shader.wgsl);
        if (shader.format != nullptr) {
            interface.storage.back() = {gpu::Access::write, shader.format};
            replace_all(text, "$FORMAT", shader.format->name);
            replace_all(text, "$CHANNEL", to_string(shader.format->seen));
        }
        return context.compile(text, shader.entry, interface);
    });
    for (int64_t first = 0; first < items; first += most) {
        const int64_t count = std::min(most, items - first);
        uniforms[0] = static_cast<uint32_t>(first);
        uniforms[1] = static_cast<uint32_t>(first + count);
        context.queue.dispatch(*pipeline, std::as_bytes(std::span(uniforms)), windows,
                               {static_cast<uint32_t>(ceil_div(count, workgroup)), 1, 1},
                               work * static_cast<double>(count));
    }
}

}  // namespace widegrid::runtime
