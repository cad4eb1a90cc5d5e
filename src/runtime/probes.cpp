#include "runtime/probes.hpp"

#include <algorithm>
#include <vector>

#include "codegen/frame.hpp"
#include "codegen/library.hpp"
#include "pack_probe.wgsl.hpp"
#include "runtime/pages.hpp"
#include "runtime/transfer.hpp"
#include "subgroup.wgsl.hpp"

namespace widegrid::runtime {
namespace {

// Runs one workgroup with zeros for uniforms and a small page for each binding, and reads the pages.
std::vector<uint32_t> run_alone(Context& context, const gpu::Pipeline& pipeline) {
    const Shape shape{1, 64};
    const Paging paging = choose_paging(fold(shape), {.cell_bytes = 4}, context.limits());
    std::vector<Pages> pages;
    std::vector<gpu::Window> windows;
    windows.reserve(pipeline.interface().storage.size());
    for (const gpu::Slot& slot : pipeline.interface().storage) {
        Form form = Form::in_buffer(Scalar::u32);
        if (slot.format != nullptr) {
            form = Form::in_buffer(Scalar::u8);
            form.medium = Medium::image;
            form.format = slot.format;
        }
        windows.push_back(pages.emplace_back(context, paging, form, Pages::Contents::zeros).window(0));
    }
    context.queue.dispatch(pipeline, {}, windows, {1, 1, 1}, 0);
    std::vector<uint32_t> words;
    for (size_t i = 0; i < pages.size(); ++i) {
        if (pipeline.interface().storage[i].access == gpu::Access::read) continue;
        const Box word{{0, 0}, {1, 4 / pages[i].form().cell_bytes()}};
        transfer_box(context, Transfer::Direction::down, pages[i], shape, word,
                     std::as_writable_bytes(std::span(&words.emplace_back(), 1)).data());
    }
    return words;
}

}  // namespace

uint32_t subgroup_size(Context& context) {
    if (!context.device.features().subgroups) return 0;
    if (!context.subgroup_size) {
        const gpu::Pipeline& pipeline =
            context.fixed(wgsl::subgroup, "subgroup_size", {.storage = {{gpu::Access::read_write}}});
        context.subgroup_size = run_alone(context, pipeline).front();
    }
    return *context.subgroup_size;
}

bool packs_f16_exactly(Context& context) {
    if (!context.packs_f16) {
        const std::string text = std::string(wgsl::pack_probe) + codegen::library_for(wgsl::pack_probe);
        context.packs_f16 = run_alone(context, context.fixed(text, "pack_probe",
                                                             {.uniform_bytes = sizeof(codegen::Frame) + 16,
                                                              .storage = {{gpu::Access::read_write}}}))
                                .front() == 0;
    }
    return *context.packs_f16;
}

bool shuffles_work(Context& context, const gpu::Pipeline& pipeline) {
    return std::ranges::all_of(run_alone(context, pipeline), [](uint32_t word) { return word == 0; });
}

}  // namespace widegrid::runtime
